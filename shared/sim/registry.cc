#include "sim/registry.h"

#include <stdexcept>

#include "sim/ai/node.h"

namespace phalanx {
namespace {

void RequireOfDeclaration(bool holds, std::string_view name, const char* rule) {
  if (!holds) throw std::logic_error(std::string(name) + ": " + rule);
}

}  // namespace

bool Extension::IsName(std::string_view name) {
  return !name.empty() && name.size() <= 64 &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-.") == name.npos;
}

void Registry::AddExtension(std::string_view name, uint32_t version) {
  RequireOfDeclaration(Extension::IsName(name), name,
                       "an extension's name is 1 to 64 of a-z, 0-9, '_', '-' and '.'");
  for (const Extension& other : extensions_)
    RequireOfDeclaration(other.name != name, name, "the extension is added twice");
  RequireOfDeclaration(extensions_.size() < Extension::kMost, name, "the limit is 64 extensions");
  extensions_.push_back({name, version});
}

void Registry::AddRules(const Rules& rules) {
  RequireOfDeclaration(rules.version == latest_rules() + 1, "rules", "a version is out of order");
  rules_.push_back(rules);
}

void Registry::Publish(PublicEventType type) {
  RequireOfDeclaration(FindEvent(type.name) == nullptr, type.name, "the event's name is taken");
  RequireOfDeclaration(type.audience != Audience::kNobody, type.name,
                       "an event for nobody needs no name");
  RequireOfDeclaration(!type.fields.empty() && type.fields[0].type == FieldType::kAgent, type.name,
                       "an event's first field must be an AgentId");
  uint32_t described = 0;
  for (const Field& field : type.fields) described += field.size();
  RequireOfDeclaration(described == type.size, type.name, "Describe must list every member");
  public_events_.push_back(std::move(type));
}

void Registry::AddCommand(CommandType type) {
  RequireOfDeclaration(FindCommand(type.code) == nullptr && FindCommand(type.name) == nullptr,
                       type.name, "the command's name or code is taken");
  RequireOfDeclaration(type.arguments.size() <= Command{}.arguments.size(), type.name,
                       "a command has at most six arguments");
  if (!extensions_.empty()) {
    RequireOfDeclaration(type.code >= CommandType::kFirstGameCode, type.name,
                         "a game's commands have codes from 1024");
    RequireOfDeclaration(type.apply != nullptr, type.name, "the command has no `apply`");
  }
  commands_.push_back(std::move(type));
}

const PublicEventType* Registry::FindEvent(std::string_view name) const {
  for (const PublicEventType& type : public_events_) {
    if (type.name == name) return &type;
  }
  return nullptr;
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
