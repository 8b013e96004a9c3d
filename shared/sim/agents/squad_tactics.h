#pragma once

#include "sim/agents/squads.h"

namespace phalanx {

// The side of a squad that a blow comes from.
enum class Arc : uint8_t { kFront, kFlank, kRear };

// A squad's fighting condition under rules 2. Its morale is in Squad, whose bytes are frozen.
struct SquadCondition {
  static constexpr uint16_t kNobody = UINT16_MAX;

  Fixed fatigue;  // From 0 to 1. The second half slows and weakens it.
  Fixed
      flanked;  // How hard it is being struck from the sides: about 1 for a flank, 2 for the rear.
  Vec2 threat;  // Where the last blow or shot came from.
  Tick attacked;  // When that was.
  Tick routed;
  Angle front;                  // It follows the squad's facing, or its fight, with a delay.
  uint16_t attacker = kNobody;  // The squad that struck the last blow.
  uint8_t half_depth = 1;       // Metres from its centre to its front, as it stands.
  uint8_t half_width = 1;
  uint8_t side_blows = 0;  // Since morale was last updated. One from behind counts twice.
  uint8_t missile_hits = 0;
  uint8_t routs = 0;
  SquadStance stance = SquadStance::kDefensive;
  bool shoots = false;    // It fights from a distance, and most of it has ammunition.
  bool in_range = false;  // It shoots, and has come as near as it needs to.
  bool in_melee = false;
  bool under_fire = false;
  bool shattered = false;  // It routs and will not rally.
  bool in_press = false;   // It is out to fight, and is held up at a gap by a melee.

  // From 0 when fresh to 1 when exhausted.
  Fixed tiredness() const { return Max(0_fx, fatigue * 2 - 1_fx); }
  // Whether the squad stands as a body, with a front, and is not a handful or a scattering.
  bool IsFormed(const Squad& squad) const {
    return squad.alive >= 4 && half_depth * half_width <= squad.alive * 4;
  }
  bool is_flanked() const { return flanked > 0.25_fx; }
  bool WasAttackedWithin(Fixed seconds, Clock clock) const {
    return attacker != kNobody && clock.now - attacked <= clock.rate.Ticks(seconds);
  }

  void Describe(auto& f) const {
    f("fatigue", fatigue).Range(0_fx, 1_fx);
    f("flanked", flanked).Range(0_fx, 2_fx);
    f("threat", threat).Range(0_fx, kMaxMapSize);
    f("attacked", attacked);
    f("routed", routed);
    f("front", front);
    f("attacker", attacker);
    f("half_depth", half_depth).Range(1, 255);
    f("half_width", half_width).Range(1, 255);
    f("side_blows", side_blows);
    f("missile_hits", missile_hits);
    f("routs", routs);
    f("stance", stance);
    f("shoots", shoots);
    f("in_range", in_range);
    f("in_melee", in_melee);
    f("under_fire", under_fire);
    f("shattered", shattered);
    f("in_press", in_press);
  }
};

// The record of one team's morale. Heroes count in none of it.
struct TeamMorale {
  uint32_t peak = 0;      // The most that it has had alive.
  uint32_t standing = 0;  // Alive and not routing.
  uint32_t routs = 0;
  uint32_t rallies = 0;
  uint32_t fled = 0;  // Agents who have left the field.
  Tick broke_at;
  bool broken = false;
  std::array<uint8_t, 3> spare{};

  void Describe(auto& f) const {
    f("peak", peak);
    f("standing", standing);
    f("routs", routs);
    f("rallies", rallies);
    f("fled", fled);
    f("broke_at", broke_at);
    f("broken", broken);
    f("spare", spare).Range(0, 0);
  }
};

struct SquadRouted {
  uint32_t squad;
};

struct SquadRallied {
  uint32_t squad;
};

// The state of tactics under rules 2.
struct SquadTactics {
  Column<SquadCondition> squads;  // By squad.
  Column<TeamMorale> teams;       // By team.
  // By slot: 1 from a player's first order to its squads until that player leaves.
  Column<uint8_t> player_orders;

  explicit SquadTactics(const Setup& setup);

  void Declare(ColumnList& columns);
  Failure Check(const State& state) const;
};

}  // namespace phalanx
