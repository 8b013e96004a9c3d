// `trace`.

#include "tests/tools/tool_fixture.h"

namespace phalanx {
namespace {

TEST_F(Tool, ATraceOfAReplayStartsWhereThatDoesAndTakesNoChanges) {
  ASSERT_EQ(Phalanx("run s.toml --ticks 60 --record a.phr").code, 0);
  ASSERT_EQ(Phalanx("run a.phr --from-tick 20 --ticks 20 --record b.phr").code, 0);
  const Result trace = Phalanx("trace b.phr --agent 0");
  EXPECT_EQ(trace.code, 0) << trace.err;
  EXPECT_EQ(trace.out, Phalanx("trace a.phr --agent 0 --from-tick 20 --ticks 20").out);
  EXPECT_THAT(Failure("trace a.phr --agent 0 --set units.archer.range=30"),
              AllOf(StartsWith("2 "), HasSubstr("need a scenario")));
}

class SquadTracing : public Tool {
 protected:
  // Cells are 4 m. A wall has a gap one cell wide, and a closed yard lies beyond it.
  SquadTracing() {
    folder_.Write("m.map",
                  "type octile\nheight 7\nwidth 16\nmap\n"
                  "............@@@@\n......@.....@..@\n......@.....@@@@\n......@.........\n"
                  "......@.........\n......@......@@@\n......@......@..\n");
    folder_.Write("t.toml", R"(rules = 2
map = { file = "m.map", cell_size = 4 }
army = [{ team = "red", unit = "swordsman", count = 24, columns = 8, at = [10, 10], order = "hold" },
        { team = "blue", unit = "swordsman", count = 1, at = [62, 2], order = "hold" }])");
    folder_.Write("o.jsonl",
                  R"({"tick":5,"slot":0,"command":"move","squad":0,"x":38,"y":10}
{"tick":6,"slot":0,"command":"move","squad":0,"x":56,"y":22,"queue":true})");
  }
};

TEST_F(SquadTracing, ItShowsTheOrdersTheRouteAndWhyTheSquadStops) {
  const Result trace = Phalanx("trace t.toml --squad 0 --orders o.jsonl --ticks 1200");
  EXPECT_EQ(trace.code, 0) << trace.err;
  EXPECT_THAT(trace.out,
              AllOf(StartsWith("squad 0: 24 swordsman of red, under rules 2\n"),
                    HasSubstr("tick 5      order    move to (38.0, 10.0)"),
                    HasSubstr("tick 6      queue    move to (56.0, 22.0)"),
                    HasSubstr("stations, for a squad 7.0 m wide"), HasSubstr("m from the end"),
                    HasSubstr("tick 60     progress marching"), HasSubstr("queue    empty"),
                    HasSubstr("its goal is cut short")));
  ASSERT_EQ(Phalanx("run t.toml --orders o.jsonl --ticks 1200 --record t.phr").code, 0);
  EXPECT_EQ(Phalanx("trace t.phr --squad 0 --ticks 1200").out, trace.out);
  EXPECT_THAT(Phalanx("trace t.toml --squad 0 --orders o.jsonl --from-tick 30 --ticks 1").out,
              HasSubstr("tick 30     queue    move to (56.0, 22.0)"));
}

TEST_F(SquadTracing, ItShowsWhatRules1HasAndWhoFights) {
  EXPECT_THAT(Phalanx("trace t.toml --rules 1 --squad 0 --orders o.jsonl --ticks 60").out,
              AllOf(HasSubstr("under rules 1"), HasSubstr("route    by flow field"),
                    HasSubstr("progress marching"), Not(HasSubstr("stations"))));
  EXPECT_THAT(Phalanx("trace s.toml --rules 2 --squad 1").out, HasSubstr(" fighting"));
}

TEST_F(SquadTracing, ItWaitsForASplitAndEndsWithAMerge) {
  folder_.Write("o.jsonl", R"({"tick":10,"slot":0,"command":"split","squad":0,"members":5}
{"tick":20,"slot":0,"command":"merge","squad":0})");
  EXPECT_THAT(Phalanx("trace t.toml --squad 2 --orders o.jsonl").out,
              AllOf(StartsWith("squad 2: 5 swordsman"),
                    testing::EndsWith("tick 20     progress it has no members left\n")));
  EXPECT_THAT(Failure("trace t.toml --squad 2 --ticks 5"), HasSubstr("no squad 2 by tick 5"));
  EXPECT_THAT(Failure("trace t.toml --squad 0 --agent 0"), HasSubstr("--agent ID or --squad N"));
  EXPECT_THAT(Failure("trace t.phr --squad 0 --orders o.jsonl"), HasSubstr("need a scenario"));
}

TEST_F(SquadTracing, AnOrdersFileSetsAStance) {
  folder_.Write("o.jsonl",
                R"({"tick":9,"slot":0,"command":"stance","squad":0,"stance":"hold_fire"})");
  EXPECT_THAT(Phalanx("trace t.toml --squad 0 --orders o.jsonl --ticks 20").out,
              AllOf(HasSubstr("stance   defensive"), HasSubstr("morale   100; fatigue 0%"),
                    HasSubstr("tick 9      stance   hold_fire")));
}

}  // namespace
}  // namespace phalanx
