// Recording, and the `replay` subcommands.

#include "launch/keys.h"
#include "replay/recorder.h"
#include "sim/combat/vitals.h"
#include "sim/core/standard_commands.h"
#include "tests/tools/tool_fixture.h"

namespace phalanx {
namespace {

TEST_F(Tool, UnderRules2AReplaysInfoHasTheFullHashThatItsRunPrinted) {
  const Result run = Phalanx("run skirmish --ticks 20 --record r.phr --json");
  EXPECT_EQ(Phalanx("replay info r.phr --json")["hash"], run["hash"]);
}

TEST_F(Tool, ABattleRunsToAWinnerAndItsReplayVerifiesAndSeeks) {
  const Result run =
      Phalanx("run s.toml --record r.phr --state end.csv --expect-winner red --json");
  EXPECT_EQ(run.code, 0) << run.err;
  EXPECT_EQ(run["agents"], "40");
  EXPECT_THAT(run["alive"], HasSubstr("\"blue\":0"));
  const Result verified = Phalanx("replay verify r.phr --json");
  EXPECT_EQ(verified["status"], "\"ok\"");
  EXPECT_EQ(verified["hash"], run["hash"]);
  EXPECT_EQ(Phalanx("replay state r.phr --tick " + run["ticks"]).out, folder_.Read("end.csv"));
  EXPECT_EQ(Phalanx("replay info r.phr --json")["winner"], "\"red\"");
  EXPECT_EQ(Failure("run s.toml --expect-winner blue"),
            "1 phalanx: expected blue to win, but red did");
}

TEST_F(Tool, ACutReplayIsToldFromADamagedOneAndBothAreExitCodeOne) {
  Phalanx("run s.toml --ticks 60 --record r.phr");
  std::string bytes = folder_.Read("r.phr");
  folder_.Write("cut.phr", bytes.substr(0, bytes.size() - 40));
  bytes[bytes.size() - 300] ^= 4;
  folder_.Write("bad.phr", bytes);
  EXPECT_EQ(Failure("replay verify cut.phr"),
            "1 phalanx: cut.phr: is incomplete: the recording stops after tick 60 with no result");
  EXPECT_THAT(Failure("replay verify bad.phr"),
              StartsWith("1 phalanx: bad.phr: is damaged: a checksum is wrong at byte"));
  EXPECT_THAT(Failure("replay state bad.phr --tick 50"),
              StartsWith("1 phalanx: bad.phr: is damaged"));
  EXPECT_EQ(Phalanx("replay verify cut.phr --allow-incomplete").code, 0);
  EXPECT_EQ(Phalanx("replay verify . --allow-incomplete --json")["failed"], "1");

  folder_.Write("key.pub", ToHex(PublicKeyOf({1})) + "\r\n");
  EXPECT_EQ(Phalanx("replay verify r.phr --public-key key.pub --json")["status"], "\"forged\"");
  EXPECT_EQ(Phalanx("replay verify cut.phr --allow-incomplete --public-key key.pub").code, 1);
}

TEST_F(Tool, ExportedCommandsPlayAgainToTheSameHash) {
  const std::unique_ptr<World> world = NewWorld();
  const auto recorder =
      Recorder::Create(folder_.Path("r.phr"), IfExists::kRefuse, *world, {}).value();
  recorder->Refused(HoldCommand(1, {}), "mallory", Refusal::kNotYours);
  for (const Command& command :
       {JoinCommand(0, "<script>名"),
        MoveCommand(0, {}, {Fixed{1234567}, Fixed{7654}}, Angle{12345}),
        InputCommand(0, {{Fixed{-33333}, Fixed{1}}, HeroInput::kDash}),
        AttackCommand(0, {.queue = true}, {}, AgentId{35}),
        FormationCommand(0, {}, Formation::kWedge), AutoBattleCommand(0, true), LeaveCommand(0)}) {
    world->Advance({&command, 1});
    recorder->Record({&command, 1}, *world);
  }
  ASSERT_TRUE(recorder->Finish(*world).ok());

  const std::string orders = Phalanx("replay commands r.phr").out;
  EXPECT_THAT(orders, HasSubstr(R"("refused":"not_yours")"));
  folder_.Write("orders.jsonl", orders);
  EXPECT_EQ(Phalanx("run s.toml --orders orders.jsonl --ticks 7 --json")["hash"],
            Phalanx("replay info r.phr --json")["hash"]);

  ASSERT_EQ(Phalanx("replay report r.phr").code, 0);
  EXPECT_THAT(folder_.Read("r.html"), AllOf(HasSubstr("&#60;script&#62;名"),
                                            Not(HasSubstr("<script")), Not(HasSubstr("http"))));
}

TEST_F(Tool, PlayingOnFromATickEndsTheSameUnlessTheSeedChanges) {
  const std::string hash = Phalanx("run s.toml --ticks 200 --record r.phr --json")["hash"];
  EXPECT_EQ(Phalanx("run r.phr --from-tick 50 --ticks 150 --json")["hash"], hash);
  const std::string other =
      Phalanx("run r.phr --from-tick 50 --ticks 150 --seed 9 --record b.phr --json")["hash"];
  EXPECT_NE(other, hash);
  const Result verified = Phalanx("replay verify b.phr --json");
  EXPECT_EQ(verified.code, 0);
  EXPECT_EQ(verified["hash"], other);
}

TEST_F(Tool, TheSeventhArgumentSurvivesAReplayAndItsExport) {
  const std::string form = R"("command":"form","squad":0,"x":5,"y":30,"to_x":25,"to_y":)";
  const auto order = [&](int tick, const std::string& to_y) {
    return R"({"tick":)" + std::to_string(tick) + R"(,"slot":"left",)" + form + to_y + "}\n";
  };
  folder_.Write("a.jsonl", order(1, "33.5") + order(2, "33.5") + order(3, "0"));
  folder_.Write("b.jsonl", order(1, "34") + order(2, "33.5") + order(3, "0"));
  const std::string run = "run s.toml --rules 2 --ticks 9 --json --orders ";
  const std::string hash = Phalanx(run + "a.jsonl --record a.phr")["hash"];
  EXPECT_NE(Phalanx(run + "b.jsonl --record b.phr")["hash"], hash);
  EXPECT_EQ(Phalanx("replay verify a.phr").code, 0);
  const std::string exported = Phalanx("replay commands a.phr").out;
  EXPECT_EQ(exported, folder_.Read("a.jsonl"));
  folder_.Write("again.jsonl", exported);
  EXPECT_EQ(Phalanx(run + "again.jsonl")["hash"], hash);
  EXPECT_THAT(Phalanx("replay diff a.phr b.phr").out, HasSubstr("commands differ at tick 1"));
  EXPECT_THAT(Phalanx("run s.toml --orders a.jsonl").err,
              HasSubstr("a.jsonl:1: 'form' needs `rules = 2`"));
}

TEST_F(Tool, DiffNamesTheCellOfContentThatDiffers) {
  Phalanx("run s.toml --ticks 5 --record a.phr --set units.archer.range=20");
  Phalanx("run s.toml --ticks 5 --record b.phr --set units.archer.range=30.5");
  EXPECT_THAT(Phalanx("replay diff a.phr b.phr").out,
              HasSubstr("units.archer.range: 20 against 30.5"));
  EXPECT_EQ(Phalanx("replay diff a.phr a.phr").code, 0);
}

TEST_F(Tool, DiffFindsOneBitAmongAHundredThousandAgents) {
  for (const bool planted : {false, true}) {
    const std::unique_ptr<World> world = NewWorld(100'000);
    const auto recorder = Recorder::Create(folder_.Path(planted ? "b.phr" : "a.phr"),
                                           IfExists::kRefuse, *world, {.keyframe_ticks = 3})
                              .value();
    for (int tick = 1; tick <= 3; ++tick) {
      if (planted && tick == 2) --world->mutable_state().Get<Vitals>().health[54321].raw;
      world->Advance();
      recorder->Record({}, *world);
    }
    ASSERT_TRUE(recorder->Finish(*world).ok());
  }
  const Result result = Phalanx("replay diff a.phr b.phr --json");
  EXPECT_EQ(result.code, 1);
  EXPECT_EQ(result["tick"], "2");
  EXPECT_EQ(result["differences"],
            R"([{"column":"health","row":54321,"agent":54321,"left":"100","right":"99.99998"}])");
}

TEST_F(Tool, DiffHoldsADesyncReportAgainstTheReplay) {
  ASSERT_EQ(Phalanx("run s.toml --ticks 9 --set units.swordsman.health=77 --record a.phr").code, 0);
  const auto write_report = [this](const std::string& server) {
    folder_.Write("d.json", R"({"version":1,"player":"ada","tick":5,"differences":[)"
                            R"({"column":"health","row":7,"agent":7,"client":"76","server":")" +
                                server + R"("}]})");
  };
  write_report("77");
  const Result result = Phalanx("replay diff a.phr d.json --json");
  EXPECT_EQ(result.code, 1);
  EXPECT_EQ(result["tick"], "5");
  EXPECT_EQ(result["differences"],
            R"([{"column":"health","row":7,"agent":7,"left":"77","right":"76"}])");
  write_report("78");
  EXPECT_THAT(Failure("replay diff a.phr d.json"), HasSubstr("is not about a.phr"));
  folder_.Write("d.json", R"({"version":1})");
  EXPECT_THAT(Failure("replay diff a.phr d.json"), HasSubstr("needs 'player'"));
}

}  // namespace
}  // namespace phalanx
