#include "program/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace phalanx {
namespace {

constexpr uint64_t kWidth = 30;
constexpr std::chrono::milliseconds kFirstDraw(300);
constexpr std::chrono::milliseconds kRedraw(100);

}  // namespace

ProgressBar::ProgressBar(std::string label, uint64_t total)
    : label_(std::move(label)),
      total_(std::max<uint64_t>(total, 1)),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_draw_(Clock::now() + kFirstDraw) {}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::Advance(uint64_t steps) {
  if (!on_terminal_) return;
  const std::lock_guard lock(mutex_);
  done_ = std::min(done_ + steps, total_);
  if (Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + kRedraw;
  drawn_ = true;
  fmt::print(stderr, "\r{} [{:<{}}] {}/{}\033[K", label_, std::string(done_ * kWidth / total_, '#'),
             kWidth, done_, total_);
}

}  // namespace phalanx
