#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "stream/stream_receiver.h"

namespace phalanx {

// Snapshot interpolation: gives a stream's agents at any time between its updates, for drawing.
class Interpolator {
 public:
  // The agents `fraction` of the way from `tick` to the next, sorted by alias. Past the newest
  // update they are extrapolated briefly, and then stop. The result lasts until the next call.
  const std::vector<SeenAgent>& At(StreamReceiver& stream, Tick tick, Fixed fraction);

  // The blend stack of an agent of the last call, at that call's tick, for SampleMatchedPose. It is
  // empty if the agent's unit has no matcher.
  BlendStack StackOf(const TrackPredictor& predictor, uint32_t alias) const;

 private:
  using PoseTracks = std::array<PoseTrack, kMaxBlends>;  // Newest first.

  void RememberPoses();

  Tick tick_;
  std::unordered_map<uint32_t, PoseTracks> poses_;  // By alias.
  // The agents at the updates on both sides of the time.
  UpdateNumber update_ = 0;
  uint64_t packets_read_ = 0;
  std::vector<SeenAgent> before_;
  std::vector<SeenAgent> after_;
  std::vector<SeenAgent> blended_;
};

}  // namespace phalanx
