#include "viewer/render/landscape.h"

#include <algorithm>
#include <cstddef>
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "sim/nav/terrain.h"
#include "viewer/render/noise.h"
#include "viewer/render/structure_meshes.h"
#include "viewer/render/view.h"

namespace phalanx::viewer {
namespace {

constexpr int kMostGroundSquares = 512;  // A side.
constexpr int kMostGroundTexels = 1024;
constexpr int kMostPaintTexels = 2048;  // Every OpenGL ES 3 driver allows this many.

struct GroundVertex {
  glm::vec3 position;
  glm::vec3 normal;
};

glm::vec2 SizeOf(const Terrain& terrain) { return ToGlm(terrain.size()); }

// Beyond the wood round the map, the land rises.
float LandHeight(const Terrain& terrain, glm::vec2 at) {
  const float out = glm::distance(at, glm::clamp(at, glm::vec2(0), SizeOf(terrain)));
  const float hills = SmoothNoise(at / 420.F, 1) * 0.75F + SmoothNoise(at / 130.F, 2) * 0.25F;
  return GroundHeight(terrain, at) +
         hills * hills *
             (glm::smoothstep(70.F, 420.F, out) * 80 + glm::smoothstep(400.F, 2000.F, out) * 220);
}

// The mesh's lines along one axis: through the cells' centres, and ever further apart outside.
std::vector<float> GroundLines(float length, int cells, bool level) {
  const int squares =
      level ? static_cast<int>(length / 40) + 1 : std::min(cells, kMostGroundSquares);
  std::vector<float> lines = {0, length};
  for (int i = 0; i < squares; ++i)
    lines.push_back((static_cast<float>(i) + 0.5F) * length / static_cast<float>(squares));
  for (int ring = 1; ring <= 30; ++ring) {
    const float out = 60 * (std::pow(1.18F, static_cast<float>(ring)) - 1);
    lines.insert(lines.end(), {-out, length + out});
  }
  std::ranges::sort(lines);
  return lines;
}

void Blur(std::vector<float>& values, Extent size, int passes) {
  for (int pass = 0; pass < 2 * passes; ++pass) {
    const std::vector<float> old = values;
    const int across = pass % 2;
    for (int y = 1 - across; y < size.height - 1 + across; ++y) {
      for (int x = across; x < size.width - across; ++x) {
        const int i = y * size.width + x;
        const int step = across != 0 ? 1 : size.width;
        values[i] = (old[i - step] + old[i] + old[i + step]) / 3;
      }
    }
  }
}

// Plain ground is transparent black, so filtering gives premultiplied colours.
GlTexture MakePaint(const Pack& pack, const Terrain& terrain) {
  const int most = terrain.is_painted() ? kMostPaintTexels : 1;
  const Extent size{std::min(terrain.columns(), most), std::min(terrain.rows(), most)};
  std::vector<glm::u8vec4> texels;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Cell cell{x * terrain.columns() / size.width, y * terrain.rows() / size.height};
      const std::optional<glm::vec3> colour = PaintColour(pack, cell);
      texels.emplace_back(colour ? glm::vec4(*colour * 255.F + 0.5F, 255) : glm::vec4(0));
    }
  }
  return MakeTexture(GL_RGBA8, size, texels.data());
}

}  // namespace

Landscape::Landscape(const Scene& scene) {
  const Terrain& terrain = *scene.terrain;
  BuildGround(terrain);
  scenery_.Set(BuildScenery(*scene.pack, terrain));

  const Extent size{std::min(terrain.columns(), kMostGroundTexels),
                    std::min(terrain.rows(), kMostGroundTexels)};
  std::vector<float> heights;
  std::vector<float> walls;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Cell cell{x * terrain.columns() / size.width, y * terrain.rows() / size.height};
      heights.push_back(ToFloat(terrain.HeightOf(cell)));
      walls.push_back(terrain.KindOf(cell) != 0 ? 1 : 0);
    }
  }
  heights_ = MakeTexture(GL_R32F, size, heights.data(), GL_NEAREST);
  // Red is the shade at a wall's foot, and green the trodden earth round it. Blue is how much
  // earth may show, which is none on a painted map, where it would pass for mud or a road.
  const uint8_t earth = terrain.is_painted() ? 0 : 255;
  std::vector<std::array<uint8_t, 4>> wear(walls.size(), {0, 0, earth, 0});
  for (size_t channel = 0; channel < 2 && !terrain.is_open(); ++channel) {
    Blur(walls, size, channel == 0 ? 1 : 20);
    for (size_t i = 0; i < wear.size(); ++i)
      wear[i][channel] = static_cast<uint8_t>(walls[i] * 255);
  }
  wear_ = MakeTexture(GL_RGBA8, size, wear.data());
  paint_ = MakePaint(*scene.pack, terrain);
}

void Landscape::BuildGround(const Terrain& terrain) {
  const glm::vec2 size = SizeOf(terrain);
  const std::vector<float> xs = GroundLines(size.x, terrain.columns(), terrain.is_level());
  const std::vector<float> ys = GroundLines(size.y, terrain.rows(), terrain.is_level());
  const auto columns = static_cast<uint32_t>(xs.size());
  std::vector<GroundVertex> vertices;
  for (const float y : ys) {
    for (const float x : xs) vertices.push_back({{x, y, LandHeight(terrain, {x, y})}, {0, 0, 1}});
  }
  std::vector<uint32_t> indices;
  for (uint32_t y = 1; y < ys.size(); ++y) {
    for (uint32_t x = 1; x < columns; ++x) {
      const uint32_t i = y * columns + x;
      indices.insert(indices.end(), {i - columns - 1, i - columns, i, i - columns - 1, i, i - 1});
      if (x + 1 == columns || y + 1 == ys.size()) continue;
      vertices[i].normal = glm::normalize(
          glm::cross(vertices[i + 1].position - vertices[i - 1].position,
                     vertices[i + columns].position - vertices[i - columns].position));
    }
  }
  ground_count_ = static_cast<GLsizei>(indices.size());
  glBindVertexArray(*ground_array_);
  Fill(GL_ELEMENT_ARRAY_BUFFER, ground_indices_, indices);
  Fill(GL_ARRAY_BUFFER, ground_vertices_, vertices);
  SetAttribute(0, 3, GL_FLOAT, sizeof(GroundVertex), offsetof(GroundVertex, position));
  SetAttribute(1, 3, GL_FLOAT, sizeof(GroundVertex), offsetof(GroundVertex, normal));
}

void Landscape::UpdateGates(const Scene& scene) {
  if (gate_open_ == scene.gate_open) return;
  gate_open_ = scene.gate_open;
  gates_.Set(BuildGates(*scene.pack, *scene.terrain, gate_open_));
}

void Landscape::UpdateStructures(const Scene& scene) {
  const uint64_t digest = DigestOfStructures(scene);
  if (std::exchange(structures_digest_, digest) != digest) structures_.Set(BuildStructures(scene));
}

void Landscape::BindTextures() const {
  BindTexture(Sampler::kWear, *wear_);
  BindTexture(Sampler::kHeights, *heights_);
  BindTexture(Sampler::kPaint, *paint_);
}

void Landscape::DrawGround() const {
  glBindVertexArray(*ground_array_);
  glDrawElements(GL_TRIANGLES, ground_count_, GL_UNSIGNED_INT, nullptr);
}

void Landscape::Props::Set(const std::vector<PropVertex>& vertices) {
  count = static_cast<GLsizei>(vertices.size());
  glBindVertexArray(*array);
  Fill(GL_ARRAY_BUFFER, buffer, vertices);
  SetAttribute(0, 3, GL_FLOAT, sizeof(PropVertex), offsetof(PropVertex, position));
  SetAttribute(1, 3, GL_FLOAT, sizeof(PropVertex), offsetof(PropVertex, normal));
  SetAttribute(2, 4, GL_UNSIGNED_BYTE, sizeof(PropVertex), offsetof(PropVertex, colour));
}

void Landscape::Props::Draw() const {
  if (count == 0) return;
  glBindVertexArray(*array);
  glDrawArrays(GL_TRIANGLES, 0, count);
}

}  // namespace phalanx::viewer
