#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "assets/tables.h"
#include "sim/content/pack.h"

// A character as a renderer needs it. docs/figures.md has the layout and a shader. The axes are the
// simulation's: X ahead, Y left and Z up, in metres from where the agent stands.

namespace phalanx {

// The vertex attributes that do not change with animation.
struct FigureVertex {
  std::array<uint16_t, 2> uv{};     // Normalised to 65535, from the texture's top left.
  std::array<uint8_t, 3> colour{};  // sRGB.
  uint8_t team = 0;                 // 255 where the team's colour replaces the hue.
  uint8_t textured = 0;             // 255 where the texture multiplies the colour.
  // The first is the alpha cutoff: a pixel whose texture has less alpha is not drawn. The others
  // are zero. Release 1.0 named all three "unused", and finds the field by that name.
  std::array<uint8_t, 3> extra{};

  void Describe(auto& f) const {
    f("uv", uv);
    f("colour", colour);
    f("team", team);
    f("textured", textured);
    f("unused", extra);
  }
};

// One vertex in one frame, as a texel of RGBA16UI.
struct FigureTexel {
  std::array<uint16_t, 3> position{};  // Normalised to 65535 across the bounding box.
  uint16_t normal = 0;                 // Octahedral: x in the low byte and y in the high.

  void Describe(auto& f) const {
    f("position", position);
    f("normal", normal);
  }
};

// One level of detail, as anticlockwise triangles. All levels share the vertices, and so share one
// vertex animation texture.
struct FigureLevel {
  uint32_t first_index = 0;
  uint32_t indices = 0;

  void Describe(auto& f) const {
    f("first_index", first_index);
    f("indices", indices);
  }
};

// Frame f of a PoseSlot lies between frames first_frame + floor(f) and the next. The last frame is
// the clip's very end, so a loop needs no wrapping.
struct FigureClip {
  Text name;  // The clip's name in the simulation's pack.
  uint32_t first_frame = 0;
  uint32_t frames = 1;

  void Describe(auto& f) const {
    f("name", name).Range(0, 4096);
    f("first_frame", first_frame);
    f("frames", frames).Range(1, UINT32_MAX);
  }
};

struct FigureHead {
  Text texture;  // An asset's name, or empty.
  Vec3 low;      // A corner of the bounding box of all frames.
  Vec3 size;

  void Describe(auto& f) const {
    f("texture", texture);
    f("low", low);
    f("size", size);
  }
};

struct Figure : TextPool {
  static constexpr uint32_t kTextureWidth = 4096;
  static constexpr uint32_t kMaxTexels = kTextureWidth * 16384;

  Column<FigureHead> head{FigureHead{}};  // One row.
  Column<FigureVertex> vertices;
  Column<uint32_t> indices;
  Column<FigureLevel> levels{{}, {}, {}};  // Far, middle and near; indexed by Detail - 1.
  Column<FigureClip> clips;
  Column<FigureTexel> texels;  // At frame * vertices + vertex. Frame 0 is the rest pose.

  uint32_t frames() const { return texels.rows() / vertices.rows(); }
  std::array<float, 3> PositionAt(uint32_t frame, uint32_t vertex) const;
  std::array<float, 3> NormalAt(uint32_t frame, uint32_t vertex) const;

  // The figure's clips, indexed as the pack's clips are. A clip that the figure lacks shows the
  // rest pose.
  std::vector<FigureClip> ClipsFor(const Pack& pack) const;
};

uint16_t PackNormal(std::array<float, 3> direction);

std::vector<uint8_t> SaveFigure(const Figure& figure);
[[nodiscard]] Failure LoadFigure(std::span<const uint8_t> bytes, Figure& figure);

}  // namespace phalanx
