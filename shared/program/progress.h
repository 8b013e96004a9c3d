#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace phalanx {

// A bar on stderr that appears only on a terminal, only once a job proves slow, and is wiped when
// the job ends. Any thread may advance it.
class ProgressBar {
 public:
  ProgressBar(std::string label, uint64_t total);
  ~ProgressBar();

  void Advance(uint64_t steps = 1);

 private:
  using Clock = std::chrono::steady_clock;

  const std::string label_;
  const uint64_t total_;
  const bool on_terminal_;
  std::mutex mutex_;
  uint64_t done_ = 0;
  bool drawn_ = false;
  Clock::time_point next_draw_;
};

}  // namespace phalanx
