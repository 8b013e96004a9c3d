#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "sim/core/command.h"
#include "sim/script/scripts.h"

// The core's side of Lua. A call is state until the host answers it, and the answer is commands.

namespace phalanx {

class Registry;

// A call of a Lua function that has not been answered.
struct PendingLuaCall {
  uint32_t number;
  const LuaFunction* function;
  std::span<const ScriptValue> arguments;  // It lasts until the next tick.
};

// The oldest ones.
std::vector<PendingLuaCall> OpenQuestions(const State& state, size_t most);

// A question gets any number of the first two, and then one of the others.
enum class Answer : uint8_t {
  kSet,     // A variable's row, as a number, and its value.
  kDo,      // A script command's name, and each of its arguments.
  kReturn,  // The function's result, if it has one.
  kFail,    // The cause.
};
constexpr std::string_view NamesOf(Answer /*unused*/) { return "set do return fail"; }

Command AnswerCommand(uint32_t question, Answer answer, std::span<const LooseValue> values);

void RegisterAnswers(Registry& registry);

}  // namespace phalanx
