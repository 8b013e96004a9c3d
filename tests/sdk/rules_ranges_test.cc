// What a rules version has and lacks, and how a scenario chooses its version.

#include <gmock/gmock.h>

#include "bake/scenario/bake.h"
#include "launch/scenario.h"
#include "program/installation.h"
#include "sim/content/pack.h"
#include "sim/core/extensions.h"
#include "sim/core/node_type.h"
#include "sim/core/registry.h"
#include "sim/script/command.h"
#include "sim/standard_registry.h"
#include "sim/world.h"
#include "stream/public_pack.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr char kDuel[] = R"(
map = { size = [40, 40] }
army = [{ team = "red", unit = "swordsman", count = 1, at = [10, 20] }]
)";

const NodeType kLaterNode{.names = "IsLucky",
                          .run = [](Mind&, const Node&) { return Status::kSuccess; },
                          .rules = SinceRules(2)};
const ScriptCommand kLaterWord{.name = "cheer", .run = [](ScriptCall&) {}, .rules = SinceRules(2)};

class RulesChoice : public testing::Test {
 protected:
  RulesChoice() {
    registry.AddNodeType(kLaterNode);
    registry.AddScriptCommand(kLaterWord);
  }

  absl::StatusOr<Pack> Bake(const std::string& top, std::optional<uint32_t> rules = {}) {
    const BakeOptions options{.standard_content = *FindStandardContent(),
                              .rules = rules,
                              .on_default_rules = [&](const std::string&) { ++notices; }};
    return BakeScenario(folder.Write("duel.toml", top + kDuel), options, registry);
  }
  std::string ErrorOf(const std::string& top) { return Message(Bake(top).status()); }

  ScratchFolder folder;
  Registry registry = StandardRegistry();
  int notices = 0;
};

TEST_F(RulesChoice, AScenarioWithNoKeyHasRulesOneAndGetsOneNotice) {
  EXPECT_EQ(Bake("")->rules(), 1);
  EXPECT_EQ(notices, 1);
  EXPECT_EQ(Bake("rules = 1")->rules(), 1);
  EXPECT_EQ(Bake("rules = 2")->rules(), 2);
  EXPECT_EQ(Bake("", 2)->rules(), 2);
  EXPECT_EQ(Bake("rules = 2", 1)->rules(), 1);
  EXPECT_EQ(notices, 1);
}

TEST_F(RulesChoice, AnUnknownVersionIsAnError) {
  for (const std::string version : {"0", "3", "1.5", "'two'"})
    EXPECT_THAT(ErrorOf("rules = " + version), HasSubstr("duel.toml:1: there are no rules '"));
  EXPECT_THAT(ErrorOf("rules = 'latest'"), HasSubstr("rules takes a number, such as 2"));
}

TEST_F(RulesChoice, ALaterKeyNodeOrScriptWordNamesTheRulesThatItNeeds) {
  folder.Write("mod/trees/t.xml",
               "<root BTCPP_format='4'><BehaviorTree ID='t'><IsLucky/></BehaviorTree></root>");
  folder.Write("duel.script", "once timer 1\n  cheer\nend\n");
  for (const auto& [name, line] :
       {std::pair("critical_factor", "critical_factor = 3"),
        std::pair("IsLucky", "content = ['mod']"), std::pair("cheer", "script = 'duel.script'")}) {
    EXPECT_THAT(ErrorOf(line), HasSubstr(std::string(name) + "' needs `rules = 2`"));
    EXPECT_TRUE(Bake(line, 2).ok()) << name;
  }
}

TEST_F(RulesChoice, AScriptsOwnBlockHidesALaterWord) {
  folder.Write("duel.script", "block cheer(times: number)\nend\nonce timer 1\n  cheer 3\nend\n");
  EXPECT_EQ(ErrorOf("rules = 2\nscript = 'duel.script'"), "");
}

TEST_F(RulesChoice, AWorldHasOnlyTheColumnsOfItsRules) {
  for (const uint32_t rules : {1, 2}) {
    const World world(std::make_shared<Pack>(Bake("", rules).value()), registry, 1);
    EXPECT_EQ(world.columns().Find("cooldown") != nullptr, rules == 1);
    EXPECT_EQ(world.columns().Find("ready_at") != nullptr, rules == 2);
    EXPECT_EQ(world.registry().FindNodeType("IsLucky") != nullptr, rules == 2);
  }
}

// Release 1.0 refuses a pack with a field that it does not know.
TEST_F(RulesChoice, APackOfRulesOneHoldsNoLaterField) {
  for (const uint32_t rules : {1, 2}) {
    const std::vector<uint8_t> bytes = SavePack(Bake("", rules).value());
    EXPECT_EQ(std::ranges::search(bytes, std::string_view("dodge_limit")).empty(), rules == 1);
  }
}

TEST(RulesRanges, AColumnOfOtherRulesIsNotAllocated) {
  Column<uint32_t> retired;
  ColumnList columns(1000, 2);
  columns.Add("retired", retired, Rows::kAgents, Audience::kNobody, UntilRules(1)).Range(0, 9);
  EXPECT_THAT(retired, IsEmpty());
  EXPECT_EQ(columns.size(), 0);
}

TEST(RulesRanges, AGameKeepsANameThatALaterBuiltInHas) {
  const auto apply = [](State&, const Command&) {};
  Registry registry;
  registry.AddRules({.version = 2});
  registry.AddNodeType(kLaterNode);
  registry.AddScriptCommand(kLaterWord);
  registry.AddCommand({.code = 99, .name = "wheel", .rules = SinceRules(2)});
  registry.EndBuiltIns();

  const NodeType node{.names = "IsLucky"};
  const ScriptCommand word{.name = "Cheer"};
  registry.AddExtension("game", 1);
  registry.AddNodeType(node);
  registry.AddScriptCommand(word);
  registry.AddCommand({.code = 1024, .name = "wheel", .apply = apply});
  EXPECT_EQ(CheckNamed(registry), std::nullopt);
  EXPECT_EQ(registry.FindNodeType("IsLucky"), &node);
  EXPECT_EQ(registry.FindNodeType("phalanx_IsLucky")->run, kLaterNode.run);
  EXPECT_EQ(FindScriptCommand(registry, "phalanx_cheer")->run, kLaterWord.run);
  EXPECT_EQ(registry.FindCommand("wheel")->code, 1024);
  EXPECT_EQ(registry.FindCommand("phalanx_wheel")->code, 99);
}

TEST(RulesRanges, StreamedClientsGetNoTableOrFieldThatIsNotDeclaredPublic) {
  const auto pack = LoadScenario({"siege", 2000, {"seed=7"}}, StandardRegistry()).value();
  const Pack open = PublicPack(*pack);
  std::vector<std::string> leaked;
  for (const ColumnView& table : TablesOf(open)) {
    EXPECT_EQ(std::ranges::count(kPackFiles, table.pack_file), 1) << table.name;
    // The other files are the same bytes for every client, so a secret cannot be in them.
    if (table.audience == Audience::kSeen) continue;
    if (table.rows() > 0 || table.pack_file != kPackFiles[0]) leaked.push_back(table.name);
  }
  EXPECT_THAT(leaked, ElementsAre());
  EXPECT_EQ(pack->settings[0].seed, 7);
  EXPECT_EQ(open.settings[0].seed, 0);
}

}  // namespace
}  // namespace phalanx
