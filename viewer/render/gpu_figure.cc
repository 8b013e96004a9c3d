#include "viewer/render/gpu_figure.h"

#include <algorithm>
#include <cstddef>

#include "assets/figure.h"
#include "assets/texture.h"

namespace phalanx::viewer {
namespace {

// As in common.glsl.
constexpr int kSpriteYaws = 8;
constexpr int kSpriteTilts = 3;
constexpr int kSpritePixels = 32;

void SetInstanceAttributes(const GlBuffer& instances, size_t first, GLuint divisor) {
  constexpr size_t kStride = sizeof(AgentInstance);
  const auto set = [&](GLuint location, GLint count, GLenum type, size_t offset) {
    SetAttribute(location, count, type, kStride, first * kStride + offset, divisor);
  };
  glBindBuffer(GL_ARRAY_BUFFER, *instances);
  set(0, 3, GL_FLOAT, offsetof(AgentInstance, position));
  set(1, 3, GL_FLOAT, offsetof(AgentInstance, frames));
  set(2, 4, GL_UNSIGNED_BYTE, offsetof(AgentInstance, weights));
  set(3, 4, GL_UNSIGNED_BYTE, offsetof(AgentInstance, elements));
  set(4, 4, GL_UNSIGNED_BYTE, offsetof(AgentInstance, yaw));
}

GlTexture UploadAnimation(const Figure& figure) {
  constexpr int kWidth = Figure::kTextureWidth;
  const int rows = static_cast<int>(figure.texels.size() / kWidth);
  const int rest = static_cast<int>(figure.texels.size() % kWidth);
  GlTexture texture = MakeTexture(GL_RGBA16UI, {kWidth, rows + (rest > 0)}, nullptr, GL_NEAREST);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, kWidth, rows, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT,
                  figure.texels.data());
  if (rest > 0) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, rest, 1, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT,
                    &figure.texels[figure.texels.size() - rest]);
  }
  return texture;
}

GlTexture UploadColour(const Texture* texture) {
  constexpr uint32_t kWhite = UINT32_MAX;
  if (texture == nullptr) return MakeTexture(GL_RGBA8, {1, 1}, &kWhite);
  return MakeTexture(GL_SRGB8_ALPHA8,
                     {static_cast<int>(texture->width), static_cast<int>(texture->height)},
                     texture->rgba.data(), GL_LINEAR_MIPMAP_LINEAR);
}

}  // namespace

GpuFigure::GpuFigure(const SceneFigure& source)
    : vertices_(static_cast<GLint>(source.figure->vertices.size())),
      height_(source.height),
      sprite_frames_(source.sprite_frames),
      animation_(UploadAnimation(*source.figure)),
      colour_(UploadColour(source.texture)) {
  const Figure& figure = *source.figure;
  const auto& [texture, low, size] = figure.head[0];
  low_ = {ToFloat(low.x), ToFloat(low.y), ToFloat(low.z)};
  size_ = {ToFloat(size.x), ToFloat(size.y), ToFloat(size.z)};
  for (size_t i = 0; i < levels_.size(); ++i)
    levels_[i] = {figure.levels[i].first_index, figure.levels[i].indices};

  constexpr size_t kStride = sizeof(FigureVertex);
  glBindVertexArray(*mesh_array_);
  Fill(GL_ELEMENT_ARRAY_BUFFER, index_buffer_, figure.indices);
  Fill(GL_ARRAY_BUFFER, vertex_buffer_, figure.vertices);
  SetAttribute(5, 2, GL_UNSIGNED_SHORT, kStride, offsetof(FigureVertex, uv));
  SetAttribute(6, 4, GL_UNSIGNED_BYTE, kStride, offsetof(FigureVertex, colour));
  SetAttribute(7, 4, GL_UNSIGNED_BYTE, kStride, offsetof(FigureVertex, textured));
}

void GpuFigure::Bind(const GlProgram& program, const GlBuffer& instances, size_t first,
                     GLuint copies) const {
  program.Use();
  glUniform3fv(program["u_low"], 1, low_.data());
  glUniform3fv(program["u_size"], 1, size_.data());
  glUniform1i(program["u_vertices"], vertices_);
  BindTexture(Sampler::kAnimation, *animation_);
  BindTexture(Sampler::kColour, *colour_);
  glBindVertexArray(*mesh_array_);
  SetInstanceAttributes(instances, first, copies);
}

void GpuFigure::Draw(DrawLevel level, size_t count) const {
  const auto [first, indices] = levels_[static_cast<size_t>(level) - 1];
  glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(indices), GL_UNSIGNED_INT,
                          BufferOffset(first * sizeof(uint32_t)), static_cast<GLsizei>(count));
}

// The height of a sprite's centre, and its side.
void GpuFigure::SetSpriteSquare(const GlProgram& program) const {
  glUniform2f(program["u_square"], height_ * 0.45F, std::max(height_ * 1.25F, 2.F));
}

void GpuFigure::BakeSprites(const GlProgram& program) {
  std::vector<AgentInstance> cells;
  for (size_t pose = 0; pose < sprite_frames_.size(); ++pose) {
    for (int column = 0; column < kSpriteYaws * kSpriteTilts; ++column) {
      cells.push_back({.position = {static_cast<float>(column), static_cast<float>(pose)},
                       .frames = {sprite_frames_[pose]},
                       .yaw = static_cast<uint16_t>(column * (65536 / kSpriteYaws))});
    }
  }
  const GlBuffer buffer;
  Fill(GL_ARRAY_BUFFER, buffer, cells);
  sprites_.emplace(
      Extent{kSpriteYaws * kSpriteTilts * kSpritePixels, sprite_pose::kCount * kSpritePixels}, 2);
  sprites_->Bind();
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  Bind(program, buffer, 0);
  SetSpriteSquare(program);
  Draw(DrawLevel::kFar, cells.size());
  for (const size_t output : {0, 1}) {
    BindTexture(Sampler::kColour, sprites_->texture(output));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glGenerateMipmap(GL_TEXTURE_2D);
  }
}

void GpuFigure::DrawSprites(const GlProgram& program, const GlBuffer& instances, size_t first,
                            size_t count) const {
  program.Use();
  SetSpriteSquare(program);
  BindTexture(Sampler::kColour, sprites_->texture(0));
  BindTexture(Sampler::kTeamMask, sprites_->texture(1));
  glBindVertexArray(*sprite_array_);
  SetInstanceAttributes(instances, first, 0);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
}

}  // namespace phalanx::viewer
