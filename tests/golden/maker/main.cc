#include "launch/scenario.h"
#include "launch/seed.h"
#include "lua/script_host.h"
#include "program/command_line.h"
#include "replay/playback.h"
#include "replay/recorder.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/golden/maker/players.h"
#include "tests/golden/runner/flat_battle.h"

namespace phalanx {
namespace {

absl::Status Record(const std::string& scenario, const std::string& path) {
  const Registry registry = StandardRegistry();
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario({scenario}, registry));
  World world(pack, registry, ChooseSeed({}, *pack, 1));
  PHALANX_ASSIGN_OR_RETURN(const auto recorder,
                           Recorder::Create(path, IfExists::kReplace, world, {}));
  while (!world.ended()) {
    std::vector<Command> commands = DrawCommands(world);
    ScriptHost().Advance(world, commands);
    recorder->Record(commands, world);
  }
  return recorder->Finish(world);
}

absl::Status Flatten(const std::string& replay_path, const std::string& path) {
  const Registry registry = StandardRegistry();
  PHALANX_ASSIGN_OR_RETURN(const Replay replay, ReadReplay(replay_path));
  PHALANX_ASSIGN_OR_RETURN(const auto world, SeekTo(replay, Tick{}, registry));
  std::vector<uint8_t> file;
  AppendRecord({kFlatVersion}, file);
  AppendRecord({replay.start.seed, replay.start.pack}, file);
  AppendRecord({replay.start.hash}, file);
  for (const TickRecord& tick : replay.ticks) {
    std::vector<uint8_t> commands;
    EncodeCommands(tick.commands, commands);
    AppendRecord({tick.hash, commands}, file);
    PHALANX_RETURN_IF_ERROR(PlayTick(replay, *world));
    if (world->tick().count % kFlatSnapshotTicks == 0)
      AppendRecord({tick.hash, world->Save()}, file);
  }
  return WriteFile(path, file, IfExists::kReplace);
}

}  // namespace
}  // namespace phalanx

int main(int argc, char** argv) {
  std::string input;
  std::string output;
  phalanx::CommandLine line(
      "golden_maker", "Records a golden battle from a scenario, or flattens a replay of one.");
  line.Text(phalanx::RequiredArgument("INPUT"), input, "A scenario or a replay");
  line.Text(phalanx::RequiredArgument("OUTPUT"), output,
            "The replay or the flat battle; it is replaced");
  line.Does([&] {
    return phalanx::LooksLikeReplay(input) ? phalanx::Flatten(input, output)
                                           : phalanx::Record(input, output);
  });
  return line.Run(argc, argv);
}
