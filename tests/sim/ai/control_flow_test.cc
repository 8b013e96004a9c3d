// Composites, decorators, subtrees, blackboards, and when a tree runs.

#include "sim/agents/squads.h"
#include "tests/sim/ai/tree_runner.h"

namespace phalanx {
namespace {

struct Script {
  const char* nodes;
  const char *a, *b, *c;
  const char* expected;  // For each tick, the leaves that ran and the status; "halt" halts.
};

// The expectations follow BehaviorTree.CPP 4 under tickExactlyOnce, for the nodes that it has.
constexpr Script kScripts[] = {
    {"<Sequence><A/><B/></Sequence>", "S", "RSFRR", "", "AB:R b:S AB:F AB:R halt AB:R"},
    {"<Sequence><A/><B/></Sequence>", "K", "KS", "", "AB:K AB:S"},
    {"<Fallback><A/><B/></Fallback>", "F", "RSFRR", "", "AB:R b:S AB:F AB:R halt AB:R"},
    {"<Selector><A/><B/></Selector>", "SKK", "KF", "", "A:S AB:K AB:F"},
    {"<ReactiveSequence><A/><B/></ReactiveSequence>", "SSRSFS", "RRRSR", "",
     "AB:R Ab:R A:R aB:R A:F AB:S AB:R halt AB:R"},
    {"<ReactiveFallback><A/><B/></ReactiveFallback>", "FFRFSF", "RRRFR", "",
     "AB:R Ab:R A:R aB:R A:S AB:F AB:R halt AB:R"},
    {"<SequenceWithMemory><A/><B/><C/></SequenceWithMemory>", "S", "FRRS", "S",
     "A:R B:F B:R halt B:R bC:S A:R"},
    {"<Parallel><A/><B/></Parallel>", "SSR", "RSFR", "", "AB:R b:S AB:F AB:R halt AB:R"},
    {"<Parallel success_count='1' failure_count='-1'><A/><B/></Parallel>", "RRFF", "RSRF", "",
     "AB:R ab:S AB:R b:F"},
    {"<ParallelAll><A/><B/></ParallelAll>", "FSKKR", "RSSKSR", "",
     "AB:R b:F AB:S AB:K AB:S AB:R halt AB:R"},
    {"<ParallelAll max_failures='-1'><A/><B/></ParallelAll>", "F", "SF", "", "AB:S AB:F"},
    {"<Switch2 variable='5' case_1='5' case_2='5'><A/><B/><C/></Switch2>", "RSKR", "", "",
     "A:R a:S A:K A:R halt A:R"},
    {"<Switch3 variable='x' case_1='a' case_2='b' case_3='c'><A/><A/><A/><B/></Switch3>", "", "F",
     "", "B:F"},
    // A new case halts the child that was running.
    {"<IfThenElse><C/><SetBlackboard output_key='n' value='1'/><SetBlackboard output_key='n' "
     "value='2'/></IfThenElse><Switch2 variable='{n}' case_1='1' case_2='2'><A/><B/><C/></Switch2>",
     "R", "R", "SSFS", "CA:R Ca:R CB:R CA:R"},
    {"<IfThenElse><A/><B/><C/></IfThenElse>", "RSFS", "RSR", "F",
     "A:R aB:R b:S AC:F AB:R halt AB:R"},
    {"<IfThenElse><A/><B/></IfThenElse>", "F", "S", "", "A:F"},
    {"<WhileDoElse><A/><B/><C/></WhileDoElse>", "SSFSFS", "RRSR", "RF",
     "AB:R Ab:R AC:R AB:S AC:F AB:R halt AB:R"},
    {"<RandomSelector><A/></RandomSelector>", "RSFR", "", "", "A:R a:S A:F A:R halt A:R"},
    {"<Inverter><A/></Inverter>", "SFKR", "", "", "A:F A:S A:K A:R a:R halt A:R"},
    {"<ForceSuccess><A/></ForceSuccess>", "SFR", "", "", "A:S A:S A:R a:R halt A:R"},
    {"<ReturnFailure><A/></ReturnFailure>", "SFR", "", "", "A:F A:F A:R a:R halt A:R"},
    {"<Repeat num_cycles='3'><A/></Repeat>", "SRSSSFS", "", "",
     "A:R A:R aA:S A:R A:F A:R A:R halt A:R A:R A:S"},
    {"<Repeater><A/></Repeater>", "S", "", "", "A:R A:R A:R"},
    {"<RetryUntilSuccessful num_attempts='3'><A/></RetryUntilSuccessful>", "FRFFFSF", "", "",
     "A:R A:R aA:F A:R A:S A:R A:R halt A:R A:R A:F"},
    {"<UntilSuccess><A/></UntilSuccess>", "FFS", "", "", "A:R A:R A:S"},
    {"<KeepRunningUntilFailure><A/></KeepRunningUntilFailure>", "SRFR", "", "",
     "A:R A:R a:F A:R halt A:R"},
    {"<RandomProbability probability='1'><A/></RandomProbability>", "SFR", "", "",
     "A:S A:F A:R a:R halt A:R"},
    {"<RandomProbability probability='0'><A/></RandomProbability>", "S", "", "", ":F"},
    {"<Timeout msec='200'><A/></Timeout>", "SFR", "", "", "A:S A:F A:R a:R :F A:R halt A:R a:R :F"},
    {"<Delay delay_msec='150'><A/></Delay>", "RSF", "", "", ":R :R A:R a:S :R halt :R :R A:F"},
    {"<Cooldown msec='300'><A/></Cooldown>", "FRRS", "", "", "A:F A:R halt A:R a:S :F halt A:S"},
    {"<RunOnce><A/></RunOnce>", "RRS", "", "", "A:R halt A:R a:S :K halt :K"},
    {"<RunOnce then_skip='false'><A/></RunOnce>", "FS", "", "", "A:F :F"},
    {"<Sleep msec='200'/>", "", "", "", ":R :R :S :R halt :R :R :S"},
    {"<AlwaysSuccess/>", "", "", "", ":S"},
    {"<AlwaysFailure/>", "", "", "", ":F"},
    {"<SubTree ID='ab'/>", "S", "RSFRR", "", "AB:R b:S AB:F AB:R halt AB:R"},
    {"<SetBlackboard output_key='t' value='ab'/><DynamicSubTree tree='{t}'/>", "S", "RSFRR", "",
     "AB:R b:S AB:F AB:R halt AB:R"},
    {"<DynamicSubTree tree='{nothing}'/>", "", "", "", ":F"},
    // A new name halts the tree that was running.
    {"<IfThenElse><C/><SetBlackboard output_key='t' value='ab'/><SetBlackboard output_key='t' "
     "value='ba'/></IfThenElse><DynamicSubTree tree='{t}'/>",
     "S", "R", "SSFS", "CAB:R Cb:R CB:R CAB:R"},
};

TEST(Nodes, EachSucceedsFailsRunsAndHaltsAsDocumented) {
  const std::string subtrees =
      TreeOf("ab", "<Sequence><A/><B/></Sequence>") + TreeOf("ba", "<Sequence><B/><A/></Sequence>");
  for (const Script& script : kScripts) {
    TreeRunner thinker(script.nodes, subtrees);
    plans.insert({{'A', script.a}, {'B', script.b}, {'C', script.c}});
    EXPECT_EQ(thinker.Follow(script.expected), script.expected) << script.nodes;
  }
}

TEST(Nodes, RandomOnesAreFair) {
  TreeRunner selector("<RandomSelector><A/><B/><C/></RandomSelector>");
  plans.insert({{'A', "F"}, {'B', "F"}, {'C', "F"}});
  std::map<std::string, int> orders;
  for (int i = 0; i < 3000; ++i) {
    selector.Think();
    ++orders[run_log];
  }
  ASSERT_EQ(orders.size(), 6U);
  for (const auto& [order, count] : orders)
    EXPECT_NEAR(count, 500, 82) << order;  // Four deviations.

  TreeRunner chance("<RandomProbability probability='0.25'><AlwaysSuccess/></RandomProbability>");
  int successes = 0;
  for (int i = 0; i < 3000; ++i) successes += chance.Think() == 'S' ? 1 : 0;
  EXPECT_NEAR(successes, 750, 95);
}

TEST(Blackboard, ASubtreesVariablesAreItsOwnUnlessRemapped) {
  const auto sees_it_set = [](const std::string& call) {
    return TreeRunner(call + "<CompareBlackboard variable='{x}' is='equal_to' value='7'/>",
                      TreeOf("set_x", "<SetBlackboard output_key='x' value='7'/>") +
                          TreeOf("copy", "<SetBlackboard output_key='to' value='{from}'/>"))
        .Think();
  };
  EXPECT_EQ(sees_it_set("<SubTree ID='set_x'/>"), 'F');
  EXPECT_EQ(sees_it_set("<SubTree ID='set_x' _autoremap='true'/>"), 'S');
  EXPECT_EQ(sees_it_set("<SubTree ID='copy' from='7' to='{x}'/>"), 'S');
}

TEST(Blackboard, SharedWritesShowOnTheNextTickAndATeamsOnlyToThatTeam) {
  // Two red thinkers and a blue one.
  TreeRunner thinker(
      "<AddToBlackboard output_key='team.n' value='1'/><AddToBlackboard output_key='@n' value='1'/>"
      "<CompareBlackboard variable='{team.n}' is='equal_to' value='2'/><CompareBlackboard "
      "variable='{global.n}' is='equal_to' value='3'/>",
      "", ArmyOf("red", "thinker", 1, 5, 5) + ArmyOf("blue", "thinker", 1, 195, 195));
  EXPECT_EQ(thinker.Think(), 'F');
  EXPECT_EQ(thinker.Think(), 'S');
  EXPECT_EQ(thinker.Think(), 'F');
}

TEST(Thinking, GoesAtTheUnitsRateAndAtOnceOnAnOrder) {
  Pack pack = Bake(kStage + ArmyOf("red", "thinker", 1, 9, 9), ModOf(TreeOf("main", "<March/>")));
  pack.units[pack.Find(pack.units, "thinker")].think = 1_fx;
  Battle battle(pack);
  battle.Edit<TreeTrace>().watched = 0;
  battle.Run(1.5);
  int thoughts = 0;
  for (int tick = 0; tick < 100; ++tick, battle.Advance())
    thoughts += battle.Get<TreeTrace>().steps.empty() ? 0 : 1;
  EXPECT_EQ(thoughts, 10);
  battle.Do(MoveCommand(0, {0}, Point(50, 9)));
  EXPECT_TRUE(battle.Get<TreeTrace>().woken);
  EXPECT_EQ(battle.Get<Intents>().stance[0], Stance::kMoving);
}

}  // namespace
}  // namespace phalanx
