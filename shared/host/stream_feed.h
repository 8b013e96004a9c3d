#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "host/peer.h"
#include "sim/world.h"
#include "stream/column_log.h"
#include "stream/shot_collector.h"
#include "stream/squad_report.h"

namespace phalanx {

// Serves streamed clients. It keeps one TeamStream for each team that has such a client. With no
// fog, all share one.
class StreamFeed {
 public:
  StreamFeed(const World& world, int updates_per_second, size_t bytes_per_second);

  int ticks_per_update() const { return ticks_per_update_; }

  // Sends the next update to the peers whose turn it is. Teams are staggered across tick periods,
  // so that no one tick pays for all of the encoding.
  void Update(int64_t period, std::span<Peer* const> peers);

  // Translates a streamed client's aliases and squad numbers into the world's ids. A range of
  // squads that is contiguous only in the client's numbering becomes several commands.
  [[nodiscard]] Refusal Translate(const Ticket& ticket, Command command,
                                  std::vector<Command>& parts) const;

 private:
  // The stream state that one team's clients share.
  struct TeamStream {
    explicit TeamStream(const TrackPredictor& predictor) : view(predictor) {}

    TeamView view;
    ColumnLog columns;
    EventLog events;
    ShotCollector shot_collector;
    std::vector<Shot> shots;  // Of this update.
  };

  void NoteEvents(std::span<Peer* const> peers);
  // These three return the bytes that they sent.
  size_t SendColumns(Peer& peer, const ColumnLog& log) const;
  size_t SendEvents(Peer& peer, const TeamStream& stream) const;
  size_t SendShots(Peer& peer, std::span<const Shot> all) const;
  // The team whose view the client gets, or none if it sees everything.
  std::optional<uint8_t> ViewTeam(const Ticket& ticket) const;
  void SendHero(Peer& peer, const TeamView& view) const;
  void ReportSquads(Peer& peer);

  const World& world_;
  int ticks_per_update_;
  size_t bytes_per_update_;
  TrackPredictor predictor_;
  std::vector<uint32_t> logged_columns_;
  std::map<std::optional<uint8_t>, TeamStream> streams_;
  // By the clients' own team, because an enemy's orders are hidden even with no fog.
  std::map<std::optional<uint8_t>, TeamBanners> banners_;
};

}  // namespace phalanx
