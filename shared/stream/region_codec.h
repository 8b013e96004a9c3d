#pragma once

#include <cstddef>

#include "stream/bits.h"
#include "stream/track.h"

namespace phalanx {

// No region takes more than this, whatever its agents do.
inline constexpr size_t kMaxRegionBytes = 984;

// Writes the tracks in which `state` differs from `baseline`, each as its surprise: what is left
// after predicting it from its own baseline or from the track written before it.
void EncodeRegion(const RegionState& baseline, const RegionState& state, StreamMoment now,
                  BitWriter& out);

// Turns the baseline in `state` into the new state. False if the bits are malformed. How many bits
// it reads does not depend on the baseline, so a region can be skipped without one.
[[nodiscard]] bool DecodeRegion(BitReader& in, StreamMoment now, RegionState& state);

}  // namespace phalanx
