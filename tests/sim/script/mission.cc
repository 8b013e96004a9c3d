#include "tests/sim/script/mission.h"

namespace phalanx {

std::string MissionScenario(const std::string& more) {
  return more + R"(
script = "m.script"
tick_rate = 10
reserve = 100
last_team_wins = false
map = { size = [300, 100] }
slot = [{ name = "red-1", team = "red", hero = "hero", at = [5, 5] }, { name = "blue-1", team = "blue" }]
gate = [{ name = "door", from = [150, 0], to = [152, 4] }]
area = [{ name = "hill", at = [50, 50], radius = 8, capture = 2, owner = "blue" }]
army = [
  { team = "red", group = "guards", unit = "swordsman", count = 10, at = [20, 50], order = "hold" },
  { team = "blue", unit = "archer", count = 5, at = [280, 50], order = "hold" },
]
)";
}

Mission::Mission(const std::string& script, Files files, const std::string& more,
                 const Registry& registry) {
  files["m.script"] = script;
  battle = std::make_unique<Battle>(Bake(MissionScenario(more), files, registry), 1, Machine{},
                                    registry);
}

void Mission::Step(std::vector<Command> commands) {
  if (restores) {
    auto fresh = std::make_unique<Battle>(battle->pack(), 1, Machine{}, battle->registry());
    ASSERT_EQ(fresh->Restore(battle->Save()), std::nullopt);
    battle = std::move(fresh);
  }
  ScriptHost host([this](bool warning, const std::string& line) {
    if (warning) return faults.push_back(line);
    notes.push_back(line.substr(line.find(": ", line.find("tick")) + 2));
    timed_notes.push_back(std::to_string(battle->tick().count) + " " + notes.back());
  });
  host.Advance(*battle, commands);
  log.push_back(std::move(commands));
}

Mission& Mission::Run(int ticks) {
  for (int i = 0; i < ticks; ++i) Step();
  return *this;
}

}  // namespace phalanx
