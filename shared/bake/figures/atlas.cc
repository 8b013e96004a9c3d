#include "bake/figures/atlas.h"

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <memory>

#include "io/spelling.h"

namespace phalanx {
namespace {

constexpr int kLargestImage = 8192;
constexpr uint32_t kLargestAtlas = 2048;

// Moves a coordinate into the first tile, from the tile that holds its triangle's middle.
float IntoFirstTile(float coordinate, float middle, TextureWrap wrap) {
  const float tile = wrap == TextureWrap::kClamp ? 0 : std::floor(middle);
  const float within = std::clamp(coordinate - tile, 0.0F, 1.0F);
  return wrap == TextureWrap::kMirror && std::fmod(tile, 2.0F) != 0 ? 1 - within : within;
}

}  // namespace

absl::StatusOr<Atlas> Atlas::Of(const Character& character) {
  const Model& model = *character.rig->model;
  Atlas atlas;
  glm::ivec2 cell(0);
  const auto fault = [&](int image, std::string_view cause) {
    const std::string& name = model.images[image].name;
    return BadInput(fmt::format("{}: the model's image {} {}", character.place.ToString(),
                                name.empty() ? std::to_string(image) : Quote(name), cause));
  };
  for (const int mesh : character.meshes) {
    const int image = model.meshes[mesh].image;
    if (image < 0 || std::ranges::count(atlas.images_, image) > 0) continue;
    const std::vector<uint8_t>& bytes = model.images[image].encoded;
    glm::ivec2 size;
    if (bytes.empty()) return fault(image, "is missing, or is outside the model's folder");
    if (stbi_info_from_memory(bytes.data(), static_cast<int>(bytes.size()), &size.x, &size.y,
                              nullptr) == 0)
      return fault(image, "is not a PNG or a JPEG");
    if (std::max(size.x, size.y) > kLargestImage)
      return fault(image, "is past the limit of 8192 a side");
    atlas.images_.push_back(image);
    cell = glm::max(cell, size);
  }
  while (size_t{atlas.across_} * atlas.across_ < atlas.images_.size()) ++atlas.across_;
  cell = glm::min(cell, static_cast<int>(kLargestAtlas / atlas.across_));
  Texture& texture = atlas.texture_;
  texture.width = cell.x * atlas.across_;
  texture.height = cell.y * atlas.across_;
  const size_t stride = size_t{texture.width} * 4;
  texture.rgba.resize(stride * texture.height);
  for (size_t i = 0; i < atlas.images_.size(); ++i) {
    const std::vector<uint8_t>& bytes = model.images[atlas.images_[i]].encoded;
    glm::ivec2 size;
    const std::unique_ptr<uint8_t, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(bytes.data(), static_cast<int>(bytes.size()), &size.x, &size.y,
                              nullptr, 4),
        &stbi_image_free);
    if (!pixels) return fault(atlas.images_[i], "is damaged or cut short");
    uint8_t* corner =
        &texture.rgba[i / atlas.across_ * cell.y * stride + i % atlas.across_ * cell.x * 4];
    if (size != cell) {
      stbir_resize_uint8_srgb(pixels.get(), size.x, size.y, 0, corner, cell.x, cell.y,
                              static_cast<int>(stride), 4, 3, 0);
      continue;
    }
    const size_t row_bytes = size_t{4} * size.x;
    for (int row = 0; row < size.y; ++row)
      std::copy_n(pixels.get() + row * row_bytes, row_bytes, corner + row * stride);
  }
  return atlas;
}

// A texture in an atlas cannot wrap, so each triangle's UVs are shifted into the first tile. A
// vertex between two tiles then lies at the far edge for one triangle and at the near edge for the
// next, so it is copied.
PlacedMesh Atlas::Place(const ModelMesh& mesh) const {
  PlacedMesh placed{.uvs = std::vector(mesh.vertices.size(), glm::vec2(0)),
                    .indices = mesh.indices};
  if (mesh.image < 0) return placed;
  const auto cell = std::ranges::find(images_, mesh.image) - images_.begin();
  const glm::vec2 corner(cell % across_, cell / across_);
  std::vector<bool> has_uv(mesh.vertices.size());
  std::map<std::array<uint32_t, 3>, uint32_t> copies;  // By the original, and the bits of the UV.
  const auto vertex_with = [&](uint32_t index, glm::vec2 uv) {
    if (!has_uv[index]) placed.uvs[index] = uv;
    has_uv[index] = true;
    if (placed.uvs[index] == uv) return index;
    const auto [copy, is_new] =
        copies.try_emplace({index, std::bit_cast<uint32_t>(uv.x), std::bit_cast<uint32_t>(uv.y)},
                           static_cast<uint32_t>(placed.uvs.size()));
    if (is_new) {
      placed.uvs.push_back(uv);
      placed.originals.push_back(index);
    }
    return copy->second;
  };
  for (size_t i = 0; i < placed.indices.size(); i += 3) {
    const std::span<uint32_t> triangle = std::span(placed.indices).subspan(i, 3);
    glm::vec2 middle(0);
    for (const uint32_t index : triangle) middle += mesh.vertices[index].uv / 3.0F;
    for (uint32_t& index : triangle) {
      const glm::vec2 uv(IntoFirstTile(mesh.vertices[index].uv.x, middle.x, mesh.wrap[0]),
                         IntoFirstTile(mesh.vertices[index].uv.y, middle.y, mesh.wrap[1]));
      index = vertex_with(index, (corner + uv) / static_cast<float>(across_));
    }
  }
  return placed;
}

}  // namespace phalanx
