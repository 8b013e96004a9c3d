#include "sim/script/scripts.h"

#include <algorithm>

#include "sim/content/army_layout.h"
#include "sim/core/registry.h"
#include "sim/script/areas.h"
#include "sim/script/command.h"
#include "sim/script/commands/standard_commands.h"
#include "sim/script/interpreter.h"
#include "sim/script/lua_answers.h"
#include "sim/script/markers.h"
#include "sim/script/script_check.h"
#include "sim/script/timelines.h"
#include "sim/script/triggers.h"

namespace phalanx {
namespace {

Ref<Group> GroupNamed(const Pack& pack, std::string_view name) {
  for (uint32_t row = 0; row < pack.script.groups.rows(); ++row) {
    if (pack.Read(pack.script.groups[row].label) == name) return Ref<Group>::At(row);
  }
  return {};
}

// These two take the whole State, as a script's commands may change any of it.
void RunScripts(State& state, const Pack& pack) {
  if (pack.script.file.empty()) return;
  const Tick now = state.clock().now;
  Scripts& scripts = state.Get<Scripts>();
  std::erase_if(scripts.messages,
                [now](const ScriptMessage& message) { return message.ends <= now; });
  FireTimedTriggers(state);
  AdvanceTimelines(state);
  RunDueBlocks(state);
  std::erase_if(scripts.portraits, [&](const MessagePortrait& portrait) {
    return std::ranges::count(scripts.messages, portrait.message, &ScriptMessage::number) == 0;
  });
  FollowMarkers(state);
}

// Events do not outlast their tick, so they become runs here, which are state.
void FireTriggers(State& state, const Pack& pack) {
  if (pack.script.file.empty()) return;
  FireBattleTriggers(state);
  WatchAreas(state);
}

}  // namespace

Scripts::Scripts(const Setup& setup)
    : running(setup.pack.script.blocks.size()), fired(setup.pack.script.triggers.size()) {
  const Pack& pack = setup.pack;
  if (pack.script.file.empty()) return;
  counters.resize(1);
  for (const ScriptImport& import : pack.script.imports)
    imports_.push_back(FindScriptCommand(setup.registry, pack.script.Read(import.label)));
  for (const ScriptVariable& variable : pack.script.variables)
    variables.push_back(Constant(pack, variable.type, variable.initial));
  for (const Slot& slot : pack.slots) names.push_back(Keep(pack.Read(slot.name)));
  for (const Army& army : pack.armies) {
    const Ref<Group> group = GroupNamed(pack, pack.Read(army.group));
    const ArmyLayout layout(pack, army);
    for (uint32_t squad = 0; squad < layout.squads(); ++squad) {
      if (layout.BlockOf(squad).count > 0) group_of.push_back(group);
    }
  }
}

void Scripts::Declare(ColumnList& columns) {
  columns.Add("script_runs", runs, Rows::kAny);
  columns.Add("script_stack", stack, Rows::kAny);
  columns.Add("script_values", variables, Rows::kFixed);
  columns.Add("player_names", names, Rows::kFixed);
  columns.Add("messages", messages, Rows::kAny);
  columns.Add("script_words", text, Rows::kAny);
  columns.Add("script_running", running, Rows::kFixed);
  columns.Add("triggers_fired", fired, Rows::kFixed).Range(0, 1);
  columns.Add("group_of_squad", group_of, Rows::kAny);
  columns.Add("script_counters", counters, Rows::kFixed);
  columns.Add("message_portraits", portraits, Rows::kAny, Audience::kNobody, SinceRules(2));
}

// The interpreter checks where a run is and what it finds on its stack as it goes.
Failure Scripts::Check(const State& state) const {
  const auto sound = [&](ScriptValue value) {
    return IsValidValue(state.pack(), value, text.size());
  };
  const auto sound_words = [&](ScriptValue value) { return value.has_text() && sound(value); };
  if (!std::ranges::all_of(stack, sound) || !std::ranges::all_of(variables, sound) ||
      !std::ranges::all_of(names, sound_words) ||
      !std::ranges::all_of(messages, sound_words, &ScriptMessage::words)) {
    return "a script has a value that does not fit its type";
  }
  uint64_t taken = 0;
  for (const ScriptRun& run : runs) {
    if (run.first < taken) return "two runs of a script share their values";
    taken = uint64_t{run.first} + run.size;
  }
  if (taken > stack.size()) return "a run of a script has lost its values";
  return std::nullopt;
}

ScriptValue Scripts::Keep(std::string_view words, ScriptType type) {
  words = words.substr(0, kLongestScriptText);
  const auto value = ScriptValue::Pair(type, text.rows(), std::ssize(words));
  text.insert(text.end(), words.begin(), words.end());
  return value;
}

ScriptValue Scripts::Constant(const Pack& pack, ScriptType type, int64_t operand) {
  const ScriptValue value{operand, type};
  if (!value.has_text()) return value;
  const ScriptText run{static_cast<uint32_t>(value.high()), static_cast<uint32_t>(value.low())};
  return Keep(pack.script.Read(run), type);
}

bool Scripts::Start(const Pack& pack, Ref<ScriptBlock> block,
                    std::span<const ScriptValue> arguments, uint8_t generation) {
  if (running[block.index] >= kMostRunsOfBlock || stack.size() >= kMostValues) return false;
  ++running[block.index];
  const ScriptBlock& code = pack.script.blocks[block];
  runs.push_back({.next = code.entry,
                  .first = stack.rows(),
                  .size = code.variables,
                  .block = block,
                  .generation = generation});
  stack.insert(stack.end(), arguments.begin(), arguments.end());
  stack.resize(runs.back().first + code.variables);
  return true;
}

void Scripts::End(ScriptRun& run) {
  if (run.status != RunStatus::kOver) --running[run.block.index];
  run.status = RunStatus::kOver;
}

void Scripts::Sweep() {
  std::erase_if(runs, [](const ScriptRun& run) { return run.status == RunStatus::kOver; });
  old_stack_.swap(stack);
  stack.clear();
  for (ScriptRun& run : runs) {
    const auto values = std::span(old_stack_).subspan(run.first, run.size);
    run.first = stack.rows();
    stack.insert(stack.end(), values.begin(), values.end());
  }

  old_text_.swap(text);
  text.clear();
  const auto keep = [this](ScriptValue& value) {
    if (!value.has_text()) return;
    const char* first = reinterpret_cast<const char*>(old_text_.data()) + value.high();
    value = Keep({first, static_cast<size_t>(value.low())}, value.type);
  };
  for (Column<ScriptValue>* values : {&variables, &names, &stack})
    std::ranges::for_each(*values, keep);
  for (ScriptMessage& message : messages) keep(message.words);
}

void RegisterScripts(Registry& registry) {
  registry.AddPackCheck(CheckScript);
  registry.AddPart<Scripts>();
  registry.AddPart<ScriptScratch>();
  registry.AddPart<Areas>();
  registry.AddPart<Markers>();
  registry.AddEvent<ScriptReport>();
  Timelines::Register(registry);
  RegisterAnswers(registry);
  RegisterMissionCommands(registry);
  RegisterArmyCommands(registry);
  RegisterScriptQueries(registry);
  RegisterStructureCommands(registry);
  RegisterEconomyCommands(registry);
  RegisterTableFunctions(registry);
  RegisterSourceCommands(registry);
  RegisterDirectingCommands(registry);
}

const SystemFunction kRunScripts = SystemFunction::Of<&RunScripts>();
const SystemFunction kFireTriggers = SystemFunction::Of<&FireTriggers>();
const SystemFunction kFireGameTriggers = SystemFunction::Of<&FireGameTriggers>();

}  // namespace phalanx
