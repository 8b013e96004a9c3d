#pragma once

#include <cstdint>
#include <memory>

#include "state/machine.h"

namespace phalanx {

inline constexpr int kMaxThreads = 256;

// The cores that this process may use.
int AvailableCores();

// Names the calling thread, for profilers, and lowers its priority by `niceness`.
void SetUpThread(const char* name, int niceness);

// The core's parallel-for, on oneTBB. It runs exactly `count` threads, the caller's included, even
// where there are fewer cores.
class Threads final : public ParallelFor {
 public:
  explicit Threads(int count);
  ~Threads() override;

  void Run(uint32_t pieces, Job job) const override;

  int count() const { return count_; }

 private:
  struct Arena;

  int count_;
  std::unique_ptr<Arena> arena_;  // None for one thread.
};

}  // namespace phalanx
