#include "sim/legacy/tile.h"

namespace phalanx::legacy {

TileLinks LinkTile(const Terrain& terrain, Cell corner) {
  const auto inside = [](Cell c) {
    return c.x >= 0 && c.y >= 0 && c.x < kTileSide && c.y < kTileSide;
  };
  TileLinks links{};
  for (int32_t place = 0; place < kTileCells; ++place) {
    const Cell local{place % kTileSide, place / kTileSide};
    if (terrain.IsBlocked(corner + local)) continue;
    for (const int step : {0, 1, 4, 5}) {
      const Cell next = local + kSteps[step];
      if (inside(next) && terrain.CanCross(corner + local, corner + next)) {
        links[place] |= static_cast<uint8_t>(1 << step);
      }
    }
  }
  // A diagonal is open if both ways round it are.
  const auto open = [&](int32_t place, int first, int second) {
    return (links[place] >> first & 1) != 0 && (links[place + StrideOf(first)] >> second & 1) != 0;
  };
  for (int32_t place = 0; place < kTileCells; ++place) {
    for (const int step : {2, 3, 6, 7}) {
      const int along_x = kSteps[step].x < 0 ? 0 : 4;
      const int along_y = kSteps[step].y < 0 ? 1 : 5;
      if (open(place, along_x, along_y) && open(place, along_y, along_x)) {
        links[place] |= static_cast<uint8_t>(1 << step);
      }
    }
  }
  return links;
}

void TileCosts::AddExit(int32_t place, uint32_t cost, uint8_t label) {
  values_[place] = std::min(values_[place], uint64_t{cost} << 8 | label);
}

template <int kFirstStep>
bool TileCosts::Relax(const TileLinks& links, int32_t place) {
  const uint64_t before = values_[place];
  uint64_t best = before;
  for (int step = kFirstStep; step < kFirstStep + 4; ++step) {
    if ((links[place] >> step & 1) == 0) continue;
    best = std::min(best, values_[place + StrideOf(step)] + (CostOf(step) << 8));
  }
  values_[place] = best;
  return best != before;
}

// Sweeps back and forth until nothing improves. A tile rarely needs more than four sweeps, and they
// beat a priority queue, having few branches and nothing to keep in order.
void TileCosts::Spread(const TileLinks& links) {
  for (int sweep = 0;; ++sweep) {
    bool improved = false;
    if (sweep % 2 == 0) {
      for (int32_t place = 0; place < kTileCells; ++place) improved |= Relax<0>(links, place);
    } else {
      for (int32_t place = kTileCells - 1; place >= 0; --place) improved |= Relax<4>(links, place);
    }
    if (!improved && sweep > 0) return;
  }
}

uint8_t TileCosts::StepFrom(const TileLinks& links, int32_t place) const {
  for (uint8_t step = 0; step < 8; ++step) {
    if ((links[place] >> step & 1) != 0 &&
        values_[place + StrideOf(step)] + (CostOf(step) << 8) == values_[place]) {
      return step;
    }
  }
  return 8;
}

}  // namespace phalanx::legacy
