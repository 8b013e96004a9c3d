#pragma once

#include <span>
#include <vector>

#include "stream/squad_selection.h"
#include "viewer/play/session.h"
#include "viewer/render/particles.h"

namespace phalanx::viewer {

// The player's squads, by the numbers that its commands use. A streamed client has only summaries,
// so it takes each squad to be a line at its unit's usual spacing.
std::vector<Squad> KnownSquads(const Session& session);

// Adds a ring at each place that `form` would give on these stretches. The front rank's are
// brighter, which shows the way that the line will face.
void AddLinePreview(const Scene& scene, std::span<const Squad> all,
                    std::span<const LineStretch> stretches, std::vector<Particle>& marks);

}  // namespace phalanx::viewer
