#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "sim/content/pack.h"

namespace phalanx {

// The pack of a local match, with the standard commander in each player slot that has none and is
// not of the player's team. A spectator has no slot, so then every team gets one. It is the same
// pack under rules 1, without that tree, or with a script, whose orders a commander would overrule.
std::shared_ptr<const Pack> WithStandardOpponents(std::shared_ptr<const Pack> pack,
                                                  std::optional<uint16_t> player_slot);

}  // namespace phalanx
