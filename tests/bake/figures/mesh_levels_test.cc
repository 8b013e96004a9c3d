#include "bake/figures/mesh_levels.h"

#include <gtest/gtest.h>

#include <cmath>

namespace phalanx {
namespace {

// A mesh in a box of 2 m, in which no two triangles share a vertex, as flat shading needs.
class TriangleSoup {
 public:
  TriangleSoup() { figure_.head[0].size = {2_fx, 2_fx, 2_fx}; }

  void Add(std::initializer_list<std::array<double, 3>> corners, uint16_t u = 0) {
    for (const auto& corner : corners) {
      triangles_.push_back(figure_.vertices.rows());
      figure_.vertices.push_back({.uv = {u, 0}});
      FigureTexel& texel = figure_.texels.emplace_back();
      for (size_t axis = 0; axis < 3; ++axis)
        texel.position[axis] = static_cast<uint16_t>(std::lround(corner[axis] * 32767));
    }
  }

  // Within half as much again as the manual's aims.
  void ExpectReduced() {
    BuildLevels(triangles_, std::vector<bool>(triangles_.size()), figure_);
    const size_t whole = triangles_.size();
    EXPECT_EQ(figure_.levels[2].indices, whole);
    EXPECT_LE(figure_.levels[1].indices, whole * 3 / 4);
    EXPECT_LE(figure_.levels[0].indices, whole / 4);
    EXPECT_GT(figure_.levels[0].indices, 30);
  }

  int FarTrianglesAcrossSeams() const {
    int count = 0;
    const auto u = [&](uint32_t i) {
      return figure_.vertices[figure_.indices[figure_.levels[0].first_index + i]].uv[0];
    };
    for (uint32_t i = 0; i < figure_.levels[0].indices; i += 3)
      count += u(i) != u(i + 1) || u(i) != u(i + 2) ? 1 : 0;
    return count;
  }

 private:
  Figure figure_;
  std::vector<uint32_t> triangles_;
};

TEST(MeshLevels, AFlatShadedSurfaceIsReducedWithoutSmearingItsPalette) {
  TriangleSoup hill;
  const auto at = [](int x, int y) {
    return std::array{x / 8.0, y / 8.0, 1 + std::sin(x / 2.0) * std::cos(y / 2.0) / 2};
  };
  for (int x = 0; x < 16; ++x) {
    for (int y = 0; y < 16; ++y) {
      hill.Add({at(x, y), at(x + 1, y), at(x + 1, y + 1)});
      hill.Add({at(x, y), at(x + 1, y + 1), at(x, y + 1)}, 60000);
    }
  }
  hill.ExpectReduced();
  EXPECT_EQ(hill.FarTrianglesAcrossSeams(), 0);
}

TEST(MeshLevels, ManyLongSeparateStrandsAreReduced) {
  TriangleSoup hair;
  for (int x = 0; x < 24; ++x) {
    for (int y = 0; y < 24; ++y)
      hair.Add(
          {{x / 16.0, y / 16.0, 0}, {x / 16.0 + 0.3, y / 16.0, 0}, {x / 16.0, y / 16.0 + 0.1, 2}});
  }
  hair.ExpectReduced();
}

}  // namespace
}  // namespace phalanx
