#include "sim/vision/structure_shadows.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace phalanx {
namespace {

constexpr int32_t kViewReach = Viewsheds::kReach;

}  // namespace

CellRect StructureShadows::SquaresNear(Cell square, int32_t reach) const {
  return {{std::max(square.x - reach, 0), std::max(square.y - reach, 0)},
          {std::min(square.x + reach, squares_.x - 1), std::min(square.y + reach, squares_.y - 1)}};
}

Vec2 StructureShadows::MiddleOf(Cell square) const {
  return {square_size_ * square.x + square_size_ / 2, square_size_ * square.y + square_size_ / 2};
}

// A square is hidden if the line to its middle touches the opaque square on the way.
void StructureShadows::MakeMasks() {
  const CellRect offsets = CellRect{}.Grown(sight_);
  offsets.ForEach([&](Cell opaque) {
    View& mask = masks_.emplace_back();
    mask.fill(UINT64_MAX);
    offsets.ForEach([&](Cell to) {
      const bool touches =
          2 * std::abs(to.x * opaque.y - to.y * opaque.x) <= std::abs(to.x) + std::abs(to.y);
      const bool beyond = to.x * opaque.x + to.y * opaque.y > 0 &&
                          to.x * to.x + to.y * to.y > opaque.x * opaque.x + opaque.y * opaque.y;
      if (touches && beyond) mask[to.y + kViewReach] &= ~(uint64_t{1} << (to.x + kViewReach));
    });
  });
}

void StructureShadows::Follow(const Terrain& terrain) {
  views_.StartRedraw();
  const auto changes = terrain.ChangesSince(std::exchange(change_count_, terrain.change_count()));
  if (changes && !tops_.empty()) {
    for (const CellRect& cells : *changes) Measure(terrain, cells, true);
    return;
  }
  if (masks_.empty()) MakeMasks();
  words_ = squares_.x / 64 + 2;
  tops_.assign(IndexOf({0, squares_.y}), {});
  held_.assign(static_cast<size_t>(words_) * squares_.y, 0);
  hides_nothing_.assign(tops_.size(), false);
  views_.Reset(tops_.size());
  Measure(terrain, {{}, {terrain.columns() - 1, terrain.rows() - 1}}, false);
}

void StructureShadows::Measure(const Terrain& terrain, CellRect cells, bool forgets_views) {
  const auto square_at = [this](Vec2 at) {
    return Cell{at.x.raw / square_size_.raw, at.y.raw / square_size_.raw};
  };
  const Vec2 half_cell{terrain.cell_size() / 2 - Fixed{1}, terrain.cell_size() / 2 - Fixed{1}};
  const CellRect squares{square_at(terrain.CentreOf(cells.first) - half_cell),
                         square_at(terrain.CentreOf(cells.last) + half_cell)};
  squares.ForEach([&](Cell square) {
    Fixed top;
    terrain.CellsAround(MiddleOf(square), square_size_ / 2 - Fixed{2}).ForEach([&](Cell cell) {
      if (const std::optional<uint32_t> row = terrain.StructureAt(cell))
        top = Max(top, terrain.HeightOf(cell) + terrain.FootprintOf(*row).height);
    });
    if (std::exchange(tops_[IndexOf(square)], top) == top) return;
    uint64_t& word = held_[square.y * words_ + (square.x + kViewReach) / 64];
    const uint64_t bit = uint64_t{1} << (square.x + kViewReach) % 64;
    word = top != 0_fx ? word | bit : word & ~bit;
    if (!forgets_views) return;
    SquaresNear(square, sight_).ForEach([&](Cell eye) {
      hides_nothing_[IndexOf(eye)] = false;
      views_.Forget(static_cast<uint32_t>(IndexOf(eye)));
    });
  });
}

Cell StructureShadows::ViewpointOf(const Terrain& terrain, Vec2 at, Cell square) const {
  if (!HoldsStructure(square)) return square;
  Cell best = square;
  int64_t least = INT64_MAX;
  SquaresNear(square, 1).ForEach([&](Cell other) {
    const int64_t distance = LengthSquared(MiddleOf(other) - at);
    if (distance >= least || HoldsStructure(other) || !terrain.IsClear(at, MiddleOf(other))) return;
    best = other;
    least = distance;
  });
  return best;
}

const StructureShadows::View* StructureShadows::From(const Terrain& terrain, Cell square) {
  const auto index = static_cast<uint32_t>(IndexOf(square));
  if (hides_nothing_[index]) return nullptr;
  if (const View* known = views_.Find(index)) return known;
  const View view = FromHeight(
      square, terrain.HeightOf(terrain.CellAt(MiddleOf(square))) + Viewsheds::kEyeHeight);
  hides_nothing_[index] = std::ranges::all_of(view, [](uint64_t row) { return row == UINT64_MAX; });
  return hides_nothing_[index] ? nullptr : &(views_.Add(index) = view);
}

StructureShadows::View StructureShadows::FromHeight(Cell square, Fixed eye) const {
  View view;
  view.fill(UINT64_MAX);
  const uint64_t in_sight = ((uint64_t{2} << (2 * sight_)) - 1) << (kViewReach - sight_);
  const CellRect near = SquaresNear(square, sight_);
  const int32_t shift = square.x % 64;
  for (int32_t y = near.first.y; y <= near.last.y; ++y) {
    const uint64_t* word = &held_[y * words_ + square.x / 64];
    for (uint64_t bits = (word[0] >> shift | word[1] << 1 << (63 - shift)) & in_sight; bits != 0;
         bits &= bits - 1) {
      const int32_t x = std::countr_zero(bits) - kViewReach;
      if (tops_[IndexOf({square.x + x, y})] <= eye) continue;
      const View& mask = masks_[(y - square.y + sight_) * (2 * sight_ + 1) + x + sight_];
      // A shadow falls away from the eye.
      const int32_t south = kViewReach + (y > square.y ? y - square.y : -sight_);
      const int32_t north = kViewReach + (y < square.y ? y - square.y : sight_);
      for (int32_t row = south; row <= north; ++row) view[row] &= mask[row];
    }
  }
  return view;
}

}  // namespace phalanx
