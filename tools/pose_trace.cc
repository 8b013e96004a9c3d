#include "tools/pose_trace.h"

#include <fmt/core.h>

#include "bake/read/as_double.h"
#include "inspect/pose_report.h"

namespace phalanx {
namespace {

constexpr size_t kCandidatesShown = 4;

std::string DescribeReport(const Pack& pack, const PoseReport& report) {
  std::string text;
  const auto add_row = [&](std::string_view label, std::string_view query, const auto& cell) {
    text += fmt::format("  {:<28} {:<22}", label, query);
    for (size_t i = 0; i < report.candidates.size(); ++i) text += fmt::format(" {:>7}", cell(i));
    text += '\n';
  };
  const auto cost = [](Fixed value) { return fmt::format("{:.3f}", AsDouble(value)); };
  for (size_t i = 0; i < report.candidates.size(); ++i) {
    const PoseReport::Candidate& candidate = report.candidates[i];
    const PoseRun& run = pack.pose_runs[candidate.run];
    const Clip& clip = pack.clips[run.clip];
    text +=
        fmt::format("  #{} {} at {:.2f} s, speed {:.2f}{}{}\n", i + 1, pack.Read(clip.name),
                    AsDouble(candidate.time), AsDouble(clip.seconds) / AsDouble(run.seconds),
                    candidate.playing ? ", playing" : "", candidate.chosen ? "  <= chosen" : "");
  }
  add_row(fmt::format("database {}", pack.Read(pack.databases[report.database].name)),
          " ahead  right     up", [](size_t i) { return fmt::format("#{}", i + 1); });
  for (size_t row = 0; row < report.channels.size(); ++row) {
    const auto& [label, query, features] = report.channels[row];
    const std::string up = features == 3 ? fmt::format("{:6.2f}", AsDouble(query.z)) : "";
    const std::string right = features > 1 ? fmt::format("{:6.2f}", AsDouble(query.y)) : "";
    add_row(label, fmt::format("{:6.2f} {} {}", AsDouble(query.x), right, up),
            [&](size_t i) { return cost(report.candidates[i].channel_costs[row]); });
  }
  add_row("bias", "", [&](size_t i) { return cost(report.candidates[i].bias); });
  add_row("cost", "", [&](size_t i) { return cost(report.candidates[i].cost); });
  return text;
}

}  // namespace

std::string DescribePoseSearch(const State& state) {
  std::string text;
  for (const PoseReport& report : ReportPoseSearch(state, kCandidatesShown))
    text += DescribeReport(state.pack(), report);
  return text.empty() ? text : fmt::format("tick {}\n{}", state.clock().now.count, text);
}

}  // namespace phalanx
