#pragma once

#include <sys/types.h>

#include <span>
#include <string>

#include "io/status.h"
#include "viewer/windows/atlas_layout.h"

namespace phalanx::viewer {

// A video that the program ffmpeg encodes as its frames come. The name's ending gives the format.
class VideoFile {
 public:
  static constexpr int kFramesPerSecond = 30;

  VideoFile() = default;
  VideoFile(const VideoFile&) = delete;
  ~VideoFile() { Finish().IgnoreError(); }

  absl::Status Start(const std::string& path, Extent size);
  // RGBA, from the top row.
  absl::Status Add(std::span<const uint8_t> pixels);
  absl::Status Finish();

 private:
  std::string path_;
  int pipe_ = -1;
  pid_t encoder_ = 0;
};

}  // namespace phalanx::viewer
