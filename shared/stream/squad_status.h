#pragma once

#include <cstdint>
#include <string_view>

#include "math/angle.h"

namespace phalanx {

class State;
enum class SquadStance : uint8_t;

// The order that a squad is carrying out, by the command that gave it. The numbers are those of the
// protocol and of the C interface.
enum class ShownOrder : uint8_t { kUnknown, kAttack, kMove, kHold, kStop, kFallBack, kPatrol };
constexpr std::string_view NamesOf(ShownOrder /*unused*/) {
  return "unknown attack move hold stop fall_back patrol";
}

// Its stance, numbered likewise. It is unknown under rules 1, which has no stances.
enum class ShownStance : uint8_t { kUnknown, kAggressive, kDefensive, kHoldFire };
constexpr std::string_view NamesOf(ShownStance /*unused*/) {
  return "unknown aggressive defensive hold_fire";
}

ShownStance ShowStance(SquadStance stance);

// What a squad's banner shows. An enemy's order and stance are unknown.
struct SquadStatus {
  static constexpr uint8_t kFullMorale = 100;

  uint8_t team = 0;
  uint8_t morale = kFullMorale;  // Rounded up.
  bool routing = false;
  ShownOrder order = ShownOrder::kUnknown;
  ShownStance stance = ShownStance::kUnknown;
  Angle facing;
};

// The status of the squad in a row, as its own team knows it.
SquadStatus StatusOf(const State& state, uint32_t squad);

}  // namespace phalanx
