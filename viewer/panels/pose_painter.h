#pragma once

#include "viewer/panels/ui_context.h"

namespace phalanx::viewer {

// Draws the inspected agent's latest pose search over the battle, so that bones show through the
// body: the query in blue, and the chosen pose in orange.
void PaintPoseSearch(const UiContext& ui);

}  // namespace phalanx::viewer
