// The bodies that each kind of client goes on drawing.

#include <gmock/gmock.h>

#include "scene/scene_builder.h"
#include "sim/agents/squad_tactics.h"
#include "sim/core/match_state.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

class LiveCorpses : public testing::TestWithParam<ClientMode> {
 protected:
  struct Census {
    uint32_t living = 0;
    uint32_t dead = 0;
    uint32_t dissolving = 0;
  };

  // Plays on at ten frames a second, and counts blue's instances in the last. `dissolving` is
  // summed over all of them.
  Census Watch(MatchRig& rig, MatchRig::Member& member, int seconds) {
    Census census;
    for (int frame = 0; frame < seconds * 10; ++frame) {
      rig.Run(100ms);
      census.living = census.dead = 0;
      for (const SceneFigure& figure : builder_.Build(*member.client, rig.now(), {}).figures) {
        for (const auto& level : figure.instances) {
          for (const AgentInstance& agent : level) {
            if (agent.team != 1) continue;
            ++(agent.health > 0 ? census.living : census.dead);
            census.dissolving += agent.dissolve > 0 ? 1 : 0;
          }
        }
      }
    }
    return census;
  }

  SceneBuilder builder_{TestRegistry()};
};

INSTANTIATE_TEST_SUITE_P(Both, LiveCorpses,
                         testing::Values(ClientMode::kLockstep, ClientMode::kStreamed));

// Blue's few die or run.
constexpr const char* kMassacre = R"(
last_team_wins = false
slot = [{ name = "red-1", team = "red" }, { name = "blue-1", team = "blue" }]
army = [{ team = "red", unit = "cavalry", count = 40, at = [20, 20] },
        { team = "blue", unit = "archer", count = 30, at = [45, 20], facing = 180, order = "hold" }]
map = { size = [70, 40] }
)";

uint32_t LossesOfBlue(const World& world) {
  const auto& match = world.Get<Match>();
  return match.tallies[match.TallyRow(1, world.pack().Find(world.pack().units, "archer"))].losses;
}

TEST_P(LiveCorpses, EachDeathLeavesOneBodyThatNeverDissolves) {
  MatchRig rig(kMassacre, {.min_players = 1});
  builder_.KeepCorpses(100);
  const Census census = Watch(rig, rig.Join({.mode = GetParam(), .slot = "red-1"}, kPoor), 90);
  EXPECT_GT(census.dead, 5);
  EXPECT_EQ(census.dead, LossesOfBlue(rig.world));
  EXPECT_EQ(census.dissolving, 0);
}

TEST_P(LiveCorpses, UnlessAskedForTheDeadDissolveAndGo) {
  MatchRig rig(kMassacre, {.min_players = 1});
  const Census census = Watch(rig, rig.Join({.mode = GetParam(), .slot = "red-1"}), 90);
  EXPECT_EQ(census.dead, 0);
  EXPECT_GT(census.dissolving, 0);
}

TEST_P(LiveCorpses, ThoseWhoFleeTheFieldLeaveNone) {
  MatchRig rig(kMassacre, {.min_players = 1});
  builder_.KeepCorpses(100);
  const Census census = Watch(rig, rig.Join({.mode = GetParam(), .slot = "red-1"}), 90);
  const uint32_t fled = rig.world.Get<SquadTactics>().teams[1].fled;
  ASSERT_GT(fled, 0);
  EXPECT_EQ(census.living + census.dead, 30 - fled);
}

TEST_P(LiveCorpses, ThoseWhoWalkIntoTheFogLeaveNone) {
  MatchRig rig(kStandoff);
  builder_.KeepCorpses(100);
  MatchRig::Member& red = rig.Join({.mode = GetParam(), .slot = "red-1"});
  MatchRig::Member& blue = rig.Join({.slot = "blue-1"});
  ASSERT_EQ(Watch(rig, red, 3).living, 20);
  blue->Order(MoveCommand(2, {.first = 0}, {300_fx, 70_fx}));
  const Census census = Watch(rig, red, 25);
  EXPECT_EQ(census.living, 0);
  EXPECT_EQ(census.dead, 0);
}

}  // namespace
}  // namespace phalanx
