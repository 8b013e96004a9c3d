#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "host/peer.h"
#include "sim/world.h"

namespace phalanx {

// Serves streamed clients from one view for each team that has any. With no fog, all share one.
class StreamFeed {
 public:
  StreamFeed(const World& world, int updates_per_second, size_t bytes_per_second);

  int ticks_per_update() const { return ticks_per_update_; }

  // Sends each of the peers the next update.
  void Update(std::span<Peer* const> peers);

  // Turns the aliases in a streamed client's command into ids. False if one is not in its sight.
  [[nodiscard]] bool ResolveAliases(const Ticket& ticket, Command& command) const;

 private:
  std::optional<uint8_t> Eyes(const Ticket& ticket) const;
  void ReportSquads(Peer& peer) const;

  const World& world_;
  int ticks_per_update_;
  size_t bytes_per_update_;
  uint32_t updates_ = 0;
  std::map<std::optional<uint8_t>, TeamView> views_;
};

}  // namespace phalanx
