#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/script/scripts.h"

namespace phalanx {

// Budgets are counted in steps and not in time, as they decide what happens on which tick.
constexpr int64_t kStepsWithoutWaiting = 20'000;   // Past this a run is stopped.
constexpr int64_t kStepsOfBlockPerTick = 100'000;  // Past these two, runs wait for the next tick.
constexpr int64_t kStepsPerTick = 200'000;
constexpr uint32_t kDeepestCall = 64;
constexpr uint32_t kMostStartedRuns = 1024;  // Of one block, by `start`.

// The interpreter's buffers, kept so that a steady tick allocates nothing.
struct ScriptScratch {
  std::vector<ScriptValue> stack;
  std::vector<int64_t> steps_of_block;
  std::string text;
};

// Gives each run that is due its turn, which lasts until it waits or ends.
void RunDueBlocks(State& state);

}  // namespace phalanx
