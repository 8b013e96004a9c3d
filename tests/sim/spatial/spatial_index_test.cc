// The index's searches, against a look at every agent.

#include "sim/spatial/spatial_index.h"

#include "tests/sim/battle.h"

namespace phalanx {
namespace {

constexpr auto kAnyone = [](const Neighbour& /*other*/) { return true; };

// The squared distance to the nearest of some teams within a radius, or -1.
int64_t NearestOfAll(const SpatialIndex& index, Vec2 from, Fixed radius, uint32_t teams) {
  int64_t least = -1;
  for (const Neighbour& other : index.sorted()) {
    const int64_t distance = LengthSquared(other.position - from);
    if ((teams >> other.team & 1) != 0 && distance <= Square(radius) &&
        (least < 0 || distance < least))
      least = distance;
  }
  return least;
}

void ExpectSearchesFindTheNearest(const Battle& battle) {
  const SpatialIndex& index = battle.Get<SpatialIndex>();
  for (size_t i = 0; i < index.sorted().size(); i += 397) {
    const Vec2 from = index.sorted()[i].position + Point(0.37, -0.61);
    const uint32_t teams = 1U << (i % 2);
    const auto distance_to = [&](const Neighbour* found) {
      return found != nullptr ? LengthSquared(found->position - from) : -1;
    };
    for (const Fixed radius : {0.8_fx, 2_fx, 30_fx}) {
      const int64_t expected = NearestOfAll(index, from, radius, teams);
      ASSERT_EQ(distance_to(index.Nearest(from, radius, teams, kAnyone)), expected);
      if (radius > 2_fx) continue;
      ASSERT_EQ(index.NearestClose(from, radius, teams, kAnyone),
                index.Nearest(from, radius, teams, kAnyone));
      ASSERT_EQ(index.AnyWithin(from, radius, teams, kAnyone), expected >= 0);
    }
  }
}

// Enough agents for several bands of cells.
TEST(SpatialIndex, FindsTheNearestAsArmiesMoveAndDieAndAfterAWorldIsWoundBack) {
  Battle battle(BakeStandard("field", 20'000));
  const std::vector<uint8_t> start = battle.Save();
  for (int second = 0; second < 8; ++second) {
    battle.Run(1);
    ExpectSearchesFindTheNearest(battle);
  }
  ASSERT_EQ(battle.Restore(start), std::nullopt);
  battle.Advance();
  EXPECT_EQ(battle.Get<SpatialIndex>().sorted().size(), 20'000);
  ExpectSearchesFindTheNearest(battle);
}

TEST(TeamPyramid, ASearchSkipsASquareThatATeamHasLeftAndStillFindsItsNeighbour) {
  TeamPyramid pyramid(Point(100, 100));
  const auto squares_of = [&](uint32_t team) {
    std::vector<std::pair<int32_t, int32_t>> squares;
    pyramid.Descend(Point(50, 50), 80_fx, 1U << team, INT64_MAX,
                    [&](int32_t x, int32_t y) { squares.emplace_back(x, y); });
    return squares;
  };
  pyramid.Add(2, 3, 1);
  pyramid.Add(3, 3, 1);
  pyramid.Add(2, 3, 5);
  pyramid.Remove(2, 3, 1);
  EXPECT_THAT(squares_of(1), testing::ElementsAre(std::pair(3, 3)));
  EXPECT_THAT(squares_of(5), testing::ElementsAre(std::pair(2, 3)));
  pyramid.Remove(3, 3, 1);
  EXPECT_THAT(squares_of(1), testing::IsEmpty());
}

}  // namespace
}  // namespace phalanx
