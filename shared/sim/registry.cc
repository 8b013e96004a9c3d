#include "sim/registry.h"

#include <stdexcept>

#include "sim/ai/node.h"

namespace phalanx {

void Registry::AddCommand(CommandType type) {
  if (FindCommand(type.code) != nullptr || FindCommand(type.name) != nullptr) {
    throw std::logic_error(std::string(type.name) + ": the command's name or code is taken");
  }
  commands_.push_back(std::move(type));
}

const NodeType* Registry::FindNodeType(std::string_view name) const {
  for (const NodeType* type : node_types_) {
    for (const std::string_view spelling : SplitNames(type->names)) {
      if (spelling == name) return type;
    }
  }
  return nullptr;
}

const CommandType* Registry::FindCommand(uint16_t code) const {
  for (const CommandType& type : commands_) {
    if (type.code == code) return &type;
  }
  return nullptr;
}

const CommandType* Registry::FindCommand(std::string_view name) const {
  for (const CommandType& type : commands_) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

}  // namespace phalanx
