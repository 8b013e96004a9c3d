#include <fmt/core.h>

#include "bake/read/as_double.h"
#include "launch/seed.h"
#include "lua/script_host.h"
#include "replay/playback.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/ai/think.h"
#include "sim/animation/motion_matching/pose_choice.h"
#include "sim/combat/skills.h"
#include "tools/options.h"
#include "tools/order_feed.h"
#include "tools/pose_trace.h"
#include "tools/squad_trace.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

constexpr uint32_t kAgentTicks = 90;
constexpr uint32_t kSquadTicks = 900;

struct TraceOptions {
  ScenarioChoice scenario;
  MachineOptions machine;
  std::optional<uint64_t> seed;
  std::optional<uint32_t> agent;
  std::optional<uint32_t> squad;
  std::optional<uint32_t> from;
  std::optional<uint32_t> ticks;
  std::string orders;
  bool poses = false;
};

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
                  AsDouble(wanted.x), AsDouble(wanted.y));
  if (const AgentId target = world.Get<TreeMemory>().TargetOf(row))
    outcome += fmt::format(", target {}", target.raw);
  if (const Ref<Skill> skill = world.Get<Skills>().cast[row].skill)
    outcome += fmt::format(", using {}", pack.Read(pack.skills[skill].name));
  fmt::print("  => {}\n", outcome);
}

// A replay that is played back, or a scenario that is played with its orders.
struct TracedBattle {
  bool has_next_tick() const {
    return !world->ended() && (!replay || world->tick() < replay->last_tick());
  }
  absl::Status Advance() {
    if (replay) return PlayTick(*replay, *world);
    std::vector<Command> commands = orders.Take(*world);
    ScriptHost().Advance(*world, commands);
    orders.WarnOfRefusals(*world, commands.size());
    return absl::OkStatus();
  }

  std::optional<Replay> replay;
  std::unique_ptr<World> world;
  OrderFeed orders;
};

// Brings the battle to the tick at which the trace starts.
absl::Status OpenBattle(TraceOptions& options, const Registry& registry, TracedBattle& battle) {
  if (options.scenario.name.ends_with(".phr")) {
    if (!options.scenario.mods.empty())
      return BadInput(options.scenario.name + ": is a replay; --mod needs a scenario");
    if (options.seed || options.scenario.agents || !options.scenario.overrides.empty() ||
        !options.scenario.rules.empty() || !options.orders.empty()) {
      return BadInput(
          options.scenario.name +
          ": is a replay; --seed, --agents, --set, --rules and --orders need a scenario");
    }
    PHALANX_ASSIGN_OR_RETURN(battle.replay, ReadReplay(options.scenario.name));
    const Tick from{options.from.value_or(battle.replay->start.tick.count)};
    PHALANX_ASSIGN_OR_RETURN(battle.world,
                             SeekTo(*battle.replay, from, registry, options.machine.Start()));
    return absl::OkStatus();
  }
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(options.scenario, registry));
  battle.world = std::make_unique<World>(
      pack, registry, ChooseSeed(options.seed, *pack, kDefaultSeed), options.machine.Start());
  if (!options.orders.empty()) {
    PHALANX_ASSIGN_OR_RETURN(auto orders, ReadOrders(options.orders, *pack, registry));
    battle.orders = OrderFeed(std::move(orders));
  }
  while (battle.world->tick().count < options.from.value_or(0) && battle.has_next_tick())
    PHALANX_RETURN_IF_ERROR(battle.Advance());
  return absl::OkStatus();
}

absl::Status TraceSquad(const TraceOptions& options, TracedBattle& battle) {
  const World& world = *battle.world;
  SquadTrace trace(*options.squad);
  fmt::print("{}", trace.Describe(world.state()));
  for (uint32_t i = 0;
       i < options.ticks.value_or(kSquadTicks) && battle.has_next_tick() && !trace.has_ended();
       ++i) {
    PHALANX_RETURN_IF_ERROR(battle.Advance());
    fmt::print("{}", trace.Describe(world.state()));
  }
  if (trace.has_begun()) return absl::OkStatus();
  return BadInput(fmt::format("there is no squad {} by tick {}; there are {}, numbered from 0",
                              *options.squad, world.tick().count,
                              world.Get<Squads>().squads.rows()));
}

absl::Status TraceAgent(const TraceOptions& options, TracedBattle& battle) {
  World* world = battle.world.get();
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
  for (uint32_t i = 0; i < options.ticks.value_or(kAgentTicks) && battle.has_next_tick(); ++i) {
    PHALANX_RETURN_IF_ERROR(battle.Advance());
    PrintThought(*world, id.index());
    fmt::print("{}", DescribePoseSearch(state));
    if (agents.IsAlive(id)) continue;
    fmt::print("tick {}: it dies\n", world->tick().count);
    break;
  }
  return absl::OkStatus();
}

absl::Status Trace(TraceOptions& options, const Registry& registry) {
  if (options.agent.has_value() == options.squad.has_value())
    return BadInput("trace needs --agent ID or --squad N; `replay state` lists the ids and squads");
  if (options.poses && options.squad) return BadInput("--poses needs --agent, not --squad");
  TracedBattle battle;
  PHALANX_RETURN_IF_ERROR(OpenBattle(options, registry, battle));
  const absl::Status status =
      options.squad ? TraceSquad(options, battle) : TraceAgent(options, battle);
  battle.orders.LogTotal();
  return status;
}

}  // namespace

void AddTrace(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<TraceOptions>();
  Subcommand trace =
      parent.Add("trace", "Follow one agent or one squad, in a scenario or a .phr replay");
  AddScenarioOptions(trace, options->scenario);
  AddSeedOption(trace, options->seed);
  trace.Number({"--agent", "ID"}, options->agent, 0, UINT32_MAX,
               "Show the tree nodes that it runs");
  trace.Number({"--squad", "N"}, options->squad, 0, kMaxSquads - 1,
               "Show its orders, its route and why it waits");
  trace.Text({"--orders", "FILE"}, options->orders,
             "Commands to give in a scenario, as JSON Lines");
  trace.Number({"--from-tick", "N"}, options->from, 0, kLastTick,
               "Where to start (the first tick)");
  trace.Number({"--ticks", "N"}, options->ticks, 1, kLastTick,
               "Ticks to watch (90 for an agent, 900 for a squad)");
  trace.Flag("--poses", options->poses, "Show the agent's motion-matching searches instead");
  options->machine.AddTo(trace);
  trace.Examples({"phalanx trace skirmish --agent 17 --from-tick 450",
                  "phalanx trace first.phr --agent 17",
                  "phalanx trace siege --squad 3 --orders orders.jsonl"});
  trace.Does([options, &registry] { return Trace(*options, registry); });
}

}  // namespace phalanx
