#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/content/scenario.h"
#include "sim/core/setup.h"
#include "state/column.h"

namespace phalanx {

class ColumnList;

enum class Ending : uint8_t { kNone, kLastTeam, kNobodyLeft, kTimeLimit, kScript };
constexpr std::string_view NamesOf(Ending /*unused*/) {
  return "none last_team nobody_left time_limit script";
}

struct MatchStatus {
  uint64_t seed = 0;
  uint64_t commands = 0;     // A running hash of every command so far.
  uint64_t agent_ticks = 0;  // Living agents, summed over the ticks.
  Tick tick;
  Ref<Team> winner;
  Ending ending = Ending::kNone;
  uint8_t teams_at_start = 0;  // A lone team has nobody to beat, so it plays to the time limit.

  void Describe(auto& f) const {
    f("seed", seed);
    f("commands", commands);
    f("agent_ticks", agent_ticks);
    f("tick", tick);
    f("winner", winner);
    f("ending", ending);
    f("teams_at_start", teams_at_start);
  }
};

// A player slot's runtime state: whether a player holds it, and its hero.
struct PlayerSlotState {
  AgentId hero;  // The present or last one.
  Tick respawn_due = Tick::Never();
  bool joined = false;
  bool ready = false;
  bool surrendered = false;
  bool auto_battle = false;

  void Describe(auto& f) const {
    f("hero", hero);
    f("respawn_due", respawn_due);
    f("joined", joined);
    f("ready", ready);
    f("surrendered", surrendered);
    f("auto_battle", auto_battle);
  }
};

// The record of one slot's agents of one unit.
struct Tally {
  uint64_t damage = 0;  // Dealt, in 65536ths.
  uint32_t kills = 0;
  uint32_t losses = 0;

  Tally& operator+=(const Tally& more) {
    return *this = {damage + more.damage, kills + more.kills, losses + more.losses};
  }

  void Describe(auto& f) const {
    f("damage", damage);
    f("kills", kills);
    f("losses", losses);
  }
};

// The event of a player's taking or leaving a slot.
struct Presence {
  Ref<Slot> slot;
  bool joined;
  std::string name;
};

// The state of the match as a whole: its tick and seed, its result, and each player slot's.
struct Match {
  Column<MatchStatus> status;     // One row.
  Column<PlayerSlotState> seats;  // By slot.
  Column<uint32_t> alive;         // By team.
  Column<Tally> tallies;          // Slot by slot, and within a slot unit by unit.

  explicit Match(const Setup& setup);

  size_t TallyRow(uint32_t slot, Ref<Unit> unit) const {
    return slot * (tallies.size() / seats.size()) + unit.index;
  }

  void Declare(ColumnList& columns);
};

}  // namespace phalanx
