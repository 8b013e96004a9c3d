#include "sim/script/script_check.h"

#include <algorithm>

#include "sim/script/command.h"
#include "sim/script/triggers.h"

namespace phalanx {
namespace {

bool HasValidOperand(const Pack& pack, const Instruction& instruction) {
  const ScriptTables& script = pack.script;
  const auto below = [&](size_t limit) {
    return static_cast<uint64_t>(instruction.operand) < limit;
  };
  switch (instruction.opcode) {
    case Opcode::kPush:
      return IsValidValue(pack, {instruction.operand, instruction.type}, script.text.size());
    case Opcode::kLoadGlobal:
    case Opcode::kStoreGlobal:
      return below(script.variables.size());
    case Opcode::kCommand:
      return static_cast<uint32_t>(instruction.operand) < script.imports.size();
    case Opcode::kLua:
      return below(script.lua.size());
    case Opcode::kCall:
    case Opcode::kStart:
      return below(script.blocks.size());
    default:
      return below(INT32_MAX);
  }
}

// A command may have gained optional parameters since the pack was baked.
void CheckArgumentCount(PackCheck& check, const Instruction& call) {
  const ScriptTables& script = check.pack.script;
  const std::string name(script.Read(script.imports[static_cast<uint32_t>(call.operand)].label));
  const ScriptCommand* command = FindScriptCommand(check.registry, name);
  if (command == nullptr) return;
  const std::span<const ScriptParameter> parameters = command->parameters;
  const auto given = static_cast<uint32_t>(call.operand >> 32);
  check.Require(given <= parameters.size() &&
                    std::ranges::all_of(parameters.subspan(given), &ScriptParameter::optional),
                script.code, call, "",
                "the script command " + name + " takes other arguments in this program");
}

void CheckCode(PackCheck& check) {
  const Pack& pack = check.pack;
  const ScriptTables& script = pack.script;
  for (const Instruction& instruction : script.code) {
    const bool sound = HasValidOperand(pack, instruction);
    check.Require(sound, script.code, instruction, "operand", "leads nowhere");
    if (sound && instruction.opcode == Opcode::kCommand) CheckArgumentCount(check, instruction);
  }
  for (const ScriptBlock& block : script.blocks) {
    check.Require(block.entry < script.code.size() && block.parameters <= block.variables,
                  script.blocks, block, "", "a block does not fit its code");
  }
  for (const ScriptVariable& variable : script.variables) {
    check.Require(IsValidValue(pack, {variable.initial, variable.type}, script.text.size()),
                  script.variables, variable, "initial", "does not fit its type");
  }
  for (const ScriptImport& import : script.imports) {
    const std::string name(script.Read(import.label));
    check.Require(FindScriptCommand(check.registry, name) != nullptr, script.imports, import, "",
                  std::string("this program has no script command ").append(name));
  }
  for (const Trigger& trigger : script.triggers) {
    const size_t fields = ShapeOf(trigger.event).fields.size();
    const auto is_field = [&](const TriggerFilter& filter) { return filter.field < fields; };
    check.Require(script.blocks[trigger.block].parameters <= fields &&
                      std::ranges::all_of(script.filters[trigger.filters], is_field),
                  script.triggers, trigger, "", "a trigger does not fit its event");
    check.Require(ShapeOf(trigger.event).first_rules <= check.pack.rules(), script.triggers,
                  trigger, "event", "is not in these rules");
  }
}

void CheckTimeline(PackCheck& check, const Timeline& timeline) {
  const TimelineTables& tables = check.pack.timelines;
  const auto within = [&]<class Row>(const Column<Row>& table, Slice<Row> track) {
    for (const Row& clip : table[track])
      check.Require(clip.at <= timeline.seconds, table, clip, "at", "is after the timeline's end");
  };
  within(tables.camera, timeline.camera);
  within(tables.animation, timeline.animation);
  within(tables.movement, timeline.movement);
  within(tables.effect, timeline.effect);
  within(tables.weather, timeline.weather);
  within(tables.subtitle, timeline.subtitle);
  within(tables.fade, timeline.fade);
  within(tables.signal, timeline.signal);
  within(tables.cue, timeline.cue);
  const std::span<const CameraKey> keys = tables.camera[timeline.camera];
  for (size_t i = 1; i < keys.size(); ++i) {
    check.Require(keys[i].at > keys[i - 1].at || (keys[i].cut && keys[i].at == keys[i - 1].at),
                  tables.camera, keys[i], "at",
                  "must be later than the key before; a cut may share its time");
  }
  check.RequireRising(tables.weather, timeline.weather);
  check.RequireRising(tables.fade, timeline.fade);
  check.Require(!timeline.next || timeline.wrap != Wrap::kLoop, tables.all, timeline, "next",
                "would never come, as the timeline loops");
}

}  // namespace

void CheckScript(PackCheck& check) {
  const Pack& pack = check.pack;
  const bool has_code = !pack.script.code.empty();
  if (pack.script.file.size() > 1 || (has_code && pack.script.file.empty()))
    check.flaws.push_back({std::string(ScriptFile::kTable), 0, "", "must have one row"});
  CheckCode(check);

  const MapGrid& map = pack.map[0];
  for (const ScriptArea& area : pack.areas)
    check.Require(map.Holds(area.at), pack.areas, area, "at", "is outside the map");
  const TimelineTables& tables = pack.timelines;
  for (const ActorMovement& clip : tables.movement)
    check.Require(map.Holds(clip.to), tables.movement, clip, "to", "is outside the map");
  for (const ActorAnimation& clip : tables.animation) {
    check.Require(clip.category != Category::kDeath, tables.animation, clip, "category",
                  "is death, which only the dying play");
  }
  for (const Subtitle& line : tables.subtitle) {
    check.Require((line.key.count == 0) != (line.text.count == 0), tables.subtitle, line, "",
                  "a subtitle takes one of 'key' and 'text'");
  }
  for (const Timeline& timeline : tables.all) CheckTimeline(check, timeline);
}

}  // namespace phalanx
