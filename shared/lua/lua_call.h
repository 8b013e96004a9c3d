#pragma once

#include <cstdint>
#include <vector>

#include "sim/script/lua_answers.h"

namespace phalanx {

// Runs one call in a sandbox of its own, and appends its answer. A call that fails changes nothing.
// `variables` are the script's, as the calls before it on this tick left them. Returns the steps
// that it took.
int64_t AnswerQuestion(const State& state, const PendingLuaCall& question,
                       std::vector<LooseValue>& variables, std::vector<Command>& commands);

// A value of the state, with its text.
LooseValue Loosen(const Scripts& scripts, ScriptValue value);

}  // namespace phalanx
