#include "lua/sandbox.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <tuple>

#include "lua/plain_locale.h"
#include "lua/prelude.h"

namespace phalanx {
namespace {

constexpr int kStepsPerHook = 100;
constexpr size_t kBytesPerStep = 64;
constexpr int64_t kStepsOfFullCollection = 20'000;
constexpr int64_t kMostComparisonsOfKey = 32;  // In sorting a table's keys.
constexpr size_t kLargeBlock = size_t{64} << 10;
constexpr int kHookEvents = LUA_MASKCOUNT | LUA_MASKCALL | LUA_MASKRET;

std::chrono::nanoseconds ThreadTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void LoadChunk(lua_State* lua, std::string_view name, std::string_view source) {
  const std::string label = std::string("@").append(name);
  if (luaL_loadbufferx(lua, source.data(), source.size(), label.c_str(), "t") != LUA_OK)
    lua_error(lua);
}

}  // namespace

LuaSandbox& LuaSandbox::Of(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<LuaSandbox*>(self);
}

void* LuaSandbox::Allocate(void* self, void* block, size_t old_size, size_t new_size) {
  LuaSandbox& sandbox = *static_cast<LuaSandbox*>(self);
  // For a new block, Lua passes the kind of object in old_size.
  const bool is_string = block == nullptr && old_size == LUA_TSTRING;
  if (block == nullptr) old_size = 0;
  // A cycle of __call metamethods grows the stack without ever reaching the hook.
  if (new_size > old_size + kLargeBlock && sandbox.IsOutOfTime()) return nullptr;
  if (new_size > old_size && new_size - old_size > kMostBytes - sandbox.bytes_) {
    sandbox.steps_ += kStepsOfFullCollection;
    return nullptr;
  }
  void* moved = nullptr;
  if (new_size == 0) {
    sandbox.meter_.OnFreed(block);
    std::free(block);
  } else if (moved = std::realloc(block, new_size); moved == nullptr) {
    return nullptr;
  }
  sandbox.bytes_ += new_size - old_size;
  if (is_string && sandbox.hooked_ != nullptr && sandbox.meter_.OnStringAllocated(moved, new_size))
    lua_sethook(sandbox.hooked_, Hook, kHookEvents, 1);
  if (new_size > old_size)
    sandbox.steps_ += static_cast<int64_t>((new_size - old_size) / kBytesPerStep);
  return moved;
}

// The wall clock is cheap to read, but runs on while a busy machine keeps the thread waiting.
bool LuaSandbox::IsOutOfTime() const {
  return std::chrono::steady_clock::now() - began_ > kMostTime &&
         ThreadTime() - worked_before_ > kMostTime;
}

int64_t LuaSandbox::steps() const {
  return std::max(steps_, meter_.work() / (LuaWorkMeter::kMostWork / kMostSteps));
}

void LuaSandbox::Hook(lua_State* lua, lua_Debug* frame) {
  LuaWorkMeter& meter = Of(lua).meter_;
  int instructions = 0;
  if (frame->event == LUA_HOOKCOUNT) {
    instructions = lua_gethookcount(lua);
    meter.OnInstructions(instructions);
    if (instructions != kStepsPerHook) lua_sethook(lua, Hook, kHookEvents, kStepsPerHook);
  } else if (frame->event == LUA_HOOKRET) {
    meter.OnReturn(lua);
  } else {
    meter.OnCall(lua, frame);
  }
  if (instructions > 0 || meter.work() > LuaWorkMeter::kMostWork) Charge(lua, instructions);
}

void LuaSandbox::ChargeCalls(lua_State* lua, size_t calls) {
  Of(lua).meter_.Add(static_cast<int64_t>(calls) * LuaWorkMeter::kWorkOfCall);
  Charge(lua, 0);
}

void LuaSandbox::Charge(lua_State* lua, int64_t steps) {
  LuaSandbox& sandbox = Of(lua);
  sandbox.steps_ += steps;
  const bool out_of_steps = sandbox.steps_ > kMostSteps;
  const bool out_of_work = sandbox.meter_.work() > LuaWorkMeter::kMostWork;
  if (!out_of_steps && !out_of_work && !sandbox.IsOutOfTime()) return;
  // The innermost line that is the designer's.
  lua_Debug frame{};
  int level = 0;
  while (lua_getstack(lua, level, &frame) != 0 && lua_getinfo(lua, "Sl", &frame) != 0 &&
         (frame.currentline < 0 || std::string_view(frame.short_src) == "prelude")) {
    ++level;
  }
  luaL_where(lua, level);
  const std::string limit = out_of_steps  ? std::to_string(kMostSteps) + " instructions"
                            : out_of_work ? "work on long strings, long lists and library calls"
                                          : std::to_string(kMostTime.count()) + " ms";
  lua_pushfstring(lua, "it passed the limit of %s; is a loop endless?", limit.c_str());
  lua_concat(lua, 2);
  lua_error(lua);
}

// Booleans, then numbers, then strings, each in rising order.
int LuaSandbox::SortedKeys(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  std::vector<std::tuple<int, double, lua_Integer, std::string_view>> keys;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
    lua_pop(lua, 1);
    const int type = lua_type(lua, -1);
    size_t length = 0;
    if (type == LUA_TSTRING) {
      const char* text = lua_tolstring(lua, -1, &length);
      keys.emplace_back(type, 0, 0, std::string_view(text, length));
      Of(lua).meter_.Add(static_cast<int64_t>(length) * kMostComparisonsOfKey);
    } else if (type == LUA_TNUMBER || type == LUA_TBOOLEAN) {
      const lua_Integer whole =
          type == LUA_TBOOLEAN ? lua_toboolean(lua, -1) : lua_tointeger(lua, -1);
      keys.emplace_back(type, lua_tonumber(lua, -1), whole, "");
    } else {
      Charge(lua, std::ssize(keys));
      luaL_error(lua, "pairs cannot put keys that are tables or functions in order");
    }
  }
  Charge(lua, std::ssize(keys) * 8);
  std::ranges::sort(keys);
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  for (lua_Integer place = 0; const auto& [type, real, whole, text] : keys) {
    if (type == LUA_TSTRING) {
      lua_pushlstring(lua, text.data(), text.size());
    } else if (type == LUA_TBOOLEAN) {
      lua_pushboolean(lua, static_cast<int>(whole));
    } else if (static_cast<double>(whole) == real) {
      lua_pushinteger(lua, whole);
    } else {
      lua_pushnumber(lua, real);
    }
    lua_rawseti(lua, -2, ++place);
  }
  return 1;
}

void LuaSandbox::OpenLibraries(lua_State* lua, uint32_t seed) {
  for (const luaL_Reg library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                 {LUA_STRLIBNAME, luaopen_string},
                                 {LUA_TABLIBNAME, luaopen_table},
                                 {LUA_MATHLIBNAME, luaopen_math},
                                 {LUA_UTF8LIBNAME, luaopen_utf8}}) {
    luaL_requiref(lua, library.name, library.func, 1);
    lua_pop(lua, 1);
  }
  Of(lua).meter_.NoteLibrary(lua);
  LoadChunk(lua, "prelude", kLuaPrelude);
  lua_pushcfunction(lua, [](lua_State* state) {
    const double steps = luaL_checknumber(state, 1);
    Charge(state, steps > 0 ? static_cast<int64_t>(std::min<double>(steps, kMostSteps)) : 0);
    return 0;
  });
  lua_pushcfunction(lua, SortedKeys);
  lua_pushinteger(lua, seed);
  lua_call(lua, 3, 0);
}

std::optional<std::string> LuaSandbox::Run(std::string_view name, std::string_view source,
                                           uint32_t seed,
                                           const std::function<void(lua_State*)>& work) {
  began_ = std::chrono::steady_clock::now();
  worked_before_ = ThreadTime();
  const PlainLocale locale;
  const std::unique_ptr<lua_State, void (*)(lua_State*)> owner(lua_newstate(Allocate, this),
                                                               lua_close);
  lua_State* lua = owner.get();
  if (lua == nullptr) return "Lua could not start";
  std::function<void()> all = [&] {
    OpenLibraries(lua, seed);
    hooked_ = lua;
    lua_sethook(lua, Hook, kHookEvents, kStepsPerHook);
    LoadChunk(lua, name, source);
    lua_call(lua, 0, 0);
    work(lua);
  };
  lua_pushcfunction(lua, [](lua_State* state) {
    (*static_cast<std::function<void()>*>(lua_touserdata(state, 1)))();
    return 0;
  });
  lua_pushlightuserdata(lua, &all);
  const int status = lua_pcall(lua, 1, 0, 0);
  hooked_ = nullptr;
  if (status == LUA_OK) return std::nullopt;
  if (IsOutOfTime()) steps_ = std::max(steps_, kMostSteps);  // So the tick takes no more calls.
  if (status == LUA_ERRMEM && IsOutOfTime())
    return "it passed the limit of " + std::to_string(kMostTime.count()) + " ms";
  if (status == LUA_ERRMEM)
    return "it passed the limit of " + std::to_string(kMostBytes >> 20) + " MiB of memory";
  return lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1)
                                          : "it raised an error that is no text";
}

LuaInspection InspectLua(std::string_view source) {
  LuaInspection inspection;
  const auto error = LuaSandbox().Run("file", source, 0, [&inspection](lua_State* lua) {
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
      lua_Debug function{};
      if (lua_type(lua, -2) != LUA_TSTRING || !lua_isfunction(lua, -1)) continue;
      lua_pushvalue(lua, -1);
      lua_getinfo(lua, ">S", &function);
      if (std::string_view(function.short_src) == "file")
        inspection.functions.emplace_back(lua_tostring(lua, -2));
    }
  });
  std::ranges::sort(inspection.functions);
  inspection.error = error.value_or("");
  if (const size_t end = inspection.error.find(": ");
      inspection.error.starts_with("file:") && end != std::string::npos) {
    inspection.line = static_cast<int>(std::strtol(inspection.error.c_str() + 5, nullptr, 10));
    inspection.error.erase(0, end + 2);
  }
  return inspection;
}

}  // namespace phalanx
