// The first byte names a golden battle, and a script follows that takes the place of its own.

#include <array>

#include "bake/read/text.h"
#include "bake/scripts/script_compiler.h"
#include "sim/core/pack_check.h"
#include "state/validate.h"
#include "tests/fuzz/targets/battles.h"
#include "tests/fuzz/targets/targets.h"

namespace phalanx::fuzz {
namespace {

// Blocks and expressions, all of which run in the first ticks.
constexpr std::string_view kBusyScript = R"(var total = 0
var where = (30, 20)
block tally(n: number, word: text)
  while n > 0 and not total >= 1000
    n -= 1
    total += n % 3 * -2.5 / max(n, 1)
  end
  if n == 0 or word != "x"
    message "{{word}} {{Arg0}} <<min(total, 4) + abs(-1)>>", to=red
  else
    wait 0.1
  end
end
on start
  tally 3, "one"
  spawn blue, mage, 2, where
  play parade
end
on spawn
  total = time()
end
)";

struct ScriptedBattle {
  BattleNumber battle;
  std::string_view name;  // Of its folder, and of the script there.

  std::string folder() const { return "tests/golden/battles/" + std::string(name); }
  std::string script() const { return std::string(name) + ".script"; }
};

constexpr std::array<ScriptedBattle, 6> kScriptedBattles = {{{kMission, "mission"},
                                                             {kWords, "words"},
                                                             {kFort, "fort"},
                                                             {kTables, "tables"},
                                                             {kAcrobats, "acrobats"},
                                                             {kPageant, "pageant"}}};

}  // namespace

bool FeedScript(View input) {
  const auto [kind, bytes] = SoleRecord(input);
  const ScriptedBattle& scripted = kScriptedBattles[kind % kScriptedBattles.size()];
  const Place file(scripted.script());
  Diagnostics diagnostics;
  const std::optional<std::string> text = DecodeText(bytes, file, diagnostics);
  if (!text) return false;
  Pack pack = *GoldenBattle(scripted.battle).pack;
  ScriptTables blank;
  blank.text = pack.script.text;
  blank.file = pack.script.file;
  blank.groups = pack.script.groups;
  pack.script = blank;

  const Languages languages = {{"en", {{"siege.joins", "{0} {1}"}}}};
  ScriptSymbols names(pack, Standard(), languages);
  ScriptSource source{file, SourcePath(scripted.folder()), SplitScript(*text)};
  GroupsOf(source);
  CompileScript(source, names, diagnostics);
  if (!diagnostics.ok()) return false;
  const std::vector<Flaw> flaws = CheckPack(pack, Standard());
  Require(flaws.empty(), flaws.empty() ? "" : "it compiled, but " + flaws[0].ToString());
  TryOut(std::move(pack), 18);
  return true;
}

std::vector<Bytes> ScriptSeeds() {
  std::vector<Bytes> seeds = {SoleInput(0, AsBytes(kBusyScript))};
  for (uint8_t kind = 0; const ScriptedBattle& scripted : kScriptedBattles)
    seeds.push_back(SoleInput(kind++, SourceFile(scripted.folder() + "/" + scripted.script())));
  return seeds;
}

}  // namespace phalanx::fuzz
