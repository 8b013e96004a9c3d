#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "launch/scenario.h"
#include "program/json.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "sim/world.h"
#include "tests/io/scratch_folder.h"

// Runs the real program, as a user or a script would.

namespace phalanx {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

inline constexpr const char* kScenario = R"(rules = 1
time_limit = 120
[map]
size = [60, 40]
[[slot]]
name = "left"
team = "red"
hero = "hero"
[[army]]
team = "red"
unit = "swordsman"
count = 30
at = [20, 20]
[[army]]
team = "blue"
unit = "spearman"
count = 9
at = [36, 20]
facing = 180
)";

struct Result {
  // A member of the JSON on stdout, as JSON text.
  std::string operator[](const char* key) const {
    const absl::StatusOr<Json> json = ParseJson(out);
    return json.ok() && json->contains(key) ? DumpJson(json->at(key)) : "absent: " + out + err;
  }

  int code;
  std::string out;
  std::string err;
};

class Tool : public testing::Test {
 protected:
  Tool() { folder_.Write("s.toml", kScenario); }

  Result Phalanx(const std::string& arguments) const {
    const std::string line =
        "cd '" + folder_.path() + "' && '" PHALANX_PROGRAM "' >.out 2>.err " + arguments;
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder_.Read(".out"),
            folder_.Read(".err")};
  }

  // The exit code and the message, which must be one line.
  std::string Failure(const std::string& arguments) const {
    const Result result = Phalanx(arguments);
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
    return std::to_string(result.code) + " " + result.err.substr(0, result.err.size() - 1);
  }

  void WriteWith(const std::string& name, const std::string& from, const std::string& to) const {
    std::string text = kScenario;
    folder_.Write(name, text.replace(text.find(from), from.size(), to));
  }

  std::unique_ptr<World> NewWorld(std::optional<uint32_t> agents = {}) const {
    return std::make_unique<World>(
        LoadScenario({folder_.Path("s.toml"), agents}, registry_).value(), registry_, 1);
  }

  ScratchFolder folder_;
  Registry registry_ = StandardRegistry();
};

}  // namespace phalanx
