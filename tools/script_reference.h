#pragma once

#include <string>

namespace phalanx {

class Registry;

// The script language's commands, functions and events, as Markdown.
std::string ScriptReference(const Registry& registry);

}  // namespace phalanx
