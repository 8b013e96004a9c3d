#include "launch/scenario_options.h"

#include "program/command_line.h"

namespace phalanx {

void AddRulesOption(Subcommand& command, std::string& rules) {
  command.Text({"--rules", "N|latest"}, rules, "The rules version, in place of the scenario's own");
}

void AddModOption(Subcommand& command, std::vector<std::string>& mods) {
  command.Texts({"--mod", "DIR"}, mods, "Lay a mod over the scenario; may be repeated");
}

void AddSetOption(Subcommand& command, std::vector<std::string>& overrides) {
  command.Texts({"--set", "KEY=VALUE"}, overrides,
                "Override a value, such as units.archer.range=30");
}

}  // namespace phalanx
