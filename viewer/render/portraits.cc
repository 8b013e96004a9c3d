#include "viewer/render/portraits.h"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace phalanx::viewer {

void Portraits::DrawOne(const Portrait& portrait, size_t index) const {
  constexpr GLuint kOutlineCopies = 6;  // As in agent.glsl.
  const float height = std::clamp(portrait.figure->height(), 1.4F, 100.F);
  const glm::vec2 size(portrait.size.width, portrait.size.height);
  const glm::vec3 look(0, 0, height * 0.45F);
  const glm::mat4 camera = portrait.camera.value_or(
      glm::perspective(glm::radians(22.F), size.x / size.y, height, height * 9) *
      glm::lookAt(look + glm::vec3(3.15, -1.65, 0.7) * height, look, glm::vec3(0, 0, 1)));
  const auto pass = [&](const glm::mat4& model, glm::vec4 ink, float outline, GLuint copies) {
    portrait.figure->Bind(program_, instances_, index, copies);
    const glm::mat4 matrix = camera * model;
    glUniformMatrix4fv(program_["u_matrix"], 1, GL_FALSE, &matrix[0][0]);
    glUniform3fv(program_["u_team"], 1, &portrait.team_colour[0]);
    glUniform4fv(program_["u_ink"], 1, &ink[0]);
    glUniform2f(program_["u_outline"], outline / size.x, outline / size.y);
    portrait.figure->Draw(copies > 1 ? DrawLevel::kMiddle : DrawLevel::kNear, copies);
    glClear(GL_DEPTH_BUFFER_BIT);
  };
  // An ink with alpha is a flat colour; one with less than none fades from the feet.
  if (portrait.style.reflection)
    pass(glm::scale(glm::mat4(1), {1, 1, -1}), {0, 0, 0, -1 / height}, 0, 1);
  if (portrait.style.shadow) {
    glm::mat4 flat(1);
    flat[2] = {-0.45, 0.3, 0, 0};
    pass(flat, {0, 0, 0, 0.45}, 0, 1);
  }
  if (portrait.style.outline)
    pass(glm::mat4(1), {0.02, 0.02, 0.03, 1}, size.y / 40, kOutlineCopies);
  pass(glm::mat4(1), {}, 0, 1);
}

std::vector<PortraitPicture> Portraits::Draw(std::span<const Portrait> portraits) {
  std::vector<Extent> sizes;
  std::vector<AgentInstance> poses;
  for (const Portrait& portrait : portraits) {
    sizes.push_back(portrait.size);
    poses.push_back(portrait.pose);
  }
  const AtlasLayout layout = PackAtlas(sizes);
  if (!std::ranges::equal(pages_, layout.pages, {}, &RenderTarget::size)) {
    pages_.clear();
    for (const Extent size : layout.pages) pages_.emplace_back(size);
  }
  Fill(GL_ARRAY_BUFFER, instances_, poses, GL_STREAM_DRAW);

  glDisable(GL_BLEND);
  glDisable(GL_CULL_FACE);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_SCISSOR_TEST);
  glClearColor(0, 0, 0, 0);
  std::vector<PortraitPicture> pictures;
  for (size_t i = 0; i < portraits.size(); ++i) {
    const auto [page, x, y] = layout.spots[i];
    const auto [width, height] = sizes[i];
    pages_[page].Bind();
    glViewport(x, y, width, height);
    glScissor(x, y, width, height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    DrawOne(portraits[i], i);
    const glm::vec2 whole(layout.pages[page].width, layout.pages[page].height);
    pictures.push_back({pages_[page].texture(),
                        (glm::vec2(x, y + height) + glm::vec2(0.5, -0.5)) / whole,
                        (glm::vec2(x + width, y) + glm::vec2(-0.5, 0.5)) / whole});
  }
  glDisable(GL_SCISSOR_TEST);
  return pictures;
}

}  // namespace phalanx::viewer
