#include "sim/squads/formation_shape.h"

#include <algorithm>

namespace phalanx {
namespace {

constexpr int32_t kColumnFiles = 4;
constexpr int64_t kFurthestPlace = (2000_fx).raw;

// Sorts by the coordinate, and by the index in its low bits among equals.
uint64_t KeyAlong(std::span<const Vec2> points, int axis, uint64_t old_key) {
  const Vec2 point = points[old_key & UINT16_MAX];
  return static_cast<uint64_t>(int64_t{(axis == 0 ? point.x : point.y).raw} - INT32_MIN) << 16 |
         (old_key & UINT16_MAX);
}

}  // namespace

void FormationShape::Draw(const Squad& squad, Fixed radius) {
  const int32_t alive = std::max<int32_t>(squad.alive, 1);
  spacing_ = squad.spacing < radius * 2 ? radius * 2.5_fx : squad.spacing;
  if (squad.formation == Formation::kLoose) spacing_ = spacing_ * 2;
  // A line that has lost most of its depth closes up.
  files_ = std::min<int32_t>(squad.width, squad.size <= 2 * squad.width ? alive : (alive + 1) / 2);
  if (squad.formation == Formation::kColumn) files_ = std::min(kColumnFiles, alive);
  if (squad.formation == Formation::kWedge) files_ = 2 * static_cast<int32_t>(Sqrt(alive - 1)) + 1;

  points_.clear();
  middle_ = {};
  for (ranks_ = 0; std::ssize(points_) < alive; ++ranks_) {
    const int32_t abreast = std::min(squad.formation == Formation::kWedge ? 2 * ranks_ + 1 : files_,
                                     alive - static_cast<int32_t>(points_.size()));
    for (int32_t file = 0; file < abreast; ++file)
      points_.push_back({(files_ - abreast) / 2 + file, ranks_});
    middle_[0] += int64_t{ranks_} * abreast;
  }
  middle_ = {middle_[0] * spacing_.raw / alive, int64_t{files_ - 1} * spacing_.raw / 2};
}

Vec2 FormationShape::OffsetOf(Cell point) const {
  const auto bounded = [](int64_t raw) {
    return Fixed::FromRaw(std::clamp(raw, -kFurthestPlace, kFurthestPlace));
  };
  return {bounded(middle_[0] - int64_t{point.y} * spacing_.raw),
          bounded(int64_t{point.x} * spacing_.raw - middle_[1])};
}

Cell FormationShape::PointAt(Vec2 offset) const {
  const auto nearest = [this](int64_t raw) {
    return static_cast<int32_t>((raw + (raw < 0 ? -spacing_.raw : spacing_.raw) / 2) /
                                spacing_.raw);
  };
  return {nearest(middle_[1] + offset.y.raw), nearest(middle_[0] - offset.x.raw)};
}

std::span<const uint16_t> PlaceMatcher::Match(std::span<const Vec2> points,
                                              std::span<const Vec2> places) {
  points_ = points;
  places_ = places;
  point_keys_.resize(points.size());
  for (size_t i = 0; i < points.size(); ++i) point_keys_[i] = i;
  place_keys_ = point_keys_;
  matches_.resize(points.size());
  if (!points.empty()) Divide(0, points.size(), -1);
  return matches_;
}

void PlaceMatcher::Divide(size_t first, size_t last, int sorted_axis) {
  Vec2 low = places_[place_keys_[first] & UINT16_MAX];
  Vec2 high = low;
  for (size_t i = first + 1; i < last; ++i) {
    const Vec2 place = places_[place_keys_[i] & UINT16_MAX];
    low = {Min(low.x, place.x), Min(low.y, place.y)};
    high = {Max(high.x, place.x), Max(high.y, place.y)};
  }
  const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
  if (axis != sorted_axis && last - first > 1) {
    for (size_t i = first; i < last; ++i) {
      point_keys_[i] = KeyAlong(points_, axis, point_keys_[i]);
      place_keys_[i] = KeyAlong(places_, axis, place_keys_[i]);
    }
    std::sort(point_keys_.data() + first, point_keys_.data() + last);
    std::sort(place_keys_.data() + first, place_keys_.data() + last);
  }
  if (low.x == high.x || low.y == high.y) {
    for (size_t i = first; i < last; ++i)
      matches_[point_keys_[i] & UINT16_MAX] = static_cast<uint16_t>(place_keys_[i]);
    return;
  }
  // The cut falls between two ranks or two files, and never within one.
  const auto is_boundary = [&](size_t i) {
    return i > first && i < last && place_keys_[i - 1] >> 16 != place_keys_[i] >> 16;
  };
  const size_t middle = (first + last) / 2;
  size_t off = 0;
  while (!is_boundary(middle + off) && !(off <= middle && is_boundary(middle - off))) ++off;
  const size_t cut = is_boundary(middle + off) ? middle + off : middle - off;
  Divide(first, cut, axis);
  Divide(cut, last, axis);
}

}  // namespace phalanx
