#pragma once

#include <optional>
#include <vector>

#include "sim/content/pack.h"

namespace phalanx {

struct CameraShot {
  Vec3 from;
  Vec3 look;
  Fixed fov;  // Degrees, from top to bottom.
};

// An effect or a cue that is under way. A client that joins late starts it `elapsed` seconds in.
template <class Clip>
struct LiveClip {
  const Clip* clip;  // In the pack.
  Fixed elapsed;
  Tick began;  // With `clip`, it tells one playing from the next pass of a loop.
};

// What timelines ask a client to draw and play at one moment. It points into the pack.
struct TimelineFrame {
  std::optional<CameraShot> camera;  // With none, the camera is the player's.
  const Subtitle* subtitle = nullptr;
  FadeKey fade;
  WeatherKey weather;
  std::vector<LiveClip<EffectClip>> effects;
  std::vector<LiveClip<CueClip>> cues;
};

// Samples a timeline `seconds` into the pass that began at `began`, and writes its tracks over the
// frame. A timeline that the player has skipped gives only its weather and effects, which are part
// of the world.
void SampleTimeline(const Pack& pack, const Timeline& timeline, Tick began, Fixed seconds,
                    bool skipped, TimelineFrame& frame);

}  // namespace phalanx
