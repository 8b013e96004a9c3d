#include "tests/scorecard/cases/walking_distance.h"

#include <cmath>
#include <queue>

namespace phalanx::scorecard {

WalkingDistance::WalkingDistance(const Pack& pack, Vec2 from, double most)
    : map_(pack.map[0]), metres_(size_t{map_.columns} * map_.rows, INFINITY) {
  const auto columns = static_cast<int>(map_.columns);
  const auto is_free = [&](int x, int y) {
    return x >= 0 && y >= 0 && x < columns && y < static_cast<int>(map_.rows) &&
           (pack.walls.empty() || pack.walls[y * columns + x] == 0);
  };
  using Entry = std::pair<float, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  open.emplace(0, from.y.raw / map_.cell_size.raw * columns + from.x.raw / map_.cell_size.raw);
  metres_[open.top().second] = 0;
  while (!open.empty()) {
    const auto [metres, cell] = open.top();
    open.pop();
    if (metres > metres_[cell]) continue;
    const int x = cell % columns;
    const int y = cell / columns;
    for (int step = 0; step < 9; ++step) {
      const int east = step % 3 - 1;
      const int north = step / 3 - 1;
      if (!is_free(x + east, y + north) || !is_free(x + east, y) || !is_free(x, y + north))
        continue;
      const auto further =
          static_cast<float>(metres + Real(map_.cell_size) * (east * north != 0 ? M_SQRT2 : 1));
      const int next = cell + north * columns + east;
      if (further >= metres_[next] || further > most) continue;
      metres_[next] = further;
      open.emplace(further, next);
    }
  }
}

double WalkingDistance::To(Vec2 point) const {
  return metres_[point.y.raw / map_.cell_size.raw * map_.columns +
                 point.x.raw / map_.cell_size.raw];
}

}  // namespace phalanx::scorecard
