#include "stream/region_index.h"

#include <algorithm>
#include <numeric>

namespace phalanx {
namespace {

constexpr int kCellShift = 21;  // 32 m.

int32_t CellOf(int64_t raw) {
  return static_cast<int32_t>(std::max<int64_t>(raw, 0) >> kCellShift);
}

}  // namespace

// A counting sort by cell.
void RegionIndex::Rebuild(const RegionMap& map) {
  const auto for_each_region = [&map](const auto& visit) {
    for (uint32_t region = 0; region < map.region_count(); ++region) {
      if (!map.IsEmpty(region)) visit(region, map.bounds()[region]);
    }
  };
  columns_ = rows_ = 1;
  widest_ = {};
  for_each_region([this](uint32_t, const RegionMap::Bounds& bounds) {
    columns_ = std::max(columns_, CellOf(bounds.low.x.raw) + 1);
    rows_ = std::max(rows_, CellOf(bounds.low.y.raw) + 1);
    const Vec2 extent = bounds.high - bounds.low;
    widest_ = {Max(widest_.x, extent.x), Max(widest_.y, extent.y)};
  });
  const auto cell_of = [this](const RegionMap::Bounds& bounds) {
    return CellOf(bounds.low.y.raw) * columns_ + CellOf(bounds.low.x.raw);
  };
  starts_.assign(static_cast<size_t>(columns_) * rows_ + 1, 0);
  for_each_region([&](uint32_t, const RegionMap::Bounds& bounds) { ++starts_[cell_of(bounds)]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  for_each_region([&](uint32_t region, const RegionMap::Bounds& bounds) {
    entries_[--starts_[cell_of(bounds)]] = {bounds, region};
  });
}

void RegionIndex::Mark(const Camera& camera, std::span<uint64_t> marks) const {
  const int64_t radius = camera.radius.raw;
  const int32_t west = CellOf(camera.centre.x.raw - radius - widest_.x.raw);
  const int32_t east = std::min(CellOf(camera.centre.x.raw + radius) + 1, columns_);
  const int32_t north = std::min(CellOf(camera.centre.y.raw + radius) + 1, rows_);
  if (west >= east) return;
  for (int32_t y = CellOf(camera.centre.y.raw - radius - widest_.y.raw); y < north; ++y) {
    for (uint32_t i = starts_[y * columns_ + west]; i < starts_[y * columns_ + east]; ++i) {
      const auto& [bounds, region] = entries_[i];
      marks[region / 64] |= uint64_t{Within(bounds.GapTo(camera.centre), camera.radius)}
                            << region % 64;
    }
  }
}

}  // namespace phalanx
