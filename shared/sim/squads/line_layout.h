#pragma once

#include <span>
#include <vector>

#include "sim/agents/squads.h"

namespace phalanx {

// One squad's stretch of a line.
struct LinePlace {
  Vec2 centre;
  Angle facing;
  uint16_t width;  // Agents abreast.
};

// Draws squads up side by side, with their front rank on the line from `left` to `right`, and gives
// a place for each in turn. They keep their order from left to right, and each has a share of the
// line that makes them about equally deep. Of a squad it reads only `centre`, `alive` and
// `spacing`, so a client can preview an order with it.
std::vector<LinePlace> LayOutLine(std::span<const Squad> all, std::span<const uint32_t> squads,
                                  Vec2 left, Vec2 right);

}  // namespace phalanx
