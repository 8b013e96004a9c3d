#pragma once

#include <array>

#include "math/tick.h"
#include "sim/content/limits.h"
#include "sim/core/pool.h"
#include "sim/core/prefetch.h"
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
  virtual void PrefetchRow(uint32_t /*agent*/) const {}
};

// Stores the tick at which each skill is ready, so that waiting costs the tick nothing. The tick
// wraps round in 16 bits, which no cooldown outlasts, and 0 stands for one that is long past. The
// rank and file have two skills at most, so the other slots are in a pool.
class ReadyTicks final : public Cooldowns {
 public:
  static constexpr uint32_t kInlineSlots = 2;

  uint32_t TicksLeft(uint32_t agent, uint32_t skill_slot, Tick now) const override;
  void Start(uint32_t agent, uint32_t skill_slot, Tick now, uint32_t ticks) override;
  void PrefetchRow(uint32_t agent) const override { Prefetch(ready_at_[agent]); }
  // Clears the ticks that have passed, before they wrap round and seem to lie ahead.
  void ForgetPast(AgentRange range, Tick now);
  // Gives an agent room for its later slots, if it `needs` it. A new agent's start afresh.
  void Prepare(uint32_t agent, bool needs, bool is_new);
  void Commit() { later_.Commit(); }

  void Declare(ColumnList& columns);

 private:
  struct LaterSlots {
    uint32_t agent = 0;
    std::array<uint16_t, kSkillSlots - kInlineSlots> ready_at{};

    void Describe(auto& f) const {
      f("agent", agent);
      f("ready_at", ready_at);
    }
  };

  Column<std::array<uint16_t, kInlineSlots>> ready_at_;
  Pool<LaterSlots> later_;
};

extern const SystemFunction kPrepareCooldowns;
extern const SystemFunction kForgetPastCooldowns;

}  // namespace phalanx
