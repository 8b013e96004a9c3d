#include <stb_image_write.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "io/file.h"
#include "program/json.h"
#include "program/log.h"
#include "viewer/app/video_file.h"
#include "viewer/app/viewer.h"
#include "viewer/render/headless_context.h"

namespace phalanx::viewer {
namespace {

constexpr float kFrameSeconds = 1.F / VideoFile::kFramesPerSecond;

volatile std::sig_atomic_t interrupted = 0;

absl::Status WritePng(std::vector<uint8_t> pixels, const ViewerOptions& options) {
  for (size_t i = 0; i < pixels.size() / 4; ++i) std::copy_n(&pixels[4 * i], 3, &pixels[3 * i]);
  std::vector<uint8_t> png;
  const auto keep = [](void* out, void* bytes, int count) {
    static_cast<std::vector<uint8_t>*>(out)->assign(static_cast<uint8_t*>(bytes),
                                                    static_cast<uint8_t*>(bytes) + count);
  };
  stbi_write_png_to_func(keep, &png, options.size.width, options.size.height, 3, pixels.data(), 0);
  return WriteFile(options.screenshot, png, ReplaceIf(options.force));
}

// Waits until a live match has reached the tick, and has had a moment to send what the camera sees.
void AwaitMatch(Viewer& viewer, const Session& session, const ViewerOptions& options) {
  const SessionStatus& status = session.status();
  for (int settled = 0; viewer.status().ok() && status.phase != SessionStatus::Phase::kEnded &&
                        (settled < 30 || status.tick.count < options.tick.value_or(0));) {
    viewer.Update({}, options.size, kFrameSeconds);
    settled +=
        status.phase == SessionStatus::Phase::kPlaying && status.art_packs_missing == 0 ? 1 : 0;
    std::this_thread::sleep_for(std::chrono::duration<float>(kFrameSeconds));
  }
}

// Renders the video, and returns the number of frames.
absl::StatusOr<int64_t> RecordVideo(Viewer& viewer, Session& session, const RenderTarget& target,
                                    const ViewerOptions& options) {
  VideoFile video;
  PHALANX_RETURN_IF_ERROR(video.Start(options.video, options.size));
  std::signal(SIGINT, [](int) { interrupted = 1; });
  const PlaybackControls* playback = session.playback();
  const NetTime start = SteadyUnixTime();
  const int64_t most = std::max<int64_t>(
      std::llround(options.seconds.value_or(1e9) * VideoFile::kFramesPerSecond), 1);
  int64_t frames = 0;
  for (bool over = false; !over && frames < most && interrupted == 0 && viewer.status().ok();) {
    over = session.status().phase == SessionStatus::Phase::kEnded ||
           (playback != nullptr && session.status().tick >= playback->last);
    viewer.Draw(target.framebuffer());
    const std::vector<uint8_t> pixels = target.Read();
    // A live match does not wait, so a slow frame is shown for as long as it took.
    const auto due = [&] {
      return start + NetTime(frames * 1'000'000 / VideoFile::kFramesPerSecond);
    };
    do {
      PHALANX_RETURN_IF_ERROR(video.Add(pixels));
    } while (++frames < most && playback == nullptr && due() < SteadyUnixTime());
    if (playback == nullptr) std::this_thread::sleep_for(due() - SteadyUnixTime());
    viewer.Update({}, options.size, kFrameSeconds);
  }
  PHALANX_RETURN_IF_ERROR(video.Finish());
  if (!options.json) fmt::print("{}: {} frames\n", options.video, frames);
  return frames;
}

}  // namespace

absl::Status RunHeadless(Session& session, const ViewerOptions& options) {
  PHALANX_ASSIGN_OR_RETURN(const auto context, HeadlessContext::Open());
  const RenderTarget target(options.size);
  Viewer viewer(session, options);
  PHALANX_RETURN_IF_ERROR(viewer.OpenPanels());
  if (session.playback() == nullptr) AwaitMatch(viewer, session, options);
  viewer.Update({}, options.size, 0);
  PHALANX_RETURN_IF_ERROR(viewer.status());
  Json saved;
  if (!options.screenshot.empty()) {
    viewer.Draw(target.framebuffer());
    PHALANX_RETURN_IF_ERROR(WritePng(target.Read(), options));
    const uint32_t tick = session.status().tick.count;
    saved["screenshot"] = options.screenshot;
    saved["tick"] = tick;
    if (!options.json) fmt::print("{}: tick {}\n", options.screenshot, tick);
  }
  if (!options.video.empty()) {
    PHALANX_ASSIGN_OR_RETURN(const int64_t frames, RecordVideo(viewer, session, target, options));
    saved["video"] = options.video;
    saved["frames"] = frames;
  }
  PHALANX_RETURN_IF_ERROR(viewer.status());
  if (options.json) fmt::print("{}\n", DumpJson(saved));
  return absl::OkStatus();
}

}  // namespace phalanx::viewer
