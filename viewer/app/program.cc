#include <absl/strings/str_split.h>

#include <charconv>
#include <cmath>

#include "io/file.h"
#include "launch/game.h"
#include "launch/scenario_options.h"
#include "phalanx/programs.h"
#include "program/threads.h"
#include "viewer/app/viewer.h"
#include "viewer/play/scenario_watch.h"

namespace phalanx::viewer {
namespace {

std::vector<std::string> SplitList(const std::string& text, const char* separators) {
  return absl::StrSplit(text, absl::ByAnyChar(std::string(separators) + " \t\r\n"),
                        absl::SkipEmpty());
}

// None if any part is not a number.
template <class Number>
std::vector<Number> ReadNumbers(const std::string& text, const char* separators) {
  std::vector<Number> numbers;
  for (const std::string& part : SplitList(text, separators)) {
    const char* end = part.data() + part.size();
    const auto [stop, error] = std::from_chars(part.data(), end, numbers.emplace_back());
    if (error != std::errc() || stop != end || !std::isfinite(numbers.back())) return {};
  }
  return numbers;
}

void AddPictureOptions(CommandLine& line, ViewerOptions& options) {
  line.Text({"--screenshot", "FILE.png"}, options.screenshot, "Save a picture, with no window");
  line.Text({"--video", "FILE.mp4"}, options.video,
            "Save a video, with no window; it needs ffmpeg");
  line.Number({"--seconds", "N"}, options.seconds, 0.01, 1e6,
              "The video's length (default: to the end)");
  line.Flag("--force", options.force, "Overwrite those files");
  line.Flag("--json", options.json, "Say what was saved as one JSON object");
  line.Custom(
      {"--size", "WxH"},
      [&](const std::string& text) -> std::string {
        const std::vector<int> sides = ReadNumbers<int>(text, "xX*,");
        if (sides.size() != 2 || std::ranges::min(sides) < 16 || std::ranges::max(sides) > 8192)
          return "must be like 1280x720, with sides from 16 to the limit of 8192";
        options.size = {sides[0], sides[1]};
        return "";
      },
      "Pixels (default 1280x720)");
  line.Custom(
      {"--camera", "X,Y,..."},
      [&](const std::string& text) -> std::string {
        options.camera = ReadNumbers<float>(text, ",;");
        const bool fits = options.camera.size() >= 2 && options.camera.size() <= 5;
        return fits ? "" : "must be X,Y[,DISTANCE[,YAW[,PITCH]]], in metres and degrees";
      },
      "The point to look at, and optionally the distance, yaw and pitch");
  line.Flag("--follow", options.follow, "Start with the camera on the hero");
  line.Choice("--quality", options.quality, {"auto", "low", "high"},
              "Low has no shadows, grass or smoothing");
  line.Number({"--bodies", "N"}, options.bodies, 0, CorpseField::kCapacity,
              "How many of the dead stay on the field");
  line.Custom(
      {"--panels", "A,B"},
      [&](const std::string& text) {
        options.panels = SplitList(text, ",;");
        return std::string();
      },
      "The panels to open, or none");
  line.Number({"--inspect", "ID"}, options.inspect, 0, UINT32_MAX - 1,
              "Open the inspector on an agent");
  line.Text({"--language", "CODE"}, options.language, "Such as en or zh");
}

absl::Status Show(const ViewerOptions& options, const Registry& registry) {
  if (options.seconds && options.video.empty())
    return BadInput("--seconds is the length of a --video");
  if (options.json && !options.is_headless())
    return BadInput("--json describes a --screenshot or a --video");
  for (const std::string& path : {options.screenshot, options.video}) {
    if (!path.empty()) PHALANX_RETURN_IF_ERROR(CheckWritable(path, ReplaceIf(options.force)));
  }
  const Threads threads(AvailableCores());
  try {
    if (options.watch) {
      PHALANX_ASSIGN_OR_RETURN(const auto watch,
                               ScenarioWatch::Start(options, registry, {&threads}));
      return WatchInWindow(*watch, options);
    }
    PHALANX_ASSIGN_OR_RETURN(const auto session, OpenSession(options, registry, {&threads}));
    return options.is_headless() ? RunHeadless(*session, options) : RunInWindow(*session, options);
  } catch (const GraphicsError& error) {
    return IoFailure(error.what());
  }
}

}  // namespace
}  // namespace phalanx::viewer

namespace phalanx {

int RunViewer(const Registry& registry, int argc, const char* const* argv, const char* content) {
  viewer::ViewerOptions options;
  CommandLine line("phalanx-viewer",
                   "Plays a scenario against the computer, joins a server, or shows a replay.");
  line.Text({"SCENARIO|REPLAY"}, options.source, "A scenario to host, or a .phr file to watch");
  line.Text({"--join", "URL"}, options.url,
            "A server's HTTP address, such as http://127.0.0.1:7780");
  line.Choice("--mode", options.mode, {"lockstep", "streamed"},
              "The kind of client (default: streamed on a server, lockstep in a scenario)");
  line.Text({"--name", "NAME"}, options.name, "What other players see");
  line.Text({"--slot", "SLOT"}, options.slot, "The slot to play, or whose fog to watch through");
  line.Flag("--spectate", options.spectate, "Take no slot and see without fog");
  line.Choice("--opponent", options.opponent, {"commander", "bot"},
              "Who plays the other slots of a scenario");
  line.Text({"--key-file", "FILE"}, options.key_file, "The server's key file, to join as an admin");
  line.Number({"--seed", "N"}, options.seed, 0, UINT64_MAX, "Of a scenario");
  line.Number({"--agents", "N"}, options.agents, 1, kMaxAgents, "Scale a scenario to this many");
  AddModOption(line, options.mods);
  AddSetOption(line, options.overrides);
  AddRulesOption(line, options.rules);
  line.Flag("--watch", options.watch,
            "Let a scenario play by itself; when a source changes, rebake and return to the tick");
  line.Number({"--tick", "N"}, options.tick, 0, INT32_MAX,
              "Where to start; on a server, when to take the picture");
  viewer::AddPictureOptions(line, options);
  line.Examples(
      {"phalanx-viewer skirmish", "phalanx-viewer --join http://127.0.0.1:7780 --name ada",
       "phalanx-viewer first.phr --slot red-1", "phalanx-viewer skirmish --mod my-mod --watch",
       "phalanx-viewer field --tick 450 --camera 200,900,40,60,20 --screenshot field.png",
       "phalanx-viewer siege --video opening.mp4 --seconds 22"});
  line.Does([&] { return viewer::Show(options, registry); });
  return RunGame(line, registry, content, argc, argv);
}

}  // namespace phalanx
