#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "host/tick_link.h"

namespace phalanx {

// The tick's share of serving clients, at an origin or a relay: it tells the gateway of each tick,
// and copies out of the world what the gateway's clients need. Its cost does not depend on how many
// are watching.
class Publisher {
 public:
  // All three must outlive it.
  Publisher(const World& world, const HostOptions& options, TickLink& link);

  // Call it after each tick, once that is in the journal.
  void OnTick(std::span<const Command> commands);
  // Call it when the world has been restored from a snapshot.
  void OnRestored();
  void OnPhase(Phase phase);
  // Call it at the end of each tick's period, in every phase. It captures for the teams whose turn
  // it is; they are staggered, so that no one tick pays for them all.
  void EndPeriod();

  // Takes a snapshot if a lockstep client is waiting for one, and says whether it did.
  bool AnswerSnapshotRequest();

 private:
  struct Team {
    UpdateNumber updates = 0;
    EventLog events;
  };

  void PublishBoard();
  void Capture(ViewTeam view_team, const TeamDemand& demand);
  void Starting(std::string_view work) const;

  const World& world_;
  const HostOptions& options_;
  TickLink& link_;
  const int ticks_per_update_;
  const std::vector<uint32_t> logged_columns_;
  std::map<ViewTeam, Team> teams_;  // Those that have had an update.
  int64_t periods_ = 0;
  uint64_t board_digest_ = 0;
};

}  // namespace phalanx
