#include "host/command_translation.h"

#include "sim/core/registry.h"
#include "stream/squad_selection.h"
#include "stream/squad_summary.h"

namespace phalanx {
namespace {

// Corrects the parts of a command whose meaning depends on the whole selection, so that together
// they do what one command would.
Refusal ReconcileParts(const World& world, std::span<const uint32_t> squads,
                       std::vector<Command>& parts) {
  const Command first = parts[0];
  const bool queue = first.arguments[2] != 0;
  if (Is(first, CommandCode::kForm)) {
    // The line's ends must be on the map before any arithmetic is done on them.
    if (const Refusal refusal = world.Check(first); refusal != Refusal::kNone) return refusal;
    parts.clear();
    for (LineStretch stretch :
         ShareLine(world.Get<Squads>().squads, squads, {{first.argument(3)}, {first.argument(4)}},
                   {{first.argument(5)}, {first.argument(6)}})) {
      stretch.squads.queue = queue;
      parts.push_back(FormCommand(first.slot, stretch.squads, stretch.left, stretch.right));
    }
  } else if (Is(first, CommandCode::kMerge)) {
    const Refusal refusal = world.Check(first);
    if (refusal != Refusal::kNone && refusal != Refusal::kNotAllowed) return refusal;
    parts = MergeCommands(world.state(), first.slot, squads);
    if (parts.empty() || queue) return Refusal::kNotAllowed;
  } else if (Is(first, CommandCode::kSplit)) {
    // It is enough that one of the squads can split.
    std::erase_if(parts,
                  [&](const Command& part) { return world.Check(part) == Refusal::kNotAllowed; });
    if (parts.empty()) return Refusal::kNotAllowed;
  }
  return Refusal::kNone;
}

}  // namespace

Refusal TranslateCommand(const World& world, const AliasTable& aliases, const Ticket& ticket,
                         Command command, std::vector<Command>& parts) {
  const CommandType& type = *world.registry().FindCommand(command.code);
  const std::vector<Argument>& arguments = type.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    int32_t& value = command.argument(i);
    if (arguments[i].type != Argument::Type::kAgent || value == Command::kAbsent) continue;
    const AgentId id = aliases.Resolve(static_cast<uint32_t>(value));
    if (!id) return Refusal::kHiddenTarget;
    value = static_cast<int32_t>(id.raw);
  }
  parts = {command};
  if (!type.to_squads) return Refusal::kNone;

  const std::vector<uint16_t> own = SquadsOf(world.state(), ticket.slot, ticket.team);
  const int64_t first = command.arguments[0];
  const int64_t count = command.arguments[1];
  if (first < 0 || count < 1) return Refusal::kOutOfRange;
  if (first + count > std::ssize(own)) return Refusal::kNotYours;
  parts.clear();
  const std::vector<uint32_t> squads(own.begin() + first, own.begin() + first + count);
  for (const uint32_t squad : squads) {
    const auto number = static_cast<int32_t>(squad);
    if (parts.empty() || parts.back().arguments[0] + parts.back().arguments[1] != number) {
      command.arguments[0] = number;
      command.arguments[1] = 0;
      parts.push_back(command);
    }
    ++parts.back().arguments[1];
  }
  return parts.size() > 1 ? ReconcileParts(world, squads, parts) : Refusal::kNone;
}

}  // namespace phalanx
