#pragma once

#include <array>
#include <cstdint>

#include "net/datagram.h"

namespace phalanx {

// Chooses how fast the bulk channel sends. pacer.cc outlines the algorithm.
//
// Halving on every loss would crawl on a radio link, which drops packets at any rate. So the pacer
// slows only on signs that it is the cause: a queue is building, or the loss is clearly above what
// recent rounds saw.
class BulkPacer {
 public:
  // Earns credit for the time that has passed, and ends the round if it is due.
  void Update(NetTime now, NetTime round_trip);

  // Spends the credit for one packet, if there is that much.
  bool TrySend(int64_t in_flight);

  void OnRoundTrip(NetTime sample);
  // Reports whether one bulk packet was delivered. Call it in the order of sending.
  void OnOutcome(bool delivered) { ++(delivered ? round_.delivered : round_.lost); }

 private:
  struct Round {
    NetTime start{};
    NetTime least_round_trip = NetTime::max();
    int delivered = 0;
    int lost = 0;
    bool held_back = false;  // There was more to send than credit for it.
  };

  NetTime QueueAllowance() const;
  void EndRound(double seconds);

  double rate_ = 256;
  double credit_ = 0;
  // The fraction by which a clear round raises the rate. It is small after a cut, and then grows.
  double growth_ = 1;
  bool slow_start_ = true;  // Slow start: there has been no sign of congestion yet.
  bool cut_last_round_ = false;
  NetTime last_update_{};
  NetTime least_round_trip_ = NetTime::max();
  NetTime last_round_trip_{};
  NetTime jitter_{};
  Round round_;
  std::array<double, 10> loss_ceilings_{1, 1, 1, 1, 1, 1, 1, 1, 1, 1};  // Of the latest rounds.
};

}  // namespace phalanx
