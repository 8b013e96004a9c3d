#pragma once

#include <imgui.h>

#include "viewer/play/banner_layout.h"

namespace phalanx::viewer {

// Draws a banner or its pennant. `colour` is its team's, and `seconds` makes a rout's flag flutter.
void PaintBanner(ImDrawList& list, const PlacedBanner& placed, glm::vec3 colour, double seconds);

// Draws a stance's symbol round a pixel. It is about 14 times `scale` wide.
void PaintStance(ImDrawList& list, ShownStance stance, glm::vec2 centre, float scale, ImU32 ink);

}  // namespace phalanx::viewer
