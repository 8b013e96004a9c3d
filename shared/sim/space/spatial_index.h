#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "math/vector.h"
#include "sim/pack/unit.h"
#include "sim/setup.h"
#include "sim/space/team_pyramid.h"

namespace phalanx {

class Registry;

// What a search needs of an agent: four to a cache line.
struct Neighbour {
  Vec2 position;
  uint32_t row;
  Ref<Unit> unit;
  uint16_t team;
};

// The living, solid agents as they stood at the start of the tick, sorted into cells 1 m wide and
// 2 m deep. The cells of a strip are consecutive, so any stretch of one is a single run of agents.
// Strips wrap round a table whose size follows the number of agents and not the size of the map; a
// run may therefore hold strangers from far away, which a distance test rejects.
class SpatialIndex {
 public:
  static constexpr int kCellShift = 16;
  static constexpr int kStripShift = 17;
  // The most of a run that a search looks at, so that a heap of agents costs no more than a crowd.
  static constexpr uint32_t kLongestRun = 48;

  struct Run {
    uint32_t first, last;
  };

  explicit SpatialIndex(const Setup& setup);

  static void Register(Registry& registry);

  std::span<const Neighbour> sorted() const { return {sorted_.data(), count_}; }
  Fixed largest_radius() const { return largest_radius_; }

  int32_t StripAt(Fixed y) const { return std::clamp(y.raw >> kStripShift, 0, last_strip_); }
  int32_t ColumnAt(Fixed x) const { return std::clamp(x.raw >> kCellShift, 0, last_column_); }
  Run RunOf(int32_t strip, int32_t first_column, int32_t last_column) const {
    const uint32_t base = BaseOf(strip);
    return {starts_[base + first_column], starts_[base + last_column + 1]};
  }

  // Visits every agent whose centre is within `radius`.
  void ForEachWithin(Vec2 centre, Fixed radius, const auto& visit) const {
    for (int32_t strip = StripAt(centre.y - radius); strip <= StripAt(centre.y + radius); ++strip) {
      const Run run = RunOf(strip, ColumnAt(centre.x - radius), ColumnAt(centre.x + radius));
      for (const Neighbour& other : sorted().subspan(run.first, run.last - run.first)) {
        if (Within(other.position - centre, radius) && StripAt(other.position.y) == strip) {
          visit(other);
        }
      }
    }
  }

  // The nearest agent within `radius` that is on one of `teams` (a bit each) and that `accept`
  // takes, or null. Ground that holds none of those teams costs next to nothing.
  const Neighbour* Nearest(Vec2 from, Fixed radius, uint32_t teams, const auto& accept) const {
    const Neighbour* nearest = nullptr;
    int64_t least = Square(radius) + 1;
    pyramid_.Descend(from, radius, teams, least, [&](int32_t x, int32_t y) {
      for (const int32_t strip : {2 * y, 2 * y + 1}) {
        const Run run = RunOf(strip, 4 * x, 4 * x + 3);
        for (uint32_t i = run.first; i < std::min(run.last, run.first + 4 * kLongestRun); ++i) {
          const Neighbour& other = sorted_[i];
          const int64_t distance = LengthSquared(other.position - from);
          if ((((teams >> other.team) & (distance < least ? 1 : 0)) != 0) && accept(other)) {
            nearest = &other;
            least = distance;
          }
        }
      }
    });
    return nearest;
  }

 private:
  friend struct IndexBuilder;

  uint32_t BaseOf(int32_t strip) const { return (strip * stride_) & mask_; }

  int32_t last_column_, last_strip_;
  uint32_t stride_, mask_;
  Fixed largest_radius_;
  uint32_t count_ = 0;
  std::vector<uint32_t> starts_;  // By cell.
  std::vector<uint32_t> cell_of_agent_;
  std::vector<uint32_t> order_;
  std::vector<Neighbour> sorted_;
  TeamPyramid pyramid_;
};

// The bits of every team but one.
constexpr uint32_t EnemiesOf(uint32_t team) { return 0xFFFF ^ (1U << team); }

}  // namespace phalanx
