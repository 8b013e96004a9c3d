#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "launch/scenario.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "sim/world.h"
#include "tests/io/scratch_folder.h"
#include "viewer/play/banner_layout.h"

namespace phalanx::viewer {
namespace {

// The server reports once a second, in whole metres, a rider who gallops east at 8 m/s.
TEST(BannerTracking, BetweenReportsABannerKeepsPaceWithItsSquad) {
  BannerTracker tracker;
  float before = 0;
  for (int frame = 0; frame < 300; ++frame) {
    const SquadBanner reported{
        .id = 7, .count = 1, .centre = {Fixed::FromInt(frame / 50 * 8), 0_fx}};
    const SeenAgent bystander{.alias = 1, .team = 1, .position = reported.centre, .health = 1_fx};
    const SeenAgent rider{
        .alias = 2, .position = {Fixed::Ratio(frame * 8, 50), 0_fx}, .health = 1_fx};
    const float x =
        tracker.Update({&reported, 1}, std::array{bystander, rider}, 0.02F)[0].position.x;
    if (frame > 100) {
      ASSERT_NEAR(x - before, 8 * 0.02, 0.005) << frame;
    }
    before = x;
  }
}

class BannerPlacing : public testing::Test {
 protected:
  // Squads of 100 on a grid round the middle of the map.
  static std::vector<TrackedBanner> Grid(int side, float spacing) {
    std::vector<TrackedBanner> banners;
    for (int i = 0; i < side * side; ++i) {
      const auto squad = static_cast<uint16_t>(i);
      banners.push_back({{.id = squad, .squad = squad, .count = 100},
                         500.F + spacing * glm::vec2(i % side - side / 2, i / side - side / 2),
                         {1, 0}});
    }
    return banners;
  }

  std::vector<PlacedBanner> Place(std::span<const TrackedBanner> banners, float height,
                                  int selected = -1) {
    const View view({500, 500 - height / 2, height}, {500, 500, 0}, 42, {1280, 720});
    return layout_.Place(banners, view, world_.Get<Terrain>(), 1,
                         [&](uint16_t squad) { return squad == selected; });
  }

  const Registry registry_ = StandardRegistry();
  const World world_{LoadScenario({ScratchFolder().Write("s.toml", R"(rules = 2
map = { size = [1000, 1000] }
army = [{ team = "red", unit = "swordsman", count = 1, at = [5, 5] }])")},
                                  registry_)
                         .value(),
                     registry_, 1};
  BannerLayout layout_;
};

TEST_F(BannerPlacing, OfOverFiveHundredNoneCoversAnotherAtAnyZoom) {
  for (const float height : {40.F, 150.F, 400.F, 1500.F}) {
    const std::vector<PlacedBanner> placed = Place(Grid(23, 8), height);
    EXPECT_GT(placed.size(), 20) << height;
    for (size_t i = 0; i < placed.size(); ++i) {
      for (size_t k = 0; k < i; ++k) {
        const glm::vec2 shared = glm::min(placed[i].high(), placed[k].high()) -
                                 glm::max(placed[i].low(), placed[k].low());
        ASSERT_LE(std::min(shared.x, shared.y), 0) << height;
      }
    }
  }
}

TEST_F(BannerPlacing, WithRoomEachIsWholeNearbyAndAPennantFromAfar) {
  const std::vector<PlacedBanner> near = Place(Grid(3, 20), 100);
  ASSERT_EQ(near.size(), 9);
  EXPECT_EQ(std::ranges::count(near, true, &PlacedBanner::is_full), 9);
  EXPECT_GT(near[4].ahead.x, 0.99);  // The camera looks north, so east is to the right.
  const std::vector<PlacedBanner> far = Place(Grid(3, 100), 900);
  ASSERT_EQ(far.size(), 9);
  EXPECT_EQ(std::ranges::count(far, true, &PlacedBanner::is_full), 0);
}

TEST_F(BannerPlacing, InAHeapTheSelectedComesFirstAndThenTheOneAlreadyShown) {
  const auto whole = [](const std::vector<PlacedBanner>& placed) {
    std::vector<uint32_t> ids;
    for (const PlacedBanner& one : placed) {
      if (one.is_full) ids.push_back(one.banner.id);
    }
    return ids;
  };
  // The middle of the southern row is nearest.
  EXPECT_THAT(whole(Place(Grid(3, 0.3F), 100)), testing::ElementsAre(1));
  EXPECT_THAT(whole(Place(Grid(3, 0.3F), 100, 8)), testing::ElementsAre(8));
  EXPECT_THAT(whole(Place(Grid(3, 0.3F), 100)), testing::ElementsAre(8));
}

}  // namespace
}  // namespace phalanx::viewer
