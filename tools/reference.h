#pragma once

#include <string>

namespace phalanx {

class Registry;

// Every table, key and command as Markdown, made from their declarations.
std::string ContentReference(const Registry& registry);

}  // namespace phalanx
