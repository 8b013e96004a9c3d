#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/setup.h"
#include "sim/script/value.h"
#include "state/failure.h"

namespace phalanx {

class ColumnList;
class State;
struct ScriptCommand;

enum class RunStatus : uint8_t { kNew, kWaiting, kInLua, kOver };
constexpr std::string_view NamesOf(RunStatus /*unused*/) { return "new waiting asking over"; }

// One execution of a script block, like a coroutine, with the blocks that it has called.
struct ScriptRun {
  uint32_t next = 0;   // Its next instruction.
  uint32_t first = 0;  // Its values in Scripts::stack: each call's variables and return address.
  uint32_t size = 0;
  uint32_t base = 0;  // Where the innermost block's variables start, among those.
  Tick due;
  uint32_t lua_call = 0;  // The number of the Lua call that it waits for.
  Ref<ScriptBlock> block;
  uint8_t depth = 0;       // Of calls.
  uint8_t generation = 0;  // How many blocks started one another, with no wait, to start this one.
  RunStatus status = RunStatus::kNew;
  std::array<uint8_t, 3> spare{};

  void Describe(auto& f) const {
    f("next", next);
    f("first", first);
    f("size", size);
    f("base", base);
    f("due", due);
    f("question", lua_call);
    f("block", block).Required();
    f("depth", depth);
    f("generation", generation);
    f("status", status);
    f("spare", spare).Range(0, 0);
  }
};

// A message on screen. It is state for as long as it shows, so a client that joins late shows it
// too.
struct ScriptMessage {
  ScriptValue words;
  uint32_t number = 0;
  Tick shown;
  Tick ends;       // Never, for an objective.
  Ref<Team> team;  // With neither, it is for everyone.
  Ref<Slot> slot;

  void Describe(auto& f) const {
    f("words", words);
    f("number", number);
    f("shown", shown);
    f("ends", ends);
    f("team", team);
    f("slot", slot);
  }
};

// The unit that a message shows, and the camera that looks at it.
struct MessagePortrait {
  uint32_t message = 0;  // Its number.
  Fixed turn;            // Degrees round from the unit's front, towards its left.
  Fixed tilt;            // Degrees above the level.
  Fixed zoom = 1_fx;     // At 1 the whole figure shows. Closer views keep to its top.
  Ref<Unit> unit;
  Ref<Team> team;
  Ref<Clip> clip;  // None for its idle clip.
  uint16_t spare = 0;

  bool operator==(const MessagePortrait&) const = default;
  void Describe(auto& f) const {
    f("message", message);
    f("turn", turn);
    f("tilt", tilt);
    f("zoom", zoom);
    f("unit", unit).Required();
    f("team", team).Required();
    f("clip", clip);
    f("spare", spare).Range(0, 0);
  }
};

struct ScriptCounters {
  uint32_t lua_calls = 0;
  uint32_t messages = 0;
  uint32_t rolls = 0;

  void Describe(auto& f) const {
    f("questions", lua_calls);
    f("messages", messages);
    f("rolls", rolls);
  }
};

/// Event: a log line, a warning or an error from a script, for its author.
struct ScriptReport {
  enum class Kind : uint8_t { kNote, kWarning, kStopped };  /// How grave it is.

  Kind kind;
  Ref<ScriptBlock> block;
  uint32_t line;
  std::string text;
};

// The state of a scenario's script. With no script every column is empty.
class Scripts {
 public:
  static constexpr uint32_t kMostRunsOfBlock = 1 << 17;
  static constexpr uint32_t kMostValues = 1 << 22;
  static constexpr size_t kMostMessages = 64;

  Column<ScriptRun> runs;  // Oldest first, which is the order in which they take their turns.
  Column<ScriptValue> stack;
  Column<ScriptValue> variables;
  Column<ScriptValue> names;  // Of the players, by slot.
  Column<ScriptMessage> messages;
  Column<uint8_t> text;         // The string heap that text values point into.
  Column<uint32_t> running;     // By block: how many runs it has.
  Column<uint8_t> fired;        // By trigger: whether one that fires once has done so.
  Column<Ref<Group>> group_of;  // By squad; it may stop short.
  Column<ScriptCounters> counters;
  Column<MessagePortrait> portraits;

  explicit Scripts(const Setup& setup);
  void Declare(ColumnList& columns);
  Failure Check(const State& state) const;

  // The view lasts until the next Keep, which copies text into the heap.
  std::string_view TextOf(ScriptValue value) const {
    return {reinterpret_cast<const char*>(text.data()) + value.high(),
            static_cast<size_t>(value.low())};
  }
  ScriptValue Keep(std::string_view words, ScriptType type = ScriptType::kText);
  ScriptValue Keep(const OwnedValue& loose) {
    return loose.value.has_text() ? Keep(loose.text, loose.value.type) : loose.value;
  }
  // The value of a constant of the pack.
  ScriptValue Constant(const Pack& pack, ScriptType type, int64_t operand);

  Ref<Group> GroupOf(uint32_t squad) const {
    return squad < group_of.size() ? group_of[squad] : Ref<Group>{};
  }
  const ScriptCommand& Import(uint32_t row) const { return *imports_[row]; }

  // Gives a block a run, which has its turn after those that there are. False if there are too
  // many. The arguments must not lie in `stack`.
  bool Start(const Pack& pack, Ref<ScriptBlock> block, std::span<const ScriptValue> arguments,
             uint8_t generation = 0);
  void End(ScriptRun& run);

  // Garbage collection: drops finished runs, and the values and text that nothing refers to.
  void Sweep();

 private:
  std::vector<const ScriptCommand*> imports_;
  std::vector<ScriptValue> old_stack_;
  std::vector<uint8_t> old_text_;
};

// Scripts, their triggers, areas and timelines, and the built-in script commands.
void RegisterScripts(Registry& registry);

extern const SystemFunction kRunScripts;
extern const SystemFunction kFireTriggers;
extern const SystemFunction kFireGameTriggers;

}  // namespace phalanx
