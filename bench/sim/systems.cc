// The costs that `phalanx bench` does not show: one tree, and the worst ticks after a blast, a
// mass order and a gate.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <stdexcept>
#include <utility>

#include "launch/scenario.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/ai/think.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/root_motion/source_pool.h"
#include "sim/standard_registry.h"
#include "sim/world.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

const Registry kRegistry = StandardRegistry();

std::shared_ptr<const Pack> Load(const std::string& scenario) {
  const auto pack = LoadScenario({scenario}, kRegistry);
  if (!pack.ok()) throw std::runtime_error(std::string(pack.status().message()));
  return *pack;
}

// This thread's processor time, which leaves out what other programs take.
double Milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

class Stopwatch final : public TickObserver {
 public:
  void Starting(std::string_view system) override {
    const double now = Milliseconds();
    if (!running_.empty()) milliseconds[running_] += now - since_;
    running_ = system;
    since_ = now;
  }

  std::map<std::string_view, double> milliseconds;

 private:
  std::string_view running_;
  double since_ = 0;
};

// The times of the next ticks, from the quickest to the slowest.
std::vector<double> TimeTicks(World& world, int ticks) {
  std::vector<double> times;
  times.reserve(ticks);
  for (int i = 0; i < ticks; ++i) {
    const double start = Milliseconds();
    world.Advance();
    times.push_back(Milliseconds() - start);
  }
  std::ranges::sort(times);
  return times;
}

// A guard's decisions: two alarms that are not raised, and then its round. Twelve of the fifteen
// nodes run on each evaluation.
constexpr const char* kFifteenNodes = R"(<root BTCPP_format="4"><BehaviorTree ID="guard">
<ReactiveFallback>
  <Sequence><CompareHealth is="below" value="30" percent="true"/><Flee/></Sequence>
  <Sequence><HasBuff buff="burning"/><Sleep msec="500"/></Sequence>
  <Sequence><CompareMorale is="below" value="20"/><Flee/></Sequence>
  <ReactiveSequence>
    <Inverter><HasOrder order="move"/></Inverter>
    <AddToBlackboard output_key="rounds" value="1"/>
    <Sleep msec="1000"/>
  </ReactiveSequence>
</ReactiveFallback></BehaviorTree></root>)";

void TreeOfFifteenNodes(benchmark::State& state) {
  const ScratchFolder folder;
  folder.Write("mod/trees/guard.xml", kFifteenNodes);
  // At 10 ticks a second every agent thinks on every tick.
  World world(Load(folder.Write("guards.toml", R"(tick_rate = 10
content = ["mod"]
map = { size = [300, 300] }
units.swordsman = { tree = "guard", think = 0.1 }
army = [{ team = "red", unit = "swordsman", count = 10000, at = [150, 150], order = "hold" }])")),
              kRegistry, 1);
  Stopwatch stopwatch;
  for ([[maybe_unused]] const auto iteration : state) world.Advance({}, &stopwatch);
  const Pack& pack = world.pack();
  const Tree& tree = pack.trees[pack.Find(pack.trees, "guard")];
  state.counters["nodes"] = tree.nodes.count;
  state.counters["ns_per_evaluation"] =
      stopwatch.milliseconds["trees"] * 1e6 / 10000 / static_cast<double>(state.iterations());
  state.counters["bytes_per_agent"] =
      world.Get<TreeMemory>().row_bytes() +
      static_cast<double>(world.Get<TreeMemory>().pages.size() * sizeof(TreeMemoryPage)) / 10000;
}

void BlastOfFiveThousand(benchmark::State& state) {
  Pack pack = *Load("melee");
  const Ref<SourceDef> blast = pack.Find(pack.sources, "blast");
  pack.sources[blast].radius = 60_fx;
  World world(std::make_shared<Pack>(pack), kRegistry, 1);
  TimeTicks(world, 90);
  const double before = TimeTicks(world, 30)[15];

  const Vec2 centre = pack.map[0].size() / 2;
  State& inside = world.mutable_state();
  int thrown = 0;
  for (uint32_t row = 0; row < world.Get<Agents>().rows() && thrown < 5000; ++row) {
    if (!world.Get<Agents>().IsAlive(row) ||
        !Within(world.Get<Bodies>().position[row] - centre, 49_fx))
      continue;
    inside.Get<Events<SourceRequest>>().Post({row, blast, WithZ(centre), {}, true});
    ++thrown;
  }
  const double start = Milliseconds();
  kApplySourceRequests.run(inside, {}, /*lane=*/0);
  const double admission = Milliseconds() - start;
  for ([[maybe_unused]] const auto iteration : state) {
    state.counters["worst_tick_ms"] = TimeTicks(world, 30).back() + admission;
  }
  state.counters["thrown"] = thrown;
  state.counters["median_before_ms"] = before;
}

// Rooms of 32 cells a side, with a door of 4 cells in each wall.
std::string RoomsMap() {
  std::string map = "type octile\nheight 512\nwidth 512\nmap\n";
  for (uint64_t y = 0; y < 512; ++y, map += '\n') {
    for (uint64_t x = 0; x < 512; ++x) {
      const auto is_wall = [](uint64_t across, uint64_t along) {
        return across % 32 == 16 &&
               (along + 16) % 32 / 4 != 1 + Mix(across * 512 + (along + 16) / 32) % 6;
      };
      map += is_wall(x, y) || is_wall(y, x) ? '@' : '.';
    }
  }
  return map;
}

void OrderToTwoHundredSquads(benchmark::State& state) {
  const ScratchFolder folder;
  folder.Write("rooms.map", RoomsMap());
  std::string scenario = "rules = 2\nmap = { file = 'rooms.map' }\narmy = [\n";
  std::vector<Command> orders;
  for (uint32_t squad = 0; squad < 200; ++squad) {
    scenario += "{ team = 'red', unit = 'swordsman', count = 100, order = 'hold', at = [" +
                std::to_string(32 + squad % 15 * 32) + ", " + std::to_string(32 + squad / 15 * 32) +
                "] },\n";
    orders.push_back(MoveCommand(0, {squad},
                                 {Fixed::FromInt(static_cast<int64_t>(Mix(squad + 1) % 512)),
                                  Fixed::FromInt(static_cast<int64_t>(Mix(squad + 999) % 512))}));
  }
  const std::shared_ptr<const Pack> pack = Load(folder.Write("rooms.toml", scenario + "]"));
  // Every run makes the same ticks, so the least time of each is its time without the noise.
  std::vector<double> whole(30, 1e9);
  std::vector<double> routing(30, 1e9);
  std::unique_ptr<World> world;
  for ([[maybe_unused]] const auto iteration : state) {
    world = std::make_unique<World>(pack, kRegistry, 1);
    state.counters["median_before_ms"] = TimeTicks(*world, 30)[15];
    for (size_t tick = 0; tick < whole.size(); ++tick) {
      Stopwatch stopwatch;
      const double start = Milliseconds();
      world->Advance(std::span(orders).first(tick == 0 ? orders.size() : 0), &stopwatch);
      whole[tick] = std::min(whole[tick], Milliseconds() - start);
      auto& spent = stopwatch.milliseconds;
      routing[tick] =
          std::min(routing[tick], spent["commands"] + spent["squads"] + spent["routes"]);
    }
  }
  state.counters["worst_tick_ms"] = std::ranges::max(whole);
  state.counters["worst_routing_ms"] = std::ranges::max(routing);
  const Column<Squad>& squads = world->Get<Squads>().squads;
  state.counters["waiting_after_1s"] =
      static_cast<double>(std::ranges::count(squads, Stage::kWaiting, &Squad::stage));
  state.counters["median_marching_ms"] = TimeTicks(*world, 60)[30];
}

// The most that some commands add to any of the next ticks, against the same ticks without them.
void ReportExtraTime(benchmark::State& state, World& world, std::span<const Command> commands) {
  const std::vector<uint8_t> start = world.Save();
  std::vector<std::array<double, 2>> least(20, {1e9, 1e9});
  for ([[maybe_unused]] const auto iteration : state) {
    for (const size_t given : {0, 1}) {
      if (const Failure failure = world.Restore(start)) throw std::runtime_error(*failure);
      world.Advance();  // It refills the caches.
      for (size_t tick = 0; tick < least.size(); ++tick) {
        const double before = Milliseconds();
        world.Advance(commands.first(tick == 0 ? given * commands.size() : 0));
        least[tick][given] = std::min(least[tick][given], Milliseconds() - before);
      }
    }
  }
  double most = 0;
  for (const auto [without, with] : least) most = std::max(most, with - without);
  state.counters["most_extra_ms"] = most;
}

// Every squad, up to 200, is sent to the far side of the map from its own.
void MassOrder(benchmark::State& state, const char* scenario) {
  World world(Load(scenario), kRegistry, 1);
  TimeTicks(world, 60);
  const Column<Squad>& squads = world.Get<Squads>().squads;
  std::vector<Command> orders;
  for (uint32_t number = 0; number < std::min(squads.rows(), 200U); ++number) {
    orders.push_back(MoveCommand(static_cast<uint16_t>(squads[number].slot.index), {number},
                                 world.pack().map[0].size() - squads[number].centre));
  }
  state.counters["squads"] = static_cast<double>(orders.size());
  ReportExtraTime(state, world, orders);
}

// With [[gate]]s in place of the siege's structures, one opens while all of red is trying to get
// in.
void GateOfTheSiege(benchmark::State& state) {
  auto pack = std::make_shared<Pack>(*Load("siege"));
  for (const Site& site : std::exchange(pack->sites, {}))
    pack->gates.push_back({.from = site.from, .to = site.to, .team = pack->slots[0].team});
  pack->script = {};
  World world(pack, kRegistry, 1);
  std::vector<Command> orders;
  for (uint32_t number = 0; const Squad& squad : world.Get<Squads>().squads) {
    if (squad.team == 0)
      orders.push_back(
          MoveCommand(static_cast<uint16_t>(squad.slot.index), {number}, {250_fx, 120_fx}));
    ++number;
  }
  world.Advance(orders);
  TimeTicks(world, 300);
  const Command open = GateCommand(0, 4, true);
  if (world.Check(open) != Refusal::kNone) throw std::runtime_error("the gate will not open");
  ReportExtraTime(state, world, {&open, 1});
}

BENCHMARK_CAPTURE(MassOrder, field, "field")->Unit(benchmark::kMillisecond)->Iterations(5);
BENCHMARK_CAPTURE(MassOrder, siege, "siege")->Unit(benchmark::kMillisecond)->Iterations(5);
BENCHMARK(GateOfTheSiege)->Unit(benchmark::kMillisecond)->Iterations(5);
BENCHMARK(TreeOfFifteenNodes)->Unit(benchmark::kMillisecond);
BENCHMARK(BlastOfFiveThousand)->Unit(benchmark::kMillisecond)->Iterations(1);
BENCHMARK(OrderToTwoHundredSquads)->Unit(benchmark::kMillisecond)->Iterations(5);

}  // namespace
}  // namespace phalanx
