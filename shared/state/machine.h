#pragma once

#include <cstdint>

namespace phalanx {

// A borrowed callable that does one numbered piece of work. Unlike std::function it never
// allocates.
class Job {
 public:
  template <class Callable>
  explicit Job(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, uint32_t piece) {
          (*static_cast<const Callable*>(erased))(piece);
        }) {}

  void operator()(uint32_t piece) const { call_(callable_, piece); }

 private:
  const void* callable_;
  void (*call_)(const void*, uint32_t);
};

// The thread pool that the caller provides to the core.
class ParallelFor {
 public:
  virtual ~ParallelFor() = default;

  // Calls `job` once for each piece below `pieces`, in any order and on any threads, and returns
  // when all are done.
  virtual void Run(uint32_t pieces, Job job) const = 0;
};

enum class Simd : uint8_t {
  kAuto,      // The widest kernels that this processor runs.
  kPortable,  // The plain loops that specify them.
};

// The threads and the SIMD level to run with. Neither can change a result.
struct Machine {
  const ParallelFor* threads = nullptr;  // Borrowed. With none, all work is on the caller's thread.
  Simd simd = Simd::kAuto;

  template <class Callable>
  void ForEach(uint32_t pieces, const Callable& callable) const {
    if (threads != nullptr && pieces > 1) {
      threads->Run(pieces, Job(callable));
    } else {
      for (uint32_t piece = 0; piece < pieces; ++piece) callable(piece);
    }
  }
};

// The instruction set that a choice comes to here, such as "AVX2" or "portable".
const char* SimdName(Simd simd);

}  // namespace phalanx
