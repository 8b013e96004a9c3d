#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <vector>

#include "viewer/render/gpu_figure.h"

namespace phalanx::viewer {

struct PortraitStyle {
  bool outline = true;
  bool shadow = true;
  bool reflection = true;
};

struct Portrait {
  const GpuFigure* figure;
  AgentInstance pose;
  glm::vec3 team_colour;  // sRGB.
  Extent size;
  PortraitStyle style;
  std::optional<glm::mat4> camera;  // View and projection. By default the whole figure shows.
};

// Where a portrait was drawn, with premultiplied alpha.
struct PortraitPicture {
  GLuint texture = 0;
  glm::vec2 top_left;
  glm::vec2 bottom_right;
};

// Live pictures of units for the panels, in pages that PackAtlas lays out.
class Portraits {
 public:
  // The pictures last until the next call. With no portraits, it lets its pages go.
  std::vector<PortraitPicture> Draw(std::span<const Portrait> portraits);

  size_t pages() const { return pages_.size(); }

 private:
  void DrawOne(const Portrait& portrait, size_t index) const;

  GlProgram program_{"agent", "PORTRAIT"};
  GlBuffer instances_;
  std::vector<RenderTarget> pages_;
};

}  // namespace phalanx::viewer
