#include "assets/figure.h"

#include <algorithm>
#include <cmath>

#include "assets/name_index.h"

namespace phalanx {
namespace {

constexpr ColumnFormat kFigureFormat{"PHXF", "figure", 1};

ColumnList FigureTables(const Figure& figure) {
  auto& f = const_cast<Figure&>(figure);
  ColumnList tables;
  tables.AddTable("text", f.text);
  tables.AddTable("head", f.head).kind = Rows::kFixed;
  tables.AddTable("vertices", f.vertices);
  tables.AddTable("indices", f.indices);
  tables.AddTable("levels", f.levels).kind = Rows::kFixed;
  tables.AddTable("clips", f.clips);
  tables.AddTable("texels", f.texels);
  return tables;
}

// Swaps the inner and the outer triangles of the unfolded octahedron.
void FoldOver(float& x, float& y) {
  const float old_x = x;
  x = std::copysign(1 - std::abs(y), old_x);
  y = std::copysign(1 - std::abs(old_x), y);
}

}  // namespace

std::array<float, 3> Figure::PositionAt(uint32_t frame, uint32_t vertex) const {
  const auto& shares = texels[size_t{frame} * vertices.size() + vertex].position;
  const auto along = [](Fixed low, Fixed size, uint16_t share) {
    return static_cast<float>((low.raw + size.raw * (share / 65535.0)) / Fixed::kOne);
  };
  const auto& [texture, low, size] = head[0];
  return {along(low.x, size.x, shares[0]), along(low.y, size.y, shares[1]),
          along(low.z, size.z, shares[2])};
}

std::array<float, 3> Figure::NormalAt(uint32_t frame, uint32_t vertex) const {
  const uint16_t packed = texels[size_t{frame} * vertices.size() + vertex].normal;
  float x = static_cast<float>(packed & 255) / 127 - 1;
  float y = static_cast<float>(packed >> 8) / 127 - 1;
  const float z = 1 - std::abs(x) - std::abs(y);
  if (z < 0) FoldOver(x, y);
  const float length = std::hypot(x, y, z);
  return {x / length, y / length, z / length};
}

uint16_t PackNormal(std::array<float, 3> direction) {
  auto [x, y, z] = direction;
  const float sum = std::abs(x) + std::abs(y) + std::abs(z);
  x = sum > 0 ? x / sum : 0;
  y = sum > 0 ? y / sum : 0;
  if (z < 0) FoldOver(x, y);
  return static_cast<uint16_t>(std::lround((x + 1) * 127) | std::lround((y + 1) * 127) << 8);
}

std::vector<FigureClip> Figure::ClipsFor(const Pack& pack) const {
  const NameIndex index = NameIndex::Of(*this, clips);
  std::vector<FigureClip> by_clip(pack.clips.size());
  for (size_t clip = 0; clip < by_clip.size(); ++clip) {
    if (const auto row = index.Find(pack.Read(pack.clips[clip].name))) by_clip[clip] = clips[*row];
  }
  return by_clip;
}

std::vector<uint8_t> SaveFigure(const Figure& figure) {
  return SaveColumns(FigureTables(figure), kFigureFormat);
}

Failure LoadFigure(std::span<const uint8_t> bytes, Figure& figure) {
  figure = {};
  if (Failure failure = LoadTables(bytes, kFigureFormat, FigureTables(figure))) return failure;
  const uint32_t vertices = figure.vertices.rows();
  const uint32_t texels = figure.texels.rows();
  if (vertices == 0 || texels == 0 || texels % vertices != 0 || texels > Figure::kMaxTexels)
    return "the figure's frames do not match its vertices";
  if (std::ranges::any_of(figure.indices, [&](uint32_t index) { return index >= vertices; }))
    return "the figure has an index past its last vertex";
  for (const FigureLevel& level : figure.levels) {
    if (level.indices % 3 != 0 ||
        uint64_t{level.first_index} + level.indices > figure.indices.size())
      return "the figure has a level past its last triangle";
  }
  if (figure.clips.size() > UINT16_MAX) return "the figure has more clips than a pack can";
  for (const FigureClip& clip : figure.clips) {
    if (uint64_t{clip.first_frame} + clip.frames > figure.frames())
      return "the figure has a clip past its last frame";
  }
  return std::nullopt;
}

}  // namespace phalanx
