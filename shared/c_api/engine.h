#pragma once

#include "phalanx/client.h"
#include "sim/core/registry.h"
#include "sim/core/state.h"

// What a client and a host both take from the game that embeds them.

namespace phalanx::c_api {

// The game's registry. It throws if that is not sound.
Registry NamedRegistry();

// Runs the core's parallel loops on the engine's worker threads.
class EngineThreads final : public ParallelFor {
 public:
  using Callback = decltype(phalanx_options::parallel_for);

  EngineThreads(Callback callback, void* user) : callback_(callback), user_(user) {}
  void Run(uint32_t pieces, Job job) const override;

  // It has no threads if the engine gave no callback.
  Machine machine() const {
    Machine machine;
    if (callback_ != nullptr) machine.threads = this;
    return machine;
  }

 private:
  Callback callback_;
  void* user_;
};

}  // namespace phalanx::c_api
