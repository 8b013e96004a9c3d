#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "sim/world.h"

namespace phalanx {

// Makes the ticks of a battle that is being played for the first time: it answers the script's
// calls to Lua, and logs what the script reports. It keeps nothing that a tick depends on, so it
// can take over any world at any tick.
class ScriptHost {
 public:
  using Log = std::function<void(bool warning, const std::string& line)>;

  // Further calls wait for the next tick.
  static constexpr size_t kMostCallsPerTick = 16;
  static constexpr int64_t kMostStepsPerTick = 1'000'000;

  explicit ScriptHost(Log log = {}) : log_(std::move(log)) {}

  // Puts the answers at the front of `commands`, in place of any that were there, and advances.
  uint64_t Advance(World& world, std::vector<Command>& commands, TickObserver* observer = nullptr);
  uint64_t Advance(World& world, TickObserver* observer = nullptr);

 private:
  void LogReports(const World& world);

  Log log_;
  std::map<uint32_t, uint64_t> faults_of_line_;
};

}  // namespace phalanx
