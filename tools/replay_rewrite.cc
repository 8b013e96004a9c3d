#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "replay/recorder.h"
#include "replay/rewrite.h"
#include "tools/options.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

struct RewriteOptions {
  std::string path;
  std::string output;
  uint32_t keyframe_ticks = kKeyframeTicks;
  MachineOptions machine;
  bool json = false;
  bool force = false;
};

template <class Transform>
absl::Status Rewrite(const RewriteOptions& options, const Transform& transform) {
  if (options.output.empty() && !options.force)
    return BadInput("give -o FILE, or --force to replace " + options.path);
  const std::string& output = options.output.empty() ? options.path : options.output;
  PHALANX_RETURN_IF_ERROR(CheckWritable(output, ReplaceIf(options.force)));
  PHALANX_ASSIGN_OR_RETURN(const Replay replay, ReadReplay(options.path));
  if (options.output.empty() && replay.ending == Replay::Ending::kCut) {
    return BadInput(options.path + ": is unfinished, and a server may be writing it; give -o FILE");
  }
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, transform(replay));
  PHALANX_RETURN_IF_ERROR(WriteFile(output, bytes, ReplaceIf(options.force)));
  if (options.json) {
    PrintJson({{"file", output}, {"bytes", bytes.size()}, {"bytes_before", replay.file_bytes}});
  } else {
    fmt::print("{}: {} bytes, from {}\n", output, bytes.size(), replay.file_bytes);
  }
  return absl::OkStatus();
}

void AddSharedOptions(Subcommand& command, RewriteOptions& options) {
  command.Text(RequiredArgument("FILE"), options.path, "A replay");
  command.Text({"-o,--output", "FILE"}, options.output,
               "The replay to write (with --force, FILE itself)");
  AddJsonFlag(command, options.json);
  AddForceFlag(command, options.force);
}

}  // namespace

void AddRewriting(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<RewriteOptions>();
  Subcommand strip =
      parent.Add("strip", "Remove the keyframes, for storage; the signature stays valid");
  AddSharedOptions(strip, *options);
  strip.Examples({"phalanx replay strip first.phr -o small.phr"});
  strip.Does([options] { return Rewrite(*options, StripReplay); });

  Subcommand index = parent.Add("index", "Rebuild the keyframes, for quick seeks");
  AddSharedOptions(index, *options);
  index.Number({"--every", "N"}, options->keyframe_ticks, 1, kLastTick,
               fmt::format("Ticks between keyframes ({})", kKeyframeTicks));
  options->machine.AddTo(index);
  index.Examples({"phalanx replay index small.phr -o seekable.phr"});
  index.Does([options, &registry] {
    return Rewrite(*options, [&](const Replay& replay) {
      return IndexReplay(replay, options->keyframe_ticks, registry, options->machine.Start());
    });
  });
}

}  // namespace phalanx
