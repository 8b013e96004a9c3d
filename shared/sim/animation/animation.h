#pragma once

#include <array>
#include <cstdint>

#include "math/angle.h"
#include "math/random.h"
#include "sim/content/clip.h"
#include "sim/core/setup.h"
#include "state/column.h"
#include "state/failure.h"

namespace phalanx {

class ColumnList;
class Registry;
class State;

// A slot of an animation set, numbered category by category.
constexpr uint8_t kNoSlot = 255;
constexpr uint8_t SlotNumber(Category category, uint32_t pick) {
  return static_cast<uint8_t>(static_cast<uint32_t>(category) * kSlotsPerCategory + pick);
}

// A montage: an animation slot, such as an attack, that plays over locomotion. Its time follows
// from its start tick, so it changes only when something happens, and costs neither ticks nor
// bandwidth in between.
struct Montage {
  static constexpr int32_t kRateOne = 4096;
  static constexpr int32_t kSubTicksPerRate = Fixed::kOne / kRateOne;

  Tick start;
  uint16_t rate = kRateOne;
  uint8_t slot = kNoSlot;
  bool loop = false;

  explicit operator bool() const { return slot != kNoSlot; }
  bool operator==(const Montage&) const = default;
  Category category() const { return static_cast<Category>(slot / kSlotsPerCategory); }

  // The montage's time at a tick, in 65536ths of a tick at rate 1.
  int64_t TimeAt(Tick tick) const { return (tick - start) * rate * kSubTicksPerRate; }

  void Describe(auto& f) const {
    f("start", start);
    f("rate", rate).Range(1, UINT16_MAX);
    f("slot", slot);
    f("loop", loop);
  }
};

// The idle and move clips and the blend between them. The `next` values are where the coming tick
// will take them, which lets a viewer draw between ticks with no jump.
struct Locomotion {
  static constexpr int32_t kFull = UINT16_MAX;

  int32_t idle_offset = 0;  // The idle clip's time at tick 0, in 65536ths of a tick.
  int32_t move_time = 0;    // In the same unit.
  int16_t move_rate = 0;    // Montage::kRateOne is 1; negative plays backwards.
  uint16_t blend = 0;       // 0 is all idle and kFull all move.
  uint16_t next_blend = 0;
  uint8_t idle_slot = kNoSlot;
  uint8_t move_slot = kNoSlot;
  bool mostly_moving = false;  // Which clip stands for both; it holds during a transition.
};

// Every agent's Locomotion as a structure of arrays, since all of them are updated on every tick.
struct Locomotions {
  Column<int32_t> idle_offset, move_time;
  Column<int16_t> move_rate;
  Column<uint16_t> blend, next_blend;
  Column<uint8_t> idle_slot, move_slot, mostly_moving;
  Column<Angle> last_yaw;
  // Ticks until the transition is next looked at. Zero if it is over, and is to the montage that
  // plays.
  Column<uint8_t> unsettled;

  Locomotion At(uint32_t agent) const;
  void Set(uint32_t agent, const Locomotion& gait);
};

// The crossfade that is drawn, from the previous state to the current one. A shader has room for
// only two states, so a montage that starts in mid-blend is drawn only once the blend is over. Its
// notifies are not delayed.
struct Transition {
  Montage from;
  Montage to;
  Tick start;

  void Describe(auto& f) const {
    f("from", from);
    f("to", to);
    f("start", start);
  }
};

struct Animations {
  Column<RandomStream> stream;
  Locomotions locomotion;
  Column<Montage> montage;  // The one whose notifies count.
  Column<Tick> due;         // When it next has a notify or ends.
  Column<Transition> transition;

  // The montage's category, or else whichever of idle and move shows more.
  Category StateOf(uint32_t agent) const {
    if (montage[agent]) return montage[agent].category();
    return locomotion.blend[agent] > Locomotion::kFull / 2 ? Category::kMove : Category::kIdle;
  }

  void Declare(ColumnList& columns);
  Failure Check(const State& state) const;
  static void Register(Registry& registry);
};

// Event: a clip has passed a notify.
struct Notify {
  uint32_t agent;
  NotifyKind kind;
  Category category;
};

extern const SystemFunction kStartAnimating;
extern const SystemFunction kAnimate;

}  // namespace phalanx
