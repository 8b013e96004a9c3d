#pragma once

#include "scene/scene.h"
#include "viewer/render/view.h"

// What the mouse points at, in the picture that the player saw.

namespace phalanx::viewer {

// The living agent whose chest is nearest to a pixel, or null if none is close to it.
const AgentInstance* AgentUnder(const Scene& scene, const View& view, glm::vec2 pixel);

// The pixel of an agent's chest. Nothing if that is behind the camera.
std::optional<glm::vec2> ChestPixel(const AgentInstance& agent, const SceneFigure& figure,
                                    const View& view);

// The structure whose ground a point is on, or null.
const SceneStructure* StructureUnder(const Scene& scene, Vec2 ground);

}  // namespace phalanx::viewer
