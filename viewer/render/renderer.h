#pragma once

#include <optional>
#include <span>
#include <vector>

#include "viewer/render/gpu_figure.h"
#include "viewer/render/landscape.h"
#include "viewer/render/particles.h"

namespace phalanx::viewer {

enum class Quality : uint8_t {
  kLow,  // No shadow map, grass or multisampling, and simpler meshes sooner.
  kHigh,
};

// Draws a Scene. The number of draw calls depends on its figures, and not on its agents.
class Renderer {
 public:
  explicit Renderer(Quality quality);

  // What to build the scene with.
  SceneCamera SceneCameraOf(const View& view) const;

  // Sends the frame's instances and particles to the card. The scene must have a pack.
  void Prepare(const Scene& scene, const View& view, const TimelineFrame& frame,
               std::span<const Particle> marks = {});
  // Draws what was prepared into a framebuffer of the view's size, and leaves that bound.
  void Draw(GLuint framebuffer);

  int draw_calls() const { return draw_calls_; }  // Of the last Draw.
  const std::vector<GpuFigure>& figures() const { return figures_; }

 private:
  struct Batch {
    size_t figure;
    DrawLevel level;
    size_t first;
    size_t count;
  };

  void UpdateAssets(const Scene& scene);
  void UploadInstances(const Scene& scene);
  void DrawShadows();
  void DrawWorld();
  void DrawAgents(const GlProgram& meshes, const GlProgram& sprites, bool shadows);

  Quality quality_;
  GlProgram agent_{"agent"};
  GlProgram agent_shadow_{"agent", "SHADOW"};
  GlProgram sprite_bake_{"agent", "SPRITE_BAKE"};
  GlProgram sprite_{"sprite"};
  GlProgram sprite_shadow_{"sprite", "SHADOW"};
  GlProgram prop_{"prop"};
  GlProgram prop_shadow_{"prop", "SHADOW"};
  GlProgram ground_{"ground"};
  GlProgram grass_{"ground", "GRASS"};
  GlProgram sky_{"sky"};
  GlProgram particle_{"particle"};

  GlBuffer frame_block_;
  GlBuffer instances_;
  GlBuffer particle_buffer_;
  GlVertexArray particle_array_;
  GlVertexArray no_attributes_;
  GlTexture noise_;
  GlTexture fog_;
  GlTexture shadow_map_;
  GlFramebuffer shadow_framebuffer_;
  std::optional<RenderTarget> multisampled_;
  std::optional<RenderTarget> resolved_;

  std::optional<Landscape> landscape_;
  std::vector<GpuFigure> figures_;
  uint32_t map_version_ = 0;
  uint32_t figures_version_ = 0;
  uint32_t fog_version_ = 0;

  Extent size_;
  bool sees_grass_ = false;
  std::vector<Batch> batches_;
  std::vector<Particle> particles_;
  int draw_calls_ = 0;
};

}  // namespace phalanx::viewer
