#include "sim/legacy/countdown_cooldowns.h"

#include "sim/core/system.h"

namespace phalanx::legacy {
namespace {

void CountDownCooldowns(AgentRange range, Cooldowns& cooldowns) {
  auto& column = static_cast<CountdownCooldowns&>(cooldowns).ticks_left;
  auto* left = reinterpret_cast<uint16_t*>(&column[range.first]);
  for (size_t i = 0; i < size_t{range.last - range.first} * kSkillSlots; ++i)
    left[i] = static_cast<uint16_t>(left[i] - (left[i] != 0 ? 1 : 0));
}

}  // namespace

uint32_t CountdownCooldowns::TicksLeft(uint32_t agent, uint32_t skill_slot, Tick /*now*/) const {
  return ticks_left[agent][skill_slot];
}

void CountdownCooldowns::Start(uint32_t agent, uint32_t skill_slot, Tick /*now*/, uint32_t ticks) {
  ticks_left[agent][skill_slot] = static_cast<uint16_t>(ticks);
}

void CountdownCooldowns::Declare(ColumnList& columns) {
  columns.Add("cooldown", ticks_left, Rows::kAgents, Audience::kOwner);
}

const SystemFunction kCountDownCooldowns = SystemFunction::Of<&CountDownCooldowns>();

}  // namespace phalanx::legacy
