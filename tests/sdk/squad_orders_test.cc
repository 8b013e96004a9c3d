#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tests/sdk/table.h"

namespace phalanx {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

// Blue's squad comes after red's two, so a squad that red splits off is not next to them in the
// world's numbering, although it is in a streamed client's.
constexpr const char* kDrill = R"(
rules = 2
slot = [{ name = "red-1", team = "red" }, { name = "blue-1", team = "blue" }]
army = [{ team = "red", unit = "cavalry", count = 4, at = [20, 20], order = "hold" },
        { team = "red", unit = "cavalry", count = 16, at = [40, 20], order = "hold" },
        { team = "blue", unit = "spearman", count = 1, at = [280, 40], order = "hold" }]
map = { file = "table.map", cell_size = 30 }
)";

class SquadOrdering : public testing::TestWithParam<ClientMode> {
 protected:
  void SetUp() override { ASSERT_TRUE(AwaitSizes({4, 16})); }

  void Order(const char* name, const std::vector<phalanx_argument>& arguments) const {
    const auto count = static_cast<uint32_t>(arguments.size());
    ASSERT_EQ(phalanx_order(table.client, name, arguments.data(), count, nullptr), PHALANX_OK)
        << phalanx_last_error();
  }
  std::vector<phalanx_squad> Own() const { return table.Get<phalanx_squad>(phalanx_get_squads); }
  bool AwaitSizes(const std::vector<uint32_t>& sizes) {
    return table.RunUntil([&] {
      return table.Standing().state == PHALANX_PLAYING &&
             std::ranges::equal(Own(), sizes, {}, &phalanx_squad::alive);
    });
  }
  // A streamed client is told of centres in whole metres.
  bool AwaitCentre(size_t place, float x, float y) {
    return table.RunUntil([&] {
      const phalanx_squad squad = Own().at(place);
      return std::hypot(squad.centre[0] - x, squad.centre[1] - y) < 2.5F;
    });
  }

  Table table{GetParam(), {}, kDrill};
};

INSTANTIATE_TEST_SUITE_P(Both, SquadOrdering,
                         testing::Values(ClientMode::kLockstep, ClientMode::kStreamed));

TEST_P(SquadOrdering, BannersShowItsOwnOrdersAndNotAnEnemys) {
  Order("patrol", {{"squad", 1}, {"x", 40}, {"y", 40}});
  std::map<uint32_t, phalanx_banner> by_count;
  ASSERT_TRUE(table.RunUntil([&] {
    for (const phalanx_banner& banner : table.Get<phalanx_banner>(phalanx_get_banners))
      by_count[banner.count] = banner;
    return by_count[16].order == PHALANX_ORDER_PATROL;
  }));
  EXPECT_EQ(by_count[16].squad, 1);
  EXPECT_EQ(by_count[4].order, PHALANX_ORDER_HOLD);
  EXPECT_EQ(by_count[4].morale, 100);
  const phalanx_banner enemy = by_count[1];
  EXPECT_THAT((std::array{enemy.team, enemy.squad, enemy.order, enemy.stance}),
              ElementsAre(1, PHALANX_NONE, PHALANX_ORDER_UNKNOWN, PHALANX_STANCE_UNKNOWN));
  EXPECT_NEAR(enemy.centre[0], 280, 1.5);
}

TEST_P(SquadOrdering, AStanceComesBackOnTheBanner) {
  for (const uint32_t stance :
       {PHALANX_STANCE_HOLD_FIRE, PHALANX_STANCE_DEFENSIVE, PHALANX_STANCE_AGGRESSIVE}) {
    Order("stance", {{"squad", 1}, {"stance", static_cast<double>(stance)}});
    ASSERT_TRUE(table.RunUntil([&] {
      return std::ranges::any_of(
          table.Get<phalanx_banner>(phalanx_get_banners),
          [&](const phalanx_banner& one) { return one.squad == 1 && one.stance == stance; });
    }));
  }
}

TEST_P(SquadOrdering, FormFallBackAndPatrolMoveTheSquad) {
  Order("form", {{"squad", 0}, {"x", 10}, {"y", 30}, {"to_x", 18}, {"to_y", 36}});
  ASSERT_TRUE(AwaitCentre(0, 14, 33));
  Order("fall_back", {{"squad", 0}, {"x", 14}, {"y", 26}});
  ASSERT_TRUE(AwaitCentre(0, 14, 26));
  Order("patrol", {{"squad", 0}, {"x", 14}, {"y", 8}});
  ASSERT_TRUE(table.RunUntil([&] { return Own()[0].centre[1] < 17; }));
  EXPECT_TRUE(table.RunUntil([&] { return Own()[0].centre[1] > 18; }));
}

TEST_P(SquadOrdering, ASplitSquadIsReportedTakesOrdersAndMergesBack) {
  Order("split", {{"squad", 1}, {"members", 6}});
  ASSERT_TRUE(AwaitSizes({4, 10, 6}));
  const uint32_t child = Own()[2].squad;
  EXPECT_EQ(child, GetParam() == ClientMode::kStreamed ? 2 : 3);
  Order("split", {{"squad", static_cast<double>(child)}, {"members", 1}});
  ASSERT_TRUE(AwaitSizes({4, 10, 5, 1}));
  Order("merge", {{"squad", 1}});
  EXPECT_TRUE(AwaitSizes({4, 15, 1}));
}

TEST_P(SquadOrdering, AnEngineReadsTheGroundAndItsTable) {
  const uint8_t* kinds = nullptr;
  ASSERT_EQ(phalanx_get_ground(table.client, &kinds), PHALANX_OK);
  ASSERT_NE(kinds, nullptr);
  std::map<size_t, std::string> painted;
  for (size_t cell = 0; cell < 20; ++cell) {
    if (kinds[cell] == 0) continue;
    const char* name = "";
    ASSERT_EQ(phalanx_get_name(table.client, "terrain", kinds[cell] - 1, &name), PHALANX_OK);
    painted[cell] = name;
  }
  EXPECT_THAT(painted, ElementsAre(testing::Pair(5, "mud"), testing::Pair(16, "woods")));
  EXPECT_THAT(table.Get<double>(phalanx_get_cell, "terrain", kinds[16] - 1, "colour"),
              ElementsAre(35, 95, 45));
  EXPECT_THAT(table.Get<double>(phalanx_get_cell, "terrain", kinds[16] - 1, "horse"),
              ElementsAre(0.5));
  EXPECT_EQ(phalanx_get_ground(table.client, nullptr), PHALANX_ERROR_NULL);
  EXPECT_EQ(phalanx_get_ground(nullptr, &kinds), PHALANX_ERROR_NULL);
}

// Only a streamed client can name squads at once that are apart in the world's numbering.
class StreamedSquadOrdering : public SquadOrdering {};
INSTANTIATE_TEST_SUITE_P(Streamed, StreamedSquadOrdering, testing::Values(ClientMode::kStreamed));

TEST_P(StreamedSquadOrdering, MergeTakesInNoSquadThatIsNotNamed) {
  Order("split", {{"squad", 1}, {"members", 5}});
  Order("split", {{"squad", 1}, {"members", 3}});
  ASSERT_TRUE(AwaitSizes({4, 8, 5, 3}));
  // Squad 3 now holds the rows between those of 1 and 2.
  Order("merge", {{"squad", 1}, {"count", 2}});
  ASSERT_TRUE(table.RunUntil([&] { return !table.heard.empty(); }));
  EXPECT_THAT(table.heard, Contains("merge:not_allowed"));
  Order("merge", {{"squad", 1}, {"count", 3}});
  EXPECT_TRUE(AwaitSizes({4, 16}));
}

TEST_P(StreamedSquadOrdering, FormGivesEachSquadAStretchOfItsOwn) {
  Order("split", {{"squad", 1}});
  ASSERT_TRUE(AwaitSizes({4, 8, 8}));
  Order("form", {{"squad", 1}, {"count", 2}, {"x", 20}, {"y", 40}, {"to_x", 60}, {"to_y", 40}});
  EXPECT_TRUE(table.RunUntil([&] {
    const std::vector<phalanx_squad> own = Own();
    const auto [west, east] = std::minmax(own[1].centre[0], own[2].centre[0]);
    return std::abs(west - 30) < 2 && std::abs(east - 50) < 2 && own[1].centre[1] > 38;
  }));
}

TEST(UnderRules1, TheGroundIsPlainAndTheNewCommandsNameTheirRules) {
  const std::string scenario = "rules = 1" + std::string(kDrill).substr(10);
  Table table(ClientMode::kStreamed, {},
              scenario.substr(0, scenario.find("map =")) + "map = { size = [300, 60] }");
  ASSERT_TRUE(table.RunUntil(PHALANX_PLAYING));
  const uint8_t stale = 0;
  const uint8_t* kinds = &stale;
  ASSERT_EQ(phalanx_get_ground(table.client, &kinds), PHALANX_OK);
  EXPECT_EQ(kinds, nullptr);
  const char* name = nullptr;
  EXPECT_EQ(phalanx_get_name(table.client, "terrain", 0, &name), PHALANX_ERROR_ABSENT);
  const phalanx_argument squad{"squad", 0};
  EXPECT_EQ(phalanx_order(table.client, "split", &squad, 1, nullptr), PHALANX_ERROR_ARGUMENT);
  EXPECT_THAT(phalanx_last_error(), testing::HasSubstr("rules = 2"));
}

}  // namespace
}  // namespace phalanx
