#include "program/threads.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace phalanx {

struct Threads::Arena {
  explicit Arena(int count) : tasks(count) {}

  // oneTBB caps its threads at the cores, and of several caps it obeys the lowest. So there is one
  // high cap, the same for all, and each arena holds its own count.
  tbb::global_control cap{tbb::global_control::max_allowed_parallelism, kMaxThreads};
  tbb::task_arena tasks;
};

int AvailableCores() { return std::min(tbb::info::default_concurrency(), kMaxThreads); }

Threads::Threads(int count)
    : count_(count), arena_(count > 1 ? std::make_unique<Arena>(count) : nullptr) {}

Threads::~Threads() = default;

void Threads::Run(uint32_t pieces, Job job) const {
  if (!arena_) {
    for (uint32_t piece = 0; piece < pieces; ++piece) job(piece);
    return;
  }
  // The caller has already cut the work into pieces that are each worth a task.
  arena_->tasks.execute([&] {
    tbb::parallel_for(
        uint32_t{0}, pieces, [&](uint32_t piece) { job(piece); }, tbb::simple_partitioner());
  });
}

}  // namespace phalanx
