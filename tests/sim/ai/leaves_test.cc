// The conditions and actions of a unit's tree.

#include "sim/agents/squads.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "tests/sim/ai/tree_runner.h"

namespace phalanx {
namespace {

// An enemy post 8 m east, with 40 of 100 health, and an ally 3 m north.
const std::string kOthers = ArmyOf("blue", "post", 1, 108, 100, "order = 'hold'") +
                            ArmyOf("red", "post", 1, 100, 103, "order = 'hold'");

TEST(Nodes, ConditionsAndOneStepActionsSucceedAndFail) {
  // Each line ends in a node that succeeds, and is followed by one that must fail in its place.
  const std::array<std::string, 3> cases[] = {
      {"", "<FindTarget/>", "<FindTarget radius='7'/>"},
      {"", "<FindTarget among='allies'/>", "<FindTarget among='wounded_allies'/>"},
      {"", "<CompareHealth is='equal_to' value='100'/>",
       "<CompareHealth who='{target}' is='at_least' value='0'/>"},
      {"<FindTarget/>", "<CompareHealth who='{target}' is='at_most' value='40' percent='true'/>",
       "<CompareHealth who='{target}' is='above' value='40'/>"},
      {"<FindTarget/><CompareHealth who='{target}' is='above' value='0' store='{h}'/>",
       "<CompareBlackboard variable='{h}' is='equal_to' value='40'/>",
       "<CompareBlackboard variable='{h}' is='other_than' value='40'/>"},
      {"<FindTarget/>", "<CompareDistance is='below' value='8.1'/>",
       "<CompareDistance is='below' value='7.9'/>"},
      {"<FindTarget/>", "<InBattleRadius/>", "<InBattleRadius target='{nobody}'/>"},
      {"<FindTarget/>", "<IsUnit who='{target}' unit='post'/>", "<IsUnit unit='post'/>"},
      {"", "<HasOrder order='stop'/>", "<HasOrder order='attack'/>"},
      {"", "<CompareMorale is='at_least' value='100'/>", "<CompareMorale is='below' value='100'/>"},
      {"", "<Inverter><IsRouting/></Inverter>", "<IsRouting/>"},
      {"", "<SkillReady slot='2'/>", "<SkillReady slot='4'/>"},
      {"<SkillTree slot='2' tree='{t}'/>",
       "<CompareBlackboard variable='{t}' is='equal_to' value='use_on_enemy'/>",
       "<SkillTree slot='1' tree='{t}'/>"},
      {"<FindTarget/>", "<Cast slot='2'/>", "<Cast slot='3'/>"},
      {"<SetBlackboard output_key='n' value='5000000000'/><AddToBlackboard output_key='n' "
       "value='-1'/>",
       "<CompareBlackboard variable='{n}' is='equal_to' value='4999999999'/>",
       "<AddToBlackboard output_key='s' value='text'/>"},
      {"<SetBlackboard output_key='v' value='3;-4'/>",
       "<CompareBlackboard variable='{v}' is='equal_to' value='3;-4'/>",
       "<CompareBlackboard variable='{flag}' is='equal_to' value='true'/>"},
      {"<DeclareVariable key='l' type='number' capacity='2'/><ListPush list='{l}' "
       "value='1.5'/><ListPush list='{l}' value='2'/>",
       "<ListPop list='{l}' output_key='x'/><CompareBlackboard variable='{x}' is='equal_to' "
       "value='1.5'/>",
       "<ListPush list='{l}' value='3'/>"},
      {"<DeclareVariable key='l' type='agent' capacity='9'/><ListPush list='{l}' value='{self}'/>",
       "<ListPop list='{l}' output_key='x'/><IsUnit who='{x}' unit='thinker'/>",
       "<ListClear list='{l}'/><ListPop list='{l}' output_key='x'/>"},
  };
  for (const auto& [before, succeeds, fails] : cases) {
    for (const std::string& last : {succeeds, fails}) {
      TreeRunner thinker((before + "<Sequence>").append(last).append("</Sequence>"), "", kOthers);
      thinker.Edit<Vitals>().health[1] = 40_fx;
      EXPECT_EQ(thinker.Think(), last == succeeds ? 'S' : 'F') << last;
      EXPECT_EQ(thinker.Get<TreeTrace>().steps.back().depth,
                last.starts_with("<Inverter") ? 3U : 2U)
          << before;
    }
  }
}

TEST(Nodes, BuffConditionsSeeABuffArrive) {
  TreeRunner thinker(
      "<FindTarget/><Fallback><HasBuff who='{target}' buff='frozen'/><ForceFailure><Cast "
      "slot='2'/></ForceFailure></Fallback>"
      "<BuffsWouldTake slot='1'/><Inverter><BuffsWouldTake slot='2'/></Inverter>",
      "", kOthers);
  EXPECT_EQ(thinker.Think(), 'F');
  thinker.Run(1.2);
  EXPECT_EQ(thinker.Think(), 'S');
}

TEST(Nodes, ATreeCanWaitForASourceToEnd) {
  TreeRunner thinker(
      "<Sequence><FindTarget/><Cast slot='2'/>"
      "<UntilSuccess><HasSource who='{target}' source='shove'/></UntilSuccess>"
      "<UntilSuccess><Inverter><HasSource who='{target}' source='shove'/></Inverter></UntilSuccess>"
      "</Sequence>",
      "",
      kOthers +
          "[sources.shove]\ntype = 'move_to'\ndistance = 3\nduration = 2\nfinish = 'set'\n"
          "[effects.frost]\nto = 'target'\nsource = 'shove'");
  EXPECT_EQ(thinker.ThinkUntilDone(), 'S');
  EXPECT_NEAR(Distance(thinker.At(1).xy(), Point(108, 100)), 3, 0.01);
}

TEST(Nodes, DynamicSubTreeRunsATreeThatUsesAutoBattle) {
  TreeRunner thinker("<SetBlackboard output_key='t' value='champion'/><DynamicSubTree tree='{t}'/>",
                     "", kOthers);
  thinker.Run(1);
  EXPECT_LT(thinker.Get<Vitals>().resource[0], 100_fx);
}

TEST(Nodes, WalkingOnesRunHaltAndSucceed) {
  const std::pair<const char*, Vec2> cases[] = {
      {"<MoveTo point='90;95' radius='0.2'/>", Point(90, 95)},
      {"<FindTarget/><Follow radius='2'/>", Point(106, 100)},
      {"<ForceSuccess><RunOnce><FindTarget/></RunOnce></ForceSuccess><Flee distance='20'/>",
       Point(88, 100)}};
  for (const auto& [nodes, end] : cases) {
    TreeRunner thinker(nodes, "", kOthers);
    for (int i = 0; i < 5; ++i) EXPECT_EQ(thinker.Think(), 'R') << nodes;
    thinker.Halt();
    EXPECT_EQ(thinker.Get<Intents>().velocity[0], Vec2{}) << nodes;
    EXPECT_EQ(thinker.ThinkUntilDone(), 'S') << nodes;
    EXPECT_LT(Distance(thinker.At(0).xy(), end), 0.4) << nodes;
  }
}

TEST(Nodes, WalkingAndAttackingFailWithNobodyThereOrAWallInTheWay) {
  for (const char* nodes : {"<Follow/>", "<Flee/>", "<Attack/>", "<MoveTo point='120;100'/>"}) {
    EXPECT_EQ(
        TreeRunner(nodes, "", "[[gate]]\nname = 'g'\nfrom = [110, 90]\nto = [111, 110]").Think(),
        'F')
        << nodes;
  }
}

TEST(Nodes, FollowTeleportsFromAfar) {
  TreeRunner thinker("<FindTarget/><Follow radius='2' teleport='5'/>", "", kOthers);
  EXPECT_EQ(thinker.Think(), 'S');
  EXPECT_LT(Distance(thinker.At(0), thinker.At(1)), 2);
}

TEST(Nodes, MarchRunsUntilTheAgentIsInItsPlace) {
  TreeRunner thinker("<March/>");
  EXPECT_EQ(thinker.Think(), 'S');
  thinker.Do(MoveCommand(0, {0}, Point(80, 100)));
  EXPECT_EQ(thinker.Think(), 'R');
  thinker.Halt();
  EXPECT_EQ(thinker.Get<Intents>().velocity[0], Vec2{});
  EXPECT_EQ(thinker.ThinkUntilDone(), 'S');
  EXPECT_LT(Distance(thinker.At(0).xy(), Point(80, 100)), 0.3);
}

TEST(Nodes, AttackClosesAndSucceedsOnAKillButDoesNotLeaveAHeldPost) {
  const std::string nodes = "<RunOnce><FindTarget/></RunOnce><Attack/>";
  const std::string short_range = kOthers + "[skills.fire_bolt]\nrange = 3\ncost = 0";
  TreeRunner thinker(nodes, "", short_range);
  EXPECT_EQ(thinker.Think(), 'R');
  thinker.Halt();
  EXPECT_EQ(thinker.Get<Intents>().velocity[0], Vec2{});
  EXPECT_EQ(thinker.ThinkUntilDone(), 'S');
  EXPECT_FALSE(thinker.IsAlive(1));

  TreeRunner holder(nodes, "", short_range);
  holder.Do(HoldCommand(0, {0}));
  EXPECT_EQ(holder.Think(), 'F');
}

}  // namespace
}  // namespace phalanx
