#include "sim/combat/cooldowns.h"

#include "sim/agents/agents.h"
#include "sim/content/pack.h"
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

void PrepareCooldowns(const Pack& pack, Clock clock, AgentRange spawned, const Agents& agents,
                      Cooldowns& cooldowns) {
  auto& ready = static_cast<ReadyTicks&>(cooldowns);
  for (const uint32_t row : spawned) {
    const auto later =
        std::span(pack.units[agents.unit[row]].skills).subspan(ReadyTicks::kInlineSlots);
    ready.Prepare(row, std::ranges::any_of(later, [](Ref<Skill> skill) { return bool{skill}; }),
                  agents.since[row] == clock.now);
  }
  ready.Commit();
}

uint32_t TicksUntil(uint32_t ready, Tick now) {
  const uint32_t left = (ready - 1 + kWrap - now.count % kWrap) % kWrap;
  return ready != 0 && left <= kLongestWait ? left : 0;
}

}  // namespace

uint32_t ReadyTicks::TicksLeft(uint32_t agent, uint32_t skill_slot, Tick now) const {
  if (skill_slot < kInlineSlots) return TicksUntil(ready_at_[agent][skill_slot], now);
  const std::span<const LaterSlots> later = later_.Of(agent);
  return later.empty() ? 0 : TicksUntil(later[0].ready_at[skill_slot - kInlineSlots], now);
}

void ReadyTicks::Start(uint32_t agent, uint32_t skill_slot, Tick now, uint32_t ticks) {
  const auto ready = static_cast<uint16_t>((now.count + ticks) % kWrap + 1);
  if (skill_slot < kInlineSlots) {
    ready_at_[agent][skill_slot] = ready;
    return;
  }
  for (LaterSlots& later : later_.Of(agent)) later.ready_at[skill_slot - kInlineSlots] = ready;
}

void ReadyTicks::ForgetPast(AgentRange range, Tick now) {
  const auto forget = [now](std::span<uint16_t> slots) {
    for (uint16_t& ready : slots) ready = TicksUntil(ready, now) == 0 ? 0 : ready;
  };
  for (const uint32_t agent : range) forget(ready_at_[agent]);
  for (LaterSlots& later : later_.In(range)) forget(later.ready_at);
}

void ReadyTicks::Prepare(uint32_t agent, bool needs, bool is_new) {
  const std::span<LaterSlots> later = later_.Of(agent);
  if (later.empty() && needs) later_.Stage({agent});
  if (!later.empty() && is_new) later[0] = {agent};
}

void ReadyTicks::Declare(ColumnList& columns) {
  columns.Add("ready_at", ready_at_, Rows::kAgents, Audience::kOwner, SinceRules(2));
  columns.Add("later_ready_at", later_, Rows::kPool, Audience::kOwner, SinceRules(2));
}

const SystemFunction kPrepareCooldowns = SystemFunction::Of<&PrepareCooldowns>();
const SystemFunction kForgetPastCooldowns = SystemFunction::Of<&ForgetPastCooldowns>();

}  // namespace phalanx
