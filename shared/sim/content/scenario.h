#pragma once

#include <cstdint>
#include <string_view>

#include "math/angle.h"
#include "sim/content/limits.h"
#include "sim/content/tactics.h"
#include "sim/content/unit.h"
#include "state/handles.h"

namespace phalanx {

struct Settings {
  Text name;
  uint32_t rules = 1;
  bool has_seed = false;
  uint64_t seed = 0;
  int32_t tick_rate = 30;
  int32_t time_limit = 3600;
  bool fog = false;
  uint32_t reserve = 0;
  bool last_team_wins = true;
  uint32_t pose_searches = 256;
  Fixed critical_factor = 2_fx;
  Fixed dodge_limit = 0.75_fx;
  TacticsSettings tactics;

  void Describe(auto& f) const {
    f("name", name, "Shown to players");
    f("rules", rules, "The rules version; without the key it plays as in release 1.0")
        .Range(1, UINT32_MAX);
    f("has_seed", has_seed).Internal().Secret();
    f("seed", seed, "The match seed, unless the command line gives one").Secret();
    f("tick_rate", tick_rate, "Ticks a second").Range(kMinTickRate, kMaxTickRate);
    f("time_limit", time_limit, "Seconds until a draw").Range(1, 1'000'000);
    f("fog", fog, "Whether a team sees only what its agents see");
    f("reserve", reserve, "Room for agents spawned later").Range(0, kMaxAgents).Secret();
    f("last_team_wins", last_team_wins, "If false, only the script or the time limit ends it");
    f("pose_searches", pose_searches, "The most motion-matching searches a tick, besides heroes'")
        .Range(1, kMaxAgents);
    f("critical_factor", critical_factor, "Multiplies the damage of a critical blow")
        .Range(1_fx, 10_fx)
        .Since(2);
    f("dodge_limit", dodge_limit, "The largest share of aimed blows that agility can dodge")
        .Range(0_fx, 1_fx)
        .Since(2);
    f("", tactics);
  }
};

// An extension that the pack was baked with.
struct NeededExtension {
  static constexpr std::string_view kTable = "extensions";

  Text label;
  uint32_t version = 1;

  void Describe(auto& f) const {
    f("label", label).Internal();
    f("version", version).Internal();
  }
};

// The map's south-west corner is the origin. Cells are stored row by row from the south.
struct MapGrid {
  uint32_t columns = 1;
  uint32_t rows = 1;
  Fixed cell_size = 1_fx;

  constexpr Vec2 size() const {
    return {cell_size * static_cast<int32_t>(columns), cell_size * static_cast<int32_t>(rows)};
  }

  // For a point with no negative coordinate.
  constexpr bool Holds(Vec2 point) const { return point.x <= size().x && point.y <= size().y; }

  void Describe(auto& f) const {
    f("columns", columns).Range(1, kMaxMapCells).Internal();
    f("rows", rows).Range(1, kMaxMapCells).Internal();
    f("cell_size", cell_size, "Metres").Range(0.25_fx, 32_fx);
  }
};

struct Team {
  static constexpr std::string_view kTable = "teams";

  Text name;

  void Describe(auto& f) const { f("name", name); }
};

// A player's seat.
struct Slot {
  static constexpr std::string_view kTable = "slots";

  Text name;
  Ref<Team> team;
  Ref<Unit> hero;
  Fixed respawn;
  Vec2 at;
  Ref<Tree> commander;

  void Describe(auto& f) const {
    f("name", name, "What a player asks for to take it");
    f("team", team, "Teammates share vision and victory").Required();
    f("hero", hero, "The unit that the player steers");
    f("respawn", respawn, "Seconds until a dead hero returns; 0 for never").Range(0_fx, 3600_fx);
    f("at", at, "Where the hero appears; by default just behind the slot's first army")
        .Range(0_fx, kMaxMapSize)
        .Secret();
    f("commander", commander, "A tree that gives the slot's orders while no player has it")
        .Since(2);
  }
};

enum class OrderKind : uint8_t { kAttack, kMove, kHold, kStop };
constexpr std::string_view NamesOf(OrderKind /*unused*/) { return "attack move hold stop"; }

enum class Formation : uint8_t { kLine, kColumn, kWedge, kLoose };
constexpr std::string_view NamesOf(Formation /*unused*/) { return "line column wedge loose"; }

// What a squad does about enemies that no order names.
enum class SquadStance : uint8_t { kAggressive, kDefensive, kHoldFire };
constexpr std::string_view NamesOf(SquadStance /*unused*/) {
  return "aggressive defensive hold_fire";
}

struct Army {
  static constexpr std::string_view kTable = "armies";

  Ref<Team> team;
  Ref<Slot> slot;
  Ref<Unit> unit;
  uint32_t count = 0;
  Vec2 at;
  Angle facing;
  uint32_t columns = 0;
  Fixed spacing;
  uint32_t squad_size = 200;
  bool scatter = false;
  Formation formation = Formation::kLine;
  OrderKind order = OrderKind::kAttack;
  bool has_target = false;
  Vec2 target;
  Text group;
  SquadStance stance = SquadStance::kDefensive;

  void Describe(auto& f) const {
    f("team", team, "Its team").Required();
    f("slot", slot, "Its owner; by default the team's first slot");
    f("unit", unit, "A row of the units table").Required();
    f("count", count, "Agents").Range(1, kMaxAgents).Required();
    f("at", at, "Its centre").Range(0_fx, kMaxMapSize).Required();
    f("facing", facing, "Degrees anticlockwise from east");
    f("columns", columns, "Agents abreast; by default it is twice as wide as deep")
        .Range(0, kMaxAgents);
    f("spacing", spacing, "Metres between neighbours; by default 2.5 radii").Range(0_fx, 30_fx);
    f("squad_size", squad_size, "The most agents in one of its squads").Range(1, kMaxSquadSize);
    f("scatter", scatter, "Stands each agent at a random spot in its own square of the grid");
    f("formation", formation, "The shape that its squads march in");
    f("order", order, "What it does until told otherwise");
    f("has_target", has_target).Internal();
    f("target", target, "Where its centre goes").Range(0_fx, kMaxMapSize);
    f("group", group, "What scripts and timelines call it; armies may share one");
    f("stance", stance, "What it does about enemies that no order names").Since(2);
  }
};

// A rectangle of cells that is a wall while it is shut.
struct Gate {
  static constexpr std::string_view kTable = "gates";

  Text name;
  Vec2 from;
  Vec2 to;
  bool open = false;
  Ref<Team> team;

  void Describe(auto& f) const {
    f("name", name, "Its name").Required();
    f("from", from, "Its south-west corner").Range(0_fx, kMaxMapSize).Required();
    f("to", to, "Its north-east corner").Range(0_fx, kMaxMapSize).Required();
    f("open", open, "Whether it starts open");
    f("team", team, "Whose players may open and shut it");
  }
};

}  // namespace phalanx
