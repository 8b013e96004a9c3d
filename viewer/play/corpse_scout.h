#pragma once

#include <memory>
#include <vector>

#include "replay/replay.h"
#include "scene/scene_builder.h"

namespace phalanx::viewer {

// Finds the bodies of those who died in the ticks that a seek jumped over, as a keyframe has none.
// It plays those ticks in a world of its own, a little in each frame and the latest stretch first.
class CorpseScout {
 public:
  // The replay must outlive the scout.
  explicit CorpseScout(const Replay& replay) : replay_(replay), noted_(replay.ticks.size()) {}

  // The builder has been given the deaths of this tick.
  void MarkNoted(Tick tick) { noted_[tick - replay_.ticks_after - 1] = 1; }

  // Gives the builder deaths from before the world's tick, for about `allowance` agent-ticks of
  // simulation. It gives up for good on a damaged keyframe, which playback will report if it gets
  // there.
  void Work(const World& shown, int64_t allowance, SceneBuilder& builder);

 private:
  // Rewinds to the keyframe before the latest tick that is not noted. False if there is none.
  bool StartStretch(const World& shown);

  const Replay& replay_;
  std::vector<uint8_t> noted_;  // By tick, from the replay's first.
  std::unique_ptr<World> world_;
  Tick stretch_end_;
  bool failed_ = false;
};

}  // namespace phalanx::viewer
