#pragma once

#include <deque>
#include <set>
#include <string>

#include "sim/core/node_type.h"
#include "sim/core/registry.h"
#include "sim/script/command.h"

namespace phalanx {

// A copy of a registry that notes which tree nodes and script words run, and changes no result.
// Only one spy may exist at a time, and its worlds must play on one thread.
class SpyRegistry {
 public:
  explicit SpyRegistry(Registry original);
  SpyRegistry(const SpyRegistry&) = delete;
  SpyRegistry& operator=(const SpyRegistry&) = delete;

  const Registry& registry() const { return registry_; }

  // The names of the declarations that no world of this registry has run, SubTree aside.
  std::set<std::string> IdleNodes() const;
  std::set<std::string> IdleScriptWords() const;

 private:
  Registry registry_;
  std::deque<NodeType> nodes_;
  std::deque<ScriptCommand> words_;
};

}  // namespace phalanx
