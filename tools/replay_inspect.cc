#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "launch/slot_name.h"
#include "launch/summary.h"
#include "program/log.h"
#include "replay/playback.h"
#include "sim/agents/agents.h"
#include "sim/core/standard_commands.h"
#include "sim/vision/vision.h"
#include "state/diff.h"
#include "tools/csv.h"
#include "tools/options.h"
#include "tools/orders.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

struct InspectOptions {
  std::string path;
  std::optional<uint32_t> tick;
  std::optional<uint32_t> agent;
  std::string as;
  MachineOptions machine;
  bool json = false;
};

// Fails for a damaged replay and warns of a truncated one, after the intact part has been shown.
absl::Status ReportIfIncomplete(const Replay& replay) {
  PHALANX_RETURN_IF_ERROR(replay.CheckUndamaged());
  if (replay.ending == Replay::Ending::kCut)
    Log(LogLevel::kWarning, "{}: {}", replay.file.path(), replay.fault);
  return absl::OkStatus();
}

Json InfoJson(const Replay& replay, const Pack& pack) {
  size_t commands = 0;
  size_t refused = 0;
  std::set<std::pair<uint16_t, std::string>> seated;
  for (const TickRecord& tick : replay.ticks) {
    commands += tick.commands.size();
    refused += tick.refused.size();
    for (const Command& command : tick.commands) {
      if (Is(command, CommandCode::kJoin) && command.player_slot() < pack.slots.size())
        seated.emplace(command.player_slot(), command.text);
    }
  }
  std::vector<Json> players;
  players.reserve(seated.size());
  for (const auto& [slot, name] : seated) {
    players.push_back({{"name", name},
                       {"slot", pack.Read(pack.slots[slot].name)},
                       {"team", pack.Read(pack.teams[pack.slots[slot].team].name)}});
  }
  const ReplayResult result = replay.result.value_or(ReplayResult{});
  const bool won = result.winner >= 0 && result.winner < std::ssize(pack.teams);

  std::vector<Json> extensions;
  for (const NeededExtension& extension : pack.extensions)
    extensions.push_back({{"name", pack.Read(extension.label)}, {"version", extension.version}});

  return {
      {"scenario", pack.Read(pack.settings[0].name)},
      {"format", kReplayFormat},
      {"rules", replay.start.rules},
      {"extensions", extensions},
      {"release", replay.start.release},
      {"seed", replay.start.seed},
      {"tick_rate", replay.start.tick_rate},
      {"agents", pack.AgentsAtStart()},
      {"players", players},
      {"first_tick", replay.start.tick.count},
      {"ticks", replay.last_tick().count},
      {"seconds", Rounded(static_cast<double>(replay.ticks.size()) / replay.start.tick_rate, 2)},
      {"hash", FormatHash(replay.result ? result.hash : replay.HashAt(replay.last_tick()))},
      {"tick_hash", FormatHash(replay.HashAt(replay.last_tick()))},
      {"complete", replay.result.has_value()},
      {"ended", result.ended},
      {"winner", won ? Json(pack.Read(pack.teams[result.winner].name)) : Json()},
      {"commands", commands},
      {"refused", refused},
      {"keyframes", replay.keyframes.size()},
      {"file_bytes", replay.file_bytes},
      {"keyframe_bytes", replay.keyframe_bytes},
      {"pack_bytes", replay.start.pack.size()},
      {"signer", replay.signature ? Json(ToHex(replay.signature->signer)) : Json()}};
}

// Values are printed as JSON, which also keeps a player's name from controlling the terminal.
absl::Status Info(const InspectOptions& options, const Registry& registry) {
  PHALANX_ASSIGN_OR_RETURN(const Replay replay, ReadReplay(options.path));
  PHALANX_ASSIGN_OR_RETURN(const auto pack, PackOf(replay, registry));
  const Json info = InfoJson(replay, *pack);
  if (options.json) {
    PrintJson(info);
  } else {
    for (const auto& [key, value] : info.items()) fmt::print("{:<16}{}\n", key, DumpJson(value));
  }
  return ReportIfIncomplete(replay);
}

absl::Status Commands(const InspectOptions& options, const Registry& registry) {
  PHALANX_ASSIGN_OR_RETURN(const Replay replay, ReadReplay(options.path));
  PHALANX_ASSIGN_OR_RETURN(const auto pack, PackOf(replay, registry));
  for (Tick tick = replay.start.tick + 1; tick <= replay.last_tick(); tick = tick + 1) {
    for (const Command& command : replay.at(tick).commands)
      PrintJson(OrderJson(tick, command, *pack, registry));
    for (const RefusedCommand& refused : replay.at(tick).refused) {
      Json line = OrderJson(tick, refused.command, *pack, registry);
      line["refused"] = NameOf(refused.reason);
      line["by"] = refused.player;
      PrintJson(line);
    }
  }
  return ReportIfIncomplete(replay);
}

absl::Status PrintAgent(const World& world, AgentId id, std::optional<uint32_t> team) {
  const auto& agents = world.Get<Agents>();
  const uint32_t row = id.index();
  if (row >= agents.rows() || agents.life[row] == Life::kAbsent ||
      (team && !TeamSees(world.state(), *team, row)) ||
      (id.generation() != 0 && agents.id[row] != id)) {
    return BadInput(
        fmt::format("--agent: there is no agent {} at tick {}", id.raw, world.tick().count));
  }
  fmt::print("column,value\n");
  for (const FieldValue& value : Inspect(world.columns(), row))
    fmt::print("{},{}\n", CsvText(value.field), CsvText(value.value));
  return absl::OkStatus();
}

absl::Status ShowState(InspectOptions& options, const Registry& registry) {
  PHALANX_ASSIGN_OR_RETURN(
      const Replay replay,
      options.tick ? ReadReplayAround(options.path, {*options.tick}) : ReadReplay(options.path));
  const Tick tick{options.tick.value_or(replay.last_tick().count)};
  PHALANX_ASSIGN_OR_RETURN(const auto world,
                           SeekTo(replay, tick, registry, options.machine.Start()));
  std::optional<uint32_t> team;
  if (!options.as.empty()) {
    PHALANX_ASSIGN_OR_RETURN(const uint16_t slot, FindSlot(options.as, world->pack()));
    team = world->pack().slots[slot].team.index;
  }
  if (options.agent) return PrintAgent(*world, {*options.agent}, team);
  fmt::print("{}", AgentsCsv(*world, team));
  return options.tick ? absl::OkStatus() : ReportIfIncomplete(replay);
}

}  // namespace

void AddInspection(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<InspectOptions>();
  Subcommand info = parent.Add("info", "Show versions, players, length, result, sizes and signer");
  info.Text(RequiredArgument("FILE"), options->path, "A replay");
  AddJsonFlag(info, options->json);
  info.Examples({"phalanx replay info first.phr"});
  info.Does([options, &registry] { return Info(*options, registry); });

  Subcommand state = parent.Add("state", "Print the agents after a tick, as CSV");
  state.Text(RequiredArgument("FILE"), options->path, "A replay");
  state.Number({"--tick", "N"}, options->tick, 0, kLastTick, "The tick (the last)");
  state.Number({"--agent", "ID"}, options->agent, 0, UINT32_MAX,
               "Show every column of this one agent");
  state.Text({"--as", "SLOT"}, options->as, "Show only what this slot's team saw");
  options->machine.AddTo(state);
  state.Examples({"phalanx replay state first.phr --tick 300 > agents.csv",
                  "phalanx replay state first.phr --tick 300 --agent 17"});
  state.Does([options, &registry] { return ShowState(*options, registry); });

  Subcommand commands =
      parent.Add("commands", "Print the accepted and refused commands, as JSON Lines");
  commands.Text(RequiredArgument("FILE"), options->path, "A replay");
  commands.Examples({"phalanx replay commands first.phr > orders.jsonl"});
  commands.Does([options, &registry] { return Commands(*options, registry); });
}

}  // namespace phalanx
