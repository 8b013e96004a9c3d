#include "bake/figures/mesh_levels.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <numeric>
#include <span>

namespace phalanx {
namespace {

using Point = std::array<float, 3>;

struct LevelBudget {
  size_t divisor;         // The level aims for the full triangle count over this.
  size_t most_triangles;  // A cap, so that a crowd costs the same whatever the model.
  float error;            // As a share of the figure's size.
};
constexpr LevelBudget kFarBudget{6, 300, 0.06F};
constexpr LevelBudget kMiddleBudget{2, 1500, 0.02F};
constexpr size_t kFewestTriangles = 48;
constexpr size_t kPieceTriangles = 10;
constexpr float kLongPiece = 0.2F;  // Of the figure's length.

// Simplifies one mesh by edge collapse, through meshoptimizer.
class Simplifier {
 public:
  Simplifier(const std::vector<uint32_t>& triangles, const std::vector<Point>& points)
      : triangles_(triangles), points_(points), closed_(triangles.size()), pieces_(points.size()) {
    meshopt_generateShadowIndexBuffer(closed_.data(), triangles.data(), triangles.size(),
                                      points.data(), points.size(), sizeof(Point), sizeof(Point));
    std::iota(pieces_.begin(), pieces_.end(), 0);
    for (size_t i = 0; i < triangles.size(); ++i) {
      for (const uint32_t corner : {triangles[i], closed_[i]}) {
        const uint32_t piece = PieceOf(closed_[i / 3 * 3]);
        pieces_[PieceOf(corner)] = piece;
      }
    }
  }

  std::vector<uint32_t> Level(LevelBudget budget) {
    const size_t wanted =
        std::clamp(triangles_.size() / 3 / budget.divisor, kFewestTriangles, budget.most_triangles);
    if (triangles_.size() <= 3 * wanted) return triangles_;
    std::vector<uint32_t> kept = Collapse(triangles_, wanted, budget.error);
    // UV and normal seams block edge collapses. From a distance it matters little which side's
    // normal and colour a corner takes, so the seams are welded.
    const auto is_too_many = [&] {
      return kept.size() / 3 > wanted * 3 / 2 || kept.size() == triangles_.size();
    };
    if (is_too_many()) kept = Collapse(closed_, wanted, budget.error);
    if (is_too_many()) {
      kept = Cluster(kept, wanted);
    } else if (std::vector<uint32_t> fuller = WithLongPieces(kept);
               fuller.size() <= std::min(9 * wanted, triangles_.size() * 3 / 4)) {
      kept = std::move(fuller);
    }
    return kept.empty() ? triangles_ : kept;
  }

  // The back of a closed piece is seen only through a cut-out, and Blender makes every material
  // double-sided.
  void AddBackFaces(const Figure& figure, const std::vector<bool>& double_sided,
                    std::vector<uint32_t>& level) {
    if (std::find(double_sided.begin(), double_sided.end(), true) == double_sided.end()) return;
    const std::vector<bool> open = FindOpenPieces();
    for (size_t i = 0, fronts = level.size(); i < fronts; i += 3) {
      const bool has_holes = figure.vertices[level[i]].extra[0] != 0;
      if (double_sided[level[i]] && (has_holes || open[PieceOf(level[i])]))
        level.insert(level.end(), {level[i], level[i + 2], level[i + 1]});
    }
  }

  // Welding leaves a corner on either side of a UV seam, and a triangle that spans a seam smears
  // the texture between. So each takes the vertices at its three positions whose UVs are closest.
  void Unweld(const Figure& figure, std::vector<uint32_t>& level) const {
    constexpr size_t kMostChoices = 8;
    const auto apart = [&](uint32_t a, uint32_t b) {
      const auto [u, v] = figure.vertices[a].uv;
      return std::abs(u - figure.vertices[b].uv[0]) + std::abs(v - figure.vertices[b].uv[1]);
    };
    std::vector<std::vector<uint32_t>> choices(points_.size());
    for (size_t i = 0; i < closed_.size(); ++i) {
      std::vector<uint32_t>& known = choices[closed_[i]];
      const auto is_alike = [&](uint32_t other) { return apart(other, triangles_[i]) == 0; };
      if (known.size() < kMostChoices && std::ranges::none_of(known, is_alike))
        known.push_back(triangles_[i]);
    }
    const auto spread = [&](std::array<uint32_t, 3> corners) {
      return apart(corners[0], corners[1]) + apart(corners[1], corners[2]) +
             apart(corners[2], corners[0]);
    };
    for (size_t i = 0; i < level.size(); i += 3) {
      std::array best = {level[i], level[i + 1], level[i + 2]};
      for (const uint32_t a : choices[level[i]]) {
        for (const uint32_t b : choices[level[i + 1]]) {
          for (const uint32_t c : choices[level[i + 2]])
            best = std::ranges::min(best, {a, b, c}, {}, spread);
        }
      }
      std::ranges::copy(best, &level[i]);
    }
  }

 private:
  // A piece is open if one of its edges has no triangle that runs along it the other way.
  std::vector<bool> FindOpenPieces() {
    std::vector<std::pair<uint32_t, uint32_t>> edges;
    edges.reserve(closed_.size());
    for (size_t i = 0; i < closed_.size(); ++i)
      edges.emplace_back(closed_[i], closed_[i / 3 * 3 + (i + 1) % 3]);
    std::ranges::sort(edges);
    std::vector<bool> open(points_.size());
    for (const auto& [from, to] : edges) {
      if (!std::ranges::binary_search(edges, std::pair(to, from))) open[PieceOf(from)] = true;
    }
    return open;
  }

  uint32_t PieceOf(uint32_t vertex) {
    while (pieces_[vertex] != vertex) vertex = pieces_[vertex] = pieces_[pieces_[vertex]];
    return vertex;
  }

  // meshoptimizer takes every vertex at a position for a seam, used or not, so it is given only the
  // used ones. `error` is a share of their size.
  std::vector<uint32_t> Collapse(const std::vector<uint32_t>& source, size_t triangles,
                                 float error) const {
    std::vector<uint32_t> used = source;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    std::vector<Point> points(used.size());
    std::ranges::transform(used, points.begin(), [&](uint32_t index) { return points_[index]; });
    std::vector<uint32_t> kept = source;
    for (uint32_t& index : kept)
      index = static_cast<uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    kept.resize(meshopt_simplify(kept.data(), kept.data(), kept.size(), points[0].data(),
                                 points.size(), sizeof(Point),
                                 std::min(3 * triangles, source.size()), error, 0, nullptr));
    for (uint32_t& index : kept) index = used[index];
    return kept;
  }

  // For what edge collapse cannot reduce: many small pieces, or a tangle. Vertex clustering
  // flattens thin strands to nothing, so those are thinned out instead.
  std::vector<uint32_t> Cluster(const std::vector<uint32_t>& source, size_t triangles) const {
    std::vector<uint32_t> kept(source.size());
    kept.resize(meshopt_simplifySloppy(kept.data(), source.data(), source.size(), points_[0].data(),
                                       points_.size(), sizeof(Point), 3 * triangles, 1, nullptr));
    if (kept.size() / 3 >= triangles / 4) return kept;
    kept.clear();
    for (size_t i = 0; i < triangles; ++i) {
      const auto corners = std::span(source).subspan(i * (source.size() / 3) / triangles * 3, 3);
      kept.insert(kept.end(), corners.begin(), corners.end());
    }
    return kept;
  }

  float LengthOf(const std::vector<uint32_t>& indices) const {
    float length = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto along = [&](uint32_t index) { return points_[index][axis]; };
      const auto [low, high] = std::ranges::minmax(indices, {}, along);
      length = std::max(length, along(high) - along(low));
    }
    return length;
  }

  // A spear or a wing is thin enough to vanish within the error, yet it is what tells units apart.
  std::vector<uint32_t> WithLongPieces(std::vector<uint32_t> kept) {
    std::map<uint32_t, std::vector<uint32_t>> whole;
    std::map<uint32_t, std::vector<uint32_t>> left;
    for (const uint32_t index : closed_) whole[PieceOf(index)].push_back(index);
    for (const uint32_t index : kept) left[PieceOf(index)].push_back(index);
    kept.clear();
    const float long_enough = LengthOf(triangles_) * kLongPiece;
    for (const auto& [piece, indices] : whole) {
      if (left[piece].size() < 3 * kPieceTriangles && LengthOf(indices) > long_enough)
        left[piece] = Collapse(indices, kPieceTriangles, 1);
      kept.insert(kept.end(), left[piece].begin(), left[piece].end());
    }
    return kept;
  }

  const std::vector<uint32_t>& triangles_;
  const std::vector<Point>& points_;
  std::vector<uint32_t> closed_;  // The triangles, with one vertex for each position.
  std::vector<uint32_t> pieces_;  // Union-find parents, which group vertices into connected pieces.
};

}  // namespace

void BuildLevels(const std::vector<uint32_t>& triangles, const std::vector<bool>& double_sided,
                 Figure& figure) {
  std::vector<Point> points(figure.vertices.size());
  for (uint32_t vertex = 0; vertex < points.size(); ++vertex)
    points[vertex] = figure.PositionAt(0, vertex);
  Simplifier simplifier(triangles, points);
  std::array levels = {simplifier.Level(kFarBudget), simplifier.Level(kMiddleBudget), triangles};
  for (size_t i = 0; i < levels.size(); ++i) {
    std::vector<uint32_t>& level = levels[i];
    if (level != triangles) simplifier.Unweld(figure, level);
    simplifier.AddBackFaces(figure, double_sided, level);
    meshopt_optimizeVertexCache(level.data(), level.data(), level.size(), points.size());
    const Slice<uint32_t> run = figure.indices.AppendAll(level);
    figure.levels[i] = {run.first, run.count};
  }
}

}  // namespace phalanx
