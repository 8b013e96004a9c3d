#include "sim/script/script_check.h"

#include <algorithm>

#include "sim/core/registry.h"
#include "sim/script/command.h"
#include "sim/script/triggers.h"
#include "sim/script/troops.h"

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

void CheckTrigger(PackCheck& check, const Trigger& trigger) {
  const ScriptTables& script = check.pack.script;
  EventShape shape = ShapeOf(trigger.event);
  if (trigger.game_event.count != 0) {
    // Under rules 1 nothing has checked the name's range.
    const std::string name(check.pack.rules() > 1 ? script.Read(trigger.game_event) : "");
    const GameTrigger* type = check.registry.FindTrigger(name);
    check.Require(type != nullptr && trigger.event == ScriptEvent::kStart, script.triggers, trigger,
                  "", "this program has no script event " + name);
    if (type == nullptr) return;
    shape = ShapeOf(*type);
  }
  const size_t fields = shape.fields.size();
  const auto is_field = [&](const TriggerFilter& filter) { return filter.field < fields; };
  check.Require(script.blocks[trigger.block].parameters <= fields &&
                    std::ranges::all_of(script.filters[trigger.filters], is_field),
                script.triggers, trigger, "", "a trigger does not fit its event");
  check.Require(shape.first_rules <= check.pack.rules(), script.triggers, trigger, "event",
                "is not in these rules");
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
  for (const Trigger& trigger : script.triggers) CheckTrigger(check, trigger);
}

void CheckPlainTables(PackCheck& check) {
  const PlainTables& plain = check.pack.plain;
  uint64_t cells = 0;
  for (const PlainTable& table : plain.all) {
    const std::span<const PlainColumn> columns = plain.columns[table.columns];
    // The tables share no cells, so reading them all takes time in proportion to the pack's size.
    bool sound = plain.all.size() <= PlainTable::kMost && table.cells.first == cells &&
                 table.cells.count % columns.size() == 0 && columns[0].type == ScriptType::kText;
    cells += table.cells.count;
    for (const PlainColumn& column : columns)
      sound = sound && std::ranges::count(PlainColumn::kTypes, column.type) > 0;
    for (uint32_t i = 0; sound && i < table.cells.count; ++i) {
      const ScriptValue value{plain.cells[table.cells][i].bits, columns[i % columns.size()].type};
      sound = IsValidValue(check.pack, value, 0);
    }
    check.Require(sound, plain.all, table, "cells", "do not fit the table's columns");
  }
}

void CheckGameRows(PackCheck& check) {
  const Pack& pack = check.pack;
  for (const GameTable& table : pack.game_tables) {
    ColumnList list;
    const ColumnView& view = table.AddTo(list);
    if (table.role() == GameTable::Role::kUnitColumns && view.rows() != pack.units.rows())
      check.flaws.push_back({table.name(), 0, "", "must have a row for each unit"});
    for (uint32_t row = 0; table.role() == GameTable::Role::kTrack && row < view.rows(); ++row) {
      const Timeline& timeline =
          pack.timelines.all[Ref<Timeline>::At(view.Find("timeline")->Read(view.row(row)))];
      if (view.Find("at")->Read(view.row(row)) > timeline.seconds.raw)
        check.flaws.push_back({table.name(), row, "at", "is after the timeline's end"});
    }
  }
}

bool SetHasClip(const Pack& pack, const AnimationSet& set, Category category, Ref<Clip> clip) {
  const auto slots = pack.animation_slots[set.slots[static_cast<size_t>(category)]];
  return std::ranges::count(slots, clip, &AnimationSlot::clip) > 0;
}

void CheckDirectedClips(PackCheck& check) {
  const Pack& pack = check.pack;
  for (const ActorAnimation& clip : pack.timelines.animation) {
    bool playable = !clip.clip;
    for (const AnimationSet& set : pack.animations) {
      for (const Category category : kDirectedCategories)
        playable = playable || SetHasClip(pack, set, category, clip.clip);
    }
    check.Require(playable, pack.timelines.animation, clip, "clip",
                  "is in no animation set's `other`, `attack`, `hit` or `appear`");
    check.Require(clip.loop == 0_fx || clip.clip ||
                      std::ranges::count(kDirectedCategories, clip.category) > 0,
                  pack.timelines.animation, clip, "loop",
                  "needs a `clip`, or the category other, attack, hit or appear");
  }
  for (const TimelineActor& actor : pack.timelines.actor) {
    const AnimationSet& set = pack.animations[pack.units[actor.unit].animations];
    bool has_clip = !actor.clip;
    for (uint32_t category = 0; category < kCategories; ++category)
      has_clip = has_clip || SetHasClip(pack, set, static_cast<Category>(category), actor.clip);
    check.Require(has_clip, pack.timelines.actor, actor, "clip",
                  "is not in its unit's animation set");
    check.Require(pack.map[0].Holds(actor.position), pack.timelines.actor, actor, "position",
                  "is outside the map");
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
  if (check.pack.rules() > 1) {
    within(tables.actor, timeline.actor);
    check.Require(
        timeline.camera.count > 0 ||
            timeline.hide_teams.count + timeline.hide_groups.count + timeline.hide_panels.count ==
                0,
        tables.all, timeline, "",
        "a timeline hides things only while it has the camera, and this one has no `camera`");
  }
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
  if (pack.rules() > 1) CheckPlainTables(check);
  if (pack.rules() > 1) CheckDirectedClips(check);
  CheckGameRows(check);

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
