#include "sim/animation/motion_matching/blend_stack.h"

#include <algorithm>

namespace phalanx {
namespace {

// A clip's blend weight over the clips under it, `fraction` of a tick after `tick`.
Fixed WeightOf(const PlayingClip& playing_clip, Tick tick, Fixed fraction, const Matcher& matcher,
               TickRate rate) {
  const int64_t span = rate.SubTicks(matcher.blend);
  const int64_t passed = (tick - playing_clip.chosen) * Fixed::kOne + fraction.raw;
  return passed >= span ? 1_fx : passed <= 0 ? 0_fx : Fixed::Ratio(passed, span);
}

PoseSlot SlotOfClip(const Pack& pack, const PlayingClip& playing_clip, Fixed fraction) {
  const PoseRun& run = pack.pose_runs[playing_clip.run];
  const Clip& clip = pack.clips[run.clip];
  const Fixed frames = clip.seconds * clip.frame_rate;
  const Fixed time =
      Confine(run, playing_clip.time + playing_clip.Passed(fraction.raw, pack.rate()));
  return {.clip = run.clip,
          .play_rate = Scale(clip.seconds / run.seconds, playing_clip.rate, PlayingClip::kRateOne),
          .frame = Scale(frames, time.raw, run.seconds.raw),
          .end_frame = frames,
          .loop = run.loop};
}

}  // namespace

void BlendStack::Push(const PlayingClip& playing_clip, const Matcher& matcher, TickRate rate) {
  const size_t last = matcher.most_blends - 1;
  if (last > 0 && clips[last] &&
      WeightOf(clips[last - 1], playing_clip.chosen, {}, matcher, rate) < 0.5_fx)
    clips[last - 1] = clips[last];
  for (size_t i = last; i > 0; --i) clips[i] = clips[i - 1];
  clips[0] = playing_clip;
}

Marker BlendStack::RootStep(const PoseRuns& runs, std::span<const ContactJoint> contacts, Tick now,
                            const Matcher& matcher, TickRate rate) const {
  const auto blend = [&](Fixed fraction, const auto& marker_of) {
    std::optional<Marker> blended;
    for (size_t i = clips.size(); i-- > 0;) {
      const PlayingClip& clip = clips[i];
      if (!clip) continue;
      const Marker own = marker_of(clip, clip.time + clip.Passed(Fixed::kOne, rate));
      blended = blended ? Lerp(*blended, own, WeightOf(clip, now, fraction, matcher, rate)) : own;
    }
    return blended.value_or(Marker{});
  };
  Marker step = blend(-0.5_fx, [&](const PlayingClip& clip, Fixed time) {
    return SeenFrom(runs.RootAt(clip.run, clip.time), runs.RootAt(clip.run, time));
  });
  if (!clips[1]) return step;

  const auto place_of = [&](BoneNumber bone, Fixed fraction) {
    return blend(fraction, [&](const PlayingClip& clip,
                               Fixed time) { return runs.BoneAt(clip.run, bone, time); })
        .position.xy();
  };
  Vec2 drag;
  Fixed planted;
  for (const auto [curve, bone] : contacts) {
    const Fixed contact = Clamp(place_of(curve, -0.5_fx).x, 0_fx, 1_fx);
    drag += (place_of(bone, 0_fx) - place_of(bone, -1_fx)) * contact;
    planted += contact;
  }
  step.position = step.position - WithZ(drag * (1_fx / Max(planted, 1_fx)));
  return step;
}

void BlendStack::DropHidden(Tick now, const Matcher& matcher, TickRate rate) {
  for (size_t i = 1; i < clips.size(); ++i) {
    if (clips[i] && (!clips[i - 1] || WeightOf(clips[i - 1], now, {}, matcher, rate) == 1_fx))
      clips[i] = {};
  }
}

Pose SampleMatchedPose(const Pack& pack, const AnimationSets& sets, Ref<Unit> unit,
                       const BlendStack& stack, const Transition& transition, Tick tick,
                       Fixed fraction, Detail detail) {
  const Matcher& matcher = pack.matchers[pack.units[unit].matcher];
  const auto& [top, middle, bottom] = stack.clips;
  const auto cover = [&](const PlayingClip& playing_clip, const PlayingClip& under) {
    return under ? WeightOf(playing_clip, tick, fraction, matcher, pack.rate()) : 1_fx;
  };
  const auto slot = [&](const PlayingClip& playing_clip) {
    return SlotOfClip(pack, playing_clip, fraction);
  };
  const PlayingClip& second = middle ? middle : top;
  const PlayingClip& third = middle && bottom ? bottom : second;
  const Fixed top_cover = cover(top, middle);
  const Fixed second_cover = cover(second, bottom);
  if (detail == Detail::kNear && !transition.from && !transition.to) {
    return {{slot(third), slot(second), slot(top)},
            {WeightByte(second_cover), WeightByte(top_cover)}};
  }
  const BaseBlend base{.first = slot(second_cover < 0.5_fx ? third : second),
                       .second = slot(top),
                       .blend = top_cover,
                       .second_leads = true};
  return Compose(sets, unit, base, transition, tick, fraction, detail);
}

}  // namespace phalanx
