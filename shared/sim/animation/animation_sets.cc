#include "sim/animation/animation_sets.h"

#include "sim/core/pack_check.h"

namespace phalanx {
namespace {

Fixed FramesOf(const Clip& clip) { return clip.seconds * clip.frame_rate; }

}  // namespace

AnimationSets::Slot ResolveSlot(const Pack& pack, const AnimationSlot& slot) {
  const Clip& clip = pack.clips[slot.clip];
  const Fixed from = Fixed::Ratio(slot.start_frame, clip.frame_rate);
  const Fixed to = slot.end_frame == 0
                       ? clip.seconds
                       : Min(clip.seconds, Fixed::Ratio(slot.end_frame, clip.frame_rate));
  const Fixed range = Max(to - from, {1});
  const Fixed seconds = slot.length != 0_fx ? slot.length : range;
  AnimationSets::Slot resolved{
      .clip = slot.clip,
      .length = static_cast<int32_t>(pack.rate().SubTicks(seconds)),
      .first_frame = slot.start_frame,
      .last_frame = slot.end_frame == 0 ? FramesOf(clip) : Fixed::FromInt(slot.end_frame),
      .pace = range / seconds};

  const auto add_cue = [&](Fixed at, NotifyKind kind) {
    // A frame's time and a notify's are each rounded, and may name the same moment.
    if (at < from - Fixed{1} || at > to + Fixed{1}) return;
    // A hair early, so that 0.4 s, which is no exact Fixed, is tick 12 of 30 and not tick 13.
    const int64_t time = int64_t{resolved.length} * (at - from - Fixed{1}).raw / range.raw;
    const AnimationSets::TimedNotify cue{
        static_cast<int32_t>(std::clamp<int64_t>(time, 0, resolved.length)), kind};
    const auto later = std::find_if(
        resolved.cues.begin(), resolved.cues.end(),
        [&](const AnimationSets::TimedNotify& other) { return other.time > cue.time; });
    resolved.cues.insert(later, cue);
  };
  for (const ClipNotify& notify : pack.notifies[clip.notifies]) add_cue(notify.at, notify.kind);
  for (const ClipWindow& window : pack.windows[clip.windows]) {
    add_cue(window.start, NotifyKind::kWindowStart);
    add_cue(window.end, NotifyKind::kWindowEnd);
  }
  return resolved;
}

AnimationSets::AnimationSets(const Pack& pack) : rate_(pack.rate()), sets_(pack.animations.size()) {
  for (size_t index = 0; index < sets_.size(); ++index) {
    Set& set = sets_[index];
    set.settings = pack.animations[index];
    set.blend_ticks = (rate_.SubTicks(1_fx) - 1) / std::max(set.settings.blend_speed.raw, 1) + 1;
    for (uint32_t category = 0; category < kCategories; ++category) {
      uint32_t number = category * kSlotsPerCategory;
      for (const AnimationSlot& slot : pack.animation_slots[set.settings.slots[category]]) {
        set.slots[number] = ResolveSlot(pack, slot);
        set.has_idle_cues |= number < kSlotsPerCategory && !set.slots[number].cues.empty();
        ++number;
      }
    }
  }
  for (const Unit& unit : pack.units) {
    set_of_unit_.push_back(&sets_[unit.animations.index]);
    crc_of_unit_.push_back(Crc32(std::string("units/").append(pack.Read(unit.name))));
  }
}

void AnimationSets::Check(PackCheck& check) {
  const Pack& pack = check.pack;
  for (const Clip& clip : pack.clips) {
    check.RequireRising(pack.path_keys, clip.root_motion);
    for (const ClipNotify& notify : pack.notifies[clip.notifies]) {
      check.Require(notify.at <= clip.seconds, pack.notifies, notify, "at",
                    "is past the end of the clip");
    }
    for (const ClipWindow& window : pack.windows[clip.windows]) {
      check.Require(window.start < window.end && window.end <= clip.seconds, pack.windows, window,
                    "end", "must be after the window's start and within the clip");
    }
  }
  for (const AnimationSlot& slot : pack.animation_slots) {
    const Fixed frames = FramesOf(pack.clips[slot.clip]);
    const Fixed last = slot.end_frame == 0 ? frames : Fixed::FromInt(slot.end_frame);
    check.Require(last <= frames + 0.5_fx, pack.animation_slots, slot, "end_frame",
                  "is past the end of the clip");
    check.Require(
        Fixed::FromInt(slot.start_frame) + 0.1_fx < Min(last, frames) || slot.start_frame == 0,
        pack.animation_slots, slot, "start_frame", "leaves no frames to play");
    check.Require(slot.length == 0_fx || slot.length >= 0.01_fx, pack.animation_slots, slot,
                  "length", "is under 0.01 s");
  }
  for (const AnimationSet& set : pack.animations) {
    check.Require(set.idle_speed < set.move_speed, pack.animations, set, "move_speed",
                  "must be more than `idle_speed`");
  }
}

}  // namespace phalanx
