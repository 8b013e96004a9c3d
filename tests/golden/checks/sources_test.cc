// Sources that a release baked must still bake, and play with the hashes that it gave.

#include <gtest/gtest.h>

#include <fstream>

#include "launch/scenario.h"
#include "launch/seed.h"
#include "lua/script_host.h"
#include "replay/replay.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/golden/checks/golden_files.h"

namespace phalanx {
namespace {

// The players' commands come from the replay. The pack and Lua's answers are made afresh.
void ExpectSourceToPlayAs(const std::filesystem::path& scenario, const Replay& replay,
                          const std::string& rules = {}) {
  SCOPED_TRACE(scenario);
  const Registry registry = StandardRegistry();
  const auto pack = LoadScenario({.name = scenario, .rules = rules}, registry);
  ASSERT_TRUE(pack.ok()) << Message(pack.status());
  World world(*pack, registry, ChooseSeed({}, **pack, 1));
  ASSERT_EQ(world.tick_hash(), replay.start.hash);
  ScriptHost scripts;
  for (const TickRecord& tick : replay.ticks) {
    std::vector<Command> commands = tick.commands;
    ASSERT_EQ(scripts.Advance(world, commands), tick.hash) << "at tick " << world.tick().count;
  }
  EXPECT_TRUE(world.ended());
}

TEST(GoldenSources, EachBattleBakesAndPlaysAsItsReplayOfRulesOne) {
  const auto replays = EntriesOf(GoldenPath("replays/rules-1"));
  ASSERT_EQ(replays.size(), 9);
  for (const std::filesystem::path& path : replays) {
    ExpectSourceToPlayAs(GoldenPath("battles") / path.filename().replace_extension(".toml"),
                         ReadReplay(path).value());
  }
}

TEST(GoldenSources, EachBattleBakesAndPlaysAsItsReplayOfRulesTwo) {
  const auto replays = EntriesOf(GoldenPath("replays/rules-2"));
  ASSERT_EQ(replays.size(), 20);
  for (const std::filesystem::path& path : replays) {
    ExpectSourceToPlayAs(GoldenPath("battles") / path.filename().replace_extension(".toml"),
                         ReadReplay(path).value(), "2");
  }
}

// Each mod's own names are ones that a later release is likely to want for its built-ins.
TEST(GoldenSources, AModWrittenForEachReleaseBakesAndPlaysAsItDid) {
  ExpectSourceToPlayAs(GoldenPath("release-1.0/mod/scenarios/crossing.toml"),
                       ReadReplay(GoldenPath("release-1.0/mod.phr")).value());
  ExpectSourceToPlayAs(GoldenPath("release-1.1/mod/scenarios/winter.toml"),
                       ReadReplay(GoldenPath("release-1.1/mod.phr")).value());
}

// A line of a file in tests/golden/runs. The hash is what `phalanx run NAME --agents N --ticks N`
// gave in the release that began those rules.
struct StandardRun {
  std::string rules;
  std::string name;
  uint32_t agents = 0;  // Or 0 for the scenario's own number.
  uint32_t ticks = 0;
  uint64_t hash = 0;
};

std::vector<StandardRun> StandardRuns() {
  std::vector<StandardRun> runs;
  for (uint32_t rules = 1; rules <= Rules::kLatest; ++rules) {
    StandardRun run{std::to_string(rules)};
    std::ifstream file(GoldenPath("runs/rules-" + run.rules + ".txt"));
    while (file >> run.name >> std::dec >> run.agents >> run.ticks >> std::hex >> run.hash)
      runs.push_back(run);
  }
  return runs;
}

TEST(GoldenSources, EveryStandardScenarioHasARunUnderEachRulesThatHaveIt) {
  EXPECT_EQ(StandardRuns().size(), 5 + 8);
}

using GoldenStandardScenario = testing::TestWithParam<StandardRun>;

INSTANTIATE_TEST_SUITE_P(Each, GoldenStandardScenario, testing::ValuesIn(StandardRuns()),
                         [](const auto& run) { return run.param.name + run.param.rules; });

TEST_P(GoldenStandardScenario, GivesTheHashOfTheReleaseThatBeganItsRules) {
  const StandardRun& run = GetParam();
  const Registry registry = StandardRegistry();
  ScenarioChoice choice{.name = run.name, .rules = run.rules};
  if (run.agents != 0) choice.agents = run.agents;
  const auto pack = LoadScenario(choice, registry);
  ASSERT_TRUE(pack.ok()) << Message(pack.status());
  World world(*pack, registry, ChooseSeed({}, **pack, 1));
  ScriptHost scripts;
  while (world.tick().count < run.ticks) scripts.Advance(world);
  EXPECT_EQ(world.hash(), run.hash);
}

}  // namespace
}  // namespace phalanx
