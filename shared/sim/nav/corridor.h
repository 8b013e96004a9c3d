#pragma once

#include <span>
#include <vector>

#include "sim/agents/squad_plans.h"
#include "sim/nav/walk_grid.h"

namespace phalanx {

// Widens a path into a corridor for a squad:
//   1. At each cell along the path, it measures the room to the left and to the right.
//   2. It tapers those widths, so that a squad narrows ahead of a gap and opens out after it.
//   3. It slides a band of the squad's width into that room, squeezing it only if it must. So the
//      band swings wide of a corner that the path itself grazes.
//   4. It keeps only the corners and the samples at which the band bends.
// The object holds only scratch memory.
class CorridorBuilder {
 public:
  // The stations after the path's start, the last being its end; or none if the squad can walk
  // straight there at full width. The result lasts until the next call.
  std::span<const Station> Build(const WalkGrid& grid, std::span<const Vec2> path, Fixed half_width,
                                 uint32_t& work);

 private:
  struct Sample {
    Station station;
    Fixed left, right;
    bool is_corner;
  };

  void TakeSamples(const WalkGrid& grid, std::span<const Vec2> path, Fixed half_width,
                   uint32_t& work);
  void Taper();
  void KeepBends();

  std::vector<Sample> samples_;
  std::vector<Station> stations_;
};

}  // namespace phalanx
