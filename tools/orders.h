#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bake/read/diagnostics.h"
#include "math/tick.h"
#include "program/json.h"
#include "sim/core/command.h"

namespace phalanx {

struct Pack;
class Registry;

// A command with the tick that it is for.
struct TimedCommand {
  Tick tick;
  Command command;
  Place place;
};

// Reads JSON Lines of `tick`, `slot`, `command` and that command's arguments, and sorts them by
// tick. Lines marked "refused" are skipped, so the output of `replay commands` plays as it is.
absl::StatusOr<std::vector<TimedCommand>> ReadOrders(const std::string& path, const Pack& pack,
                                                     const Registry& registry);

// A command as one such line.
Json OrderJson(Tick tick, const Command& command, const Pack& pack, const Registry& registry);

}  // namespace phalanx
