// Runs the real program, as a user or a script would.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "host/keys.h"
#include "host/ticket.h"
#include "launch/scenario.h"
#include "program/json.h"
#include "program/statistics.h"
#include "replay/recorder.h"
#include "sim/combat/vitals.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"
#include "tools/csv.h"

namespace phalanx {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr const char* kScenario = R"(rules = 1
time_limit = 120
[map]
size = [60, 40]
[[slot]]
name = "left"
team = "red"
hero = "hero"
[[army]]
team = "red"
unit = "swordsman"
count = 30
at = [20, 20]
[[army]]
team = "blue"
unit = "spearman"
count = 9
at = [36, 20]
facing = 180
)";

struct Result {
  // A member of the JSON on stdout, as JSON text.
  std::string operator[](const char* key) const {
    const absl::StatusOr<Json> json = ParseJson(out);
    return json.ok() && json->contains(key) ? DumpJson(json->at(key)) : "absent: " + out + err;
  }

  int code;
  std::string out;
  std::string err;
};

class Tool : public testing::Test {
 protected:
  Tool() { folder_.Write("s.toml", kScenario); }

  Result Phalanx(const std::string& arguments) const {
    const std::string line =
        "cd '" + folder_.path() + "' && '" PHALANX_PROGRAM "' >.out 2>.err " + arguments;
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder_.Read(".out"),
            folder_.Read(".err")};
  }

  // The exit code and the message, which must be one line.
  std::string Failure(const std::string& arguments) const {
    const Result result = Phalanx(arguments);
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
    return std::to_string(result.code) + " " + result.err.substr(0, result.err.size() - 1);
  }

  void WriteWith(const std::string& name, const std::string& from, const std::string& to) const {
    std::string text = kScenario;
    folder_.Write(name, text.replace(text.find(from), from.size(), to));
  }

  std::unique_ptr<World> NewWorld(std::optional<uint32_t> agents = {}) const {
    return std::make_unique<World>(
        LoadScenario({folder_.Path("s.toml"), agents}, registry_).value(), registry_, 1);
  }

  ScratchFolder folder_;
  Registry registry_ = StandardRegistry();
};

TEST_F(Tool, BadInputGetsOneClearLineAndExitCodeTwo) {
  WriteWith("key.toml", "facing", "facign");
  WriteWith("unit.toml", "spearman", "spearmen");
  WriteWith("count.toml", "count = 9", "count = 2000001");
  EXPECT_EQ(Failure("run gone.toml"), "2 phalanx: gone.toml: there is no such file");
  EXPECT_EQ(Failure("replay verify gone.phr"), "2 phalanx: gone.phr: there is no such file");
  EXPECT_EQ(Failure("run key.toml"),
            "2 phalanx: key.toml:19: there is no key 'facign'; did you mean 'facing'?");
  EXPECT_EQ(
      Failure("run unit.toml"),
      "2 phalanx: unit.toml:16: unit 'spearmen' is not one of the units; did you mean 'spearman'?");
  EXPECT_EQ(Failure("run count.toml"),
            "2 phalanx: count.toml:17: count '2000001' must be from 1 to the limit of 2000000");
  EXPECT_THAT(Failure("run field --agents 2000001"),
              AllOf(StartsWith("2 "), HasSubstr("limit of 2000000")));
  EXPECT_THAT(Failure("run skirmsh"),
              AllOf(StartsWith("2 "), HasSubstr("did you mean 'skirmish'?")));
  EXPECT_EQ(Failure("replay verfy x"),
            "2 phalanx: there is no command 'verfy'; did you mean 'verify'?");
  EXPECT_EQ(Failure("run s.toml --sead 3"),
            "2 phalanx: there is no option '--sead'; did you mean '--seed'?");
  EXPECT_EQ(Failure("replay verify s.toml"), "2 phalanx: s.toml: is not a Phalanx replay");
  EXPECT_THAT(Failure("run s.toml --expect-winner rde"), HasSubstr("did you mean 'red'?"));
  EXPECT_THAT(Failure(""), StartsWith("2 phalanx: 'phalanx' needs a command"));
}

TEST_F(Tool, AFailedWriteIsExitCodeThree) {
  EXPECT_THAT(Failure("run s.toml --record no/such/r.phr"),
              StartsWith("3 phalanx: no/such/r.phr: cannot write"));
  EXPECT_THAT(Failure("run s.toml --ticks 5 --record /dev/full"),
              StartsWith("3 phalanx: /dev/full: cannot write"));
  EXPECT_THAT(Failure("run s.toml --ticks 5 >/dev/full"), StartsWith("3 "));
}

TEST_F(Tool, NoOutputReplacesAFileWithoutForceNorAnInputWithIt) {
  folder_.Write("kept", "mine");
  for (const char* command :
       {"run s.toml --record kept", "run s.toml --state kept", "batch s.toml --csv kept"}) {
    EXPECT_EQ(Failure(command), "2 phalanx: kept: exists already; --force replaces it");
  }
  EXPECT_EQ(Failure("content build s.toml -o kept"),
            "2 phalanx: kept: is a file, and a build is a folder");
  EXPECT_THAT(Failure("run s.toml --record ./s.toml --force"), HasSubstr("named twice"));
  EXPECT_EQ(Phalanx("run gone.toml --record kept --force").code, 2);
  EXPECT_EQ(folder_.Read("kept"), "mine");
  EXPECT_EQ(Phalanx("run s.toml --ticks 1 --state kept --force").code, 0);
  EXPECT_THAT(folder_.Read("kept"), StartsWith("id,team,unit,x,y,z,yaw,health,anim_state"));
}

TEST_F(Tool, EverySubcommandHasHelpWithExamples) {
  for (const std::string command :
       {"", "run", "batch", "bench", "selftest", "replay", "replay verify", "replay info",
        "replay state", "replay commands", "replay diff", "replay report", "replay strip",
        "replay index", "content init", "content check", "content build", "keygen", "token"}) {
    const Result result = Phalanx(command + " --help");
    EXPECT_EQ(result.code, 0);
    EXPECT_THAT(result.out, AllOf(HasSubstr("Usage: phalanx " + command),
                                  HasSubstr("Examples:\n  phalanx " + command)));
  }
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

TEST_F(Tool, ThreadsKernelsAndABuiltPackChangeNothingButTheSeedDoes) {
  ASSERT_EQ(Phalanx("content build skirmish -o s.pack").code, 0);
  const std::string hash = Phalanx("run skirmish --ticks 30 --threads 1 --json")["hash"];
  EXPECT_EQ(Phalanx("run s.pack --ticks 30 --threads 16 --simd portable --seed 1 --json")["hash"],
            hash);
  EXPECT_NE(Phalanx("run s.pack --ticks 30 --seed 2 --json")["hash"], hash);
  EXPECT_EQ(Phalanx("selftest s.toml --ticks 100 --json")["ok"], "true");
}

// Lua seeds its string hashes from addresses, which differ between processes only.
TEST_F(Tool, ABattleThatLuaSpawnsInTableOrderMatchesAcrossTwentyProcesses) {
  folder_.Write("lua.toml", std::string("script = 'a.script'\nreserve = 40\n") + kScenario);
  folder_.Write("a.script", "lua 'a.lua'\nlua raise()\non start\n  raise\nend\n");
  folder_.Write("a.lua", R"(function raise()
  local y = 4
  for _, size in pairs{ash = 1, birch = 2, cedar = 3, elm = 4, fir = 5, oak = 6, yew = 7} do
    battle.spawn{team = "blue", unit = "spearman", count = size, at = {52, y}}
    y = y + 5
  end
end)");
  const Result first = Phalanx("run lua.toml --ticks 10 --json");
  ASSERT_EQ(DumpJson(ParseJson(first.out).value().at("alive").at("blue")), "37") << first.err;
  for (int run = 1; run < 20; ++run) {
    EXPECT_EQ(Phalanx("run lua.toml --ticks 10 --json")["hash"], first["hash"]);
  }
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

TEST_F(Tool, EveryBadOrderIsListedWithItsLine) {
  folder_.Write("o.jsonl", R"({"tick": 1, "slot": "left", "command": "mvoe"}

{"tick": 1, "slot": "lfet", "command": "ready"}
{"slot": 0, "command": "ready"}
{"tick": 1,
)");
  const Result result = Phalanx("run s.toml --orders o.jsonl");
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(
      result.err,
      AllOf(HasSubstr("o.jsonl:1: there is no command 'mvoe'; did you mean 'move'?"),
            HasSubstr("o.jsonl:3: there is no slot 'lfet'; did you mean 'left'?"),
            HasSubstr("o.jsonl:4: 'tick' is missing"), HasSubstr("o.jsonl:5: not valid JSON")));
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

TEST_F(Tool, ATraceOfAReplayStartsWhereThatDoesAndTakesNoChanges) {
  ASSERT_EQ(Phalanx("run s.toml --ticks 60 --record a.phr").code, 0);
  ASSERT_EQ(Phalanx("run a.phr --from-tick 20 --ticks 20 --record b.phr").code, 0);
  const Result trace = Phalanx("trace b.phr --agent 0");
  EXPECT_EQ(trace.code, 0) << trace.err;
  EXPECT_EQ(trace.out, Phalanx("trace a.phr --agent 0 --from-tick 20 --ticks 20").out);
  EXPECT_THAT(Failure("trace a.phr --agent 0 --set units.archer.range=30"),
              AllOf(StartsWith("2 "), HasSubstr("need a scenario")));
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

// Red overwhelms blue's 60, who are squad 1. Green is too far off to see it.
class Routing : public Tool {
 protected:
  void SetUp() override {
    folder_.Write("r.toml", R"(rules = 2
fog = true
time_limit = 120
map = { size = [600, 60] }
army = [{ team = "red", unit = "swordsman", count = 150, at = [60, 30] },
        { team = "blue", unit = "spearman", count = 60, at = [40, 30], order = "stop" },
        { team = "green", unit = "swordsman", count = 1, at = [590, 30], order = "hold" }])");
    ASSERT_EQ(Phalanx("run r.toml --ticks 2700 --record r.phr").code, 0);
    report_ = ParseJson(Phalanx("replay report r.phr --json").out).value();
  }

  Json report_;
};

TEST_F(Routing, TheReportAccountsForEveryoneInTheArmyThatBroke) {
  const Json& blue = report_["teams"]["blue"];
  EXPECT_EQ(blue["morale"][0], 100);
  EXPECT_GE(blue["routs"], 1);
  EXPECT_GT(blue["fled"], 0);
  EXPECT_EQ(report_["teams"]["green"]["routs"], 0);
  EXPECT_TRUE(report_["teams"]["red"]["broke_at"].is_null());
  const int broke = blue["broke_at"].get<int>() / 30;
  EXPECT_THAT(folder_.Read("r.html"),
              AllOf(HasSubstr("<h2>Morale</h2>"), HasSubstr("The first squad of blue routs"),
                    HasSubstr(fmt::format("{}:{:02}</td><td>The army of blue breaks", broke / 60,
                                          broke % 60))));

  const Json batch = ParseJson(Phalanx("batch r.toml --seeds 1..1 --json").out).value();
  const Json run = ParseJson(Phalanx("run r.toml --json").out).value();
  const auto spearmen = std::ranges::find_if(
      batch["units"], [](const Json& unit) { return unit["unit"] == "spearman"; });
  EXPECT_EQ(blue["fled"].get<int>() + (*spearmen)["losses"]["mean"].get<int>() +
                run["alive"]["blue"].get<int>(),
            60);
}

TEST_F(Routing, TheStateAndTheTraceShowItToThoseWhoSawIt) {
  const std::string state =
      "replay state r.phr --tick " + DumpJson(report_["teams"]["blue"]["broke_at"]);
  EXPECT_THAT(Phalanx(state + " --as red").out,
              AllOf(HasSubstr(",squad,morale,routing\n"),
                    testing::ContainsRegex(",blue,[^\n]*,1,[0-9]{1,2}(\\.[0-9]+)?,1\n")));
  EXPECT_THAT(Phalanx(state + " --as green").out,
              AllOf(Not(HasSubstr("blue")), testing::EndsWith(",2,100,0\n")));
  EXPECT_THAT(Phalanx("trace r.phr --squad 1 --ticks 2700").out,
              testing::ContainsRegex("morale   [0-9]+, routing[^\n]*; routs 1"));
}

TEST_F(Tool, CommandsThatOnlyWriteFilesNameThemInJson) {
  EXPECT_EQ(Phalanx("keygen k --json")["public_file"], "\"k.pub\"");
  EXPECT_THAT(Phalanx("content init mod --json")["files"], HasSubstr("\"mod/units.csv\""));
  ASSERT_EQ(Phalanx("run s.toml --ticks 30 --record a.phr").code, 0);
  EXPECT_EQ(Phalanx("replay report a.phr --json")["file"], "\"a.html\"");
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

TEST_F(Tool, ABatchSweepsAValueAndAgreesWithSingleRuns) {
  const Result batch = Phalanx(
      "batch s.toml --set slot.left.hero=none --seeds 4..6 --sweep army.2.count=5,200 --csv b.csv "
      "--json");
  EXPECT_EQ(batch["wins"], R"({"blue":3,"red":3})");
  EXPECT_EQ(batch["draws"], "0");
  const Result single =
      Phalanx("run s.toml --set slot.left.hero=none --seed 5 --set army.2.count=200 --json");
  EXPECT_THAT(folder_.Read("b.csv"),
              HasSubstr("\n200,5,blue," + single["ticks"] + "," + single["hash"].substr(1, 16)));
}

TEST_F(Tool, BenchWaitsForContact) {
  const Result bench = Phalanx("bench field --agents 2000 --ticks 10 --json");
  EXPECT_EQ(bench["agents"], "2000");
  EXPECT_GT(std::stod(bench["engaged_share"]), 0);
  EXPECT_THAT(bench["systems"], HasSubstr("\"hash\":"));
}

TEST_F(Tool, TheStarterModAndTheStandardScenariosAreSound) {
  ASSERT_EQ(Phalanx("content init mod").code, 0);
  EXPECT_EQ(Phalanx("content init mod").code, 2);
  EXPECT_EQ(Phalanx("run mod/scenarios/duel.toml --json")["ending"], "\"last_team\"");
  for (const std::string path : {"mod", "skirmish", "field", "melee", "siege"})
    EXPECT_EQ(Phalanx("content check " + path).err, "");
  folder_.Write("mod/effects.csv", "id,damage\nheavy_blow,much\n");
  EXPECT_THAT(Phalanx("content check mod --json")["errors"],
              StartsWith(R"(["mod/effects.csv:2: damage 'much' is not a number")"));
}

TEST_F(Tool, ATokenOpensWithTheGeneratedKeyAndCarriesItsRole) {
  ASSERT_EQ(Phalanx("keygen k").code, 0);
  EXPECT_EQ(Phalanx("keygen k").code, 2);
  const ServerKeys keys = ReadKeyFile(folder_.Path("k")).value();
  EXPECT_EQ(folder_.Read("k.pub"), ToHex(PublicKeyOf(keys.signing)) + "\n");
  EXPECT_THAT(Failure("token --key-file k"), HasSubstr("give one of"));

  const std::string text = Phalanx("token --key-file k --slot 3 --name Ada --player 9").out;
  const auto token = ReadConnectToken(FromBase64(text.substr(0, text.size() - 1)).value());
  EXPECT_EQ(ReadTicket(OpenToken(token.value().sealed, keys.token).value().user_data),
            (Ticket{.player = 9, .slot = 3, .name = "Ada"}));
}

TEST(Csv, ANameIsNeverAFormula) {
  EXPECT_EQ(CsvText("=1+1"), "'=1+1");
  EXPECT_EQ(CsvText("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
  EXPECT_EQ(CsvText("-1.5"), "-1.5");
}

// With no successes, Wilson's upper bound is z^2 / (n + z^2). 2.776 is t for four degrees of
// freedom.
TEST(Statistics, IntervalsMatchTheirFormulas) {
  EXPECT_NEAR(EstimateShare(0, 20).high, 1.96 * 1.96 / (20 + 1.96 * 1.96), 1e-4);
  EXPECT_NEAR(EstimateShare(50, 100).low, 0.5 - 0.5 * 1.96 / std::sqrt(100 + 1.96 * 1.96), 1e-4);
  EXPECT_NEAR(EstimateMean(std::vector<double>{1, 2, 3, 4, 5}).high, 3 + 2.776 * std::sqrt(0.5),
              1e-3);
  EXPECT_EQ(Percentile({4, 1, 3, 2}, 0.5), 2);
}

}  // namespace
}  // namespace phalanx
