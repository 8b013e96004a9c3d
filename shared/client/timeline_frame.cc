#include "client/timeline_frame.h"

#include <algorithm>
#include <cmath>

namespace phalanx {
namespace {

// The last key at or before a time, or else the first.
template <class Key>
size_t KeyAt(std::span<const Key> keys, Fixed seconds) {
  const auto later = std::ranges::upper_bound(keys, seconds, {}, &Key::at);
  return later == keys.begin() ? 0 : later - keys.begin() - 1;
}

// The keys on both sides of a time, and how far it is from the first to the second.
template <class Key>
struct KeySpan {
  KeySpan(std::span<const Key> keys, Fixed seconds)
      : from(keys[KeyAt(keys, seconds)]), to(&from == &keys.back() ? from : (&from)[1]) {
    if (to.at > from.at) share = Max(0_fx, seconds - from.at) / (to.at - from.at);
  }

  Fixed Blend(Fixed a, Fixed b) const { return Lerp(a, b, share); }

  const Key& from;
  const Key& to;
  Fixed share;
};

// A cubic through the keys, at the speed that each key's neighbours imply. A shot starts and ends
// at rest.
CameraShot ShotAt(std::span<const CameraKey> keys, Fixed seconds) {
  const size_t i = KeyAt(keys, seconds);
  const auto joined = [&](size_t key) { return key > 0 && key < keys.size() && !keys[key].cut; };
  if (!joined(i + 1) || seconds <= keys[i].at) return {keys[i].from, keys[i].look, keys[i].fov};

  const double length = (keys[i + 1].at - keys[i].at).raw;
  const double t = (seconds - keys[i].at).raw / length;
  const auto blend = [&](const auto& of) {
    const auto slope = [&](size_t key) {
      if (!joined(key) || !joined(key + 1)) return 0.0;
      return (of(keys[key + 1]) - of(keys[key - 1])).raw * length /
             (keys[key + 1].at - keys[key - 1].at).raw;
    };
    const double rise = (of(keys[i + 1]) - of(keys[i])).raw * t * t * (3 - 2 * t);
    const double bend = t * (1 - t) * (slope(i) * (1 - t) - slope(i + 1) * t);
    return of(keys[i]) + Fixed::FromRaw(std::llround(rise + bend));
  };
  const auto point = [&](Vec3 CameraKey::* member) {
    return Vec3{blend([member](const CameraKey& key) { return (key.*member).x; }),
                blend([member](const CameraKey& key) { return (key.*member).y; }),
                blend([member](const CameraKey& key) { return (key.*member).z; })};
  };
  const Fixed fov = blend([](const CameraKey& key) { return key.fov; });
  return {point(&CameraKey::from), point(&CameraKey::look), Clamp(fov, 1_fx, 170_fx)};
}

WeatherKey WeatherAt(std::span<const WeatherKey> keys, Fixed seconds) {
  const KeySpan span(keys, seconds);
  const WeatherKey& a = span.from;
  const WeatherKey& b = span.to;
  return {seconds,
          span.Blend(a.rain, b.rain),
          span.Blend(a.snow, b.snow),
          span.Blend(a.mist, b.mist),
          span.Blend(a.darkness, b.darkness),
          a.wind + (b.wind - a.wind) * span.share};
}

FadeKey FadeAt(std::span<const FadeKey> keys, Fixed seconds) {
  const KeySpan span(keys, seconds);
  return {seconds, span.Blend(span.from.opacity, span.to.opacity),
          span.from.colour + (span.to.colour - span.from.colour) * span.share};
}

}  // namespace

void SampleTimeline(const Pack& pack, Ref<Timeline> ref, Tick began, Fixed seconds, bool skipped,
                    TimelineFrame& frame) {
  const TimelineTables& tables = pack.timelines;
  const Timeline& timeline = tables.all[ref];
  // A clip that reaches the end is part of the last frame, which may be held.
  const auto is_live = [&](const auto& clip) {
    return clip.at <= seconds &&
           std::min(seconds, timeline.seconds - Fixed{1}) < clip.at + clip.seconds;
  };
  const auto gather = [&](const auto& clips, auto& live) {
    for (const auto& clip : clips) {
      if (is_live(clip))
        live.push_back({&clip, seconds - clip.at, began + pack.rate().Ticks(clip.at)});
    }
  };
  if (timeline.weather.count > 0)
    frame.weather = WeatherAt(tables.weather[timeline.weather], seconds);
  gather(tables.effect[timeline.effect], frame.effects);
  if (skipped) return;
  if (timeline.camera.count > 0) {
    frame.camera = ShotAt(tables.camera[timeline.camera], seconds);
    frame.camera_owner = ref;
  }
  if (timeline.fade.count > 0) frame.fade = FadeAt(tables.fade[timeline.fade], seconds);
  gather(tables.cue[timeline.cue], frame.cues);
  gather(tables.actor[timeline.actor], frame.actors);
  for (const Subtitle& line : tables.subtitle[timeline.subtitle]) {
    if (is_live(line)) frame.subtitle = &line;
  }
}

std::vector<TimelineAsset> AssetsOf(const Pack& pack, const Timeline& timeline) {
  using Kind = TimelineAsset::Kind;
  constexpr std::array kKindsOfCues = {Kind::kSound, Kind::kVideo, Kind::kAnimation};
  std::vector<TimelineAsset> assets;
  for (const EffectClip& effect : pack.timelines.effect[timeline.effect])
    assets.push_back({Kind::kEffect, pack.Read(effect.kind)});
  for (const CueClip& cue : pack.timelines.cue[timeline.cue])
    assets.push_back({kKindsOfCues.at(static_cast<size_t>(cue.kind)), pack.Read(cue.asset)});
  for (const TimelineActor& actor : pack.timelines.actor[timeline.actor])
    assets.push_back({Kind::kFigure, pack.Read(pack.units[actor.unit].name)});
  return assets;
}

}  // namespace phalanx
