#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "host/peer.h"
#include "sim/world.h"
#include "stream/column_log.h"
#include "stream/shot_spotter.h"
#include "stream/survey.h"

namespace phalanx {

// Serves streamed clients from one view for each team that has any. With no fog, all share one.
class StreamFeed {
 public:
  StreamFeed(const World& world, int updates_per_second, size_t bytes_per_second);

  int ticks_per_update() const { return ticks_per_update_; }

  // Sends the next update to the peers whose turn it is. Teams take their turns on different beats,
  // so that no one tick bears all of the encoding.
  void Update(int64_t beat, std::span<Peer* const> peers);

  // Turns a streamed client's names for agents and squads into the world's. Squads that are
  // neighbours only to the client take a command for each run of them.
  [[nodiscard]] Refusal Translate(const Ticket& ticket, Command command,
                                  std::vector<Command>& parts) const;

 private:
  // All that is kept for one team's eyes.
  struct Outlook {
    explicit Outlook(const Playbook& playbook) : view(playbook) {}

    TeamView view;
    ColumnLog columns;
    EventLog events;
    ShotSpotter spotter;
    std::vector<Shot> shots;  // Of this update.
  };

  void NoteEvents(std::span<Peer* const> peers);
  // These three give the bytes that they spent.
  size_t SendColumns(Peer& peer, const ColumnLog& log) const;
  size_t SendEvents(Peer& peer, const Outlook& outlook) const;
  size_t SendShots(Peer& peer, std::span<const Shot> all) const;
  std::optional<uint8_t> Eyes(const Ticket& ticket) const;
  void SendHero(Peer& peer, const TeamView& view) const;
  void ReportSquads(Peer& peer) const;

  const World& world_;
  int ticks_per_update_;
  size_t bytes_per_update_;
  Playbook playbook_;
  std::vector<uint32_t> logged_columns_;
  std::map<std::optional<uint8_t>, Outlook> outlooks_;
};

}  // namespace phalanx
