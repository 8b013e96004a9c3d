#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "sim/core/command.h"
#include "sim/script/scripts.h"

// The core's side of Lua. The core never runs Lua: a call waits in the state until the host has run
// it, and its effects arrive as commands, which replays and lockstep clients apply like any others.

namespace phalanx {

class Registry;

// A call of a Lua function that has not been answered.
struct PendingLuaCall {
  uint32_t number;
  const LuaFunction* function;
  std::span<const ScriptValue> arguments;  // It lasts until the next tick.
};

// Returns the oldest pending calls, up to `most`.
std::vector<PendingLuaCall> PendingLuaCalls(const State& state, size_t most);

// A call is answered by any number of kSet and kDo commands, and then one kReturn or kFail.
enum class Answer : uint8_t {
  kSet,     // A variable's row, as a number, and its value.
  kDo,      // A script command's name, and each of its arguments.
  kReturn,  // The function's result, if it has one.
  kFail,    // The cause.
};
constexpr std::string_view NamesOf(Answer /*unused*/) { return "set do return fail"; }

Command AnswerCommand(uint32_t lua_call, Answer answer, std::span<const OwnedValue> values);

void RegisterAnswers(Registry& registry);

}  // namespace phalanx
