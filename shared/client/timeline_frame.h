#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sim/content/pack.h"

namespace phalanx {

struct CameraShot {
  Vec3 from;
  Vec3 look;
  Fixed fov;  // Degrees, from top to bottom.
};

// An effect, a cue or an actor that is under way. A client that joins late starts it `elapsed`
// seconds in.
template <class Clip>
struct LiveClip {
  const Clip* clip;  // In the pack.
  Fixed elapsed;
  Tick began;  // With `clip`, it tells one playing from the next pass of a loop.
};

// What timelines ask a client to draw and play at one moment. It points into the pack.
struct TimelineFrame {
  std::optional<CameraShot> camera;  // With none, the camera is the player's.
  Ref<Timeline> camera_owner;        // What that timeline hides is not to be drawn.
  const Subtitle* subtitle = nullptr;
  FadeKey fade;
  WeatherKey weather;
  std::vector<LiveClip<EffectClip>> effects;
  std::vector<LiveClip<CueClip>> cues;
  std::vector<LiveClip<TimelineActor>> actors;
};

// Samples a timeline `seconds` into the pass that began at `began`, and writes its tracks over the
// frame. A timeline that the player has skipped gives only its weather and effects, which are part
// of the world.
void SampleTimeline(const Pack& pack, Ref<Timeline> ref, Tick began, Fixed seconds, bool skipped,
                    TimelineFrame& frame);

// Something that a client needs before it can show a timeline.
struct TimelineAsset {
  enum class Kind : uint8_t { kEffect, kSound, kVideo, kAnimation, kFigure };

  Kind kind;
  std::string_view name;  // In the pack. A figure has its unit's.

  bool operator==(const TimelineAsset&) const = default;
};

// The assets of a timeline's effects, cues and actors. One may come more than once.
std::vector<TimelineAsset> AssetsOf(const Pack& pack, const Timeline& timeline);

}  // namespace phalanx
