#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "math/vector.h"
#include "sim/content/unit.h"
#include "sim/core/events.h"
#include "sim/core/prefetch.h"
#include "sim/core/setup.h"
#include "sim/spatial/team_pyramid.h"

namespace phalanx {

class Registry;
class State;

/// What a search needs of an agent: four to a cache line.
struct Neighbour {
  Vec2 position;
  uint32_t row;
  Ref<Unit> unit;
  uint16_t team;
};

// For SIMD tests of overlap, a circle is one of each of these. Lengths are in 4096ths of a metre,
// so positions wrap round every 16 m.
struct NarrowPoint {
  int16_t x, y;
};
struct NarrowReach {
  int16_t radius, strip;
};

constexpr int16_t Narrow(Fixed metres) { return static_cast<int16_t>(metres.raw >> 4); }

// spatial_index.cc outlines the algorithm. Strips of cells wrap round a table whose size follows
// the number of agents and not the size of the map. A run of records may therefore hold distant
// agents, which a distance test rejects.

/// A uniform grid of the living, solid agents at the start of the tick, for neighbour queries.
class SpatialIndex {
 public:
  static constexpr int kCellShift = 16;
  static constexpr int kStripShift = 17;
  // The most of a run that a search looks at, so that a heap of agents costs no more than a crowd.
  static constexpr uint32_t kLongestRun = 48;

  struct Run {
    uint32_t first, last;
  };

  // Maps cells to runs of records. A loop copies it into registers, where its stores cannot alias
  // it.
  struct View {
    int32_t last_column, last_strip;
    uint32_t stride, mask;
    const uint32_t* starts;

    int32_t StripAt(Fixed y) const { return std::clamp(y.raw >> kStripShift, 0, last_strip); }
    int32_t ColumnAt(Fixed x) const { return std::clamp(x.raw >> kCellShift, 0, last_column); }
    Run RunOf(int32_t strip, int32_t west, int32_t east) const {
      const uint32_t base = (strip * stride) & mask;
      return {starts[base + west], starts[base + east + 1]};
    }
  };

  // The agents in the order of the index, as arrays that go on for kPadding past their last.
  struct Circles {
    static constexpr uint32_t kPadding = 16;

    const uint32_t* rows;
    const NarrowPoint* centres;
    const NarrowReach* reaches;
  };

  explicit SpatialIndex(const Setup& setup);
  void Restored(State& state);

  static void Register(Registry& registry);

  std::span<const Neighbour> sorted() const { return {sorted_.data(), count_}; }
  Fixed largest_radius() const { return largest_radius_; }
  View view() const { return {last_column_, last_strip_, stride_, mask_, starts_.data()}; }

  Circles circles() const { return {order_.data(), centres_.data(), reaches_.data()}; }

  /// Visits every agent whose centre is within `radius`. Of a cell with more than `most_in_cell`,
  /// it takes that many, evenly spread.
  void ForEachWithin(Vec2 centre, Fixed radius, const auto& visit,
                     uint32_t most_in_cell = UINT32_MAX) const {
    const View cells = view();
    const int32_t west = cells.ColumnAt(centre.x - radius);
    const int32_t east = cells.ColumnAt(centre.x + radius);
    const int32_t north = cells.StripAt(centre.y + radius);
    for (int32_t strip = cells.StripAt(centre.y - radius); strip <= north; ++strip) {
      const auto take = [&](Run run, uint32_t step) {
        for (uint32_t i = run.first; i < run.last; i += step) {
          const Neighbour& other = sorted_[i];
          if (Within(other.position - centre, radius) && cells.StripAt(other.position.y) == strip)
            visit(other);
        }
      };
      if (const Run whole = cells.RunOf(strip, west, east);
          whole.last - whole.first <= most_in_cell) {
        take(whole, 1);
        continue;
      }
      for (int32_t column = west; column <= east; ++column) {
        const Run cell = cells.RunOf(strip, column, column);
        take(cell, cell.last == cell.first ? 1 : (cell.last - cell.first - 1) / most_in_cell + 1);
      }
    }
  }

  // The nearest agent within `radius` that is on one of `teams` (a bit each) and that `accept`
  // takes, or null. Ground that holds none of those teams costs next to nothing.
  const Neighbour* Nearest(Vec2 from, Fixed radius, uint32_t teams, const auto& accept) const {
    const Neighbour* nearest = nullptr;
    int64_t least = Square(radius) + 1;
    pyramid_.Descend(from, radius, teams, least, [&](int32_t x, int32_t y) {
      const std::array runs = {view().RunOf(2 * y, 4 * x, 4 * x + 3),
                               view().RunOf(2 * y + 1, 4 * x, 4 * x + 3)};
      Prefetch(sorted_[runs[1].first], sorted_[runs[1].first + 4], sorted_[runs[0].first + 4]);
      for (const Run run : runs) {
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

  // The same as Nearest, and quicker for a radius of a metre or two. `accept` may be asked in any
  // order, and twice.
  const Neighbour* NearestClose(Vec2 from, Fixed radius, uint32_t teams, const auto& accept) const {
    const View cells = view();
    const int32_t west = cells.ColumnAt(from.x - radius);
    const int32_t east = cells.ColumnAt(from.x + radius);
    const int32_t north = cells.StripAt(from.y + radius);
    const Neighbour* nearest = nullptr;
    int64_t least = Square(radius);
    for (int32_t strip = cells.StripAt(from.y - radius); strip <= north; ++strip) {
      // Heaps and ties are left to Nearest, whose order decides them.
      const Run squares = cells.RunOf(strip, west & ~3, east | 3);
      if (squares.last - squares.first > 4 * kLongestRun)
        return Nearest(from, radius, teams, accept);
      const Run run = cells.RunOf(strip, west, east);
      for (uint32_t i = run.first; i < run.last; ++i) {
        const Neighbour& other = sorted_[i];
        const int64_t distance = LengthSquared(other.position - from);
        if (distance > least || (teams >> other.team & 1) == 0 || !accept(other)) continue;
        if (distance == least) return Nearest(from, radius, teams, accept);
        nearest = &other;
        least = distance;
      }
    }
    return nearest;
  }

  // Asks for the records that a search close to a point will read.
  void PrefetchAround(Vec2 point) const {
    const View cells = view();
    const int32_t column = cells.ColumnAt(point.x - 1_fx);
    for (const Fixed y : {point.y - 1_fx, point.y + 1_fx}) {
      const uint32_t first = cells.RunOf(cells.StripAt(y), column, column).first;
      Prefetch(sorted_[first], sorted_[first + 4]);
    }
  }

  // Whether Nearest would find anyone, for a radius of a few metres.
  bool AnyWithin(Vec2 centre, Fixed radius, uint32_t teams, const auto& accept) const {
    const View cells = view();
    const int32_t west = cells.ColumnAt(centre.x - radius);
    const int32_t east = cells.ColumnAt(centre.x + radius);
    const int32_t north = cells.StripAt(centre.y + radius);
    for (int32_t strip = cells.StripAt(centre.y - radius); strip <= north; ++strip) {
      const Run run = cells.RunOf(strip, west, east);
      for (uint32_t i = run.first; i < std::min(run.last, run.first + 4 * kLongestRun); ++i) {
        const Neighbour& other = sorted_[i];
        if (Within(other.position - centre, radius) && (teams >> other.team & 1) != 0 &&
            accept(other))
          return true;
      }
    }
    return false;
  }

 private:
  friend struct IndexBuilder;

  static constexpr uint32_t kMostBands = 32;

  // An agent has changed its square of the pyramid, or its team, or has come or gone.
  struct SquareChange {
    uint32_t from, to;
  };

  // The table grows with the rows that are in use. Strips that one search covers must not share
  // cells.
  uint32_t MaskForRowsInUse() const {
    return std::bit_ceil(std::max(setup_.rows_in_use(), 8 * stride_)) - 1;
  }

  Setup setup_;
  int32_t last_column_, last_strip_;
  uint32_t stride_, mask_;
  Fixed largest_radius_;
  uint32_t count_ = 0;
  std::vector<int16_t> radius_of_unit_;
  std::vector<uint32_t> starts_;  // By cell.
  // Each range's agents in the order of their bands, as a cell in the band above a row in the
  // range.
  std::vector<uint32_t> banded_;
  std::vector<std::array<uint16_t, kMostBands + 1>> band_starts_;  // By range.
  std::vector<uint32_t> order_;
  std::vector<Neighbour> sorted_;
  std::vector<NarrowPoint> centres_;
  std::vector<NarrowReach> reaches_;
  std::vector<uint32_t> square_of_agent_;
  Events<SquareChange> square_changes_;
  TeamPyramid pyramid_;
};

// The bits of every team but one.
constexpr uint32_t EnemiesOf(uint32_t team) { return 0xFFFF ^ (1U << team); }

extern const SystemFunction kFindIndexCells;
extern const SystemFunction kSortIndex;
extern const SystemFunction kGatherIndex;
extern const SystemFunction kUpdateTeamPyramid;

}  // namespace phalanx
