#pragma once

#include <vector>

#include "sim/content/pack.h"

namespace phalanx::scorecard {

inline double Real(Fixed value) { return static_cast<double>(value.raw) / Fixed::kOne; }
inline Vec2 PointAt(double x, double y) {
  return {Fixed::FromRaw(static_cast<int64_t>(x * Fixed::kOne)),
          Fixed::FromRaw(static_cast<int64_t>(y * Fixed::kOne))};
}

// Metres on foot from one point to each cell of a map, by Dijkstra's algorithm. It shares no code
// with the simulation's routes, so that it can judge them.
class WalkingDistance {
 public:
  WalkingDistance(const Pack& pack, Vec2 from, double most);

  // Infinite if there is no way within `most`.
  double To(Vec2 point) const;

 private:
  MapGrid map_;
  std::vector<float> metres_;
};

}  // namespace phalanx::scorecard
