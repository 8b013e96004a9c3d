#pragma once

#include "stream/bits.h"
#include "stream/playbook.h"

namespace phalanx {

// Writes how `state` differs from `baseline`, arithmetic-coded as region_model.h describes.
// `is_next` says that all of the difference arose in this update, which changes the odds.
void EncodeRegion(const Playbook& playbook, const RegionState& baseline, const RegionState& state,
                  bool is_next, StreamMoment now, BitWriter& out);

// Turns the baseline in `state` into the new state. False if the bits run out.
[[nodiscard]] bool DecodeRegion(const Playbook& playbook, BitReader& in, StreamMoment now,
                                RegionState& state);

}  // namespace phalanx
