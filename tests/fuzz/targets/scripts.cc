// The input is a script, in place of the golden mission's own.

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

}  // namespace

bool FeedScript(View input) {
  const Place file("mission.script");
  Diagnostics diagnostics;
  const std::optional<std::string> text = DecodeText(input, file, diagnostics);
  if (!text) return false;
  Pack pack = *GoldenBattle(kMission).pack;
  ScriptTables blank;
  blank.text = pack.script.text;
  blank.file = pack.script.file;
  blank.groups = pack.script.groups;
  pack.script = blank;

  const Languages languages = {{"en", {{"siege.joins", "{0} {1}"}}}};
  ScriptSymbols names(pack, Standard(), languages);
  ScriptSource source{file, SourcePath("tests/golden/battles/mission"), SplitScript(*text)};
  GroupsOf(source);
  CompileScript(source, names, diagnostics);
  if (!diagnostics.ok()) return false;
  const std::vector<Flaw> flaws = CheckPack(pack, Standard());
  Require(flaws.empty(), flaws.empty() ? "" : "it compiled, but " + flaws[0].ToString());
  TryOut(std::move(pack), 18);
  return true;
}

std::vector<Bytes> ScriptSeeds() {
  return {SourceFile("tests/golden/battles/mission/mission.script"),
          {kBusyScript.begin(), kBusyScript.end()}};
}

}  // namespace phalanx::fuzz
