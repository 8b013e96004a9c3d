#pragma once

#include <string_view>

#include "sim/script/command.h"

struct lua_State;

// A row of a table is its name, an agent an integer, a point {x = , y = }, and none is nil.

namespace phalanx {

void PushToLua(lua_State* lua, const Pack& pack, const OwnedValue& owned);

// Raises a Lua error, which begins with `whose`, unless the value at `index` is what is wanted.
OwnedValue TakeFromLua(lua_State* lua, int index, const Pack& pack, const ScriptParameter& wanted,
                       std::string_view whose);

[[noreturn]] void RaiseInLua(lua_State* lua, const std::string& message);

// As much of the text as is whole UTF-8 and fits a script's text.
std::string_view ValidUtf8Prefix(std::string_view text);

}  // namespace phalanx
