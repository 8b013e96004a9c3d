// The spatial index: a uniform grid, hashed by strip and rebuilt on each tick with a counting sort.
//
// 1. For each range, each living, solid agent gets its cell, which is 1 m wide and 2 m deep. The
//    table of cells is cut into bands, and the range's agents are listed band by band.
// 2. For each band, the agents in each cell are counted, and prefix sums order the rows by cell.
// 3. For each range of that order, agents are gathered into 16-byte records.
// 4. The few agents who have changed their 4 m square bring TeamPyramid up to date.
//
// Only the last step is serial. A row of cells (a strip) is contiguous, so a radius query scans one
// range of records for each strip that it touches. A nearest-enemy query descends TeamPyramid, a
// quadtree of team masks, and scans only the squares that hold an enemy.

#include "sim/spatial/spatial_index.h"

#include <bit>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"
#include "sim/core/selection.h"
#include "state/wide.h"

namespace phalanx {
namespace {

constexpr uint32_t kLeftOut = UINT32_MAX;
constexpr int kRowInRangeBits = 10;
static_assert(AgentRange::kSize == 1U << kRowInRangeBits);

// A team in one square of the pyramid, packed into 32 bits.
struct TeamSquare {
  uint32_t bits;

  static TeamSquare At(Vec2 position, uint32_t team) {
    return {static_cast<uint32_t>(position.y.raw >> TeamPyramid::kLeafShift) << 16 |
            static_cast<uint32_t>(position.x.raw >> TeamPyramid::kLeafShift) << 4 | team};
  }
  int32_t x() const { return static_cast<int32_t>(bits >> 4 & 4095); }
  int32_t y() const { return static_cast<int32_t>(bits >> 16); }
  uint32_t team() const { return bits & 15; }
};

}  // namespace

struct IndexBuilder {
  static uint32_t CellCount(const SpatialIndex& index) {
    return index.MaskForRowsInUse() + index.stride_ + 1;
  }

  // A band's counts fit a core's own cache, and an ordinary range touches only a few bands.
  static int BandShift(const SpatialIndex& index) {
    return std::max(14,
                    static_cast<int>(std::bit_width(CellCount(index) / SpatialIndex::kMostBands)));
  }

  static void FindCells(AgentRange range, const Agents& agents, const Bodies& bodies,
                        SpatialIndex& index) {
    const size_t size = range.last - range.first;
    const Vec2* position = &bodies.position[range.first];
    const Life* life = &agents.life[range.first];
    const uint8_t* flags = &agents.status[range.first];
    const uint8_t* teams = &agents.team[range.first];
    const uint32_t stride = index.stride_;
    const uint32_t mask = index.MaskForRowsInUse();
    const int band_shift = BandShift(index);
    std::array<uint32_t, AgentRange::kSize> cells;
    std::array<uint32_t, AgentRange::kSize> squares;
    std::array<uint8_t, AgentRange::kSize> bands;
    uint32_t bands_touched = 0;
    for (size_t i = 0; i < size; ++i) {
      const uint32_t cell = (((position[i].y.raw >> SpatialIndex::kStripShift) * stride) & mask) +
                            (position[i].x.raw >> SpatialIndex::kCellShift);
      const int ghost = (static_cast<int>(life[i]) ^ static_cast<int>(Life::kAlive)) |
                        (flags[i] & status::kNoCollision);
      const uint32_t left_out = ghost != 0 ? kLeftOut : 0;
      const uint32_t band = cell >> band_shift;
      cells[i] = (cell - (band << band_shift)) << kRowInRangeBits | static_cast<uint32_t>(i);
      bands[i] = static_cast<uint8_t>(band | left_out);
      bands_touched |= (1U << band) & ~left_out;
      squares[i] = TeamSquare::At(position[i], teams[i]).bits | left_out;
    }

    const uint32_t lane = range.first / AgentRange::kSize;
    const AgentRange offsets{0, static_cast<uint32_t>(size)};
    uint32_t* banded = &index.banded_[range.first];
    size_t count = 0;
    for (uint8_t band = 0; band <= SpatialIndex::kMostBands; ++band, bands_touched >>= 1) {
      index.band_starts_[lane][band] = static_cast<uint16_t>(count);
      if ((bands_touched & 1) == 0) continue;
      const Selection in_band(offsets, [&](size_t i) { return bands[i] == band; });
      for (const uint32_t i : in_band) banded[count++] = cells[i];
    }

    uint32_t* known = &index.square_of_agent_[range.first];
    for (const uint32_t i :
         Selection(offsets, [&](size_t at) { return known[at] ^ squares[at]; })) {
      index.square_changes_.outbox(lane).Post({known[i], squares[i]});
      known[i] = squares[i];
    }
  }

  static void SortBand(uint32_t band, int band_shift, SpatialIndex& index) {
    const uint32_t ranges = index.setup_.ranges_in_use();
    const auto entries_of = [&](uint32_t lane) {
      const auto& bounds = index.band_starts_[lane];
      return std::span(&index.banded_[size_t{lane} * AgentRange::kSize] + bounds[band],
                       static_cast<size_t>(bounds[band + 1] - bounds[band]));
    };
    const uint32_t first_cell = band << band_shift;
    const std::span starts(&index.starts_[first_cell],
                           std::min(1U << band_shift, CellCount(index) - first_cell));
    std::ranges::fill(starts, 0);
    uint32_t place = 0;
    for (uint32_t lane = 0; lane < ranges; ++lane) {
      place += index.band_starts_[lane][band];
#pragma GCC unroll 4
      for (const uint32_t entry : entries_of(lane)) ++starts[entry >> kRowInRangeBits];
    }
#pragma GCC unroll 8
    for (uint32_t& end : starts) end = place += end;
    // Filled from the back, each cell's end becomes its start, and its rows are in order.
    uint32_t* order = index.order_.data();
    for (uint32_t lane = ranges; lane-- > 0;) {
      const std::span entries = entries_of(lane);
#pragma GCC unroll 4
      for (size_t i = entries.size(); i-- > 0;) {
        const uint32_t entry = entries[i];
        order[--starts[entry >> kRowInRangeBits]] =
            lane * AgentRange::kSize + entry % AgentRange::kSize;
      }
    }
  }

  static void Sort(const Machine& machine, SpatialIndex& index) {
    index.mask_ = index.MaskForRowsInUse();
    const int band_shift = BandShift(index);
    machine.ForEach(((CellCount(index) - 1) >> band_shift) + 1,
                    [&](uint32_t band) { SortBand(band, band_shift, index); });
    index.count_ = index.starts_[CellCount(index) - 1];  // The last cell is always empty.
  }

  // Here `range` indexes the sorted order, and not agents' rows.
  static void Gather(AgentRange range, const Agents& agents, const Bodies& bodies,
                     SpatialIndex& index) {
    const size_t size = std::clamp(index.count_, range.first, range.last) - range.first;
    const uint32_t* order = &index.order_[range.first];
    const Vec2* positions = bodies.position.data();
    const Ref<Unit>* units = agents.unit.data();
    const uint8_t* teams = agents.team.data();
    const int16_t* radius_of_unit = index.radius_of_unit_.data();
    Neighbour* sorted = &index.sorted_[range.first];
    std::array<Vec2, AgentRange::kSize> points;
    std::array<int16_t, AgentRange::kSize> radii;
#pragma GCC unroll 2
    for (size_t i = 0; i < size; ++i) {
      const uint32_t row = order[i];
      Prefetch(positions[order[i + SpatialIndex::Circles::kPadding]],
               sorted[i + SpatialIndex::Circles::kPadding]);
      const Neighbour agent{positions[row], row, units[row], teams[row]};
      sorted[i] = agent;
      points[i] = agent.position;
      radii[i] = radius_of_unit[agent.unit.index];
    }
    NarrowPoint* __restrict centres = &index.centres_[range.first];
    NarrowReach* __restrict reaches = &index.reaches_[range.first];
    for (size_t i = 0; i < size; ++i) {
      centres[i].x = Narrow(points[i].x);
      centres[i].y = Narrow(points[i].y);
      reaches[i].radius = radii[i];
      reaches[i].strip = static_cast<int16_t>(points[i].y.raw >> SpatialIndex::kStripShift);
    }
  }

  static bool IsOccupied(const SpatialIndex& index, TeamSquare square) {
    for (const int32_t strip : {2 * square.y(), 2 * square.y() + 1}) {
      const SpatialIndex::Run run = index.view().RunOf(strip, 4 * square.x(), 4 * square.x() + 3);
      for (uint32_t i = run.first; i < run.last; ++i) {
        if (TeamSquare::At(index.sorted_[i].position, index.sorted_[i].team).bits == square.bits)
          return true;
      }
    }
    return false;
  }

  static void UpdatePyramid(SpatialIndex& index) {
    TeamPyramid& pyramid = index.pyramid_;
    index.square_changes_.Drain([&](SpatialIndex::SquareChange change) {
      const TeamSquare from{change.from};
      const TeamSquare to{change.to};
      if (to.bits != kLeftOut) pyramid.Add(to.x(), to.y(), to.team());
      if (from.bits != kLeftOut && pyramid.Holds(from.x(), from.y(), from.team()) &&
          !IsOccupied(index, from))
        pyramid.Remove(from.x(), from.y(), from.team());
    });
  }
};

SpatialIndex::SpatialIndex(const Setup& setup)
    : setup_(setup),
      last_column_(setup.pack.map[0].size().x.raw >> kCellShift),
      last_strip_(setup.pack.map[0].size().y.raw >> kStripShift),
      stride_(last_column_ + 5),  // A leaf of the pyramid may overhang the map.
      mask_(std::bit_ceil(std::max(setup.agents, 8 * stride_)) - 1),
      starts_(mask_ + stride_ + 1),
      banded_(setup.agents),
      band_starts_(setup.ranges()),
      order_(setup.agents + Circles::kPadding),
      sorted_(order_.size()),
      centres_(order_.size()),
      reaches_(order_.size()),
      square_of_agent_(setup.agents, kLeftOut),
      square_changes_(setup),
      pyramid_(setup.pack.map[0].size()) {
  for (const Unit& unit : setup.pack.units) {
    largest_radius_ = Max(largest_radius_, unit.radius);
    radius_of_unit_.push_back(Narrow(unit.radius));
  }
}

// Rows may have gone out of use, and nothing would take their agents out of the pyramid.
void SpatialIndex::Restored(State& /*state*/) {
  std::ranges::fill(square_of_agent_, kLeftOut);
  pyramid_.Clear();
}

void SpatialIndex::Register(Registry& registry) { registry.AddPart<SpatialIndex>(); }

const SystemFunction kFindIndexCells = SystemFunction::Of<kWidest<&IndexBuilder::FindCells>>();
const SystemFunction kSortIndex = SystemFunction::Of<&IndexBuilder::Sort>();
const SystemFunction kGatherIndex = SystemFunction::Of<kWidest<&IndexBuilder::Gather>>();
const SystemFunction kUpdateTeamPyramid = SystemFunction::Of<&IndexBuilder::UpdatePyramid>();

}  // namespace phalanx
