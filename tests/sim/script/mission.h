#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lua/script_host.h"
#include "tests/sim/battle.h"

namespace phalanx {

class Registry;

using Lines = std::vector<std::string>;

// Ten ticks a second. Ten swordsmen in rows 0 to 9, five archers in 10 to 14, far apart and
// holding, and red's hero. `more` is further keys.
std::string MissionScenario(const std::string& more = "");

// A battle with the script in m.script, played as a host plays it.
class Mission {
 public:
  explicit Mission(const std::string& script, Files files = {}, const std::string& more = "",
                   const Registry& registry = TestRegistry());

  void Step(std::vector<Command> commands = {});
  Mission& Run(int ticks);

  std::unique_ptr<Battle> battle;
  bool restores = false;  // Into a new world, before every tick.
  Lines notes;            // What `log` wrote.
  Lines timed_notes;      // The same, each after its tick: "3 hello".
  Lines faults;
  std::vector<std::vector<Command>> log;
};

}  // namespace phalanx
