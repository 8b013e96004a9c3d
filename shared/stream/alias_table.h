#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "state/handles.h"

namespace phalanx {

// The agents that a team sees, by alias. The thread that makes the team's stream writes it, and the
// tick's thread reads it to translate commands.
class AliasTable {
 public:
  struct Change {
    uint32_t alias = 0;
    AgentId agent;  // None once it is out of sight.
  };

  void Apply(std::span<const Change> changes) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [alias, agent] : changes) {
      if (alias >= agents_.size()) agents_.resize(alias + 1);
      agents_[alias] = agent;
    }
  }

  // The agent that has this alias, if it is in sight.
  AgentId Resolve(uint32_t alias) const {
    const std::scoped_lock lock(mutex_);
    return alias < agents_.size() ? agents_[alias] : AgentId{};
  }

 private:
  mutable std::mutex mutex_;
  std::vector<AgentId> agents_;
};

}  // namespace phalanx
