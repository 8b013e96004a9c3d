#include <fmt/core.h>

#include "lua/script_host.h"
#include "replay/playback.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/ai/think.h"
#include "sim/animation/motion_matching/pose_choice.h"
#include "sim/combat/skills.h"
#include "tools/options.h"
#include "tools/pose_trace.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

struct TraceOptions {
  ScenarioChoice scenario;
  MachineOptions machine;
  std::optional<uint64_t> seed;
  std::optional<uint32_t> agent;
  std::optional<uint32_t> from;
  uint32_t ticks = 90;
  bool poses = false;
};

double Real(Fixed value) { return static_cast<double>(value.raw) / Fixed::kOne; }

// Prints the thought that the last tick traced, if there was one, and what came of it.
void PrintThought(const World& world, uint32_t row) {
  const TreeTrace& trace = world.Get<TreeTrace>();
  if (trace.steps.empty()) return;
  const Pack& pack = world.pack();
  fmt::print("tick {}{}\n", world.tick().count, trace.woken ? " (woken by a hit or an order)" : "");
  for (const TreeTrace::Step& step : trace.steps) {
    const TreeNode& node = pack.tree_nodes[step.node];
    const std::string name =
        fmt::format("{:{}}{} {}", "", 2 * step.depth, pack.Read(node.type), pack.Read(node.label));
    fmt::print("  {:<52} {:<8} line {}\n", name, NameOf(step.status), node.line);
  }
  const Vec2 wanted = world.Get<Intents>().velocity[row];
  std::string outcome =
      fmt::format("{} at ({:.1f}, {:.1f}) m/s", NameOf(world.Get<Intents>().stance[row]),
                  Real(wanted.x), Real(wanted.y));
  if (const AgentId target = world.Get<TreeMemory>().TargetOf(row))
    outcome += fmt::format(", target {}", target.raw);
  if (const Ref<Skill> skill = world.Get<Skills>().cast[row].skill)
    outcome += fmt::format(", using {}", pack.Read(pack.skills[skill].name));
  fmt::print("  => {}\n", outcome);
}

absl::Status Trace(TraceOptions& options, const Registry& registry) {
  if (!options.agent) return BadInput("trace needs --agent ID; `replay state` lists the ids");
  std::optional<Replay> replay;
  std::unique_ptr<World> world;
  if (options.scenario.name.ends_with(".phr")) {
    if (options.seed || options.scenario.agents || !options.scenario.overrides.empty() ||
        !options.scenario.rules.empty()) {
      return BadInput(options.scenario.name +
                      ": is a replay; --seed, --agents, --set and --rules need a scenario");
    }
    PHALANX_ASSIGN_OR_RETURN(replay, ReadReplay(options.scenario.name));
    const Tick from{options.from.value_or(replay->start.tick.count)};
    PHALANX_ASSIGN_OR_RETURN(world, SeekTo(*replay, from, registry, options.machine.Start()));
  } else {
    PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(options.scenario, registry));
    world = std::make_unique<World>(pack, registry, ChooseSeed(options.seed, *pack, kDefaultSeed),
                                    options.machine.Start());
    while (world->tick().count < options.from.value_or(0) && !world->ended())
      ScriptHost().Advance(*world);
  }
  const AgentId id{*options.agent};
  const Agents& agents = world->Get<Agents>();
  if (!agents.IsAlive(id))
    return BadInput(
        fmt::format("no agent with id {} is alive at tick {}", id.raw, world->tick().count));
  const Unit& unit = world->pack().units[agents.unit[id.index()]];
  if (options.poses && !unit.matcher) {
    return BadInput(fmt::format("--poses shows motion matching, and the unit {} has no matcher",
                                world->pack().Read(unit.name)));
  }
  fmt::print("agent {}: {}, with {}\n", id.raw, world->pack().Read(unit.name),
             unit.tree ? fmt::format("the tree {}",
                                     world->pack().Read(world->pack().trees[unit.tree].name))
                       : "no tree");

  State& state = world->mutable_state();
  (options.poses ? state.Get<PoseTrace>().watched : state.Get<TreeTrace>().watched) = id.index();
  for (uint32_t i = 0; i < options.ticks && !world->ended(); ++i) {
    if (!replay) {
      ScriptHost().Advance(*world);
    } else if (world->tick() < replay->last_tick()) {
      PHALANX_RETURN_IF_ERROR(PlayTick(*replay, *world));
    } else {
      break;
    }
    PrintThought(*world, id.index());
    fmt::print("{}", DescribePoseSearch(state));
    if (agents.IsAlive(id)) continue;
    fmt::print("tick {}: it dies\n", world->tick().count);
    break;
  }
  return absl::OkStatus();
}

}  // namespace

void AddTrace(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<TraceOptions>();
  Subcommand trace =
      parent.Add("trace", "Show which tree nodes one agent runs, in a scenario or a .phr replay");
  AddScenarioOptions(trace, options->scenario);
  AddSeedOption(trace, options->seed);
  trace.Number({"--agent", "ID"}, options->agent, 0, UINT32_MAX, "The agent to watch");
  trace.Number({"--from-tick", "N"}, options->from, 0, kLastTick,
               "Where to start (the first tick)");
  trace.Number({"--ticks", "N"}, options->ticks, 1, kLastTick, "Ticks to watch (90)");
  trace.Flag("--poses", options->poses, "Show its motion-matching searches instead");
  options->machine.AddTo(trace);
  trace.Examples(
      {"phalanx trace skirmish --agent 17 --from-tick 450", "phalanx trace first.phr --agent 17"});
  trace.Does([options, &registry] { return Trace(*options, registry); });
}

}  // namespace phalanx
