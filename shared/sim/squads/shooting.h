#pragma once

#include <optional>

#include "sim/squads/squad_context.h"

namespace phalanx {

// Whether a squad that shoots has come near enough to stop, with its rear rank in range.
bool HasComeInRange(const SquadContext& context, uint32_t number);

// For a squad that shoots and cannot walk to its enemy: the nearest spot that it can walk to and
// from which a shot is clear, at that enemy or else at another that its team knows of.
std::optional<Vec2> FindFiringPosition(const SquadContext& context, uint32_t number, Vec2 from,
                                       Vec2 enemy);

}  // namespace phalanx
