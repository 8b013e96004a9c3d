// Trees as other tools write them.

#include <filesystem>
#include <fstream>
#include <regex>

#include "bake/scenario/bake.h"
#include "program/installation.h"
#include "tests/io/scratch_folder.h"
#include "tests/sim/ai/tree_runner.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;

TEST(TreeFiles, VersionThreeGivesTheSameTreeAsVersionFour) {
  const auto pack_of = [](const std::string& xml) {
    return SavePack(Bake(kStage + ArmyOf("red", "thinker", 1, 5, 5), {{"mod/trees/t.xml", xml}}));
  };
  const std::string inner = TreeOf("nap", "<Sleep msec='{time}'/>");
  EXPECT_EQ(
      pack_of(
          "<root main_tree_to_execute='main'>" +
          TreeOf("main",
                 "<SequenceStar><Action ID='March'/><SubTree ID='nap' time='t'/></SequenceStar>") +
          inner + "</root>"),
      pack_of(
          "<root BTCPP_format='4'>" +
          TreeOf(
              "main",
              "<SequenceWithMemory><March/><SubTree ID='nap' time='{t}'/></SequenceWithMemory>") +
          inner + "</root>"));
}

// Neither file has a line break, as a pack holds each node's line.
void ExpectSameTrees(const std::string& xml, const std::string& plain, uint32_t rules = 2) {
  const auto pack_of = [rules](const std::string& text) {
    const ScratchFolder folder;
    folder.Write("mod/trees/t.xml", text);
    const std::string scenario =
        "content = ['mod']\nmap.size = [20, 20]" + ArmyOf("red", "archer", 1, 5, 5);
    return SavePack(BakeScenario(folder.Write("s.toml", scenario),
                                 {.standard_content = *FindStandardContent(), .rules = rules},
                                 TestRegistry())
                        .value());
  };
  EXPECT_TRUE(pack_of(xml) == pack_of(plain)) << xml;
}

std::string FileCalling(const std::string& root, const std::string& call,
                        const std::string& model = "") {
  return "<root " + root + "><BehaviorTree ID='main'>" + call +
         "</BehaviorTree><BehaviorTree ID='nap'><Sleep msec='{time}'/></BehaviorTree>" + model +
         "</root>";
}

constexpr const char* kFormat4 = "BTCPP_format='4'";

TEST(TreeFiles, AnEditorsStampsChangeNothing) {
  ExpectSameTrees(
      FileCalling("BTCPP_format='4' BTCPP_version='4.10'",
                  "<Inverter _uid='1'><SubTree ID='nap' _uid='2' _fullpath='nap::2'/></Inverter>"),
      FileCalling(kFormat4, "<Inverter><SubTree ID='nap'/></Inverter>"));
}

TEST(TreeFiles, VersionThreesThresholdsAreVersionFoursCounts) {
  const std::string children = "><March/><March/><March/></Parallel>";
  ExpectSameTrees(
      FileCalling("", "<Parallel success_threshold='1' failure_threshold='2'" + children),
      FileCalling(kFormat4, "<Parallel success_count='1' failure_count='2'" + children));
}

TEST(TreeFiles, WithNoFormatANumberOnASubtreeIsAConstantFromRulesTwo) {
  const std::string file = FileCalling("", "<SubTree ID='nap' time='30'/>");
  ExpectSameTrees(file, FileCalling(kFormat4, "<SubTree ID='nap' time='30'/>"));
  ExpectSameTrees(file, FileCalling(kFormat4, "<SubTree ID='nap' time='{30}'/>"), 1);
}

// As BehaviorTree.CPP's parser does: unless the call gives the port, or remaps them all.
TEST(TreeFiles, ASubtreesPortTakesItsModelsDefaultFromRulesTwo) {
  const auto expect = [](const std::string& given, const std::string& meant, uint32_t rules = 2) {
    ExpectSameTrees(FileCalling(kFormat4, "<SubTree ID='nap' " + given + "/>",
                                "<TreeNodesModel><SubTree ID='nap'><input_port name='time' "
                                "default='30'/></SubTree></TreeNodesModel>"),
                    FileCalling(kFormat4, "<SubTree ID='nap' " + meant + "/>"), rules);
  };
  expect("", "time='30'");
  expect("time='7'", "time='7'");
  expect("_autoremap='true'", "_autoremap='true'");
  expect("", "", 1);
}

TEST(TreeFiles, OtherProjectsFilesParseAndEachErrorNamesSomethingUnknownOnItsLine) {
  for (const char* project : {"nav2", "polarbear-sentry", "husarion", "groot-v3"}) {
    const std::string folder = DataFile(std::string("trees/") + project);
    if (folder.empty()) GTEST_SKIP() << "the trees are not in PHALANX_TEST_DATA";
    Files mod;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      std::ifstream file(entry.path());
      mod["mod/trees/" + entry.path().filename().string()] = {std::istreambuf_iterator<char>(file),
                                                              {}};
    }
    std::istringstream errors(ErrorsOf(mod));
    const std::regex form(
        R"(.*/(mod/trees/[^:]+):(\d+): (there is no node|(\w+) has no attribute) '(\w+)'.*)");
    int count = 0;
    for (std::string error; std::getline(errors, error);) {
      if (error.ends_with("errors:")) continue;
      std::smatch parts;
      ASSERT_TRUE(std::regex_match(error, parts, form)) << error;
      std::istringstream text(mod.at(parts[1]));
      std::string line;
      for (int number = std::stoi(parts[2]); number > 0; --number) std::getline(text, line);
      EXPECT_THAT(line, HasSubstr(parts[5].str())) << error;
      EXPECT_EQ(TestRegistry().FindNodeType(parts[5].str()), nullptr);
      ++count;
    }
    EXPECT_GT(count, 4) << project;
  }
}

}  // namespace
}  // namespace phalanx
