#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "autoplay/watcher_camera.h"
#include "client-sim/bot_link.h"
#include "client/server_connection.h"
#include "stream/camera.h"

namespace phalanx {

class Registry;

// A streamed watcher that decrypts and acks its stream, and moves its camera, but loads no pack and
// decodes no region. Once it has joined it costs a server what a real watcher does, and one core
// runs thousands.
class LightBot {
 public:
  // The link must outlive it.
  LightBot(const Registry& registry, BotLink& link, WatcherCamera camera, Fixed view_radius);

  void Update(NetTime now);
  void Leave(NetTime now);
  bool is_done() const { return is_over_ && link_.is_drained(); }

  const JoinParameters& parameters() const { return link_.parameters(); }
  const BotStats& stats() const { return stats_; }
  Tick tick() const { return tick_; }
  uint64_t connections_lost() const { return connections_lost_; }
  // Why it failed; empty if it did not.
  const std::string& error() const { return error_; }

 private:
  void Receive(const Address& from, std::span<const uint8_t> datagram);
  void Handle(const std::vector<uint8_t>& bytes, NetTime now);
  void OnRegions(std::span<const uint8_t> bits, NetTime now);
  void OnConnectionEnded(NetcodeState cause, NetTime now);
  void Fail(std::string error, NetTime now);

  BotLink& link_;
  NetTime next_work_{};
  bool is_over_ = false;
  ServerConnection connection_;
  WatcherCamera aim_;
  Camera camera_;
  std::vector<SquadSummary> squads_;

  std::optional<NetTime> started_;
  NetTime give_up_{};
  NetTime next_progress_{};
  bool is_welcomed_ = false;
  std::optional<Tick> last_tick_;  // The match's, once it has ended.
  uint32_t update_ = 0;
  Tick tick_;
  uint64_t bytes_at_join_ = 0;
  uint64_t connections_lost_ = 0;
  std::string_view last_cause_ = "no connect token came";
  std::string error_;
  BotStats stats_;
};

}  // namespace phalanx
