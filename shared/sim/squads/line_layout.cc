#include "sim/squads/line_layout.h"

#include <algorithm>

namespace phalanx {

std::vector<LinePlace> LayOutLine(std::span<const Squad> all, std::span<const uint32_t> squads,
                                  Vec2 left, Vec2 right) {
  const Ray line = Split(right - left);
  const Vec2 along = line.length > 0_fx ? line.direction : Vec2{0_fx, -1_fx};
  const Vec2 ahead = -RightOf(along);
  const auto spacing_of = [&](size_t i) { return Max(all[squads[i]].spacing, 0.2_fx); };

  std::vector<uint64_t> keys;
  int64_t frontage = 0;  // If all stood in one rank.
  for (size_t i = 0; i < squads.size(); ++i) {
    keys.push_back(
        static_cast<uint64_t>(int64_t{Dot(all[squads[i]].centre - left, along).raw} - INT32_MIN)
            << 32 |
        i);
    frontage += int64_t{spacing_of(i).raw} * all[squads[i]].alive;
  }
  std::sort(keys.begin(), keys.end());

  std::vector<LinePlace> places(squads.size());
  int64_t taken = 0;
  for (size_t i = 0; i < squads.size(); ++i) {
    const int64_t alive = std::max<int64_t>(all[squads[i]].alive, 1);
    // No squad is more than four times as deep as it is wide.
    int64_t least = 1;
    while (least * least * 4 < alive) ++least;
    places[i].width = static_cast<uint16_t>(std::clamp<int64_t>(
        alive * line.length.raw / std::max<int64_t>(frontage, 1), least, alive));
    taken += int64_t{spacing_of(i).raw} * places[i].width;
  }
  // What is left of the line is shared out round the squads. If it is too short they overhang it.
  const int64_t spare = line.length.raw - taken;
  const int64_t gap = std::max<int64_t>(spare, 0) / std::ssize(squads);
  int64_t edge = spare < 0 ? spare / 2 : gap / 2;
  const auto bounded = [](int64_t raw) {
    return Fixed::FromRaw(std::clamp<int64_t>(raw, -kMaxMapSize.raw, kMaxMapSize.raw * 3 / 2));
  };
  for (const uint64_t key : keys) {
    const size_t i = key & UINT32_MAX;
    const int64_t spacing = spacing_of(i).raw;
    const int64_t width = places[i].width;
    const int64_t depth = spacing * ((all[squads[i]].alive - 1) / width);
    places[i].centre = left + along * bounded(edge + spacing * width / 2) -
                       ahead * Min(bounded(depth / 2), 2000_fx);
    places[i].facing = AngleOf(ahead);
    edge += spacing * width + gap;
  }
  return places;
}

}  // namespace phalanx
