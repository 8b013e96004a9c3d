#pragma once

#include <optional>

#include "scene/scene.h"
#include "viewer/render/gl.h"

namespace phalanx::viewer {

// A figure's mesh, textures and sprites on the graphics card.
class GpuFigure {
 public:
  explicit GpuFigure(const SceneFigure& source);

  // Readies a variant of the shader `agent` for instances from `first` on in a buffer. Each
  // instance is drawn `copies` times.
  void Bind(const GlProgram& program, const GlBuffer& instances, size_t first,
            GLuint copies = 1) const;
  void Draw(DrawLevel level, size_t count) const;

  // Renders each sprite pose from all round into impostors, with the variant SPRITE_BAKE. It
  // changes the framebuffer.
  void BakeSprites(const GlProgram& program);
  bool has_sprites() const { return sprites_.has_value(); }
  // With the shader `sprite`, as points.
  void DrawSprites(const GlProgram& program, const GlBuffer& instances, size_t first,
                   size_t count) const;

  float height() const { return height_; }

 private:
  void SetSpriteSquare(const GlProgram& program) const;

  Float3 low_;
  Float3 size_;
  GLint vertices_;
  float height_;
  std::array<float, sprite_pose::kCount> sprite_frames_;
  std::array<std::pair<uint32_t, uint32_t>, 3> levels_;  // The first index, and how many.
  GlVertexArray mesh_array_;
  GlVertexArray sprite_array_;
  GlBuffer vertex_buffer_;
  GlBuffer index_buffer_;
  GlTexture animation_;
  GlTexture colour_;
  std::optional<RenderTarget> sprites_;
};

}  // namespace phalanx::viewer
