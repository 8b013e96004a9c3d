#include "c_api/engine.h"

#include <mutex>
#include <stdexcept>

#include "phalanx/programs.h"
#include "sim/core/extensions.h"

namespace phalanx::c_api {

Registry NamedRegistry() {
  Registry registry = ClientRegistry();
  if (const Failure failure = CheckNamed(registry)) throw std::logic_error(*failure);
  return registry;
}

// An exception must not unwind through the engine's stack frames, so it is caught and thrown again
// after the engine's callback returns.
void EngineThreads::Run(uint32_t pieces, Job job) const {
  struct Batch {
    Job job;
    std::mutex mutex;
    std::exception_ptr thrown;
  } batch{job};
  const auto run = [](void* context, uint32_t piece) {
    auto& own = *static_cast<Batch*>(context);
    try {
      own.job(piece);
    } catch (...) {
      const std::lock_guard lock(own.mutex);
      own.thrown = std::current_exception();
    }
  };
  callback_(user_, pieces, run, &batch);
  if (batch.thrown) std::rethrow_exception(batch.thrown);
}

}  // namespace phalanx::c_api
