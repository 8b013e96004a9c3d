#pragma once

#include <vector>

#include "host/ticket.h"
#include "sim/world.h"
#include "stream/alias_table.h"

namespace phalanx {

// Translates a streamed client's aliases and squad numbers into the world's ids. A range of squads
// that is contiguous only in the client's numbering becomes several commands.
[[nodiscard]] Refusal TranslateCommand(const World& world, const AliasTable& aliases,
                                       const Ticket& ticket, Command command,
                                       std::vector<Command>& parts);

}  // namespace phalanx
