#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace phalanx {

class World;

// Text as one CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string CsvText(std::string_view text);

// A row for each agent in the world, or only for those that a team sees.
std::string AgentsCsv(const World& world, std::optional<uint32_t> seen_by_team = {});

}  // namespace phalanx
