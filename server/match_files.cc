#include "server/match_files.h"

#include <fmt/core.h>

#include <ctime>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "io/file.h"
#include "program/log.h"
#include "replay/replay.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReplayFolder = "replays";
constexpr int kMostDesyncReports = 100;

bool IsThere(const std::string& path) {
  std::error_code error;
  return fs::exists(path, error);
}

std::string NumberedPath(const std::string& first, int number) {
  if (number == 1) return first;
  return fmt::format("{}-{}.phr", fs::path(first).replace_extension().string(), number);
}

// The first of FILE, FILE-2.phr and so on that is free, from the `number`th.
std::string FreeReplayPath(const std::string& first, int number) {
  while (IsThere(NumberedPath(first, number))) ++number;
  return NumberedPath(first, number);
}

}  // namespace

absl::StatusOr<RecordingStart> FindRecordingStart(const ServerOptions& options) {
  if (!options.resume) {
    if (options.record.empty() || options.force || !IsThere(options.record))
      return RecordingStart();
    return BadInput(options.record + ": exists already; --force replaces it");
  }
  if (options.record.empty()) return BadInput("--resume needs --record FILE");
  if (!options.repeat) return RecordingStart{.resumed = options.record};
  int last = 1;
  while (IsThere(NumberedPath(options.record, last + 1))) ++last;
  const std::string path = NumberedPath(options.record, last);
  const absl::StatusOr<Replay> replay = ReadReplay(path);
  if (replay.ok() && replay->ending == Replay::Ending::kClosed) return RecordingStart{.done = last};
  return RecordingStart{.done = last - 1, .resumed = path};
}

absl::StatusOr<std::string> ChooseReplayPath(const ServerOptions& options, const MatchPlan& plan,
                                             int number) {
  if (!options.record.empty()) {
    if (number == 1) return options.record;
    return FreeReplayPath(options.record, number);
  }
  std::error_code error;
  fs::create_directories(kReplayFolder, error);
  if (error) {
    return IoFailure(fmt::format("cannot make the folder {}: {}; name a file with --record",
                                 kReplayFolder, error.message()));
  }
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", gmtime_r(&now, &utc));
  const std::string name =
      plan.id.empty()
          ? fmt::format("{}-{}", fs::path(plan.scenario.name).stem().string(), stamp.data())
          : plan.id;
  return FreeReplayPath(fmt::format("{}/{}.phr", kReplayFolder, name), 1);
}

void WriteDesyncReport(const std::string& replay_path, const DesyncReport& report) {
  std::string path;
  for (int number = 1; path.empty(); ++number) {
    if (number > kMostDesyncReports) return;
    path = fmt::format("{}.desync-{}.json", replay_path, number);
    if (IsThere(path)) path.clear();
  }
  std::vector<Json> differences;
  differences.reserve(report.differences.size());
  for (const Difference& found : report.differences) {
    differences.push_back(Json{{"column", found.field},
                               {"row", found.row},
                               {"agent", found.agent},
                               {"client", found.left},
                               {"server", found.right}});
  }
  Json json = {{"version", 1},
               {"player", report.player},
               {"tick", report.tick.count},
               {"differences", differences}};
  const absl::Status written = WriteFile(path, AsBytes(DumpJson(json) + "\n"), ReplaceIf(false));
  LogLine(LogLevel::kWarning, written.ok() ? "the report is in " + path : Message(written));
}

}  // namespace phalanx
