#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "autoplay/auto_player.h"
#include "client-sim/audit.h"
#include "client-sim/naive_codecs.h"
#include "client-sim/options.h"
#include "join/token_fetcher.h"
#include "net/simulated_link.h"
#include "net/udp.h"

namespace phalanx {

class Registry;

// What a bot measured from the moment that it first played.
struct BotStats {
  std::optional<NetTime> join_time;
  NetTime played{};
  uint64_t bytes = 0;
  uint64_t updates = 0;
  double living_seen = 0;  // Summed over the updates.
};

// One simulated player: a Client, its socket, a simulated bad link and an AutoPlayer.
class Bot {
 public:
  // Gets the first token and opens the socket. The bot then belongs to the loop's thread.
  static absl::StatusOr<std::unique_ptr<Bot>> Join(const Registry& registry, UdpLoop& loop,
                                                   JoinParameters parameters,
                                                   const BotOptions& options, uint64_t seed);

  // A lockstep bot gives the audit the true state, and a streamed bot each complete update.
  void ReportTo(Audit& audit) { audit_ = &audit; }

  void Update(NetTime now);
  void Leave(NetTime now) { client_.Close(now); }
  // A bot is done only once its last datagrams have left the simulated link.
  bool is_done() const { return client_.is_over() && up_.empty(); }

  const Audit* audit() const { return audit_; }
  const JoinParameters& parameters() const { return tokens_.parameters(); }
  const Client& client() const { return client_; }
  // Of a lockstep bot that reports to an audit.
  const NaiveCodecs& plain() const { return plain_; }
  const BotStats& stats() const { return stats_; }

 private:
  Bot(const Registry& registry, JoinParameters parameters, const BotOptions& options,
      uint64_t seed);

  ClientOptions MakeClientOptions();
  void Transmit();
  Fixed SureRadius() const;
  void Measure(NetTime now);

  TokenFetcher tokens_;
  std::unique_ptr<UdpSocket> socket_;
  SimulatedLink up_;
  SimulatedLink down_;
  Client client_;
  AutoPlayer player_;

  std::optional<NetTime> started_;
  uint64_t bytes_at_join_ = 0;
  UpdateNumber last_update_ = 0;
  UpdateNumber last_audited_ = 0;
  std::deque<Vec2> cameras_;  // At the latest updates.
  NaiveCodecs plain_;
  Audit* audit_ = nullptr;
  BotStats stats_;
};

}  // namespace phalanx
