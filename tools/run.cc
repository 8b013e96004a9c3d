#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/spelling.h"
#include "launch/seed.h"
#include "launch/summary.h"
#include "lua/script_host.h"
#include "program/installation.h"
#include "program/log.h"
#include "program/progress.h"
#include "replay/playback.h"
#include "replay/recorder.h"
#include "sim/core/match_state.h"
#include "tools/csv.h"
#include "tools/options.h"
#include "tools/order_feed.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

struct RunOptions {
  ScenarioChoice scenario;
  MachineOptions machine;
  std::optional<uint64_t> seed;
  std::optional<uint32_t> ticks;
  std::optional<uint32_t> from_tick;
  std::string orders, record, state, expect_winner;
  bool json = false;
  bool force = false;
};

struct Battle {
  std::unique_ptr<World> world;
  std::vector<TimedCommand> orders;
  ArtPacks art;
};

// Branches from a replay and keeps its recorded commands, so that with nothing changed the battle
// ends the same way.
absl::StatusOr<Battle> BranchFromReplay(const RunOptions& options, const Registry& registry,
                                        Machine machine) {
  if (!options.scenario.mods.empty())
    return BadInput(options.scenario.name + ": is a replay; --mod needs a scenario");
  if (options.scenario.agents || !options.scenario.overrides.empty() ||
      !options.scenario.rules.empty()) {
    return BadInput(options.scenario.name +
                    ": is a replay; --agents, --set and --rules need a scenario");
  }
  PHALANX_ASSIGN_OR_RETURN(const Replay replay, ReadReplay(options.scenario.name));
  if (replay.ending != Replay::Ending::kClosed)
    Log(LogLevel::kWarning, "{}: {}", replay.file.path(), replay.fault);
  const Tick from{options.from_tick.value_or(replay.start.tick.count)};
  Battle battle{.art = {replay.start.art}};
  PHALANX_ASSIGN_OR_RETURN(battle.world, SeekTo(replay, from, registry, machine));
  for (Tick tick = from + 1; tick <= replay.last_tick(); tick = tick + 1) {
    for (const Command& command : replay.at(tick).commands) {
      battle.orders.push_back({tick, command, Place(replay.file.path())});
    }
  }
  if (options.seed && from == Tick{}) {
    battle.world =
        std::make_unique<World>(battle.world->shared_pack(), registry, *options.seed, machine);
  } else if (options.seed) {
    // Restoring brings the hash up to date with the change.
    battle.world->mutable_state().Get<Match>().status[0].seed = *options.seed;
    if (const Failure failure = battle.world->Restore(battle.world->Save()))
      return CheckFailed(*failure);
  }
  return battle;
}

absl::StatusOr<Battle> SetUp(const RunOptions& options, const Registry& registry, Machine machine) {
  Battle battle;
  if (options.from_tick || options.scenario.name.ends_with(".phr")) {
    PHALANX_ASSIGN_OR_RETURN(battle, BranchFromReplay(options, registry, machine));
  } else {
    PHALANX_ASSIGN_OR_RETURN(
        const auto pack,
        LoadScenario(options.scenario, registry, options.record.empty() ? nullptr : &battle.art));
    battle.world = std::make_unique<World>(pack, registry,
                                           ChooseSeed(options.seed, *pack, kDefaultSeed), machine);
  }
  if (!options.orders.empty()) {
    PHALANX_ASSIGN_OR_RETURN(battle.orders,
                             ReadOrders(options.orders, battle.world->pack(), registry));
    std::erase_if(battle.orders,
                  [&](const TimedCommand& order) { return order.tick <= battle.world->tick(); });
  }
  return battle;
}

absl::Status CheckTeamExists(const std::string& name, const Pack& pack) {
  std::vector<std::string> teams;
  for (const Team& team : pack.teams) teams.emplace_back(pack.Read(team.name));
  if (name.empty() || std::ranges::find(teams, name) != teams.end()) return absl::OkStatus();
  return BadInput(
      fmt::format("--expect-winner: there is no team {}{}", Quote(name), Suggest(name, teams)));
}

void Play(Battle& battle, std::optional<uint32_t> ticks, Recorder* recorder) {
  World& world = *battle.world;
  const int64_t time_limit =
      int64_t{world.pack().settings[0].time_limit} * world.pack().rate().per_second;
  const int64_t count = ticks ? *ticks : time_limit;
  ProgressBar progress("tick", static_cast<uint64_t>(std::min(count, time_limit)));
  OrderFeed orders(std::move(battle.orders));
  ScriptHost scripts(LogScript);
  for (int64_t done = 0; done < count && !world.ended(); ++done) {
    std::vector<Command> commands = orders.Take(world);
    scripts.Advance(world, commands);
    orders.WarnOfRefusals(world, commands.size());
    if (recorder != nullptr) recorder->Record(commands, world);
    progress.Advance();
  }
  orders.LogTotal();
}

absl::Status Run(RunOptions& options, const Registry& registry) {
  PHALANX_RETURN_IF_ERROR(
      CheckOutput(options.record, options.force, {options.scenario.name, options.orders}));
  PHALANX_RETURN_IF_ERROR(CheckOutput(options.state, options.force,
                                      {options.scenario.name, options.orders, options.record}));
  PHALANX_ASSIGN_OR_RETURN(Battle battle, SetUp(options, registry, options.machine.Start()));
  const World& world = *battle.world;
  PHALANX_RETURN_IF_ERROR(CheckTeamExists(options.expect_winner, world.pack()));
  std::unique_ptr<Recorder> recorder;
  if (!options.record.empty()) {
    PHALANX_ASSIGN_OR_RETURN(
        recorder, Recorder::Create(options.record, ReplaceIf(options.force), world,
                                   {.release = ReleaseVersion(), .art = battle.art.hashes}));
  }

  Play(battle, options.ticks, recorder.get());

  // The result is printed even if an output file cannot be written.
  absl::Status status = recorder ? recorder->Finish(world) : absl::OkStatus();
  if (!options.state.empty())
    status.Update(WriteFile(options.state, AsBytes(AgentsCsv(world)), ReplaceIf(options.force)));
  fmt::print("{}", options.json ? DumpJson(SummaryJson(world)) + "\n" : SummaryText(world));
  const std::optional<std::string> winner = WinnerOf(world);
  if (!options.expect_winner.empty() && winner != options.expect_winner) {
    status.Update(CheckFailed(fmt::format("expected {} to win, but {} did", options.expect_winner,
                                          winner.value_or("nobody"))));
  }
  return status;
}

}  // namespace

void AddRun(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<RunOptions>();
  Subcommand run = parent.Add("run", "Play a battle at full speed");
  AddScenarioOptions(run, options->scenario);
  AddSeedOption(run, options->seed);
  run.Number({"--ticks", "N"}, options->ticks, 0, kLastTick,
             "Stop after N ticks, if it has not ended");
  run.Text({"--orders", "FILE"}, options->orders, "Commands to give, as JSON Lines");
  run.Number({"--from-tick", "N"}, options->from_tick, 0, kLastTick,
             "Take SCENARIO as a replay, and play on from its tick N");
  run.Text({"--record", "FILE"}, options->record, "Write a replay");
  run.Text({"--state", "FILE"}, options->state, "Write the agents at the end, as CSV");
  run.Text({"--expect-winner", "TEAM"}, options->expect_winner,
           "Exit with 1 unless this team wins");
  options->machine.AddTo(run);
  AddJsonFlag(run, options->json);
  AddForceFlag(run, options->force);
  run.Examples({"phalanx run skirmish --seed 7 --record first.phr",
                "phalanx run field --agents 20000 --ticks 600 --json",
                "phalanx run gates.toml --set units.archer.range=30 --expect-winner red",
                "phalanx run first.phr --from-tick 900 --seed 8"});
  run.Does([options, &registry] { return Run(*options, registry); });
}

}  // namespace phalanx
