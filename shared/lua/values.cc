#include "lua/values.h"

#include <lauxlib.h>
#include <lua.h>
#include <utf8.h>

#include <cmath>

#include "io/spelling.h"

namespace phalanx {
namespace {

void PushScriptNumber(lua_State* lua, int64_t number) {
  if (number % kScriptOne == 0) return lua_pushinteger(lua, number / kScriptOne);
  lua_pushnumber(lua, static_cast<double>(number) / kScriptOne);
}

class LuaReader {
 public:
  LuaReader(lua_State* lua, const Pack& pack, std::string_view whose)
      : lua_(lua), pack_(pack), whose_(whose) {}

  OwnedValue Read(int index, const ScriptParameter& wanted) {
    const int type = lua_type(lua_, index);
    if (type <= LUA_TNIL && wanted.optional) return {};
    if (type <= LUA_TNIL && (IsRow(wanted.type) || wanted.type == ScriptType::kAgent))
      return {{ScriptValue::kNone, wanted.type}};
    if (lua_isinteger(lua_, index) != 0 && Takes(wanted.type, ScriptType::kAgent))
      return {ScriptValue::Of(AgentId{static_cast<uint32_t>(lua_tointeger(lua_, index))})};
    if (type == LUA_TTABLE && wanted.type == ScriptType::kPhrase) return Phrase(index);
    switch (wanted.type) {
      case ScriptType::kNumber:
        return {{Number(index, kLargestScriptNumber), wanted.type}};
      case ScriptType::kBool:
        if (type != LUA_TBOOLEAN) Mismatch(index, "true or false");
        return {ScriptValue::Of(lua_toboolean(lua_, index) != 0)};
      case ScriptType::kText:
      case ScriptType::kPhrase:
        return {{.type = ScriptType::kText}, Words(index)};
      case ScriptType::kPoint: {
        if (type != LUA_TTABLE) Mismatch(index, "a point such as {x = 10, y = 20}");
        const int64_t x = Coordinate(index, "x", 1);
        return {ScriptValue::Pair(wanted.type, x, Coordinate(index, "y", 2))};
      }
      default:
        return {Named(Words(index), wanted)};
    }
  }

 private:
  [[noreturn]] void Refuse(const std::string& cause) const {
    RaiseInLua(lua_, std::string(whose_) + " " + cause);
  }
  [[noreturn]] void Mismatch(int index, const std::string& wanted) const {
    Refuse("must be " + wanted + ", not " + luaL_typename(lua_, index));
  }

  int64_t Number(int index, int64_t most) const {
    if (lua_type(lua_, index) != LUA_TNUMBER) Mismatch(index, "a number");
    const double number = lua_tonumber(lua_, index) * kScriptOne;
    if (std::isnan(number) || std::abs(number) > static_cast<double>(most))
      Refuse("is too large, or not a number");
    return std::llround(number);
  }

  int64_t Coordinate(int table, const char* name, int place) const {
    if (lua_getfield(lua_, table, name) == LUA_TNIL) {
      lua_pop(lua_, 1);
      lua_geti(lua_, table, place);
    }
    const int64_t number = Number(-1, INT32_MAX);
    lua_pop(lua_, 1);
    return number;
  }

  std::string Words(int index) const {
    if (lua_isstring(lua_, index) == 0) Mismatch(index, "a string");
    size_t length = 0;
    const char* text = lua_tolstring(lua_, index, &length);
    if (ValidUtf8Prefix({text, length}).size() != length)
      Refuse("must be UTF-8 of at most " + std::to_string(kLongestScriptText) + " bytes");
    return {text, length};
  }

  // {"a.key", argument, argument}
  OwnedValue Phrase(int table) const {
    OwnedValue phrase{{.type = ScriptType::kPhrase}};
    for (lua_Integer place = 1; lua_rawgeti(lua_, table, place) != LUA_TNIL; ++place) {
      AppendEncoded({.type = ScriptType::kText}, Words(-1), phrase.text);
      if (phrase.text.size() > kLongestScriptText) Refuse("is too long");
      lua_pop(lua_, 1);
    }
    lua_pop(lua_, 1);
    return phrase;
  }

  ScriptValue Named(const std::string& name, const ScriptParameter& wanted) const {
    std::vector<std::string> known;
    const auto matches = [&](std::string_view one) {
      return FoldName(known.emplace_back(one)) == FoldName(name);
    };
    for (const std::string_view choice : SplitNames(wanted.choices)) {
      if (matches(choice)) return {std::ssize(known) - 1, ScriptType::kChoice};
    }
    for (const ScriptType table : kRowTypes) {
      for (uint32_t row = 0; Takes(wanted.type, table) && row < RowsOf(pack_, table); ++row) {
        if (matches(NameOfRow(pack_, table, row))) return {row, table};
      }
    }
    Refuse(Quote(name) + " is unknown" + Suggest(name, known));
  }

  lua_State* lua_;
  const Pack& pack_;
  std::string_view whose_;
};

}  // namespace

void PushToLua(lua_State* lua, const Pack& pack, const OwnedValue& owned) {
  const ScriptValue value = owned.value;
  if (value.type == ScriptType::kNumber) {
    PushScriptNumber(lua, value.bits);
  } else if (value.type == ScriptType::kBool) {
    lua_pushboolean(lua, static_cast<int>(value.bits));
  } else if (value.type == ScriptType::kText) {
    lua_pushlstring(lua, owned.text.data(), owned.text.size());
  } else if (value.type == ScriptType::kPhrase) {
    lua_newtable(lua);
    lua_Integer place = 0;
    for (const OwnedValue& part : DecodeValues(owned.text).value_or(std::vector<OwnedValue>{})) {
      lua_pushlstring(lua, part.text.data(), part.text.size());
      lua_rawseti(lua, -2, ++place);
    }
  } else if (value.type == ScriptType::kPoint) {
    lua_newtable(lua);
    PushScriptNumber(lua, value.high());
    lua_setfield(lua, -2, "x");
    PushScriptNumber(lua, value.low());
    lua_setfield(lua, -2, "y");
  } else if (value.bits == ScriptValue::kNone || value.type == ScriptType::kNothing) {
    lua_pushnil(lua);
  } else if (IsRow(value.type)) {
    lua_pushstring(lua, Spell(pack, value).c_str());
  } else {
    lua_pushinteger(lua, value.bits);
  }
}

OwnedValue TakeFromLua(lua_State* lua, int index, const Pack& pack, const ScriptParameter& wanted,
                       std::string_view whose) {
  return LuaReader(lua, pack, whose).Read(lua_absindex(lua, index), wanted);
}

void RaiseInLua(lua_State* lua, const std::string& message) {
  luaL_error(lua, "%s", message.c_str());
  std::abort();  // Lua's header does not say that it never returns.
}

std::string_view ValidUtf8Prefix(std::string_view text) {
  text = text.substr(0, kLongestScriptText);
  return text.substr(0, utf8::find_invalid(text.begin(), text.end()) - text.begin());
}

}  // namespace phalanx
