#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "host/host_options.h"
#include "program/threads.h"

namespace phalanx {

// The thread that makes streams' updates, and the pool that helps it. It runs at a low priority, so
// that where cores are short the streams slow down and the tick does not.
class StreamThread {
 public:
  // `threads` counts this one.
  explicit StreamThread(int threads);

  // For a match's HostOptions. This must outlive the match.
  StreamThreads Lend(TickObserver* observer);

 private:
  void Run(const std::stop_token& stop);

  const Threads pool_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> queue_;
  std::jthread thread_;  // It uses all the above, so it is stopped first.
};

}  // namespace phalanx
