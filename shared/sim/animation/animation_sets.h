#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/animation/animation.h"
#include "sim/content/unit.h"
#include "sim/core/setup.h"

namespace phalanx {

struct PackCheck;

// The pack's animation sets, worked out for its tick rate. Times are in 65536ths of a tick.
class AnimationSets {
 public:
  struct TimedNotify {
    int32_t time;
    NotifyKind kind;
  };

  struct Slot {
    Ref<Clip> clip;  // None if the slot is unused.
    int32_t length = 1;
    int32_t first_frame = 0;
    Fixed last_frame;               // A clip need not be a whole number of frames long.
    Fixed pace = 1_fx;              // The clip's speed when the slot plays at rate 1.
    std::vector<TimedNotify> cues;  // In order.
  };

  struct Set {
    AnimationSet settings;
    bool has_idle_cues = false;
    int64_t blend_ticks = 1;  // After which WeightAfter is 1.
    std::array<Slot, kCategories * kSlotsPerCategory> slots;

    uint32_t CountOf(Category category) const {
      return settings.slots[static_cast<size_t>(category)].count;
    }
    bool Has(uint8_t slot) const { return slot < slots.size() && slots[slot].clip; }
  };

  explicit AnimationSets(const Pack& pack);
  AnimationSets(const AnimationSets&) = delete;
  explicit AnimationSets(const Setup& setup) : AnimationSets(setup.pack) {}

  const Set& Of(Ref<Unit> unit) const { return *set_of_unit_[unit.index]; }

  // The CRC32 of "units/NAME", which seeds the streams of a unit's agents.
  uint32_t CrcOf(Ref<Unit> unit) const { return crc_of_unit_[unit.index]; }

  TickRate rate() const { return rate_; }

  // The weight of a transition's new state, some 65536ths of a tick after it began.
  Fixed WeightAfter(const Set& set, int64_t time) const {
    const int64_t weight = std::min<int64_t>(time, INT32_MAX) * set.settings.blend_speed.raw;
    return Fixed::FromRaw(std::clamp<int64_t>(weight / rate_.SubTicks(1_fx), 0, Fixed::kOne));
  }

  static void Check(PackCheck& check);

 private:
  TickRate rate_;
  std::vector<Set> sets_;
  std::vector<const Set*> set_of_unit_;
  std::vector<uint32_t> crc_of_unit_;
};

// The frames and notifies of one slot. The pack's clips must have passed their checks.
AnimationSets::Slot ResolveSlot(const Pack& pack, const AnimationSlot& slot);

}  // namespace phalanx
