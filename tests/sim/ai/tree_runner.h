#pragma once

#include <map>
#include <string>

#include "sim/ai/think.h"
#include "tests/sim/battle.h"

// One agent that runs a given tree, and leaves that do as a test plans.

namespace phalanx {

// The leaves A, B, C and H return the letters of their plans in turn, and then the last for ever.
// They log a capital when they start afresh and a small letter when they resume.
extern std::map<char, std::string> plans;
extern std::string run_log;

std::string TreeOf(const std::string& id, const std::string& nodes);
Files ModOf(const std::string& trees);

// What the baker says of a mod; empty if it bakes.
std::string ErrorsOf(const Files& mod);

// Thinks once a tick, and a tick is 100 ms.
inline constexpr const char* kStage = R"(
tick_rate = 10
content = ["mod"]
[map]
size = [200, 200]
[units.post]
animations = "spearman"
[units.thinker]
animations = "mage"
tree = "main"
think = 0.1
resource = 100
range = 10
skills = ["fire_bolt", "frost", "possess"]
)";

// Row 0 runs `nodes` at (100, 100), under a guard H that halts them by failing.
class TreeRunner : public Battle {
 public:
  explicit TreeRunner(const std::string& nodes, const std::string& more_trees = "",
                      const std::string& more = "");

  // The status of the last of `nodes` that ran on the next tick; '-' if none did.
  char Think();
  char ThinkUntilDone();
  void Halt();

  // Takes the steps of a text such as "AB:R halt A:S", and gives what happened in that form: for
  // each tick, the leaves that ran and the status. It saves and restores after each.
  std::string Follow(const std::string& steps);
};

}  // namespace phalanx
