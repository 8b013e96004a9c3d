#include "tests/fuzz/targets/battles.h"

#include <algorithm>
#include <array>
#include <optional>

#include "assets/art.h"
#include "client/presenter.h"
#include "lua/script_host.h"
#include "replay/playback.h"
#include "scene/scene_builder.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "stream/script_display.h"
#include "stream/shot_collector.h"
#include "stream/squad_summary.h"
#include "stream/stream_sender.h"
#include "stream/visible_agents.h"
#include "tests/golden/maker/players.h"

namespace phalanx::fuzz {
namespace {

constexpr uint32_t kMoments = 8;

Battle LoadBattle(const std::string& name) {
  const Replay replay = ReadReplay(SourcePath("tests/golden/replays/" + name + ".phr")).value();
  const std::unique_ptr<World> world = SeekTo(replay, Tick{}, Standard()).value();
  Battle battle{world->shared_pack(), replay.start.seed};
  const uint32_t period = std::min(replay.last_tick().count / (kMoments + 1), 200U) | 1;
  while (battle.snapshots.size() < kMoments) {
    Require(PlayTick(replay, *world).ok(), "a golden battle does not verify");
    if (world->tick().count % period == 0) battle.snapshots.push_back(world->Save());
  }
  return battle;
}

}  // namespace

const Registry& Standard() {
  static const Registry registry = StandardRegistry();
  return registry;
}

std::unique_ptr<World> Battle::At(size_t moment) const {
  auto world = std::make_unique<World>(pack, Standard(), seed);
  Require(!world->Restore(Snapshot(moment)), "a golden snapshot does not load");
  return world;
}

const Battle& GoldenBattle(size_t number) {
  constexpr std::array<const char*, kBattles> kNames = {
      "rules-1/mission",  "rules-1/keep",   "rules-1/clash",    "rules-1/drill",
      "rules-2/fort",     "rules-2/words",  "rules-2/tactics",  "rules-2/manoeuvres",
      "rules-2/acrobats", "rules-2/combos", "rules-2/strides",  "rules-2/tables",
      "rules-2/pageant",  "rules-2/nodes",  "rules-2/switches", "rules-2/keep"};
  static std::array<std::optional<Battle>, kBattles> battles;
  // The drill's map is the largest that there can be, and slow to set up, so it comes seldom.
  const size_t which = number % kBattles == kDrill && number != kDrill ? 0 : number % kBattles;
  std::optional<Battle>& battle = battles[which];
  if (!battle) battle = LoadBattle(kNames[which]);
  return *battle;
}

void Exercise(World& world, int ticks) {
  ScriptHost scripts;
  for (int i = 0; i < ticks; ++i) {
    std::vector<Command> commands = DrawCommands(world);
    scripts.Advance(world, commands);
  }
  const State& state = world.state();
  const TrackPredictor predictor(world.shared_pack(), Standard(), 3);
  TeamView view(predictor);
  view.Update(world.tick(), CollectVisible(state, 0));
  StreamSender().Write(view, {}, 1 << 16);
  ShotCollector().Collect(WorldCapture(state), 0, 3);
  SummariseSquads(state, {}, {});
  SceneBuilder(Standard()).Build(world, Art(), 0.5_fx, 0, {});
  Presenter().Update(world.pack(), ScriptDisplayOf(state), {world.tick()});
}

std::unique_ptr<World> TryOut(Pack pack, int ticks) {
  if (pack.AgentCapacity() > 2000 || pack.map[0].columns * pack.map[0].rows > 100'000)
    return nullptr;
  auto world = std::make_unique<World>(std::make_shared<Pack>(std::move(pack)), Standard(), 1);
  Exercise(*world, ticks);
  const Failure failure = world->Restore(world->Save());
  Require(!failure, failure.value_or(""));
  return world;
}

}  // namespace phalanx::fuzz
