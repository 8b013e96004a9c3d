#include "sim/agents/bodies.h"

#include "sim/content/pack.h"
#include "sim/core/state.h"

namespace phalanx {

void Bodies::Declare(ColumnList& columns) {
  columns.Add("position", position, Rows::kAgents, Audience::kSeen)
      .Range(0_fx, kMaxMapSize)
      .HashedOnEveryTick();
  columns.Add("velocity", velocity, Rows::kAgents, Audience::kSeen).Range(-kMaxSpeed, kMaxSpeed);
  columns.Add("z", z, Rows::kAgents, Audience::kSeen).Range(0_fx, kMaxHeight);
  columns.Add("climb", climb, Rows::kAgents, Audience::kSeen).Range(-kMaxSpeed, kMaxSpeed);
  columns.Add("yaw", yaw, Rows::kAgents, Audience::kSeen);
  columns.Add("airborne", airborne, Rows::kAgents, Audience::kSeen);
}

Failure Bodies::Check(const State& state) const {
  const Vec2 size = state.pack().map[0].size();
  for (uint32_t row = 0; row < position.rows(); ++row) {
    if (position[row].x >= size.x || position[row].y >= size.y) {
      return "agent " + std::to_string(row) + " is off the map";
    }
  }
  return std::nullopt;
}

void Intents::Declare(ColumnList& columns) {
  columns.Add("wanted_velocity", velocity, Rows::kAgents, Audience::kOwner)
      .Range(-kMaxSpeed, kMaxSpeed);
  columns.Add("wanted_yaw", yaw, Rows::kAgents, Audience::kOwner);
  columns.Add("stance", stance, Rows::kAgents, Audience::kOwner);
  columns.Add("haste", haste, Rows::kAgents, Audience::kOwner).Range(-100, 100);
}

}  // namespace phalanx
