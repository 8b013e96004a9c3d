#include "sim/combat/cooldowns.h"

#include "state/column_list.h"

namespace phalanx {

uint32_t ReadyTicks::TicksLeft(uint32_t agent, uint32_t skill_slot, Tick now) const {
  const Tick ready = ready_at_[agent][skill_slot];
  return ready > now ? ready.count - now.count : 0;
}

void ReadyTicks::Start(uint32_t agent, uint32_t skill_slot, Tick now, uint32_t ticks) {
  ready_at_[agent][skill_slot] = now + ticks;
}

void ReadyTicks::Declare(ColumnList& columns) {
  columns.Add("ready_at", ready_at_, Rows::kAgents, Audience::kOwner, SinceRules(2));
}

}  // namespace phalanx
