#pragma once

#include "sim/combat/cooldowns.h"
#include "sim/core/setup.h"

namespace phalanx::legacy {

// Rules 1 stores the ticks that each skill has left, and counts every one down on every tick.
struct CountdownCooldowns final : Cooldowns {
  Column<std::array<uint16_t, kSkillSlots>> ticks_left;

  uint32_t TicksLeft(uint32_t agent, uint32_t skill_slot, Tick now) const override;
  void Start(uint32_t agent, uint32_t skill_slot, Tick now, uint32_t ticks) override;
  void Declare(ColumnList& columns);
};

extern const SystemFunction kCountDownCooldowns;

}  // namespace phalanx::legacy
