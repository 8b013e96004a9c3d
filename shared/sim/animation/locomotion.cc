#include "sim/animation/locomotion.h"

#include <bit>

#include "math/lanewise.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/animation/montage.h"
#include "sim/core/selection.h"
#include "state/wide.h"

namespace phalanx {
namespace {

constexpr int32_t kRadiansPerTurnQ16 = 411775;

// Scales speeds of up to `most` so that `unit` comes to `one`, within 32 bits.
class Proportion {
 public:
  Proportion(Fixed most, Fixed unit, int32_t one)
      : shift_(std::max(static_cast<int>(std::bit_width(static_cast<uint32_t>(most.raw))) - 15, 0)),
        factor_(((one << 14) - 1) / std::max(unit.raw >> shift_, 1) + 1) {}

  int32_t operator()(Fixed speed) const { return (speed.raw >> shift_) * factor_ >> 14; }

 private:
  int shift_;
  int32_t factor_;
};

void PostMoveNotifies(const AnimationSets::Slot& slot, uint32_t agent, Animations& animations,
                      Outbox<Notify> notifies) {
  Locomotions& gaits = animations.locomotion;
  const int32_t from = gaits.move_time[agent];
  const int32_t to = from + gaits.move_rate[agent] * Montage::kSubTicksPerRate;
  const int32_t wrapped =
      to >= 0 && to < slot.length ? to : (to % slot.length + slot.length) % slot.length;
  gaits.move_time[agent] = wrapped;
  if (animations.montage[agent] || gaits.next_blend[agent] <= Locomotion::kFull / 2) return;
  // In either direction, a notify is passed when it lies in (low, high] of some loop of the clip.
  const int32_t low = to > from ? from : wrapped;
  for (const AnimationSets::TimedNotify& cue : slot.cues) {
    int32_t ahead = cue.time - low + (slot.length & ((cue.time - low - 1) >> 31));
    for (; ahead <= std::abs(to - from); ahead += slot.length)
      notifies.Post({agent, cue.kind, Category::kMove});
  }
}

// Most agents pass no cue and neither end of the clip on a tick, and just move on.
[[gnu::always_inline]] inline void PlayMoveSlot(const AnimationSets::Set& set, uint8_t number,
                                                AgentRange run, Animations& animations,
                                                Outbox<Notify> notifies) {
  const AnimationSets::Slot& slot = set.slots[number];
  const size_t size = run.last - run.first;
  const uint8_t* slots = &animations.locomotion.move_slot[run.first];
  const int16_t* rates = &animations.locomotion.move_rate[run.first];
  int32_t* __restrict times = &animations.locomotion.move_time[run.first];
  std::array<int32_t, AgentRange::kSize> next;
  std::array<int32_t, AgentRange::kSize> crossed;  // In the sign bit.
  for (size_t i = 0, length = slot.length; i < size; ++i) {
    next[i] = times[i] + (rates[i] & (slots[i] == number ? -1 : 0)) * Montage::kSubTicksPerRate;
    const auto last = static_cast<int32_t>(length - 1);
    crossed[i] = next[i] | ((last - next[i]) ^ (last - times[i]));
  }
  for (const AnimationSets::TimedNotify cue : slot.cues) {
    for (size_t i = 0; i < size; ++i) crossed[i] |= (next[i] - cue.time) ^ (times[i] - cue.time);
  }
  for (size_t i = 0; i < size; ++i) times[i] += (next[i] - times[i]) & ~(crossed[i] >> 31);
  for (const uint32_t row :
       Selection(run, [&](size_t at) { return crossed[at - run.first] >> 31; }))
    PostMoveNotifies(slot, row, animations, notifies);
}

void PostIdleNotifies(const AnimationSets::Set& set, Tick now, AgentRange run, const Agents& agents,
                      const Animations& animations, Outbox<Notify> notifies) {
  const Locomotions& gaits = animations.locomotion;
  for (const uint32_t row : run) {
    if (!agents.IsAlive(row) || !set.Has(gaits.idle_slot[row]) || animations.montage[row] ||
        gaits.next_blend[row] > Locomotion::kFull / 2)
      continue;
    const int64_t time = gaits.idle_offset[row] + int64_t{now.count} * Fixed::kOne;
    ForEachNotify(set.slots[gaits.idle_slot[row]], time - Fixed::kOne, time,
                  [&](NotifyKind kind) { notifies.Post({row, kind, Category::kIdle}); });
  }
}

[[gnu::always_inline]] inline void PlanLocomotion(const AnimationSet& settings, TickRate rate,
                                                  size_t size, const Vec2* velocities,
                                                  const Angle* yaws, Angle* __restrict last_yaws,
                                                  uint16_t* __restrict blends,
                                                  uint16_t* __restrict next_blends,
                                                  int16_t* __restrict move_rates) {
  const Fixed idle_speed = settings.idle_speed;
  const Fixed move_speed = settings.move_speed;
  const Proportion share_of(move_speed - idle_speed, move_speed - idle_speed, Fixed::kOne);
  const Proportion pace_of(move_speed * 4, move_speed, Montage::kRateOne);
  const int32_t blend_step = settings.blend_speed.raw / rate.per_second;
  const int32_t reverses = settings.move_can_reverse ? -1 : 0;
  // The speed that four steps of yaw on one tick count as.
  const auto turn_worth = static_cast<int32_t>(
      int64_t{settings.angular_speed_weight.raw} * rate.per_second * kRadiansPerTurnQ16 >> 30);

  for (size_t i = 0; i < size; ++i) {
    // Approximates the speed to within 3%, which is as near as the eye can tell.
    const int32_t x = velocities[i].x.raw;
    const int32_t y = velocities[i].y.raw;
    const int32_t most = std::max(Magnitude(x), Magnitude(y));
    const int32_t least = std::min(Magnitude(x), Magnitude(y));
    const int32_t turn = Magnitude(static_cast<int16_t>(yaws[i].raw - last_yaws[i].raw));
    const Fixed speed{std::max(most, most - (most >> 3) + (least >> 1)) + (turn * turn_worth >> 2)};
    const Bearing ahead = RoughDirection(yaws[i]);
    const int32_t backing =
        ((((x >> 8) * ahead.x + (y >> 8) * ahead.y) >> 6) + (speed.raw >> 2)) & reverses;

    const int32_t blend = next_blends[i];
    const int32_t wanted =
        std::min(share_of(Clamp(speed, idle_speed, move_speed) - idle_speed), Locomotion::kFull);
    const int32_t next = std::min(std::max(wanted, blend - blend_step), blend + blend_step);
    // Below the full speed the blend shortens the stride, and above it the clip plays faster.
    const int32_t pace = pace_of(Clamp(speed, move_speed, move_speed * 4));
    last_yaws[i].raw = yaws[i].raw;
    blends[i] = static_cast<uint16_t>(blend);
    next_blends[i] = static_cast<uint16_t>(next);
    move_rates[i] =
        static_cast<int16_t>(WithSignOf(backing, pace) & ((blend | next) != 0 ? -1 : 0));
  }
}

void AdvanceGaits(const AnimationSets::Set& set, Clock clock, AgentRange run, const Agents& agents,
                  const Bodies& bodies, Animations& animations, Outbox<Notify> notifies) {
  for (uint32_t pick = 0; pick < set.CountOf(Category::kMove); ++pick)
    PlayMoveSlot(set, SlotNumber(Category::kMove, pick), run, animations, notifies);
  if (set.has_idle_cues) PostIdleNotifies(set, clock.now, run, agents, animations, notifies);
  Locomotions& gaits = animations.locomotion;
  const size_t at = run.first;
  PlanLocomotion(set.settings, clock.rate, run.last - at, &bodies.velocity[at], &bodies.yaw[at],
                 &gaits.last_yaw[at], &gaits.blend[at], &gaits.next_blend[at],
                 &gaits.move_rate[at]);
}

}  // namespace

void AdvanceLocomotion(const AnimationSets::Set& set, Clock clock, AgentRange run,
                       const Agents& agents, const Bodies& bodies, Animations& animations,
                       Outbox<Notify> notifies) {
  kWidest<&AdvanceGaits>(set, clock, run, agents, bodies, animations, notifies);
}

}  // namespace phalanx
