#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "join/token_fetcher.h"
#include "net/simulated_link.h"
#include "net/udp.h"

namespace phalanx {

// What a bot measured from the moment that it first played.
struct BotStats {
  std::optional<NetTime> join_time;
  NetTime played{};
  uint64_t bytes = 0;
  uint64_t updates = 0;
  double living_seen = 0;  // Summed over the updates.
};

// A bot's way to its server: its tokens, its socket, and a simulated bad link in each direction.
class BotLink {
 public:
  BotLink(JoinParameters parameters, const LinkConditions& each_way, uint64_t seed)
      : is_clean_(each_way.delay + each_way.jitter == NetTime{} && each_way.loss == 0),
        tokens_(std::move(parameters)),
        up_(each_way, 3 * seed),
        down_(each_way, 3 * seed + 1) {}

  TokenFetcher& tokens() { return tokens_; }
  const JoinParameters& parameters() const { return tokens_.parameters(); }

  // Sets who takes what arrives, from the loop's Poll or from Deliver.
  void set_receiver(DatagramSink receive) { receive_ = std::move(receive); }

  // Opens the socket, with the first token. The link then belongs to the loop's thread.
  absl::Status Open(UdpLoop& loop);

  void Send(const Address& to, std::span<const uint8_t> bytes);
  // Hands on, in both directions, what has waited out its delay.
  void Deliver(NetTime now);
  // Whether nothing is still on its way to the server.
  bool is_drained() const { return up_.empty(); }

 private:
  void Transmit(NetTime now);

  bool is_clean_;  // Then datagrams skip the simulated links, which would copy them.
  DatagramSink receive_;
  std::unique_ptr<UdpSocket> socket_;
  TokenFetcher tokens_;
  SimulatedLink up_;
  SimulatedLink down_;
};

}  // namespace phalanx
