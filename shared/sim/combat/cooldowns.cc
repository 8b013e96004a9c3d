#include "sim/combat/cooldowns.h"

#include "sim/core/system.h"
#include "state/column_list.h"

namespace phalanx {
namespace {

constexpr uint32_t kWrap = UINT16_MAX;
constexpr uint32_t kLongestWait = 500 * kMaxTickRate;  // The longest cooldown, at the highest rate.
constexpr uint32_t kForgetPeriod = 4096;
static_assert(kLongestWait + kForgetPeriod < kWrap);

void ForgetPastCooldowns(Clock clock, AgentRange range, Cooldowns& cooldowns) {
  if (clock.now.count % kForgetPeriod == 0)
    static_cast<ReadyTicks&>(cooldowns).ForgetPast(range, clock.now);
}

}  // namespace

uint32_t ReadyTicks::TicksLeft(uint32_t agent, uint32_t skill_slot, Tick now) const {
  const uint32_t ready = ready_at_[agent][skill_slot];
  const uint32_t left = (ready - 1 + kWrap - now.count % kWrap) % kWrap;
  return ready != 0 && left <= kLongestWait ? left : 0;
}

void ReadyTicks::Start(uint32_t agent, uint32_t skill_slot, Tick now, uint32_t ticks) {
  ready_at_[agent][skill_slot] = static_cast<uint16_t>((now.count + ticks) % kWrap + 1);
}

void ReadyTicks::ForgetPast(AgentRange range, Tick now) {
  for (const uint32_t agent : range) {
    for (uint32_t slot = 0; slot < kSkillSlots; ++slot) {
      if (TicksLeft(agent, slot, now) == 0) ready_at_[agent][slot] = 0;
    }
  }
}

void ReadyTicks::Declare(ColumnList& columns) {
  columns.Add("ready_at", ready_at_, Rows::kAgents, Audience::kOwner, SinceRules(2));
}

const SystemFunction kForgetPastCooldowns = SystemFunction::Of<&ForgetPastCooldowns>();

}  // namespace phalanx
