#include "tools/tool.h"

#include "launch/game.h"
#include "phalanx/programs.h"

namespace phalanx {

int RunTool(const Registry& registry, int argc, const char* const* argv, const char* content) {
  CommandLine tool("phalanx", "Runs, times and checks battles, replays and content.");
  tool.Examples({"phalanx run skirmish --record first.phr", "phalanx replay verify first.phr",
                 "phalanx bench field", "phalanx content init my-mod", "phalanx run --help"});
  AddRun(tool, registry);
  AddBatch(tool, registry);
  AddBench(tool, registry);
  AddTrace(tool, registry);
  AddSelftest(tool, registry);

  Subcommand replay = tool.Add("replay", "Verify, inspect and compare recordings");
  replay.Examples({"phalanx replay verify replays/", "phalanx replay state first.phr --tick 300"});
  AddVerify(replay, registry);
  AddInspection(replay, registry);
  AddDiff(replay, registry);
  AddReport(replay, registry);
  AddRewriting(replay, registry);

  Subcommand mods = tool.Add("content", "Start, check and build scenarios and mods");
  mods.Examples({"phalanx content check my-mod", "phalanx content build gates.toml -o gates.pack"});
  AddContent(mods, registry);
  AddKeys(tool);
  return RunGame(tool, registry, content, argc, argv);
}

}  // namespace phalanx
