#include "sim/anim/pose.h"

namespace phalanx {
namespace {

constexpr int32_t kStepsPerRate = Fixed::kOne / Montage::kRateOne;

uint8_t ToByte(Fixed weight) { return static_cast<uint8_t>((weight * 255 + 0.5_fx).Whole()); }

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
  const auto passed = [fraction](int32_t rate) {
    return int64_t{rate} * kStepsPerRate * fraction.raw / Fixed::kOne;
  };
  const auto play = [&](const Montage& montage) {
    return SlotAt(set, montage.slot, montage.TimeAt(tick) + passed(montage.rate), montage.rate,
                  montage.loop);
  };
  const int64_t idle_time =
      locomotion.idle_offset + int64_t{tick.count} * Fixed::kOne + fraction.raw;
  const PoseSlot idle = SlotAt(set, locomotion.idle_slot, idle_time, Montage::kRateOne, true);
  const PoseSlot move =
      SlotAt(set, locomotion.move_slot, locomotion.move_time + passed(locomotion.move_rate),
             locomotion.move_rate, true);
  const Fixed blend = Lerp(Fixed{locomotion.blend}, Fixed{locomotion.next_blend}, fraction);
  const PoseSlot& dominant = blend > 0.5_fx ? move : idle;

  const Montage& from = transition.from;
  const Montage& to = transition.to;
  const Fixed weight =
      from == to ? 1_fx
                 : sets.WeightAfter(set, (tick - transition.start) * Fixed::kOne + fraction.raw);
  if (from && to) {
    if (detail == Detail::kFar) return {{play(weight < 0.5_fx ? from : to)}};
    if (detail == Detail::kMiddle) return {{play(from), play(to)}, {ToByte(weight), 0}};
    return {{play(from), play(from), play(to)}, {0, ToByte(weight)}};
  }

  // Between locomotion and a montage, in either direction; or locomotion alone.
  const PoseSlot montage = play(to ? to : from);
  const Fixed cover = to ? weight : 1_fx - weight;
  if (detail == Detail::kFar) return {{cover < 0.5_fx ? dominant : montage}};
  if (detail == Detail::kNear) return {{idle, move, montage}, {ToByte(blend), ToByte(cover)}};
  // Two slots cannot hold three clips. So over the first half of the way idle and move become one
  // of them, and over the second half that one gives way to the montage.
  if (cover >= 0.5_fx)
    return {{locomotion.mostly_moving ? move : idle, montage}, {ToByte(cover * 2 - 1_fx), 0}};
  return {{idle, move},
          {ToByte(Lerp(blend, locomotion.mostly_moving ? 1_fx : 0_fx, cover * 2)), 0}};
}

}  // namespace phalanx
