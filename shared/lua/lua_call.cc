#include "lua/lua_call.h"

#include <lauxlib.h>
#include <lua.h>

#include <algorithm>

#include "io/spelling.h"
#include "lua/sandbox.h"
#include "lua/tables.h"
#include "lua/values.h"
#include "sim/core/registry.h"
#include "sim/script/table_reader.h"

namespace phalanx {
namespace {

constexpr size_t kMostEffects = 256;
// The host's own work, as a number of library calls.
constexpr size_t kNamesPerCall = 4;
constexpr size_t kCallsPerSuggestion = 16;
constexpr size_t kCallsPerCommand = 256;  // Its arguments' names are looked up in the pack.
constexpr Purpose kLuaSeed("lua");

// What one call sees of the battle: `vars`, `battle` and `print`.
class LuaCall {
 public:
  LuaCall(const State& state, const PendingLuaCall& lua_call, std::vector<OwnedValue> known)
      : variables(std::move(known)), state_(state), pack_(state.pack()), pending_(lua_call) {}

  void Run(lua_State* lua) {
    Bind(lua);
    const std::string name(pack_.script.Read(pending_.function->label));
    luaL_checkstack(lua, static_cast<int>(pending_.arguments.size()) + LUA_MINSTACK, nullptr);
    lua_getglobal(lua, name.c_str());
    for (const ScriptValue argument : pending_.arguments)
      PushToLua(lua, pack_, ToOwned(state_.Get<Scripts>(), argument));
    lua_call(lua, static_cast<int>(pending_.arguments.size()), 1);
    std::vector<OwnedValue> result;
    if (const ScriptType type = pending_.function->result; type != ScriptType::kNothing)
      result.push_back(TakeFromLua(lua, -1, pack_, {.type = type}, "its result"));
    answers.push_back(AnswerCommand(pending_.number, Answer::kReturn, result));
  }

  std::vector<OwnedValue> variables;
  std::vector<Command> answers;

 private:
  template <int (LuaCall::*kMethod)(lua_State*)>
  void SetMethod(lua_State* lua, std::string_view name, lua_Integer row = 0) {
    lua_pushlightuserdata(lua, this);
    lua_pushinteger(lua, row);
    lua_pushcclosure(
        lua,
        [](lua_State* state) {
          return (static_cast<LuaCall*>(lua_touserdata(state, lua_upvalueindex(1)))->*kMethod)(
              state);
        },
        2);
    lua_setfield(lua, -2, std::string(name).c_str());
  }

  void Bind(lua_State* lua) {
    lua_newtable(lua);
    lua_newtable(lua);
    SetMethod<&LuaCall::Get>(lua, "__index");
    SetMethod<&LuaCall::Set>(lua, "__newindex");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "vars");

    lua_newtable(lua);
    // These come first, so that a game's own command of either name replaces them.
    if (pack_.rules() > 1) {
      SetMethod<&LuaCall::GetRow>(lua, "row");
      SetMethod<&LuaCall::GetTable>(lua, "table");
    }
    for (lua_Integer row = 0; const ScriptCommand* command : state_.registry().script_commands()) {
      if (command->result == ScriptType::kNothing && command->name != "wait")
        SetMethod<&LuaCall::Do>(lua, command->name, row);
      ++row;
    }
    lua_setglobal(lua, "battle");
    lua_pushglobaltable(lua);
    SetMethod<&LuaCall::Print>(lua, "print");
  }

  uint32_t FindVariable(lua_State* lua) const {
    const std::string name = luaL_checkstring(lua, 2);
    const std::string folded = FoldName(name);
    std::vector<std::string> known;
    for (const ScriptVariable& variable : pack_.script.variables) {
      if (known.size() % kNamesPerCall == 0) LuaSandbox::ChargeCalls(lua, 1);
      if (FoldName(known.emplace_back(pack_.script.Read(variable.label))) == folded)
        return static_cast<uint32_t>(known.size() - 1);
    }
    LuaSandbox::ChargeCalls(lua, known.size() * kCallsPerSuggestion);
    RaiseInLua(lua, "the script has no variable " + Quote(name) + Suggest(name, known));
  }

  int Get(lua_State* lua) {
    PushToLua(lua, pack_, variables[FindVariable(lua)]);
    return 1;
  }

  int Set(lua_State* lua) {
    const uint32_t row = FindVariable(lua);
    const ScriptVariable& variable = pack_.script.variables[row];
    variables[row] =
        TakeFromLua(lua, 3, pack_, {.type = variable.type}, pack_.script.Read(variable.label));
    Command set = AnswerCommand(pending_.number, Answer::kSet,
                                std::vector<OwnedValue>{{ScriptValue::Whole(row)}, variables[row]});
    // Only the last value counts, so a loop that assigns to a variable makes one command.
    const std::string prefix = set.text.substr(0, set.text.find(';') + 1);
    std::erase_if(answers, [&](const Command& earlier) {
      return earlier.arguments == set.arguments && earlier.text.starts_with(prefix);
    });
    return Add(lua, std::move(set));
  }

  int GetRow(lua_State* lua) { return PushRowToLua(lua, pack_, state_.Get<TableReader>()); }
  int GetTable(lua_State* lua) { return PushTableToLua(lua, pack_, state_.Get<TableReader>()); }

  int Print(lua_State* lua) {
    std::string line;
    for (int i = 1, count = lua_gettop(lua); i <= count && line.size() < kLongestScriptText; ++i) {
      lua_getglobal(lua, "tostring");
      lua_pushvalue(lua, i);
      lua_call(lua, 1, 1);
      line.append(i > 1 ? " " : "").append(luaL_checkstring(lua, -1));
      lua_pop(lua, 1);
    }
    const std::vector<OwnedValue> values = {
        {{.type = ScriptType::kText}, "log"},
        {{.type = ScriptType::kText}, std::string(ValidUtf8Prefix(line))}};
    return Add(lua, AnswerCommand(pending_.number, Answer::kDo, values));
  }

  // The arguments come in order, or in one table by name.
  int Do(lua_State* lua) {
    const ScriptCommand& command =
        *state_.registry().script_commands()[lua_tointeger(lua, lua_upvalueindex(2))];
    LuaSandbox::ChargeCalls(lua, kCallsPerCommand);
    const std::string name(command.name);
    const int count = static_cast<int>(command.parameters.size());
    if (lua_gettop(lua) > count) RaiseInLua(lua, name + " is given too many arguments");
    luaL_checkstack(lua, count + LUA_MINSTACK, nullptr);
    if (lua_gettop(lua) == 1 && lua_istable(lua, 1) && lua_rawlen(lua, 1) == 0)
      Spread(lua, command);
    lua_settop(lua, count);

    std::vector<OwnedValue> values = {{{.type = ScriptType::kText}, name}};
    for (int index = 0; const ScriptParameter& parameter : command.parameters) {
      const std::string whose = std::string(name).append(": ").append(parameter.name);
      values.push_back(TakeFromLua(lua, ++index, pack_, parameter, whose));
      if (const Failure cause = CheckScriptArgument(pack_, parameter, values.back().value))
        RaiseInLua(lua, std::string(whose).append(" ").append(*cause));
    }
    return Add(lua, AnswerCommand(pending_.number, Answer::kDo, values));
  }

  // Replaces a table of named arguments with its values, in order.
  static void Spread(lua_State* lua, const ScriptCommand& command) {
    std::vector<std::string> known;
    for (const ScriptParameter& parameter : command.parameters)
      lua_getfield(lua, 1, known.emplace_back(parameter.name).c_str());
    std::vector<std::string> strays;
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
      const std::string key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "?";
      LuaSandbox::ChargeCalls(lua, 1 + key.size() / kLongestScriptText);
      if (std::ranges::count(known, key) == 0) strays.push_back(key);
    }
    if (!strays.empty()) {
      const std::string key = std::ranges::min(strays);
      RaiseInLua(
          lua, std::string(command.name) + " has no argument " + Quote(key) + Suggest(key, known));
    }
    lua_remove(lua, 1);
  }

  int Add(lua_State* lua, Command answer) {
    if (answers.size() == kMostEffects)
      RaiseInLua(lua,
                 "a call may do at most " + std::to_string(kMostEffects) + " things to the battle");
    if (answer.text.size() > Command::kMaxText) RaiseInLua(lua, "the arguments are too long");
    answers.push_back(std::move(answer));
    return 0;
  }

  const State& state_;
  const Pack& pack_;
  const PendingLuaCall& pending_;
};

}  // namespace

OwnedValue ToOwned(const Scripts& scripts, ScriptValue value) {
  return {value, value.has_text() ? std::string(scripts.TextOf(value)) : ""};
}

int64_t RunLuaCall(const State& state, const PendingLuaCall& lua_call,
                   std::vector<OwnedValue>& variables, std::vector<Command>& commands) {
  const ScriptTables& script = state.pack().script;
  const uint32_t seed = Dice{state.clock().dice.seed}.Roll(lua_call.number, kLuaSeed);
  LuaCall call(state, lua_call, variables);
  LuaSandbox sandbox;
  const std::optional<std::string> error =
      sandbox.Run(script.Read(script.file[0].lua_path), script.Read(script.file[0].lua_source),
                  seed, [&call](lua_State* lua) { call.Run(lua); });
  if (error) {
    const std::string cause =
        "Lua's " + std::string(script.Read(lua_call.function->label)) + " failed: " + *error;
    const OwnedValue text{{.type = ScriptType::kText}, std::string(ValidUtf8Prefix(cause))};
    commands.push_back(AnswerCommand(lua_call.number, Answer::kFail, {&text, 1}));
  } else {
    variables = std::move(call.variables);
    commands.insert(commands.end(), call.answers.begin(), call.answers.end());
  }
  return sandbox.steps();
}

}  // namespace phalanx
