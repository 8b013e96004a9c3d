// `run`: its hashes and its orders.

#include "tests/tools/tool_fixture.h"

namespace phalanx {
namespace {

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

}  // namespace
}  // namespace phalanx
