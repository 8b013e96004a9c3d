#include "sim/core/registry.h"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "sim/content/pack.h"
#include "sim/core/folded_name.h"
#include "sim/core/node_type.h"
#include "sim/core/script_command.h"
#include "sim/core/source_type.h"

namespace phalanx {
namespace {

void RequireOfDeclaration(bool holds, std::string_view name, const char* rule) {
  if (!holds) throw std::logic_error(std::string(name) + ": " + rule);
}

// Each is a list of spellings, separated by spaces.
bool ShareAName(std::string_view names, std::string_view others) {
  for (const std::string_view name : SplitNames(names)) {
    for (const std::string_view other : SplitNames(others)) {
      if (FoldedName(name) == FoldedName(other)) return true;
    }
  }
  return false;
}

}  // namespace

template <class Type>
void Registry::YieldName(std::string_view games_names, Type& built_in,
                         std::string_view Type::* names) {
  if (!adding_game_ || built_in.rules.first == 1 || !ShareAName(games_names, built_in.*names))
    return;
  const auto name = std::make_shared<std::string>(kBuiltInPrefix);
  built_in.*names = name->append(SplitNames(built_in.*names)[0]);
  renamed_.push_back(name);
}

template <class Type>
void Registry::YieldName(std::string_view games_names, const Type*& built_in,
                         std::string_view Type::* names) {
  if (!adding_game_ || built_in->rules.first == 1) return;
  const auto copy = std::make_shared<Type>(*built_in);
  YieldName(games_names, *copy, names);
  if ((*copy).*names == built_in->*names) return;
  built_in = copy.get();
  renamed_.push_back(copy);
}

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
  for (PublicEventType& other : public_events_) YieldName(type.name, other, &PublicEventType::name);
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

void Registry::AddSystem(System system) {
  system.from_game = adding_game_;
  systems_.push_back(system);
}

void Registry::AddSourceType(const SourceType& type) {
  for (const SourceType*& other : source_types_) YieldName(type.name, other, &SourceType::name);
  source_types_.push_back(&type);
}

void Registry::AddNodeType(const NodeType& type) {
  for (const NodeType*& other : node_types_) YieldName(type.names, other, &NodeType::names);
  node_types_.push_back(&type);
}

void Registry::AddScriptCommand(const ScriptCommand& command) {
  for (const ScriptCommand*& other : script_commands_)
    YieldName(command.name, other, &ScriptCommand::name);
  script_commands_.push_back(&command);
}

void Registry::AddGameTable(GameTable table) {
  const std::string& name = table.name();
  RequireOfDeclaration(Extension::IsName(name) && name.find('.') == name.npos, name,
                       "a table's name is 1 to 64 of a-z, 0-9, '_' and '-'");
  RequireOfDeclaration(table.audience() == Audience::kSeen || table.audience() == Audience::kNobody,
                       name, "a table's audience is kSeen or kNobody");
  Pack so_far;
  so_far.game_tables = tables_;
  std::vector<std::string> unit_columns = {"id", "model", "base"};
  const ColumnList others = AllTablesOf(so_far);
  const auto note_columns = [&](std::string_view of) {
    for (const Field& field : others.Find(of)->fields)
      unit_columns.push_back(FoldedName(field.name));
  };
  note_columns(Unit::kTable);
  for (const GameTable& other : tables_) {
    RequireOfDeclaration(!other.HasRowsOf(table), name, "its type is declared twice");
    if (other.role() == GameTable::Role::kUnitColumns) note_columns(other.name());
  }
  for (const ColumnView& other : others) {
    RequireOfDeclaration(FoldedName(other.name) != FoldedName(name), name,
                         "the table's name is taken");
  }

  ColumnList own;
  std::vector<std::string> taken;
  if (table.role() == GameTable::Role::kUnitColumns) taken = unit_columns;
  for (const Field& field : table.AddTo(own).fields) {
    RequireOfDeclaration(std::ranges::count(taken, FoldedName(field.name)) == 0,
                         name + "." + field.name, "the column's name is taken");
    taken.push_back(FoldedName(field.name));
    RequireOfDeclaration(
        field.name != "name" || (field.type == FieldType::kText && field.count == 1), name,
        "`name` holds a row's id, and must be a Text");
  }
  if (table.role() == GameTable::Role::kTrack) {
    RequireOfDeclaration(
        others.Find(Timeline::kTable)->Find(table.track()) == nullptr && table.track() != "format",
        table.track(), "a timeline has that key already");
  }
  tables_.push_back(std::move(table));
}

void Registry::AddGameTrigger(GameTrigger trigger) {
  RequireOfDeclaration(
      Extension::IsName(trigger.name) && trigger.name.find_first_of("-.") == trigger.name.npos,
      trigger.name, "a trigger's name is 1 to 64 of a-z, 0-9 and '_'");
  const std::vector<std::string_view> built_ins = SplitNames(NamesOf(ScriptEvent{}));
  const auto same = [&](std::string_view other) { return ShareAName(trigger.name, other); };
  // Release 1.0's events end with `signal`. A later one gives way to the game's.
  const auto released = std::span(built_ins).first(static_cast<size_t>(ScriptEvent::kSignal) + 1);
  RequireOfDeclaration(std::ranges::none_of(released, same) &&
                           std::ranges::none_of(triggers_, same, &GameTrigger::name),
                       trigger.name, "the trigger's name is taken");
  RequireOfDeclaration(trigger.fields.size() <= GameTrigger::kMostFields, trigger.name,
                       "a trigger has at most 16 fields");
  for (const Field& field : trigger.fields) {
    const bool is_point = field.type == FieldType::kFixed && field.count == 2;
    RequireOfDeclaration((field.count == 1 || is_point) && field.type != FieldType::kSlice &&
                             field.name.find('.') == field.name.npos,
                         std::string(trigger.name) + "." + field.name,
                         "a trigger's field is one value or a Vec2, and no list or record");
  }
  triggers_.push_back(std::move(trigger));
}

bool Registry::HasPart(const void* tag) const {
  return std::ranges::count(parts_, tag, &PartType::tag) > 0;
}

const GameTrigger* Registry::FindTrigger(std::string_view name) const {
  for (const GameTrigger& trigger : triggers_) {
    if (FoldedName(trigger.name) == FoldedName(name)) return &trigger;
  }
  return nullptr;
}

void Registry::AddCommand(CommandType type) {
  for (CommandType& other : commands_) {
    YieldName(type.name, other, &CommandType::name);
    RequireOfDeclaration(
        !other.rules.Overlaps(type.rules) || (other.code != type.code && other.name != type.name),
        type.name, "the command's name or code is taken");
  }
  RequireOfDeclaration(type.arguments.size() <= Command::kMaxArguments, type.name,
                       "a command has at most eight arguments");
  if (!extensions_.empty()) {
    RequireOfDeclaration(type.code >= CommandType::kFirstGameCode, type.name,
                         "a game's commands have codes from 1024");
    RequireOfDeclaration(type.apply != nullptr, type.name, "the command has no `apply`");
  }
  // Release 1.0 promised games that these two names are enough to say so.
  type.to_squads |= adding_game_ && type.arguments.size() >= 2 &&
                    type.arguments[0].name == "squad" && type.arguments[1].name == "count";
  type.from_high_slots |= !adding_game_;
  commands_.push_back(std::move(type));
}

size_t Registry::CountDeclarations() const {
  return parts_.size() + systems_.size() + commands_.size() + node_types_.size() +
         source_types_.size() + script_commands_.size() + tables_.size() + triggers_.size();
}

void Registry::EndBuiltIns() {
  adding_game_ = true;
  built_ins_ = CountDeclarations();
}

Registry Registry::ForRules(uint32_t version) const {
  Registry resolved = *this;
  const auto lacks = [version](const auto& type) { return !type.rules.Has(version); };
  std::erase_if(resolved.parts_, lacks);
  std::erase_if(resolved.systems_, lacks);
  std::erase_if(resolved.pack_checks_, lacks);
  const auto keep_named = [&](auto& types, auto range, auto names) {
    std::erase_if(types, [&](const auto& type) {
      const RulesRange rules = std::invoke(range, type);
      if (rules.first > version)
        resolved.later_names_.emplace_back(std::invoke(names, type), rules.first);
      return !rules.Has(version);
    });
  };
  keep_named(resolved.commands_, &CommandType::rules, &CommandType::name);
  keep_named(resolved.public_events_, &PublicEventType::rules, &PublicEventType::name);
  keep_named(resolved.source_types_, &SourceType::rules, &SourceType::name);
  keep_named(resolved.node_types_, &NodeType::rules, &NodeType::names);
  keep_named(resolved.script_commands_, &ScriptCommand::rules, &ScriptCommand::name);
  return resolved;
}

std::optional<uint32_t> Registry::LaterRulesWith(std::string_view name) const {
  for (const auto& [names, first] : later_names_) {
    if (ShareAName(name, names)) return first;
  }
  return std::nullopt;
}

const PublicEventType* Registry::FindEvent(std::string_view name) const {
  for (const PublicEventType& type : public_events_) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

const SourceType* Registry::FindSourceType(std::string_view name) const {
  for (const SourceType* type : source_types_) {
    if (type->name == name) return type;
  }
  return nullptr;
}

const NodeType* Registry::FindNodeType(std::string_view name) const {
  for (const NodeType* type : node_types_) {
    // Few types have the name as any part of theirs, and only those are worth splitting.
    if (type->names.find(name) == std::string_view::npos) continue;
    if (std::ranges::count(SplitNames(type->names), name) > 0) return type;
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
