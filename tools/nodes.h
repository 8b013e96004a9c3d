#pragma once

#include <string>

namespace phalanx {

class Registry;

// The tree nodes that Groot2 does not know already, as a palette for it to import.
std::string NodePalette(const Registry& registry);

// Every tree node as Markdown.
std::string NodeReference(const Registry& registry);

}  // namespace phalanx
