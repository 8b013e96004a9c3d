#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/spelling.h"
#include "program/log.h"
#include "replay/playback.h"
#include "state/diff.h"
#include "tools/desync_file.h"
#include "tools/options.h"
#include "tools/orders.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

struct DiffOptions {
  std::string left, right;
  uint32_t most = 20;
  MachineOptions machine;
  bool json = false;
};

struct Finding {
  std::string kind;  // same, content, seed, commands, state or length.
  std::string message;
  std::optional<Tick> tick;
  std::optional<Tick> state_tick;  // Of the differences, if they are in the state.
  std::vector<Difference> differences;
};

// "units.range" in row 2 becomes "units.archer.range", as --set has it.
void NameRows(const Pack& pack, std::vector<Difference>& differences) {
  const ColumnList tables = TablesOf(pack);
  for (Difference& difference : differences) {
    const size_t dot = difference.field.find('.');
    const ColumnView* table = tables.Find(difference.field.substr(0, dot));
    const Field* name = table != nullptr ? table->Find("name") : nullptr;
    if (name == nullptr || table->kind == Rows::kFixed || difference.row >= table->rows()) continue;
    const int64_t text = name->Read(table->row(difference.row));
    difference.field.insert(std::min(dot, difference.field.size()),
                            fmt::format(".{}", pack.Read({static_cast<uint32_t>(text),
                                                          static_cast<uint32_t>(text >> 32)})));
  }
}

class Comparison {
 public:
  Comparison(const Replay& left, const Replay& right, const Registry& registry, Machine machine,
             size_t most)
      : left_(left), right_(right), registry_(registry), machine_(machine), most_(most) {}

  absl::StatusOr<Finding> Run() const {
    PHALANX_ASSIGN_OR_RETURN(const auto pack, PackOf(left_, registry_));
    PHALANX_ASSIGN_OR_RETURN(const auto other_pack, PackOf(right_, registry_));
    std::vector<Difference> content = Diff(TablesOf(*pack), TablesOf(*other_pack), most_);
    NameRows(*pack, content);
    if (!content.empty())
      return Finding{.kind = "content", .message = "the content differs", .differences = content};
    if (left_.start.seed != right_.start.seed) {
      return Finding{
          "seed", fmt::format("the seeds differ: {} and {}", left_.start.seed, right_.start.seed)};
    }

    const Tick first = std::max(left_.start.tick, right_.start.tick);
    const Tick last = std::min(left_.last_tick(), right_.last_tick());
    if (first > last) return BadInput("the two replays have no tick in common");
    // Equal states and commands stay equal, and a rolling hash might show unequal ones only later.
    if (first != Tick{} && StatesDifferAt(first)) return CompareStates(first);
    for (Tick tick = first; tick <= last; tick = tick + 1) {
      if (tick > first && left_.at(tick).commands != right_.at(tick).commands)
        return CompareCommands(tick, *pack);
      if (left_.HashAt(tick) != right_.HashAt(tick)) return CompareStates(tick);
    }
    if (left_.last_tick() == right_.last_tick() && left_.result && right_.result &&
        left_.result->hash != right_.result->hash)
      return CompareStates(last);
    if (left_.last_tick() == right_.last_tick())
      return Finding{"same", fmt::format("the same from tick {} to {}", first.count, last.count)};
    return Finding{"length",
                   fmt::format("the same up to tick {}, where one of them ends", last.count),
                   last + 1};
  }

 private:
  bool StatesDifferAt(Tick tick) const {
    const auto left = SeekTo(left_, tick, registry_, machine_);
    const auto right = SeekTo(right_, tick, registry_, machine_);
    return left.ok() && right.ok() && (*left)->hash() != (*right)->hash();
  }

  Finding CompareCommands(Tick tick, const Pack& pack) const {
    const std::vector<Command>& left = left_.at(tick).commands;
    const std::vector<Command>& right = right_.at(tick).commands;
    const auto [in_left, in_right] = std::ranges::mismatch(left, right);
    const auto show = [&](auto command, auto end) {
      return command != end ? DumpJson(OrderJson(tick, *command, pack, registry_)) : "absent";
    };
    return {.kind = "commands",
            .message = fmt::format("the commands differ at tick {}", tick.count),
            .tick = tick,
            .differences = {{"command",
                             static_cast<uint32_t>(in_left - left.begin()),
                             {},
                             show(in_left, left.end()),
                             show(in_right, right.end())}}};
  }

  // A desync cannot be reproduced by replaying, so in that case the states come from the next
  // keyframe that shows it.
  absl::StatusOr<Finding> CompareStates(Tick tick) const {
    Finding finding{"state", fmt::format("the states differ at tick {}", tick.count), tick};
    std::vector<Tick> candidates = {tick};
    for (const Replay* replay : {&left_, &right_}) {
      const auto next = std::ranges::upper_bound(replay->keyframes, tick, {}, &ChunkPlace::tick);
      if (next != replay->keyframes.end()) candidates.push_back(next->tick);
    }
    std::ranges::sort(candidates);
    for (const Tick candidate : candidates) {
      const auto left = SeekTo(left_, candidate, registry_, machine_);
      const auto right = SeekTo(right_, candidate, registry_, machine_);
      if (!left.ok() || !right.ok()) continue;
      finding.state_tick = candidate;
      finding.differences = Diff((*left)->columns(), (*right)->columns(), most_);
      if (candidate != tick)
        finding.message +=
            fmt::format("; these values are from the keyframe of tick {}", candidate.count);
      return finding;
    }
    finding.message +=
        "; one of them does not play as recorded and has no later keyframe to show why";
    return finding;
  }

  const Replay& left_;
  const Replay& right_;
  const Registry& registry_;
  Machine machine_;
  size_t most_;
};

Json ToJson(const Finding& finding) {
  std::vector<Json> differences;
  differences.reserve(finding.differences.size());
  for (const Difference& difference : finding.differences) {
    differences.push_back({{"column", difference.field},
                           {"row", difference.row},
                           {"agent", difference.agent},
                           {"left", difference.left},
                           {"right", difference.right}});
  }
  const auto number = [](std::optional<Tick> tick) { return tick ? Json(tick->count) : Json(); };
  return {{"kind", finding.kind},
          {"tick", number(finding.tick)},
          {"state_tick", number(finding.state_tick)},
          {"differences", differences}};
}

// Whether the world has the left value. Only an agent's values can be looked up.
bool CouldBeFrom(const World& world, const Difference& difference) {
  if (!difference.agent || difference.left == "absent" || difference.right == "absent") return true;
  if (*difference.agent >= world.columns().agents()) return false;
  const std::vector<FieldValue> values = Inspect(world.columns(), *difference.agent);
  return std::ranges::any_of(values, [&](const FieldValue& held) {
    return held.value == difference.left && held.field == difference.field;
  });
}

// A desync report comes from a client, so its claims about the server's state are checked against
// the replay.
absl::StatusOr<Finding> CompareWithReport(const Replay& replay, const std::string& path,
                                          const Registry& registry, Machine machine, size_t most) {
  PHALANX_ASSIGN_OR_RETURN(DesyncFile report, ReadDesyncFile(path));
  PHALANX_ASSIGN_OR_RETURN(const auto world, SeekTo(replay, report.tick, registry, machine));
  report.differences.resize(std::min(most, report.differences.size()));
  for (const Difference& difference : report.differences) {
    if (CouldBeFrom(*world, difference)) continue;
    return BadInput(fmt::format("{}: is not about {}, where at tick {} that agent's {} is not {}",
                                path, replay.file.path(), report.tick.count,
                                Quote(difference.field), Quote(difference.left)));
  }
  return Finding{"state",
                 fmt::format("the replay plays as recorded, and {} left it at tick {}",
                             Quote(report.player), report.tick.count),
                 report.tick, report.tick, report.differences};
}

absl::StatusOr<Replay> ReadAndWarn(const std::string& path) {
  PHALANX_ASSIGN_OR_RETURN(Replay replay, ReadReplay(path));
  if (replay.ending == Replay::Ending::kDamaged)
    Log(LogLevel::kWarning, "{}: {}", path, replay.fault);
  return replay;
}

absl::StatusOr<Finding> Compare(DiffOptions& options, const Registry& registry) {
  const Machine machine = options.machine.Start();
  PHALANX_ASSIGN_OR_RETURN(const Replay left, ReadAndWarn(options.left));
  if (options.right.ends_with(".json")) {
    return CompareWithReport(left, options.right, registry, machine, options.most);
  }
  PHALANX_ASSIGN_OR_RETURN(const Replay right, ReadAndWarn(options.right));
  return Comparison(left, right, registry, machine, options.most).Run();
}

absl::Status RunDiff(DiffOptions& options, const Registry& registry) {
  PHALANX_ASSIGN_OR_RETURN(const Finding finding, Compare(options, registry));
  if (options.json) {
    PrintJson(ToJson(finding));
  } else {
    fmt::print("{}\n", finding.message);
    for (const Difference& difference : finding.differences) {
      fmt::print("  {} {}, {}: {} against {}\n", difference.agent ? "agent" : "row",
                 difference.agent.value_or(difference.row), difference.field, difference.left,
                 difference.right);
    }
  }
  return finding.kind == "same"
             ? absl::OkStatus()
             : CheckFailed(fmt::format("{} and {} differ", options.left, options.right));
}

}  // namespace

void AddDiff(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<DiffOptions>();
  Subcommand diff = parent.Add("diff", "Find where two replays first differ, and how");
  diff.Text(RequiredArgument("A"), options->left, "A replay");
  diff.Text(RequiredArgument("B"), options->right,
            "Another, or a server's .json report of a desync in A");
  diff.Number({"--most", "N"}, options->most, 1, 10'000'000, "Differences to list (20)");
  options->machine.AddTo(diff);
  AddJsonFlag(diff, options->json);
  diff.Examples({"phalanx replay diff server.phr client.phr",
                 "phalanx replay diff match.phr match.phr.desync-1.json"});
  diff.Does([options, &registry] { return RunDiff(*options, registry); });
}

}  // namespace phalanx
