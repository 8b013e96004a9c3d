#pragma once

#include <optional>
#include <vector>

#include "sim/squads/squad_context.h"

namespace phalanx {

// What a commander remembers from one thought to the next, besides its tree's variables.
struct BattlePlan {
  Vec2 line;      // The middle of its line's front.
  Vec2 heading;   // The way to the enemy, smoothed over some seconds.
  Fixed closest;  // The shortest walk so far from there to the enemy.
  Tick closed;    // When that last fell.
  Tick placed;    // When the line was last moved.
  Angle facing;
  bool started = false;
  bool has_line = false;

  void Describe(auto& f) const {
    f("line", line).Range(0_fx, kMaxMapSize);
    f("heading", heading).Range(-2_fx, 2_fx);
    f("closest", closest).Range(-kLongestRoute, kLongestRoute);
    f("closed", closed);
    f("placed", placed);
    f("facing", facing);
    f("started", started);
    f("has_line", has_line);
  }
};

enum class Role : uint8_t { kAll, kFoot, kShooters, kHorse, kReserve };
constexpr std::string_view NamesOf(Role /*unused*/) { return "all foot shooters horse reserve"; }

// One of the commander's squads that is not routing.
struct Troop {
  uint32_t number;
  Role role;
  bool ordered = false;  // In this thought. A squad takes only the first order that it is given.
};

// An enemy squad, as the commander's team knows it.
struct KnownEnemy {
  uint32_t number;
  Ref<Unit> unit;
  Sighting sighting;
  int32_t assigned = 0;  // The agents sent against it in this thought.
};

// One thought of a slot's commander: its squads, what its team knows of the enemy, and the orders
// that it can give, which are a player's. It reads nothing of the enemy but sightings. An order
// that a squad has already is not given again, so a tree can state its wishes on every thought.
class Commander {
 public:
  Commander(State& state, uint32_t slot, BattlePlan& battle_plan);

  const SquadContext context;
  BattlePlan& plan;

  std::span<Troop> troops() { return troops_; }
  std::span<KnownEnemy> enemies() { return enemies_; }  // Those that are not routing.
  Squad& SquadOf(const Troop& troop) const { return context.squads.squads[troop.number]; }
  const SquadCondition& ConditionOf(const Troop& troop) const {
    return context.tactics.squads[troop.number];
  }
  Vec2 PositionOf(const Troop& troop) const;

  // Visits the squads of a role that have no order yet in this thought.
  void ForEachFree(Role role, const auto& visit) {
    for (Troop& troop : troops_) {
      if (!troop.ordered && (role == Role::kAll || troop.role == role)) visit(troop);
    }
  }

  // Whether a squad is fighting hand to hand, or being struck so.
  bool IsInMelee(const Troop& troop) const;

  // How much harder a unit hits another than it is hit back, by the counters table.
  Fixed AdvantageOf(Ref<Unit> own, Ref<Unit> enemy) const;

  // The way on foot from the line to the nearest enemy or, with none known, to where the enemy
  // began. It is empty once that has been found deserted.
  std::span<const Vec2> way_to_enemy() const { return way_; }
  const WalkGrid& grid() const { return *grid_; }
  void MoveLine(Vec2 to);

  // Whether the enemy has come nearer in the last so many seconds, or has not had time to appear.
  bool IsEnemyComing(Fixed seconds) const;

  void Give(Troop& troop, const Order& order, uint16_t width = 0, Fixed pace = {});
  void Move(Troop& troop, Vec2 to, Angle facing, uint16_t width = 0, Fixed pace = {});
  void Attack(Troop& troop, KnownEnemy& enemy);
  void AttackNearest(Troop& troop);

 private:
  void FindWayToEnemy();

  State& state_;
  std::vector<Troop> troops_;
  std::vector<KnownEnemy> enemies_;
  std::optional<WalkGrid> grid_;  // Of its largest squad.
  std::vector<Vec2> way_;
};

}  // namespace phalanx
