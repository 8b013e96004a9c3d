#include "tests/sdk/heralds.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <utility>

#include "launch/scenario.h"
#include "tests/sdk/table.h"

namespace phalanx {
namespace {

class HeraldsClient : public testing::TestWithParam<ClientMode> {
 protected:
  ~HeraldsClient() override { make_client_registry = usual; }

  // Waits until a red and a blue agent are drawn.
  void SetUp() override {
    ASSERT_TRUE(table.RunUntil(PHALANX_PLAYING));
    ASSERT_TRUE(table.RunUntil([&] {
      for (const phalanx_instance& one : table.Instances()) {
        if ((one.flags & PHALANX_HERO) == 0) (one.team == 0 ? red : blue) = one.agent;
      }
      return red != PHALANX_NONE && blue != PHALANX_NONE;
    }));
  }

  // PHALANX_ERROR_SHORT_BUFFER if there is a value.
  phalanx_status Ask(const char* column, uint32_t agent) const {
    phalanx_list none{nullptr, sizeof(double)};
    return phalanx_get_column(table.client, column, agent, &none);
  }
  std::vector<double> Await(const char* column, uint32_t agent) {
    EXPECT_TRUE(table.RunUntil([&] { return Ask(column, agent) != PHALANX_ERROR_ABSENT; }));
    return table.Get<double>(phalanx_get_column, column, agent);
  }

  std::function<Registry()> usual = std::exchange(make_client_registry, heralds::MakeRegistry);
  Table table{GetParam(), [](phalanx_options& options) {
                options.flags = PHALANX_NO_ART;
                options.events = "game_whisper game_horn";
              }};
  uint32_t red = PHALANX_NONE;
  uint32_t blue = PHALANX_NONE;
};

INSTANTIATE_TEST_SUITE_P(Both, HeraldsClient,
                         testing::Values(ClientMode::kLockstep, ClientMode::kStreamed));

TEST_P(HeraldsClient, IsToldOnlyWhatItsAudienceMayKnow) {
  EXPECT_THAT(Await("game_purse", red), testing::ElementsAre(2.5));
  EXPECT_EQ(Ask("game_purse", blue), PHALANX_ERROR_ABSENT);
  EXPECT_EQ(Ask("game_purse", 0x7FFFFFFF), PHALANX_ERROR_ABSENT);
  EXPECT_EQ(Ask("game_plan", red), PHALANX_ERROR_ARGUMENT);
  EXPECT_THAT(Await("game_storm", PHALANX_NONE), testing::ElementsAre(0));

  const phalanx_argument agent{"agent", static_cast<double>(red)};
  ASSERT_EQ(phalanx_order(table.client, "game_proclaim", &agent, 1, nullptr), PHALANX_OK);
  // The second rival is in the fog.
  EXPECT_THAT(Await("game_marks", red), testing::ElementsAre(red, red, 1.5, red, PHALANX_NONE, 4));
  // The whisper is for a team, and is about no agent that could say which.
  ASSERT_TRUE(table.RunUntil([&] { return std::ranges::count(table.heard, "game_horn:") > 0; }));
  EXPECT_THAT(table.heard, testing::Not(testing::Contains("game_whisper:")));
  EXPECT_EQ(table.Standing().desyncs, 0);
}

TEST(HeraldsBattle, AGamesScriptCommandSystemAndSourceTypeAllAct) {
  const ScratchFolder folder;
  folder.Write("mod/sources.toml", R"(
[shove]
type = "game_halfway"
mode = "override"
duration = 1
distance = 8
finish = "set"
)");
  folder.Write("storm.script", R"(
on start
  push blue, shove, (200, 30)
  game_storm 1.5
end
)");
  const std::string scenario = folder.Write("storm.toml", R"(
content = ["mod"]
script = "storm.script"
army = [{ team = "red", unit = "spearman", count = 3, at = [20, 30], order = "hold" },
        { team = "blue", unit = "spearman", count = 1, at = [150, 30], order = "hold" }]
map = { size = [200, 60] }
)");
  const Registry registry = heralds::MakeRegistry();
  World world(LoadScenario({scenario}, registry).value(), registry, 1);
  const Pack& pack = world.pack();
  const Fixed full = pack.units[pack.Find(pack.units, "spearman")].health;
  const auto blue = world.Get<Squads>().squads[1].members().first;
  const Fixed start = world.Get<Bodies>().position[blue].x;
  Fixed furthest = start;
  for (int tick = 0; tick < 50; ++tick) {
    world.Advance();
    furthest = Max(furthest, world.Get<Bodies>().position[blue].x);
  }
  EXPECT_NEAR((furthest - start).raw, (4_fx).raw, (0.1_fx).raw);
  EXPECT_EQ(world.Get<Vitals>().health[0], full - 3_fx);
  EXPECT_EQ(world.Get<Vitals>().health[blue], full - 1_fx);
  EXPECT_NE(world.Get<Buffs>().Find(blue, pack.Find(pack.buffs, "frozen")), nullptr);
}

}  // namespace
}  // namespace phalanx
