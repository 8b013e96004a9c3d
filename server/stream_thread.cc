#include "server/stream_thread.h"

#include <utility>

namespace phalanx {

StreamThread::StreamThread(int threads)
    : pool_(threads), thread_([this](const std::stop_token& stop) { Run(stop); }) {}

StreamThreads StreamThread::Lend(TickObserver* observer) {
  const auto post = [this](std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(work));
    posted_.notify_one();
  };
  return {post, {&pool_}, static_cast<uint32_t>(pool_.count()), observer};
}

void StreamThread::Run(const std::stop_token& stop) {
  constexpr int kStreamNiceness = 8;
  SetUpThread("streams", kStreamNiceness);
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [this] { return !queue_.empty(); })) {
    const std::function<void()> work = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    work();
    lock.lock();
  }
}

}  // namespace phalanx
