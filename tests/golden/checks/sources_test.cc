// Sources that release 1.0 baked must still bake, and play with the hashes that it gave.

#include <gtest/gtest.h>

#include "launch/scenario.h"
#include "lua/script_host.h"
#include "replay/replay.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/golden/checks/golden_files.h"

namespace phalanx {
namespace {

// The players' commands come from the replay. The pack and Lua's answers are made afresh.
void ExpectSourceToPlayAs(const std::filesystem::path& scenario, const Replay& replay) {
  SCOPED_TRACE(scenario);
  const Registry registry = StandardRegistry();
  const auto pack = LoadScenario({scenario}, registry);
  ASSERT_TRUE(pack.ok()) << Message(pack.status());
  World world(*pack, registry, ChooseSeed({}, **pack, 1));
  ASSERT_EQ(world.hash(), replay.start.hash);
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

// The mod's own names are ones that a later release is likely to want for its built-ins.
TEST(GoldenSources, AModWrittenForTheFirstReleaseBakesAndPlaysAsItDid) {
  ExpectSourceToPlayAs(GoldenPath("release-1.0/mod/scenarios/crossing.toml"),
                       ReadReplay(GoldenPath("release-1.0/mod.phr")).value());
}

// The hash is that of release 1.0's `phalanx run NAME [--agents N] --ticks N --json`.
struct StandardRun {
  const char* name;
  std::optional<uint32_t> agents;
  uint32_t ticks;
  uint64_t hash;
};

const StandardRun kStandardRuns[] = {
    {"demo", {}, 600, 0x49becc9d392643bf},     {"skirmish", {}, 900, 0xb0d0788e82bce333},
    {"siege", 3000, 1200, 0x61a7746fa499dced}, {"field", 5000, 400, 0xe9e89d7faf7bb4b2},
    {"melee", 5000, 300, 0xa9ab61db20413529},
};

using GoldenStandardScenario = testing::TestWithParam<StandardRun>;

INSTANTIATE_TEST_SUITE_P(Each, GoldenStandardScenario, testing::ValuesIn(kStandardRuns),
                         [](const auto& run) { return std::string(run.param.name); });

TEST_P(GoldenStandardScenario, GivesTheHashOfTheFirstReleaseUnderRulesOne) {
  const StandardRun& run = GetParam();
  const Registry registry = StandardRegistry();
  const auto pack = LoadScenario({.name = run.name, .agents = run.agents, .rules = "1"}, registry);
  ASSERT_TRUE(pack.ok()) << Message(pack.status());
  World world(*pack, registry, ChooseSeed({}, **pack, 1));
  ScriptHost scripts;
  while (world.tick().count < run.ticks) scripts.Advance(world);
  EXPECT_EQ(world.hash(), run.hash);
}

}  // namespace
}  // namespace phalanx
