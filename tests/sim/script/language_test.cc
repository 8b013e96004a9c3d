#include <random>
#include <sstream>

#include "sim/core/pack_check.h"
#include "sim/script/command.h"
#include "sim/standard_registry.h"
#include "state/validate.h"
#include "stream/script_display.h"
#include "tests/sim/script/mission.h"

namespace phalanx {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Language, ExpressionsFollowArithmetic) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1 + two * 3", "7"},
      {"(1 + two) * -3", "-9"},
      {"two / 20 + 0.2 == 0.3", "true"},
      {"1 / (two + 1)", "0.3333"},
      {"-1.5 * two * 0.25", "-0.75"},
      {"7 % two - two - 1", "-2"},
      {"two <= 2 and two >= 2 and not two != 2", "true"},
      {"two == 2 or 1 / (two - 2) > 0", "true"},
      {"two < 2 and 1 / (two - 2) > 0", "false"},
      {"floor(-0.5) + abs(-3) + min(1, two) + max(1, two)", "5"},
      {"distance((0, 0), (3, two * 2))", "5"},
      {"(two, 0.5)", "(2, 0.5)"},
      {"count(guards) + count(blue) + count(red-1)", "26"},
      {"owner(hill)", "blue"},
      {"name_of(red-1) == 'red-1'", "true"},
  };
  std::string script = "var two = 2\non start\n";
  Lines expected;
  for (const auto& [expression, value] : cases) {
    script.append("log \"<<").append(expression).append(">>\"\n");
    expected.push_back(value);
  }
  EXPECT_EQ(Mission(script + "end").Run(1).notes, expected);
}

constexpr const char* kFlow = R"(
on start
  start echo "late", 0.5
  for i = 1 to 4
    if i == 1
      log "one"
    else if i == 2
      call echo "called", 0.2
    else
      log "break at {{i}}"
      break
    end
  end
  var n = 0
  while n < 2
    n += 1
    repeat 2
      wait 0
    end
  end
  countdown 2
  wait until time() >= 1
  log "done"
end

block echo(words: text, seconds: number)
  wait seconds
  log "{{Arg0}} {{seconds}}"
end

block countdown(n: number)
  if n == 0
    return
  end
  countdown n - 1
  log "up {{n}}"
end
)";

TEST(Language, BlocksWaitBranchLoopAndCallAcrossRestores) {
  for (const bool restores : {false, true}) {
    Mission mission(kFlow);
    mission.restores = restores;
    EXPECT_THAT(mission.Run(20).timed_notes,
                ElementsAre("1 one", "3 called 0.2", "3 break at 3", "6 late 0.5", "7 up 1",
                            "7 up 2", "10 done"));
    EXPECT_THAT(mission.battle->Get<Scripts>().stack, IsEmpty());
  }
}

TEST(Language, TakesAScriptAsAWordProcessorWritesIt) {
  EXPECT_THAT(Mission("\xEF\xBB\xBFVar 得分 = 2\r\nON Start // now\r\n\tLog “{{得分}} # "
                      "<<max（1，\u00a03）>>”\r\nEnd")
                  .Run(1)
                  .notes,
              ElementsAre("2 # 3"));
}

TEST(Language, ASubstitutedValueIsNeverExpandedAgain) {
  const std::string name = "{{x}}<<1+1>>LUA<<f>>";
  Mission mission(R"(
lua "m.lua"
lua f() -> text
lua same(words: text) -> text
var x = 5
on join
  var copy = "{{name}}"
  message "{{copy}} <<name_of(player)>> LUA<<same(name)>> {{x}} \{{x}} LUA<<f>>"
  message @siege.hold_until_dawn(name), to=red
end)",
                  {{"m.lua", "function f() return '{{x}}' end function same(s) return s end"}});
  mission.Step({JoinCommand(0, name)});
  const State& state = mission.Run(4).battle->state();
  const ScriptDisplay red = ScriptDisplayOf(state, {0, 0});
  ASSERT_EQ(red.lines.size(), 2);
  EXPECT_EQ(red.lines[0].text, name + " " + name + " " + name + " 5 {{x}} {{x}}");
  EXPECT_EQ(red.lines[1].key, "siege.hold_until_dawn");
  EXPECT_THAT(red.lines[1].arguments, ElementsAre(name));
  EXPECT_EQ(ScriptDisplayOf(state, {1, 1}).lines.size(), 1);
}

TEST(Language, MessagesPassAndAnObjectiveStaysUntilTheNext) {
  Mission mission(
      "on start\nobjective 'a'\nobjective 'b'\nmessage 'c', seconds=1\nwait 3\nobjective ''\nend");
  EXPECT_EQ(ScriptDisplayOf(mission.Run(10).battle->state()).lines.size(), 2);
  const ScriptDisplay later = ScriptDisplayOf(mission.Run(1).battle->state());
  ASSERT_EQ(later.lines.size(), 1);
  EXPECT_EQ(later.lines[0].text, "b");
  EXPECT_THAT(ScriptDisplayOf(mission.Run(20).battle->state()).lines, IsEmpty());
}

TEST(Language, AFaultStopsOnlyItsOwnBlock) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"while true\nend",
       "m.script:3: tick 1: `on start` is stopped: it took more than 20000 steps"},
      {"again", "call each other more than 64 deep"},
      {"log '<<1 / zero>>'", "m.script:3: tick 1: `on start` is stopped: division by zero"},
      {"zero = (zero + 999999) * 999999", "passes 1,000,000,000"},
      {"move guards, (zero - 1, 5)", "move: to is (-1, 5), which is outside the map"},
      {"var s = 'ab'\nrepeat 20\ns = '{{s}}{{s}}'\nend", "passes the limit of 512 bytes"},
      {"var nobody: team\nwin nobody", "win: team is none"},
      {"start forks\nreturn", "running too many times at once"},
  };
  for (const auto& [body, message] : cases) {
    Mission mission(std::string("var zero = 0\non start\n").append(body).append(R"(
log "after"
end
block again
  again
end
block forks
  start forks
  start forks
end
on start
  wait 5
  log "other"
end)"));
    EXPECT_THAT(mission.Run(90).notes, ElementsAre("other")) << body;
    EXPECT_THAT(mission.faults, Contains(HasSubstr(message)));
    EXPECT_THAT(mission.battle->Get<Scripts>().runs, IsEmpty()) << body;
  }
}

TEST(Language, RunsPastATicksBudgetWaitAndNoneIsLost) {
  Mission mission(R"(
var done = 0
on start
  repeat 100
    start work
  end
  wait until done == 100
  log "all"
end
block work
  repeat 1000
  end
  done += 1
end)");
  EXPECT_THAT(mission.Run(5).notes, IsEmpty());
  EXPECT_THAT(mission.Run(15).notes, ElementsAre("all"));
  EXPECT_THAT(mission.faults, IsEmpty());
}

TEST(Language, AGameAddsACommandWithOneDeclaration) {
  static const ScriptCommand twice{
      "twice",
      "Doubles",
      {{"n", ScriptType::kNumber, false, 0, 9}},
      ScriptType::kNumber,
      [](ScriptCall& call) { call.result = ScriptValue::Whole(call.Whole(0) * 2); }};
  Registry registry = StandardRegistry();
  registry.AddScriptCommand(twice);
  Mission mission("on start\nlog '<<twice(4)>>'\nvar n = 10\nn = twice(n)\nend", {}, "", registry);
  EXPECT_THAT(mission.Run(1).notes, ElementsAre("8"));
  EXPECT_THAT(mission.faults, ElementsAre(HasSubstr("twice: n is 10, and must be from 0 to 9")));
  Pack loaded;
  EXPECT_THAT(LoadPack(SavePack(mission.battle->pack()), TestRegistry(), loaded).value_or(""),
              HasSubstr("no script command twice"));
}

TEST(Language, AReplayStillPlaysOnceACommandHasGainedAnOptionalParameter) {
  const auto command = [](std::vector<ScriptParameter> parameters) {
    return ScriptCommand{"pause", "", std::move(parameters), ScriptType::kNothing,
                         [](ScriptCall& call) { call.wait = call.Whole(0); }};
  };
  const auto registry_with = [](const ScriptCommand& pause) {
    Registry registry = StandardRegistry();
    registry.AddScriptCommand(pause);
    return registry;
  };
  const ScriptCommand first = command({{"ticks"}});
  const ScriptCommand longer = command({{"ticks"}, {"why", ScriptType::kText, true}});
  const ScriptCommand stricter = command({{"ticks"}, {"why", ScriptType::kText}});
  const Registry old = registry_with(first);
  const Registry newer = registry_with(longer);
  Mission mission("lua 'm.lua'\nlua f()\non start\npause 2\nf\nlog 'done'\nwait 9\nend",
                  {{"m.lua", "function f() battle.pause(0) end"}}, "", old);
  EXPECT_THAT(mission.Run(6).notes, ElementsAre("done"));

  const Pack& pack = mission.battle->pack();
  ASSERT_THAT(CheckPack(pack, newer), IsEmpty());
  Battle replay(pack, 1, Machine{}, newer);
  for (const std::vector<Command>& commands : mission.log) replay.Advance(commands);
  EXPECT_EQ(replay.hash(), mission.battle->hash());
  EXPECT_THAT(CheckPack(pack, registry_with(stricter)).at(0).cause,
              HasSubstr("pause takes other arguments"));
}

TEST(Language, DamagedCodeIsRefusedOrOnlyStopsBlocks) {
  const Pack sound = Mission(kFlow).battle->pack();
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): a failure must repeat.
  int ran = 0;
  for (int round = 0; round < 200; ++round) {
    Pack pack = sound;
    Instruction& instruction = pack.script.code[random() % pack.script.code.size()];
    instruction.opcode = static_cast<Opcode>(random() % (static_cast<int>(Opcode::kReturn) + 1));
    instruction.operand = static_cast<int64_t>(random() % 8);
    if (!CheckPack(pack, TestRegistry()).empty()) continue;
    Battle battle(pack);
    battle.Run(1.2);
    ASSERT_EQ(battle.Restore(battle.Save()), std::nullopt);
    ++ran;
  }
  EXPECT_GT(ran, 100);
}

TEST(Checker, NamesEachMistakeWithItsLineAndAllAtOnce) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"mesage 'hi'", "no command or block 'mesage'; did you mean 'message'?"},
      {"call greeet 'x'", "no block 'greeet'; did you mean 'greet'?"},
      {"scor += 1", "no variable 'scor'; did you mean 'score'?"},
      {"message '{{scroe}}'", "no variable 'scroe'"},
      {"spawn red, archer, 10", "'at' is missing, which is a point"},
      {"greet 'a', 'b'", "one argument too many for `greet who`"},
      {"wait 'long'", "wait: seconds takes a number, not a text"},
      {"spawn red, archr, 10, (5, 5)", "no unit 'archr'; did you mean 'archer'?"},
      {"spawn red, archer, 10, (5, 5), facng=3", "no argument 'facng'; did you mean 'facing'?"},
      {"move guards, (500, 5)", "outside the map of 300 by 100 m"},
      {"message 'oops", "no closing '"},
      {"message hello", "a text goes in quotes"},
      {"score = 'a' + 'b'", "to build a text"},
      {"wait until score = 3", "to compare, write =="},
      {"open dor", "no gate 'dor'; did you mean 'door'?"},
      {"log 'LUA<<rank>>'", "no Lua function 'rank'"},
      {"message @siege.wav(1, 3)",
       "no language has the key 'siege.wav'; did you mean 'siege.wave'?"},
      {"message @siege.wave(1)", "in the language en has {1}, which no argument fills"},
      {"score = 1 / 0", "divides by zero"},
      {"break", "`break` is in no loop"},
      {"score = " + std::string(100, '(') + "1" + std::string(100, ')'), "limit of 64 levels"},
  };
  std::string script = "var score = 0\nblock greet(who: text)\nend\non start\n";
  for (const auto& [line, cause] : cases) script.append(line).append("\n");
  std::istringstream errors(BakeErrors(
      MissionScenario(), {{"m.script", script + "end\non kil\nend\non start\nif true\nend"}}));
  Lines found;
  for (std::string line; std::getline(errors, line);) found.push_back(line);
  std::erase_if(found, [](const std::string& line) { return line.ends_with("errors:"); });
  ASSERT_EQ(found.size(), cases.size() + 2) << errors.str();
  for (size_t i = 0; i < cases.size(); ++i)
    EXPECT_THAT(found[i], AllOf(HasSubstr("m.script:" + std::to_string(i + 5) + ": "),
                                HasSubstr(cases[i].second)));
  EXPECT_THAT(found[cases.size()], HasSubstr("no event 'kil'; did you mean 'kill'?"));
  EXPECT_THAT(found.back(), HasSubstr("an `end` is missing"));
}

TEST(Checker, ReadsTheLuaFileToo) {
  const std::string script = "lua 'm.lua'\nlua raise()\n";
  EXPECT_THAT(
      BakeErrors(MissionScenario(), {{"m.script", script}, {"m.lua", "\nfunction raise( end"}}),
      HasSubstr("m.lua:2: "));
  EXPECT_THAT(
      BakeErrors(MissionScenario(), {{"m.script", script}, {"m.lua", "function rayse() end"}}),
      HasSubstr("m.script:2: m.lua has no global function 'raise'; did you mean 'rayse'?"));
}

}  // namespace
}  // namespace phalanx
