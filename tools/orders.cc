#include "tools/orders.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "bake/bind/field_value.h"
#include "bake/bind/rules_choice.h"
#include "bake/read/text.h"
#include "io/spelling.h"
#include "launch/slot_name.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

// An argument as a field, so that it is read and written as content is.
Field FieldOf(const Argument& argument, const Pack& pack) {
  using Type = Argument::Type;
  const Vec2 size = pack.map[0].size();
  switch (argument.type) {
    case Type::kInt:
      return {.type = FieldType::kI32, .min = argument.min, .max = argument.max};
    case Type::kBool:
      return {.type = FieldType::kBool};
    case Type::kFixed:
      return {.type = FieldType::kFixed, .min = argument.min, .max = argument.max};
    case Type::kDegrees:
      return {.type = FieldType::kAngle};
    case Type::kChoice:
      return {.type = FieldType::kEnum, .choices = SplitNames(argument.choices)};
    case Type::kX:
      return {.type = FieldType::kFixed, .min = 0, .max = size.x.raw};
    case Type::kY:
      return {.type = FieldType::kFixed, .min = 0, .max = size.y.raw};
    case Type::kAgent:
      break;
  }
  return {.type = FieldType::kU32};
}

// The names of the rows that an argument can stand for.
std::vector<std::string> RowNamesOf(const Argument& argument, const Pack& pack) {
  std::vector<std::string> names;
  if (argument.table.empty()) return names;
  const ColumnList tables = TablesOf(pack);
  const ColumnView* table = tables.Find(argument.table);
  const Field* name = table != nullptr ? table->Find("name") : nullptr;
  for (uint32_t row = 0; name != nullptr && row < table->rows(); ++row)
    names.emplace_back(pack.Read(std::bit_cast<Text>(name->Read(table->row(row)))));
  return names;
}

Json ArgumentJson(const Argument& argument, int32_t value, const Pack& pack) {
  const std::vector<std::string> rows = RowNamesOf(argument, pack);
  if (const int64_t row = int64_t{value} - argument.first_row; row >= 0 && row < std::ssize(rows))
    return rows[row];
  const Field field = FieldOf(argument, pack);
  if (field.type == FieldType::kU32) return static_cast<uint32_t>(value);
  if (field.type == FieldType::kEnum) return value >= 0 ? Json(field.Format(value)) : Json(value);
  return *ParseJson(field.Format(value));
}

std::string TextOf(const Json& value) {
  return value.is_string() ? value.get<std::string>() : DumpJson(value);
}

absl::StatusOr<int64_t> ParseMember(const Json& line, std::string_view key, const Field& field) {
  const Json* member = FindMember(line, key);
  if (member == nullptr) return BadInput(Quote(key) + " is missing");
  const std::string text = TextOf(*member);
  absl::StatusOr<int64_t> value = ParseFieldValue(field, text);
  if (value.ok()) return value;
  return BadInput(fmt::format("{} {} {}", key, Quote(text), Message(value.status())));
}

absl::StatusOr<int64_t> ParseArgument(const Json& line, const Argument& argument,
                                      const Pack& pack) {
  const Json* member = FindMember(line, argument.name);
  absl::StatusOr<int64_t> number = ParseMember(line, argument.name, FieldOf(argument, pack));
  if (argument.table.empty() || member == nullptr || !member->is_string()) return number;
  const std::vector<std::string> rows = RowNamesOf(argument, pack);
  const auto row = std::ranges::find(rows, FoldName(TextOf(*member)), FoldName);
  if (row != rows.end()) return row - rows.begin() + argument.first_row;
  if (number.ok()) return number;
  return BadInput(fmt::format("{} {} is not one of the {}{}", argument.name, Quote(TextOf(*member)),
                              argument.table, Suggest(TextOf(*member), rows)));
}

absl::StatusOr<const CommandType*> FindType(const Json& line, const Registry& registry) {
  const Json* name = FindMember(line, "command");
  if (name == nullptr) return BadInput("'command' is missing");
  std::vector<std::string> known;
  for (const CommandType& type : registry.commands()) {
    if (FoldName(type.name) == FoldName(TextOf(*name))) return &type;
    known.emplace_back(type.name);
  }
  return BadInput(NeedsRulesOr(TextOf(*name), registry,
                               fmt::format("there is no command {}{}", Quote(TextOf(*name)),
                                           Suggest(TextOf(*name), known))));
}

absl::Status CheckKeys(const Json& line, const CommandType& type) {
  std::vector<std::string> known = {"tick", "slot", "command"};
  for (const Argument& argument : type.arguments) known.emplace_back(argument.name);
  if (!type.text.empty()) known.emplace_back(type.text);
  for (const auto& [key, value] : line.items()) {
    if (std::ranges::find(known, key) != known.end()) continue;
    return BadInput(
        fmt::format("{} has no argument {}{}", type.name, Quote(key), Suggest(key, known)));
  }
  return absl::OkStatus();
}

absl::StatusOr<TimedCommand> ParseOrder(const Json& line, const Pack& pack,
                                        const Registry& registry) {
  if (!line.is_object()) return BadInput("each line must be one JSON object");
  PHALANX_ASSIGN_OR_RETURN(const CommandType* type, FindType(line, registry));
  PHALANX_RETURN_IF_ERROR(CheckKeys(line, *type));
  PHALANX_ASSIGN_OR_RETURN(const int64_t tick,
                           ParseMember(line, "tick", {.type = FieldType::kU32}));

  // Tick 0 is the initial state and has no step, so an order for it runs on tick 1.
  TimedCommand order{.tick = {static_cast<uint32_t>(std::max<int64_t>(tick, 1))},
                     .command = {.code = type->code}};
  Command& command = order.command;
  if (const Json* slot = FindMember(line, "slot")) {
    PHALANX_ASSIGN_OR_RETURN(const uint16_t number, FindSlot(TextOf(*slot), pack));
    command.set_player_slot(number);
  } else if (!type->host_only) {
    return BadInput("'slot' is missing");
  }
  for (size_t i = 0; i < type->arguments.size(); ++i) {
    const Argument& argument = type->arguments[i];
    command.argument(i) = argument.fallback;
    if (!argument.required && FindMember(line, argument.name) == nullptr) continue;
    if (argument.first_rules > pack.rules())
      return BadInput(NeedsRules(argument.name, argument.first_rules));
    PHALANX_ASSIGN_OR_RETURN(const int64_t value, ParseArgument(line, argument, pack));
    command.argument(i) = static_cast<int32_t>(value);
  }
  if (const Json* text = FindMember(line, type->text)) command.text = TextOf(*text);
  if (command.text.size() > Command::kMaxText) {
    return BadInput(fmt::format("{} passes the limit of {} bytes", type->text, Command::kMaxText));
  }
  return order;
}

}  // namespace

absl::StatusOr<std::vector<TimedCommand>> ReadOrders(const std::string& path, const Pack& pack,
                                                     const Registry& registry) {
  const Registry resolved = registry.ForRules(pack.rules());
  Diagnostics diagnostics;
  const std::string text = ReadText(path, diagnostics).value_or("");
  std::vector<TimedCommand> orders;
  Place place(path);
  for (const std::string_view written : Split(text, '\n')) {
    place = place.AtLine(place.line() + 1);
    if (diagnostics.full()) break;
    const std::string_view bare = Trim(written);
    if (bare.empty() || bare.starts_with('#') || bare.starts_with("//")) continue;
    if (bare.starts_with('[') || bare == "{") {
      diagnostics.Error(place,
                        "each line must be one JSON object, with no list round them and no line "
                        "break within one");
      break;  // Every line of such a file would be an error.
    }
    const absl::StatusOr<Json> line = ParseJson(bare);
    if (line.ok() && FindMember(*line, "refused") != nullptr) continue;
    absl::StatusOr<TimedCommand> order =
        line.ok() ? ParseOrder(*line, pack, resolved) : line.status();
    if (order.ok()) {
      order->place = place;
      orders.push_back(*std::move(order));
    } else {
      diagnostics.Error(place, Message(order.status()));
    }
  }
  PHALANX_RETURN_IF_ERROR(diagnostics.ToStatus());
  std::ranges::sort(orders, {}, [](const TimedCommand& order) {
    return std::pair(order.tick, order.place.line());
  });
  return orders;
}

Json OrderJson(Tick tick, const Command& command, const Pack& pack, const Registry& registry) {
  Json line = {{"tick", tick.count}};
  if (command.player_slot() < pack.slots.size()) {
    line["slot"] = pack.Read(pack.slots[command.player_slot()].name);
  } else {
    line["slot"] =
        command.player_slot() == Command::kHostSlot ? Json() : Json(command.player_slot());
  }
  const CommandType* type = registry.FindCommand(command.code);
  line["command"] = type != nullptr ? Json(type->name) : Json(command.code);
  if (type == nullptr) return line;
  for (size_t i = 0; i < type->arguments.size(); ++i) {
    const Argument& argument = type->arguments[i];
    if (!argument.required && command.argument(i) == argument.fallback) continue;
    line[argument.name] = ArgumentJson(argument, command.argument(i), pack);
  }
  if (!type->text.empty()) line[type->text] = command.text;
  return line;
}

}  // namespace phalanx
