#pragma once

#include "program/command_line.h"

namespace phalanx {

class Registry;

// Adds `import` and `export` to the subcommand `content`.
void AddCharacterCommands(Subcommand& content, const Registry& registry);

}  // namespace phalanx
