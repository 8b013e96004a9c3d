#include "tools/tool.h"

namespace phalanx {

int RunTool(const Registry& registry, int argc, const char* const* argv) {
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

  Subcommand content = tool.Add("content", "Start, check and build scenarios and mods");
  content.Examples(
      {"phalanx content check my-mod", "phalanx content build gates.toml -o gates.pack"});
  AddContent(content, registry);
  AddKeys(tool);
  return tool.Run(argc, argv);
}

}  // namespace phalanx
