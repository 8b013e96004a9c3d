#include "viewer/app/video_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <vector>

namespace phalanx::viewer {

absl::Status VideoFile::Start(const std::string& path, Extent size) {
  path_ = path;
  // "file:" keeps a name from being taken for an option or a URL. H.264 needs even sides.
  std::vector<std::string> words = {"ffmpeg",
                                    "-loglevel",
                                    "error",
                                    "-y",
                                    "-f",
                                    "rawvideo",
                                    "-pixel_format",
                                    "rgba",
                                    "-video_size",
                                    fmt::format("{}x{}", size.width, size.height),
                                    "-framerate",
                                    std::to_string(kFramesPerSecond),
                                    "-i",
                                    "-",
                                    "-vf",
                                    "pad=ceil(iw/2)*2:ceil(ih/2)*2",
                                    "-pix_fmt",
                                    "yuv420p",
                                    "file:" + path};
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return IoFailure(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  std::signal(SIGPIPE, SIG_IGN);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  const int error = posix_spawnp(&encoder_, "ffmpeg", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (error != 0) {
    close(ends[1]);
    return IoFailure(fmt::format("--video needs the program ffmpeg: {}", std::strerror(error)));
  }
  pipe_ = ends[1];
  return absl::OkStatus();
}

absl::Status VideoFile::Add(std::span<const uint8_t> pixels) {
  while (!pixels.empty()) {
    const ssize_t written = write(pipe_, pixels.data(), pixels.size());
    if (written < 0 && errno != EINTR) return IoFailure(path_ + ": ffmpeg could not write it");
    pixels = pixels.subspan(std::max<ssize_t>(written, 0));
  }
  return absl::OkStatus();
}

absl::Status VideoFile::Finish() {
  if (pipe_ < 0) return absl::OkStatus();
  close(std::exchange(pipe_, -1));
  int outcome = 0;
  if (waitpid(encoder_, &outcome, 0) == encoder_ && outcome == 0) return absl::OkStatus();
  return IoFailure(path_ + ": ffmpeg could not write it");
}

}  // namespace phalanx::viewer
