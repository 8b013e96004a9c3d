#include "sim/animation/motion_matching/blend_stack.h"

#include <algorithm>

#include "sim/animation/motion_matching/pose_runs.h"

namespace phalanx {
namespace {

// How much a stride covers those under it, some 65536ths of a tick after `tick`.
Fixed CoverOf(const PlayingClip& stride, Tick tick, Fixed fraction, const Matcher& matcher,
              TickRate rate) {
  const int64_t span = rate.SubTicks(matcher.blend);
  const int64_t passed = (tick - stride.chosen) * Fixed::kOne + fraction.raw;
  return passed >= span ? 1_fx : passed <= 0 ? 0_fx : Fixed::Ratio(passed, span);
}

PoseSlot SlotOfStride(const Pack& pack, const PlayingClip& stride, Fixed fraction) {
  const PoseRun& run = pack.pose_runs[stride.run];
  const Clip& clip = pack.clips[run.clip];
  const Fixed frames = clip.seconds * clip.frame_rate;
  const Fixed time = Confine(run, stride.time + stride.Passed(fraction.raw, pack.rate()));
  return {.clip = run.clip,
          .play_rate = Scale(clip.seconds / run.seconds, stride.rate, PlayingClip::kRateOne),
          .frame = Scale(frames, time.raw, run.seconds.raw),
          .end_frame = frames,
          .loop = run.loop};
}

}  // namespace

void BlendStack::Push(const PlayingClip& stride, const Matcher& matcher, TickRate rate) {
  const size_t last = matcher.most_blends - 1;
  if (last > 0 && strides[last] &&
      CoverOf(strides[last - 1], stride.chosen, {}, matcher, rate) < 0.5_fx)
    strides[last - 1] = strides[last];
  for (size_t i = last; i > 0; --i) strides[i] = strides[i - 1];
  strides[0] = stride;
}

void BlendStack::Settle(Tick now, const Matcher& matcher, TickRate rate) {
  for (size_t i = 1; i < strides.size(); ++i) {
    if (strides[i] && (!strides[i - 1] || CoverOf(strides[i - 1], now, {}, matcher, rate) == 1_fx))
      strides[i] = {};
  }
}

Pose SampleMatchedPose(const Pack& pack, const AnimationSets& sets, Ref<Unit> unit,
                       const BlendStack& stack, const Transition& transition, Tick tick,
                       Fixed fraction, Detail detail) {
  const Matcher& matcher = pack.matchers[pack.units[unit].matcher];
  const auto& [top, middle, bottom] = stack.strides;
  const auto cover = [&](const PlayingClip& stride, const PlayingClip& under) {
    return under ? CoverOf(stride, tick, fraction, matcher, pack.rate()) : 1_fx;
  };
  const auto slot = [&](const PlayingClip& stride) { return SlotOfStride(pack, stride, fraction); };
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
