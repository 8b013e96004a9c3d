#pragma once

#include "program/command_line.h"

namespace phalanx {

class Registry;

// Runs a program's command line, after checking that the registry's extensions are all named.
// `content` is as in phalanx/programs.h.
int RunGame(CommandLine& line, const Registry& registry, const char* content, int argc,
            const char* const* argv);

}  // namespace phalanx
