#pragma once

#include "stream/bits.h"
#include "stream/track_predictor.h"

namespace phalanx {

// Writes the delta from `baseline` to `state`. region_codec.cc outlines the codec. `is_next` says
// that the whole difference arose in this update, which selects the initial probabilities.
void EncodeRegion(const TrackPredictor& predictor, const RegionState& baseline,
                  const RegionState& state, bool is_next, StreamMoment now, BitWriter& out);

// Turns the baseline in `state` into the new state. False if the bits run out.
[[nodiscard]] bool DecodeRegion(const TrackPredictor& predictor, BitReader& in, StreamMoment now,
                                RegionState& state);

}  // namespace phalanx
