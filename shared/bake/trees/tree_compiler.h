#pragma once

#include "bake/bind/binder.h"
#include "bake/trees/tree_library.h"
#include "sim/content/pack.h"

namespace phalanx {

class Registry;

// Gives the trees their rows, so that units and skills can refer to them.
void NameTrees(const TreeLibrary& library, Binder& binder);

// Writes every tree into the pack as flat nodes. The pack's skills must be bound already.
void CompileTrees(const TreeLibrary& library, const Registry& registry, const Binder& binder,
                  Pack& pack, Diagnostics& diagnostics);

}  // namespace phalanx
