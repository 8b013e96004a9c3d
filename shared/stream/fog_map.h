#pragma once

#include <cstdint>
#include <vector>

#include "sim/content/pack.h"
#include "sim/core/state.h"
#include "sim/vision/vision.h"

namespace phalanx {

// A copy of the fog of war's bits, without the caches that Vision keeps for redrawing them.
class FogMap {
 public:
  void CopyFrom(const State& state) {
    const auto& vision = state.Get<Vision>();
    seen_ = vision.seen;
    square_ = vision.square_size().raw;
    rows_ = vision.squares().y;
    words_ = seen_.size() / (state.pack().teams.size() * rows_);
  }

  // The same as Vision::Sees. The point must be on the map.
  bool Sees(uint32_t team, Vec2 point) const {
    if (seen_.empty()) return true;
    const uint32_t bit = point.x.raw / square_ + Viewsheds::kReach;
    return (seen_[(team * rows_ + point.y.raw / square_) * words_ + bit / 64] >> (bit % 64) & 1) !=
           0;
  }

 private:
  std::vector<uint64_t> seen_;
  int32_t square_ = 1;
  size_t rows_ = 0;
  size_t words_ = 0;  // In a row.
};

}  // namespace phalanx
