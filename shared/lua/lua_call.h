#pragma once

#include <cstdint>
#include <vector>

#include "sim/script/lua_answers.h"

namespace phalanx {

// Runs one pending call in a fresh sandbox, and appends the commands that answer it. A call that
// fails changes nothing. `variables` are the script's, as the earlier calls of this tick left them.
// Returns the steps that the call took.
int64_t RunLuaCall(const State& state, const PendingLuaCall& lua_call,
                   std::vector<OwnedValue>& variables, std::vector<Command>& commands);

// Copies a value out of the state, with its text.
OwnedValue ToOwned(const Scripts& scripts, ScriptValue value);

}  // namespace phalanx
