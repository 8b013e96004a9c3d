#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <span>
#include <vector>

#include "net/datagram.h"

namespace phalanx {

// What happens to datagrams in one direction. Shares run from 0 to 1.
struct LinkConditions {
  NetTime delay{};
  NetTime jitter{};  // Each delay moves by up to this much either way, which reorders datagrams.
  double loss = 0;
  double duplication = 0;
  double reordering = 0;  // The share that is held back for one more delay.
  // A bottleneck, or 0 for none. It drops what would wait longer than `queue`.
  int64_t bytes_per_second = 0;
  NetTime queue = std::chrono::milliseconds(50);
  bool partitioned = false;  // Nothing gets in.
};

// One direction of a bad network. The same seed and the same calls give the same faults.
class SimulatedLink {
 public:
  SimulatedLink(LinkConditions conditions, uint64_t seed)
      : conditions_(conditions), random_(seed) {}

  // `peer` is only carried along, to be handed to the sink.
  void Send(const Address& peer, std::span<const uint8_t> bytes, NetTime now);
  // Hands over what has arrived by `now`.
  void Deliver(NetTime now, const DatagramSink& sink);

  bool empty() const { return flights_.empty(); }

  // They may be changed at any time.
  LinkConditions& conditions() { return conditions_; }

 private:
  struct Flight {
    Address peer;
    std::vector<uint8_t> bytes;
  };

  // In [0, 1). The standard's distributions differ between libraries; its engines do not.
  double Draw() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

  LinkConditions conditions_;
  std::mt19937_64 random_;
  NetTime busy_until_{};
  std::multimap<NetTime, Flight> flights_;  // By time of arrival.
};

}  // namespace phalanx
