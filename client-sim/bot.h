#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "client-sim/audit.h"
#include "client-sim/matchmaker.h"
#include "client-sim/options.h"
#include "client-sim/plain_coding.h"
#include "client-sim/tactics.h"
#include "net/simulated_link.h"
#include "net/udp.h"

namespace phalanx {

class Registry;

// What a bot measured from the moment that it first played.
struct BotFigures {
  std::optional<NetTime> join_time;
  NetTime played{};
  uint64_t bytes = 0;
  uint64_t updates = 0;
  double living_seen = 0;  // Summed over the updates.
};

// A client with a socket, a bad link in front of it, and tactics.
class Bot {
 public:
  // Gets the first token and opens the socket. The bot then belongs to the loop's thread.
  static absl::StatusOr<std::unique_ptr<Bot>> Join(const Registry& registry, UdpLoop& loop,
                                                   Application application,
                                                   const BotOptions& options, uint64_t seed);

  // A lockstep bot gives it the truth, and a streamed one each update that arrives whole.
  void ReportTo(Audit& audit) { audit_ = &audit; }

  void Update(NetTime now);
  void Leave(NetTime now) { client_.Close(now); }
  // Its last words are still on the link for a while after it ends.
  bool is_done() const { return client_.is_over() && up_.empty(); }

  const Audit* audit() const { return audit_; }
  const Application& application() const { return tokens_.application(); }
  const Client& client() const { return client_; }
  // Of a lockstep bot that reports to an audit.
  const PlainCoding& plain() const { return plain_; }
  const BotFigures& figures() const { return figures_; }

 private:
  Bot(const Registry& registry, Application application, const BotOptions& options, uint64_t seed);

  ClientOptions Wiring();
  void Transmit();
  Fixed SureRadius() const;
  void Measure(NetTime now);

  TokenSupply tokens_;
  std::unique_ptr<UdpSocket> socket_;
  SimulatedLink up_;
  SimulatedLink down_;
  Client client_;
  Tactics tactics_;

  std::optional<NetTime> started_;
  uint64_t bytes_at_join_ = 0;
  UpdateNumber last_update_ = 0;
  UpdateNumber last_audited_ = 0;
  std::deque<Vec2> cameras_;  // At the latest updates.
  PlainCoding plain_;
  Audit* audit_ = nullptr;
  BotFigures figures_;
};

}  // namespace phalanx
