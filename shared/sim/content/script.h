#pragma once

#include <cstdint>
#include <string_view>

#include "sim/content/scenario.h"
#include "state/column.h"

namespace phalanx {

/// The type of a script's value. These numbers are in packs, snapshots and replays: add to the end.
enum class ScriptType : uint8_t {
  kNothing,
  kNumber,
  kBool,
  kText,
  kPhrase,  // A key of the language tables, with its arguments.
  kPoint,
  kAgent,
  kChoice,
  kTeam,  // From here to kBlock a value is a row of a table, or -1.
  kGroup,
  kPlayer,
  kUnit,
  kArea,
  kGate,
  kTimeline,
  kSignal,
  kBuff,
  kSource,
  kBlock,
  kTroops,  // Only a parameter's type: it takes a team, a group, a player or an agent.
  // From rules 2. These are rows of tables too.
  kStructure,
  kSite,
  kResource,
  kAction,
  kClip,
  kAny,  // Only in the declaration of `cell`, whose types the compiler takes from the table.
};
constexpr std::string_view NamesOf(ScriptType /*unused*/) {
  return "nothing number bool text phrase point agent choice team group player unit area gate "
         "timeline signal buff source block troops structure site resource action clip any";
}

// A script's words are kept apart from the pack's, which streamed clients are given.
struct ScriptByte {
  static constexpr std::string_view kTable = "script_text";

  uint8_t value = 0;

  void Describe(auto& f) const { f("value", value); }
};
using ScriptText = Slice<ScriptByte>;

// The instructions of a stack machine. The comments say what an instruction's operand is.
enum class Opcode : uint8_t {
  kPush,        // A value; for a text, its run of the script's bytes.
  kLoad,        // A variable of the block.
  kStore,       // The same.
  kLoadGlobal,  // A row of the variables.
  kStoreGlobal,
  kDrop,
  kJump,        // An instruction.
  kJumpUnless,  // The same.
  kAnd,         // The same: where to go, with the left side kept, if that settles it.
  kOr,
  kNot,
  kEqual,
  kLess,
  kGreater,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kPoint,
  kJoin,     // How many values to write out as one text.
  kPhrase,   // The same, for a key and its arguments.
  kCommand,  // A row of the imports; in its high half, how many arguments are given.
  kLua,      // A row of the Lua functions.
  kCall,     // A block.
  kStart,    // The same.
  kReturn,   // How many variables the block has.
};
constexpr std::string_view NamesOf(Opcode /*unused*/) {
  return "push load store load_global store_global drop jump jump_unless and or not equal less "
         "greater add subtract multiply divide remainder point join phrase command lua call start "
         "return";
}

struct Instruction {
  static constexpr std::string_view kTable = "script_code";

  Opcode opcode = Opcode::kPush;
  ScriptType type = ScriptType::kNothing;
  uint32_t line = 0;
  int64_t operand = 0;

  void Describe(auto& f) const {
    f("opcode", opcode);
    f("type", type);
    f("line", line);
    f("operand", operand);
  }
};

struct ScriptBlock {
  static constexpr std::string_view kTable = "script_blocks";
  static constexpr uint32_t kMostVariables = 128;

  ScriptText label;
  uint32_t entry = 0;
  uint32_t parameters = 0;
  uint32_t variables = 0;  // The parameters are the first.

  void Describe(auto& f) const {
    f("label", label);
    f("entry", entry);
    f("parameters", parameters).Range(0, kMostVariables);
    f("variables", variables).Range(0, kMostVariables);
  }
};

struct ScriptVariable {
  static constexpr std::string_view kTable = "script_variables";

  ScriptText label;
  ScriptType type = ScriptType::kNumber;
  int64_t initial = 0;  // As the operand of Opcode::kPush.

  void Describe(auto& f) const {
    f("label", label);
    f("type", type);
    f("initial", initial);
  }
};

// A command that the script uses, by name, so that a pack does not depend on a registry's order.
struct ScriptImport {
  static constexpr std::string_view kTable = "script_imports";

  ScriptText label;

  void Describe(auto& f) const { f("label", label); }
};

struct LuaFunction {
  static constexpr std::string_view kTable = "script_lua";

  ScriptText label;
  uint32_t parameters = 0;
  ScriptType result = ScriptType::kNothing;

  void Describe(auto& f) const {
    f("label", label);
    f("parameters", parameters).Range(0, ScriptBlock::kMostVariables);
    f("result", result);
  }
};

// Holds a trigger to the events whose field has a value.
struct TriggerFilter {
  static constexpr std::string_view kTable = "script_filters";

  uint32_t field = 0;
  int64_t value = 0;

  void Describe(auto& f) const {
    f("field", field);
    f("value", value);
  }
};

enum class ScriptEvent : uint8_t {
  kStart,
  kTimer,
  kSpawn,
  kDespawn,
  kDamage,
  kKill,
  kEnter,
  kExit,
  kCaptureStart,
  kCaptureStop,
  kCapture,
  kJoin,
  kLeave,
  kSourceEnd,
  kTimelineStart,
  kTimelineEnd,
  kSignal,
  kRout,
  kRally,
  kAction,
  kBuilt,
  kFall,
};
constexpr std::string_view NamesOf(ScriptEvent /*unused*/) {
  return "start timer spawn despawn damage kill enter exit capture_start capture_stop capture "
         "join leave source_end timeline_start timeline_end signal rout rally action built fall";
}

struct Trigger {
  static constexpr std::string_view kTable = "script_triggers";

  ScriptEvent event = ScriptEvent::kStart;
  bool once = false;
  Ref<ScriptBlock> block;
  uint32_t period = 1;  // Ticks, for a timer.
  Slice<TriggerFilter> filters;
  ScriptText game_event;  // The name of a game's own event. If there is one, `event` is unused.

  void Describe(auto& f) const {
    f("event", event);
    f("once", once);
    f("block", block).Required();
    f("period", period).Range(1, INT32_MAX);
    f("filters", filters).Range(0, 16);
    f("game_event", game_event).Since(2);
  }
};

// Squads that scripts and timelines address together.
struct Group {
  static constexpr std::string_view kTable = "script_groups";

  Text label;

  void Describe(auto& f) const { f("label", label); }
};

struct ScriptFile {
  static constexpr std::string_view kTable = "script_file";

  ScriptText path;
  ScriptText lua_path;
  ScriptText lua_source;  // Kept so that a replay can be resumed.
  Fixed scale = 1_fx;     // Of the ground, by --agents. A script is written for the unscaled map.

  void Describe(auto& f) const {
    f("path", path);
    f("lua_path", lua_path);
    f("lua_source", lua_source);
    f("scale", scale).Range(0.0001_fx, 2000_fx);
  }
};

// A compiled script. A streamed client is given none of it.
struct ScriptTables {
  Column<ScriptFile> file;  // One row, or none if the scenario has no script and no timeline.
  Column<ScriptByte> text;
  Column<Instruction> code;
  Column<ScriptBlock> blocks;
  Column<ScriptVariable> variables;
  Column<ScriptImport> imports;
  Column<LuaFunction> lua;
  Column<TriggerFilter> filters;
  Column<Trigger> triggers;
  Column<Group> groups;

  std::string_view Read(ScriptText run) const {
    return {reinterpret_cast<const char*>(text.data()) + run.first, run.count};
  }
};

// A circle of ground that a script watches.
struct ScriptArea {
  static constexpr std::string_view kTable = "areas";

  Text name;
  Vec2 at;
  Fixed radius;
  Fixed capture;
  Ref<Team> owner;
  bool heroes_only = false;

  void Describe(auto& f) const {
    f("name", name, "What the script calls it").Required();
    f("at", at, "Its centre").Range(0_fx, kMaxMapSize).Required();
    f("radius", radius, "Metres").Range(0.1_fx, 1000_fx).Required();
    f("capture", capture, "Seconds for which a team must outnumber the rest in it; 0 for never")
        .Range(0_fx, 3600_fx);
    f("owner", owner, "The team that has it at the start");
    f("heroes_only", heroes_only, "Whether only heroes count as being in it");
  }
};

}  // namespace phalanx
