#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct lua_State;

namespace phalanx {

// A fresh Lua with no files, clock or `load`, in which the same work gives the same result in any
// process.
class LuaSandbox {
 public:
  static constexpr int64_t kMostSteps = 1'000'000;
  static constexpr size_t kMostBytes = size_t{8} << 20;
  // Of the thread's processor time. Only instructions that each work on megabytes can reach it.
  static constexpr std::chrono::milliseconds kMostTime{500};

  LuaSandbox() = default;
  LuaSandbox(const LuaSandbox&) = delete;
  LuaSandbox& operator=(const LuaSandbox&) = delete;

  // Runs a file's source and then `work`, which may raise Lua errors. Gives the error, if any.
  std::optional<std::string> Run(std::string_view name, std::string_view source, uint32_t seed,
                                 const std::function<void(lua_State*)>& work);

  // Instructions, and the work of libraries and of the allocator counted as instructions.
  int64_t steps() const { return steps_; }

 private:
  static LuaSandbox& Of(lua_State* lua);
  static void* Allocate(void* self, void* block, size_t old_size, size_t new_size);
  static void Charge(lua_State* lua, int64_t steps);
  static int SortedKeys(lua_State* lua);
  static void OpenLibraries(lua_State* lua, uint32_t seed);

  bool IsOutOfTime() const;

  std::chrono::steady_clock::time_point began_;
  std::chrono::nanoseconds worked_before_{};
  int64_t steps_ = 0;
  size_t bytes_ = 0;
};

struct LuaInspection {
  std::vector<std::string> functions;  // The global ones.
  std::string error;
  int line = 0;
};

// Runs a file's top level, for the checker.
LuaInspection InspectLua(std::string_view source);

}  // namespace phalanx
