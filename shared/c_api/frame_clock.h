#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "net/datagram.h"
#include "phalanx/client.h"

namespace phalanx::c_api {

// The most of a frame that a host or a replay plays. A battle that is too large for the machine
// then slows down, and does not owe ever more ticks.
inline constexpr double kLongestFrameSeconds = 0.25;
inline constexpr float kMostSpeed = 16;

inline NetTime NetTimeOf(double seconds) { return NetTime(std::llround(seconds * 1e6)); }

// The system's clock or, if the options have one, the game's. That is read only by Update, and is
// not followed backwards.
class FrameClock {
 public:
  explicit FrameClock(const phalanx_options& options) : read_(options.clock), user_(options.user) {}

  void Update() {
    constexpr double kMostSeconds = 1e11;
    if (read_ == nullptr) return;
    const double seconds = read_(user_);
    if (!std::isfinite(seconds) || std::abs(seconds) > kMostSeconds) return;
    if (!offset_) offset_ = now_ - NetTimeOf(seconds);
    now_ = std::max(now_, *offset_ + NetTimeOf(seconds));
  }
  NetTime now() const { return read_ != nullptr ? now_ : SteadyUnixTime(); }

 private:
  decltype(phalanx_options::clock) read_;
  void* user_;
  NetTime now_ = SteadyUnixTime();
  std::optional<NetTime> offset_;
};

}  // namespace phalanx::c_api
