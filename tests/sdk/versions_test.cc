// What keeps a replay good: rules versions, and the names of extensions.

#include <gmock/gmock.h>

#include <filesystem>

#include "examples/valour/valour.h"
#include "launch/scenario.h"
#include "replay/recorder.h"
#include "replay/verify.h"
#include "sim/core/extensions.h"
#include "sim/core/pack_check.h"
#include "sim/core/rules.h"
#include "sim/standard_registry.h"
#include "state/hash_bytes.h"
#include "state/snapshot.h"
#include "stream/messages.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;

constexpr uint32_t kNext = Rules::kLatest + 1;

struct Footfalls {
  Column<uint32_t> count;

  void Declare(ColumnList& columns) {
    columns.Add("footfalls", count, Rows::kAgents, Audience::kNobody, SinceRules(kNext));
  }
};

void CountFootfalls(AgentRange range, const Bodies& bodies, Footfalls& footfalls) {
  for (const uint32_t row : range) footfalls.count[row] += bodies.velocity[row] != Vec2{} ? 1 : 0;
}

// A later release, in whose new rules bodies lie for 1 s and not 3 s, and steps are counted.
Registry NextRelease() {
  Registry registry = StandardRegistry();
  registry.AddRules({.version = kNext, .corpse_seconds = 1_fx});
  registry.AddPart<Footfalls>();
  registry.AddSystem<&CountFootfalls>("footfalls", Step::kMovement, Scope::kWorld,
                                      SinceRules(kNext));
  return registry;
}

class Versions : public testing::Test {
 protected:
  // Records a short fight, and gives the ticks from its first death until that body has gone.
  int64_t Record(const Registry& registry) {
    World world(LoadScenario({.name = "demo", .rules = "latest"}, registry).value(), registry, 1);
    const auto recorder =
        Recorder::Create(path, IfExists::kReplace, world, {.keyframe_ticks = 50}).value();
    const Column<Life>& life = world.Get<Agents>().life;
    auto first = life.end();
    int64_t lain = 0;
    while (first == life.end() || *first == Life::kDying) {
      lain += first != life.end() ? 1 : 0;
      world.Advance();
      recorder->Record({}, world);
      if (first == life.end()) first = std::ranges::find(life, Life::kDying);
    }
    EXPECT_TRUE(recorder->Finish(world).ok());
    has_footfalls = world.columns().Find("footfalls") != nullptr;
    return lain;
  }

  static std::string Verify(const std::string& replay, const Registry& registry) {
    const absl::StatusOr<Verification> found = VerifyReplay(replay, registry);
    if (!found.ok()) return Message(found.status());
    return found->verdict == Verdict::kOk ? "ok" : found->message;
  }

  ScratchFolder folder;
  std::string path = folder.Path("fight.phr");
  bool has_footfalls = false;
};

TEST_F(Versions, NewRulesChangeABehaviourAndAddAColumn) {
  ASSERT_EQ(StandardRegistry().latest_rules(), Rules::kLatest);
  EXPECT_EQ(Record(StandardRegistry()), 3 * 30 + 1);
  EXPECT_FALSE(has_footfalls);
  EXPECT_EQ(Record(NextRelease()), 1 * 30 + 1);
  EXPECT_TRUE(has_footfalls);
  EXPECT_EQ(Verify(path, NextRelease()), "ok");
  EXPECT_THAT(Verify(path, StandardRegistry()),
              HasSubstr("runs under rules 3, and this program has rules up to 2"));
}

TEST_F(Versions, TheStoredReplaysVerifyBesideNewRules) {
  int replays = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(PHALANX_GOLDEN_REPLAYS)) {
    if (!entry.is_regular_file()) continue;
    EXPECT_EQ(Verify(entry.path(), NextRelease()), "ok");
    ++replays;
  }
  EXPECT_GE(replays, 4);
}

TEST_F(Versions, AReplayNeedsExactlyItsExtensions) {
  Record(valour::MakeRegistry());
  EXPECT_EQ(Verify(path, valour::MakeRegistry()), "ok");
  Registry other = StandardRegistry();
  other.AddExtension("valour", 2);
  other.AddExtension("weather", 1);
  EXPECT_THAT(Verify(path, other), HasSubstr("made with the extension valour 1, and this program "
                                             "has the extensions valour 2 and weather 1"));
  Record(StandardRegistry());
  EXPECT_THAT(Verify(path, valour::MakeRegistry()), HasSubstr("made with no extensions"));
}

TEST(VersionedPack, ATableOrAFieldOfLaterRulesIsRefused) {
  const Registry registry = StandardRegistry();
  const Pack pack = *LoadScenario({.name = "demo", .rules = "1"}, registry).value();
  const auto verdict_with_latest = [&](std::string_view table) {
    ColumnList tables = TablesOf(pack);
    ColumnList all = AllTablesOf(pack);
    ColumnView* replaced = tables.Find(table);
    *(replaced != nullptr ? replaced : tables.Find("gates")) = *all.Find(table);
    Pack loaded;
    return LoadPack(SaveColumns(tables, kPackFormat), registry, loaded).value_or("");
  };
  EXPECT_EQ(verdict_with_latest("teams"), "");
  EXPECT_THAT(verdict_with_latest("sites"),
              testing::StartsWith("under rules 1, the pack's column 'sites' is not"));
  EXPECT_THAT(verdict_with_latest("units"),
              testing::StartsWith("under rules 1, the pack's column 'units' has a field"));
}

TEST_F(Versions, ADamagedListOfExtensionsIsNotPrinted) {
  const Registry registry = StandardRegistry();
  Pack pack = *LoadScenario({"demo"}, registry).value();
  for (const Text label : {pack.AddText("\x1b[2J"), Text{UINT32_MAX, 8}}) {
    pack.extensions = {{label, 1}};
    Pack loaded;
    EXPECT_EQ(LoadPack(SavePack(pack), registry, loaded),
              "the pack's list of extensions is damaged");
  }
}

// Clients that players have must go on joining servers of later releases.
TEST(Declarations, OnlyAGamesOwnAreInTheHashThatALockstepClientMustMatch) {
  const std::string own = "valour valour rally1024 ";
  EXPECT_EQ(ExtensionsHash(valour::MakeRegistry()),
            HashBytes({reinterpret_cast<const uint8_t*>(own.data()), own.size()}));
}

TEST(Declarations, ANameThatIsTakenIsRefusedAtTheStart) {
  const NodeType node{.names = "GameChoice Selector"};
  const SourceType source{.name = "jump"};
  const ScriptCommand command{.name = "push"};
  std::array registries{valour::MakeRegistry(), valour::MakeRegistry(), valour::MakeRegistry()};
  EXPECT_EQ(CheckNamed(registries[0]), std::nullopt);
  registries[0].AddNodeType(node);
  registries[1].AddSourceType(source);
  registries[2].AddScriptCommand(command);
  EXPECT_EQ(CheckNamed(registries[0]), "the registry has two nodes called 'Selector'");
  EXPECT_EQ(CheckNamed(registries[1]), "the registry has two source types called 'jump'");
  EXPECT_EQ(CheckNamed(registries[2]), "the registry has two script commands called 'push'");
}

TEST(Declarations, NoBuiltInNameStartsWithWhatIsLeftToGames) {
  const Registry registry = StandardRegistry();
  const World world(LoadScenario({"demo"}, registry).value(), registry, 1);
  std::string names = " ";
  const auto add = [&](std::string_view name) { names.append(name).append(" "); };
  for (const ColumnView& column : world.columns()) add(column.name);
  for (const CommandType& type : registry.commands()) add(type.name);
  for (const PublicEventType& type : registry.public_events()) add(type.name);
  for (const NodeType* type : registry.node_types()) add(type->names);
  for (const SourceType* type : registry.source_types()) add(type->name);
  for (const ScriptCommand* command : registry.script_commands()) add(command->name);
  EXPECT_THAT(names, testing::Not(testing::ContainsRegex(" [Gg]ame")));
}

TEST(Declarations, MistakesAreRefusedAsTheyAreMade) {
  struct Aimless {
    Fixed size;
    void Describe(FieldList& f) const { f("size", size); }
  };
  Registry registry = valour::MakeRegistry();
  const auto apply = [](State&, const Command&) {};
  EXPECT_THROW(registry.AddExtension("valour", 2), std::logic_error);
  EXPECT_THROW(registry.AddExtension("Two words", 1), std::logic_error);
  EXPECT_THROW(registry.AddCommand({.code = 100, .name = "low", .apply = apply}), std::logic_error);
  EXPECT_THROW(registry.AddCommand({.code = 2000, .name = "idle"}), std::logic_error);
  EXPECT_THROW(registry.AddEvent<Aimless>("aimless", Audience::kSeen), std::logic_error);
}

}  // namespace
}  // namespace phalanx
