#pragma once

#include "scene/scene.h"
#include "viewer/render/gl.h"
#include "viewer/render/scenery.h"

namespace phalanx::viewer {

// A map on the graphics card: its ground, which runs on into hills, and what stands on it.
class Landscape {
 public:
  explicit Landscape(const Scene& scene);

  void UpdateGates(const Scene& scene);
  void UpdateStructures(const Scene& scene);
  // The samplers kWear, kHeights and kPaint.
  void BindTextures() const;

  // Each is one draw call, with the program in use.
  void DrawGround() const;
  void DrawScenery() const { scenery_.Draw(); }
  void DrawGates() const { gates_.Draw(); }
  void DrawStructures() const { structures_.Draw(); }
  bool has_structures() const { return structures_.count > 0; }

 private:
  struct Props {
    void Set(const std::vector<PropVertex>& vertices);
    void Draw() const;

    GlVertexArray array;
    GlBuffer buffer;
    GLsizei count = 0;
  };

  void BuildGround(const Terrain& terrain);

  GlVertexArray ground_array_;
  GlBuffer ground_vertices_;
  GlBuffer ground_indices_;
  GLsizei ground_count_ = 0;
  GlTexture wear_;
  GlTexture heights_;
  GlTexture paint_;
  Props scenery_;
  Props gates_;
  std::vector<uint8_t> gate_open_;
  Props structures_;
  uint64_t structures_digest_ = 0;
};

}  // namespace phalanx::viewer
