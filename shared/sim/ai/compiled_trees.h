#pragma once

#include <vector>

#include "sim/content/pack.h"
#include "sim/core/node_type.h"
#include "sim/core/setup.h"

namespace phalanx {

struct PackCheck;

// The pack's trees, ready to run and shared by all agents.
class CompiledTrees {
 public:
  explicit CompiledTrees(const Setup& setup);

  const Node& RootOf(const Tree& tree) const { return nodes_[tree.nodes.first]; }
  uint32_t RowOf(const Node& node) const { return static_cast<uint32_t>(&node - nodes_.data()); }

  static void Check(PackCheck& check);

 private:
  std::vector<Node> nodes_;
};

}  // namespace phalanx
