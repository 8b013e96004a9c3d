// Each rules version's battles must cover all that the version has, with no help from another's.
// A new system, command, node or script word fails here until tests/golden/battles uses it.

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <set>

#include "replay/playback.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/combat/vitals.h"
#include "sim/content/pack.h"
#include "sim/root_motion/source.h"
#include "sim/root_motion/source_pool.h"
#include "sim/script/triggers.h"
#include "sim/standard_registry.h"
#include "tests/golden/checks/golden_files.h"
#include "tests/golden/checks/spy_registry.h"

namespace phalanx {
namespace {

using ::testing::IsEmpty;

// The parameter is a rules version.
class GoldenCoverage : public testing::TestWithParam<uint32_t> {
 protected:
  using Visit = std::function<void(const World&, std::span<const Command>)>;

  void SetUp() override {
    const auto folder = GoldenPath("replays/rules-" + std::to_string(GetParam()));
    ASSERT_TRUE(std::filesystem::is_directory(folder)) << "Run ./dev golden to record " << folder;
    for (const auto& path : EntriesOf(folder)) {
      replays_.push_back(ReadReplay(path).value());
      ASSERT_EQ(replays_.back().start.rules, GetParam()) << path;
    }
    ASSERT_FALSE(replays_.empty());
    auto world = SeekTo(replays_.front(), Tick{}, standard_);
    ASSERT_TRUE(world.ok()) << Message(world.status()) << kAdvice;
    sample_ = *std::move(world);
  }

  // What a world of this version has.
  const Registry& declared() const { return sample_->registry(); }

  // Plays each battle. `visit` is called before each tick, with that tick's commands.
  void Watch(const Registry& registry, const Visit& visit = {}) const {
    for (const Replay& replay : replays_) {
      const auto world = SeekTo(replay, Tick{}, registry);
      ASSERT_TRUE(world.ok()) << Message(world.status()) << kAdvice;
      for (const TickRecord& tick : replay.ticks) {
        if (visit) visit(**world, tick.commands);
        ASSERT_EQ((*world)->Advance(tick.commands), tick.hash) << kAdvice;
      }
    }
  }
  void Watch(const Visit& visit) const { Watch(standard_, visit); }

 private:
  const Registry standard_ = StandardRegistry();
  std::vector<Replay> replays_;
  std::unique_ptr<World> sample_;
};

INSTANTIATE_TEST_SUITE_P(Rules, GoldenCoverage,
                         testing::Range(1U, StandardRegistry().latest_rules() + 1),
                         testing::PrintToStringParamName());

TEST_P(GoldenCoverage, TheBattlesChangeEveryColumn) {
  std::map<std::string, std::vector<uint8_t>> unchanged;  // With their bytes at tick 0.
  std::set<std::string> changed;
  Watch([&](const World& world, std::span<const Command> /*commands*/) {
    for (const ColumnView& column : world.columns()) {
      if (changed.contains(column.name)) continue;
      std::vector<uint8_t>& start = unchanged[column.name];
      if (world.tick() == Tick{}) start.assign(column.bytes().begin(), column.bytes().end());
      if (std::ranges::equal(start, column.bytes())) continue;
      changed.insert(column.name);
      unchanged.erase(column.name);
    }
  });
  std::vector<std::string> names;
  names.reserve(unchanged.size());
  for (const auto& entry : unchanged) names.push_back(entry.first);
  EXPECT_THAT(names, IsEmpty());
}

TEST_P(GoldenCoverage, TheBattlesUseEveryCommandAndEveryTypeOfSource) {
  std::set<std::string_view> commands;
  std::set<std::string_view> sources;
  for (const CommandType& type : declared().commands()) commands.insert(type.name);
  for (const SourceType* type : declared().source_types()) sources.insert(type->name);
  Watch([&](const World& world, std::span<const Command> next) {
    for (const Command& command : next) {
      if (world.Check(command) != Refusal::kNone) continue;
      commands.erase(world.registry().FindCommand(command.code)->name);
    }
    for (const auto& source : world.Get<Sources>().pool) {
      sources.erase(world.pack().Read(world.pack().sources[source.def].type));
    }
  });
  EXPECT_THAT(commands, IsEmpty());
  EXPECT_THAT(sources, IsEmpty());
}

TEST_P(GoldenCoverage, TheBattlesRunEveryTreeNodeAndEveryScriptWord) {
  const SpyRegistry spy(declared());
  ASSERT_EQ(spy.IdleNodes().size(), declared().node_types().size() - 1);
  ASSERT_EQ(spy.IdleScriptWords().size(), declared().script_commands().size());
  Watch(spy.registry());
  EXPECT_THAT(spy.IdleNodes(), IsEmpty());
  EXPECT_THAT(spy.IdleScriptWords(), IsEmpty());
}

// A trigger shows between ticks if it fires only once, or while its block has a run.
TEST_P(GoldenCoverage, TheBattlesFireATriggerOfEveryScriptEvent) {
  const auto names = SplitNames(NamesOf(ScriptEvent{}));
  std::set<std::string_view> events;
  for (uint8_t event = 0; const std::string_view name : names) {
    if (ShapeOf(static_cast<ScriptEvent>(event++)).first_rules <= GetParam()) events.insert(name);
  }
  Watch([&](const World& world, std::span<const Command> /*commands*/) {
    const Scripts& scripts = world.Get<Scripts>();
    const Column<Trigger>& triggers = world.pack().script.triggers;
    for (uint32_t row = 0; row < triggers.rows(); ++row) {
      if (scripts.fired[row] != 0 || scripts.running[triggers[row].block.index] != 0)
        events.erase(names[static_cast<size_t>(triggers[row].event)]);
    }
  });
  EXPECT_THAT(events, IsEmpty());
}

// So `./dev cross` shows that every target turns them the same way.
TEST_P(GoldenCoverage, TheBattlesAskForExactHalfTurns) {
  int half_turns = 0;
  std::vector<Angle> before;
  Watch([&](const World& world, std::span<const Command> /*commands*/) {
    if (world.tick() == Tick{}) before.clear();
    const Column<Angle>& wanted = world.Get<Intents>().yaw;
    for (size_t row = 0; row < before.size(); ++row) {
      half_turns += TurnBetween(before[row], wanted[row]) == -Angle::kTurn / 2 ? 1 : 0;
    }
    before = world.Get<Bodies>().yaw;
  });
  EXPECT_GE(half_turns, 10);
}

// The order of events across ranges is pinned only where several ranges post them on one tick.
TEST_P(GoldenCoverage, ThreeBattlesOfTenThousandHaveDeathsInSeveralRangesOnOneTick) {
  int battles = 0;
  bool counted = false;
  Watch([&](const World& world, std::span<const Command> /*commands*/) {
    if (world.tick() == Tick{}) counted = false;
    if (counted || world.Get<Agents>().rows() < 10'000) return;
    std::set<uint32_t> ranges;
    world.Get<Events<Death>>().ForEach(
        [&](const Death& death) { ranges.insert(death.victim.index() / AgentRange::kSize); });
    counted = ranges.size() >= 3;
    battles += counted ? 1 : 0;
  });
  EXPECT_GE(battles, 3);
}

}  // namespace
}  // namespace phalanx
