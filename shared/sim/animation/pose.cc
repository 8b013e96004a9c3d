#include "sim/animation/pose.h"

namespace phalanx {
namespace {

int64_t PassedAt(int32_t rate, Fixed fraction) {
  return int64_t{rate} * Montage::kSubTicksPerRate * fraction.raw / Fixed::kOne;
}

PoseSlot SlotAt(const AnimationSets::Set& set, uint8_t number, int64_t time, int32_t rate,
                bool loop) {
  if (!set.Has(number)) return {};
  const AnimationSets::Slot& slot = set.slots[number];
  time = loop ? (time % slot.length + slot.length) % slot.length
              : std::clamp<int64_t>(time, 0, slot.length);
  const Fixed first = Fixed::FromInt(slot.first_frame);
  return {.clip = slot.clip,
          .play_rate = Scale(slot.pace, rate, Montage::kRateOne),
          .frame = first + Scale(slot.last_frame - first, time, slot.length),
          .start_frame = slot.first_frame,
          .end_frame = slot.last_frame,
          .loop = loop};
}

}  // namespace

Pose SamplePose(const AnimationSets& sets, Ref<Unit> unit, const Locomotion& locomotion,
                const Transition& transition, Tick tick, Fixed fraction, Detail detail) {
  const AnimationSets::Set& set = sets.Of(unit);
  const int64_t idle_time =
      locomotion.idle_offset + int64_t{tick.count} * Fixed::kOne + fraction.raw;
  const int64_t move_time = locomotion.move_time + PassedAt(locomotion.move_rate, fraction);
  const BaseBlend base{
      .first = SlotAt(set, locomotion.idle_slot, idle_time, Montage::kRateOne, true),
      .second = SlotAt(set, locomotion.move_slot, move_time, locomotion.move_rate, true),
      .blend = Lerp(Fixed{locomotion.blend}, Fixed{locomotion.next_blend}, fraction),
      .second_leads = locomotion.mostly_moving};
  return Compose(sets, unit, base, transition, tick, fraction, detail);
}

Pose Compose(const AnimationSets& sets, Ref<Unit> unit, const BaseBlend& base,
             const Transition& transition, Tick tick, Fixed fraction, Detail detail) {
  const AnimationSets::Set& set = sets.Of(unit);
  const auto play = [&](const Montage& montage) {
    return SlotAt(set, montage.slot, montage.TimeAt(tick) + PassedAt(montage.rate, fraction),
                  montage.rate, montage.loop);
  };
  const auto& [first, second, blend, second_leads] = base;
  const PoseSlot& dominant = blend > 0.5_fx ? second : first;

  const Montage& from = transition.from;
  const Montage& to = transition.to;
  const Fixed weight =
      from == to ? 1_fx
                 : sets.WeightAfter(set, (tick - transition.start) * Fixed::kOne + fraction.raw);
  if (from && to) {
    if (detail == Detail::kFar) return {{play(weight < 0.5_fx ? from : to)}};
    if (detail == Detail::kMiddle) return {{play(from), play(to)}, {WeightByte(weight), 0}};
    return {{play(from), play(from), play(to)}, {0, WeightByte(weight)}};
  }

  // Between locomotion and a montage, in either direction; or locomotion alone.
  const PoseSlot montage = play(to ? to : from);
  const Fixed cover = to ? weight : 1_fx - weight;
  if (detail == Detail::kFar) return {{cover < 0.5_fx ? dominant : montage}};
  if (detail == Detail::kNear)
    return {{first, second, montage}, {WeightByte(blend), WeightByte(cover)}};
  // Two slots cannot hold three clips. So over the first half of the transition the two base clips
  // blend into one, and over the second half that one blends into the montage.
  if (cover >= 0.5_fx)
    return {{second_leads ? second : first, montage}, {WeightByte(cover * 2 - 1_fx), 0}};
  return {{first, second}, {WeightByte(Lerp(blend, second_leads ? 1_fx : 0_fx, cover * 2)), 0}};
}

}  // namespace phalanx
