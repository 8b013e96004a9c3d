#include "tests/sim/ai/tree_runner.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;

TEST(TreeErrors, NameTheLineAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"<Sequnce><March/></Sequnce>", "there is no node 'Sequnce'; did you mean 'Sequence'?"},
      {"<Sleep mses='5' msec='5'/>", "Sleep has no attribute 'mses'; did you mean 'msec'?"},
      {"<March _skipUnless='x'/>", "March has no attribute '_skipUnless'"},
      {"<ParallelAll max_failures='2'><March/></ParallelAll>",
       "max_failures is 2, and this ParallelAll has 1 children"},
      {"<Switch2 variable='1' case_1='1' case_2='2'><March/></Switch2>",
       "Switch2 has 1 children, and takes 3"},
      {"<Sleep/>", "Sleep needs the attribute 'msec'"},
      {"<Sleep msec='soon'/>", "'soon' is not a whole number"},
      {"<Inverter/>", "Inverter has 0 children, and takes 1"},
      {"<IsUnit unit='archr'/>", "unit: 'archr' is not one of the units; did you mean 'archer'?"},
      {"<SubTree ID='main'/>", "the tree 'main' would run inside itself"},
      {"<SubTree ID='rout' _autoremap='maybe'/>", "_autoremap: 'maybe' is not true or false"},
      {"<DynamicSubTree tree='soldeir'/>",
       "tree: 'soldeir' is not one of the trees; did you mean 'soldier'?"},
      {"<Sequence><Sleep msec='{x}'/><MoveTo point='{x}'/></Sequence>",
       "{x} is used here as vector, and elsewhere as int"},
      {"<ListPush list='{l}' value='1'/>", "list: 'l' is not a list"},
      {"<Sequence><March/></Fallback>", "is not valid XML"},
      {"<Sequence>March<March/></Sequence>", "the text 'March' is not a node"}};
  for (const auto& [nodes, cause] : cases) {
    EXPECT_THAT(ErrorsOf(ModOf(TreeOf("main", std::string("\n") + nodes))),
                HasSubstr(std::string("t.xml:3: ") + cause));
  }
  EXPECT_THAT(ErrorsOf(ModOf("<include path='../../x.xml'/>")),
              HasSubstr("t.xml:2: the path '../../x.xml' leaves"));
}

TEST(TreeErrors, ATreeMayShareItsNameWithTheUnitThatItAsksAbout) {
  EXPECT_EQ(ErrorsOf(ModOf(TreeOf(
                "mage", "<Sequence><IsUnit unit='mage'/><SubTree ID='auto_battle'/></Sequence>"))),
            "");
}

TEST(SkillErrors, AnEffectOnATargetNeedsAnAimThatHasOne) {
  EXPECT_THAT(BakeErrors("[map]\nsize = [9, 9]\n[skills.thrust]\naim = 'point'" +
                         ArmyOf("red", "archer", 1, 5, 5)),
              HasSubstr("has 'thrust', which goes to a `target` that this `aim` never has"));
}

TEST(TreeErrors, ALimitIsRefusedQuickly) {
  std::string doubling = TreeOf("t0", "<March/>");
  for (int i = 1; i < 30; ++i) {
    const std::string call = "<SubTree ID='t" + std::to_string(i - 1) + "'/>";
    doubling += TreeOf("t" + std::to_string(i),
                       std::string("<Sequence>").append(call).append(call).append("</Sequence>"));
  }
  EXPECT_THAT(ErrorsOf(ModOf(doubling)), HasSubstr("past the limit of 4096 nodes"));
  std::string deep = "<March/>";
  std::string wide;
  for (int i = 0; i < 151; ++i) {
    deep.insert(0, "<Inverter>").append("</Inverter>");
    wide += "<Sleep msec='{v" + std::to_string(i) + "}'/>";
  }
  EXPECT_THAT(ErrorsOf(ModOf(TreeOf("deep", deep))), HasSubstr("nested past the limit of 64"));
  EXPECT_THAT(ErrorsOf(ModOf(TreeOf("wide", "<Sequence>" + wide + "</Sequence>"))),
              HasSubstr("limit of 150 variables of type int"));
}

}  // namespace
}  // namespace phalanx
