#pragma once

#include <array>

#include "math/tick.h"
#include "sim/content/limits.h"
#include "sim/core/setup.h"
#include "state/column.h"

namespace phalanx {

class ColumnList;

// When each of an agent's skills can next start. How that is stored depends on the rules.
class Cooldowns {
 public:
  virtual ~Cooldowns() = default;

  // Zero if the skill is ready on the tick `now`.
  virtual uint32_t TicksLeft(uint32_t agent, uint32_t skill_slot, Tick now) const = 0;
  virtual void Start(uint32_t agent, uint32_t skill_slot, Tick now, uint32_t ticks) = 0;
};

// Stores the tick at which each skill is ready, so that waiting costs the tick nothing. The tick
// wraps round in 16 bits, which no cooldown outlasts, and 0 stands for one that is long past.
class ReadyTicks final : public Cooldowns {
 public:
  uint32_t TicksLeft(uint32_t agent, uint32_t skill_slot, Tick now) const override;
  void Start(uint32_t agent, uint32_t skill_slot, Tick now, uint32_t ticks) override;
  // Clears the ticks that have passed, before they wrap round and seem to lie ahead.
  void ForgetPast(AgentRange range, Tick now);
  void Declare(ColumnList& columns);

 private:
  Column<std::array<uint16_t, kSkillSlots>> ready_at_;
};

extern const SystemFunction kForgetPastCooldowns;

}  // namespace phalanx
