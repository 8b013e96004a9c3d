#include "launch/game.h"

#include <fmt/core.h>

#include "program/installation.h"
#include "sim/core/extensions.h"

namespace phalanx {

int RunGame(CommandLine& line, const Registry& registry, const char* content, int argc,
            const char* const* argv) {
  if (const Failure failure = CheckNamed(registry)) {
    fmt::print(stderr, "error: {}\n", *failure);
    return 2;
  }
  SetSpareContent(content != nullptr ? content : "");
  return line.Run(argc, argv);
}

}  // namespace phalanx
