#pragma once

#include <string>
#include <vector>

#include "bake/bind/binder.h"
#include "bake/trees/blackboards.h"
#include "bake/trees/tree_library.h"
#include "sim/content/pack.h"
#include "sim/core/node_type.h"

namespace phalanx {

class Registry;

// A port is a variable or a constant to be read later, or else a number that is known already.
struct DraftPort {
  Variable* variable = nullptr;
  int64_t known = 0;
  const PortType* type = nullptr;
};

// A tree node in intermediate form: subtrees are inlined, but no memory is laid out yet.
struct Draft {
  const NodeType* type = nullptr;
  std::string label;
  Place place;
  std::vector<DraftPort> ports;
  std::vector<Draft> children;
};

struct DraftTree {
  Draft root;
  std::vector<Variable*> variables;
};

// The intermediate form of each of the library's trees, in order. They are complete only if there
// is no error.
std::vector<DraftTree> DraftTrees(const TreeLibrary& library, const Registry& registry,
                                  const Binder& binder, const Pack& pack, Blackboards& boards,
                                  Diagnostics& diagnostics);

}  // namespace phalanx
