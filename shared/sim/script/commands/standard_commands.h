#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sim/core/registry.h"
#include "sim/script/command.h"
#include "sim/script/troops.h"

namespace phalanx {

inline void AddScriptCommands(Registry& registry, const std::vector<ScriptCommand>& commands) {
  for (const ScriptCommand& command : commands) registry.AddScriptCommand(command);
}

inline Angle DegreesOf(ScriptValue number) {
  return Angle::FromRaw(static_cast<int32_t>(number.bits * Angle::kTurn / (360 * kScriptOne)));
}

// Runs a command that does something to the troops in its first argument.
template <void (*kAct)(ScriptCall&, Troops&)>
void WithTroops(ScriptCall& call) {
  Troops troops(call.state, call[0]);
  kAct(call, troops);
  call.steps += troops.steps();
}

// Whom a message or a marker is for. With neither, it is for everyone.
struct Addressee {
  Ref<Team> team;
  Ref<Slot> slot;
};

// Reads such an argument. Nothing, and the call fails, if it is a group or an agent.
std::optional<Addressee> AddresseeOf(ScriptCall& call, size_t argument, std::string_view what);

// Shows the words in one argument to those in the next. False if there is nothing to show.
bool ShowMessage(ScriptCall& call, size_t words, Tick ends);

void RegisterMissionCommands(Registry& registry);
void RegisterArmyCommands(Registry& registry);
void RegisterStructureCommands(Registry& registry);
void RegisterEconomyCommands(Registry& registry);
void RegisterTableFunctions(Registry& registry);
void RegisterSourceCommands(Registry& registry);
void RegisterDirectingCommands(Registry& registry);
void RegisterScriptQueries(Registry& registry);

}  // namespace phalanx
