#pragma once

#include <string>
#include <vector>

namespace phalanx {

class Subcommand;

// These add --rules, --mod and --set, which mean the same in every program.
void AddRulesOption(Subcommand& command, std::string& rules);
void AddModOption(Subcommand& command, std::vector<std::string>& mods);
void AddSetOption(Subcommand& command, std::vector<std::string>& overrides);

}  // namespace phalanx
