#pragma once

#include <array>
#include <cstdint>

#include "stream/bits.h"
#include "stream/track_predictor.h"

// The delta codec of protocol 2. It is the one that region_codec.cc outlines, with two differences.
// Each track starts with one flag for "anything changed", so an unchanged agent costs one coded bit
// and not nine. And the probabilities start from a table for each precision, and one for keyframes.

namespace phalanx {

// The new tracks of some of a region's entries.
struct RegionChanges {
  uint32_t changed = 0;  // A bit for each entry. The other entries of `tracks` mean nothing.
  std::array<Track, RegionState::kEntries> tracks;
};

void EncodeChanges(const TrackPredictor& predictor, const RegionState& baseline,
                   const RegionChanges& changes, StreamMoment now, BitWriter& out);
void EncodeKeyframe(const TrackPredictor& predictor, const RegionState& state, StreamMoment now,
                    BitWriter& out);

// Turns the baseline in `state` into the new state. A keyframe's baseline has nobody in it, and the
// keyframe's precision. False if the bits run out.
[[nodiscard]] bool DecodeChanges(const TrackPredictor& predictor, BitReader& in, bool is_keyframe,
                                 StreamMoment now, RegionState& state);

}  // namespace phalanx
