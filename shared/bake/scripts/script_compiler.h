#pragma once

#include <string>
#include <vector>

#include "bake/read/diagnostics.h"
#include "bake/scripts/names.h"
#include "bake/scripts/tokens.h"

namespace phalanx {

struct ScriptSource {
  Place file;
  std::string folder;  // Where its Lua file is looked for.
  std::vector<ScriptLine> lines;
};

// The names on its `group` lines. Timelines need them before the script can be compiled.
std::vector<std::string> GroupsOf(const ScriptSource& source);

// Checks a script and compiles it into the pack, which has all else that a script can name.
void CompileScript(ScriptSource& source, ScriptSymbols& names, Diagnostics& diagnostics);

}  // namespace phalanx
