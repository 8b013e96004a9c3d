#include "bake/figures/figure_baker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "assets/art.h"
#include "bake/figures/atlas.h"
#include "bake/figures/mesh_levels.h"
#include "bake/models/skinning.h"
#include "state/hash_bytes.h"

namespace phalanx {
namespace {

constexpr float kFarthestVertex = 1000;

uint8_t ToSrgb(float linear) {
  const double light = std::clamp(linear, 0.0F, 1.0F);
  const double coded =
      light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
  return static_cast<uint8_t>(std::lround(coded * 255));
}

uint16_t ToShare(double share) {
  return static_cast<uint16_t>(std::lround(std::clamp(share, 0.0, 1.0) * 65535));
}

uint32_t FramesIn(const FigureClipSource& clip) {
  return static_cast<uint32_t>(std::ceil(clip.seconds * clip.frame_rate - 0.01)) + 1;
}

// Whether a mesh is mirrored in the rest pose, which turns its triangles inside out.
bool IsMirrored(const Rig& rig, const ModelMesh& mesh) {
  if (mesh.skin < 0) return glm::determinant(rig.rest[mesh.node]) < 0;
  const ModelSkin& skin = rig.model->skins[mesh.skin];
  const ModelVertex& vertex = mesh.vertices[mesh.indices[0]];
  const uint16_t joint =
      vertex.joints[std::ranges::max_element(vertex.weights) - vertex.weights.begin()];
  return glm::determinant(rig.rest[skin.joints[joint]] * skin.inverse_binds[joint]) < 0;
}

// The kept meshes as one.
struct JoinedMesh {
  std::vector<uint32_t> triangles;
  std::vector<bool> double_sided;  // For each of the figure's vertices, by its material.
  // For each kept mesh, the vertices that the atlas copied. The copies follow the mesh's own.
  std::vector<std::vector<uint32_t>> copied;
};

// Also gives the figure its vertices.
JoinedMesh JoinMeshes(const Character& character, const Atlas& atlas, Figure& figure) {
  JoinedMesh joined;
  std::vector<uint32_t>& triangles = joined.triangles;
  for (const int number : character.meshes) {
    const ModelMesh& mesh = character.rig->model->meshes[number];
    const PlacedMesh placed = atlas.Place(mesh);
    for (const uint32_t index : placed.indices) triangles.push_back(figure.vertices.rows() + index);
    if (IsMirrored(*character.rig, mesh))
      std::reverse(triangles.end() - std::ssize(placed.indices), triangles.end());
    const bool is_team = std::ranges::count(character.team_meshes, number) > 0;
    const size_t own = mesh.vertices.size();
    for (size_t i = 0; i < placed.uvs.size(); ++i) {
      const ModelVertex& vertex = mesh.vertices[i < own ? i : placed.originals[i - own]];
      figure.vertices.push_back(
          {.uv = {ToShare(placed.uvs[i].x), ToShare(placed.uvs[i].y)},
           .colour = {ToSrgb(vertex.colour.r), ToSrgb(vertex.colour.g), ToSrgb(vertex.colour.b)},
           .team = static_cast<uint8_t>(is_team ? 255 : 0),
           .textured = static_cast<uint8_t>(mesh.image >= 0 ? 255 : 0),
           .extra = {static_cast<uint8_t>(std::ceil(vertex.alpha_cutoff * 255))}});
    }
    joined.double_sided.resize(figure.vertices.size(), mesh.double_sided);
    joined.copied.push_back(placed.originals);
  }
  return joined;
}

// Skins every vertex in the rest pose, and then in each frame of each clip.
std::vector<PosedVertex> PoseFrames(const Character& character, const JoinedMesh& joined,
                                    const std::vector<FigureClipSource>& clips, size_t texels) {
  const Model& model = *character.rig->model;
  std::vector<PosedVertex> posed;
  posed.reserve(texels);
  const auto add = [&](const NodePoses& poses) {
    for (size_t i = 0; i < character.meshes.size(); ++i) {
      const size_t first = posed.size();
      PoseMesh(model, model.meshes[character.meshes[i]], poses, posed);
      for (const uint32_t original : joined.copied[i]) posed.push_back(posed[first + original]);
    }
  };
  // Motion capture often has no usable rest pose, so its first frame stands in.
  add(model.is_capture && !clips.empty()
          ? clips[0].take.NodesAt(0)
          : NodePoses{character.rig->rest, model.RestPose().morph_weights});
  for (const FigureClipSource& clip : clips) {
    const double stretch = clip.take.seconds() / clip.seconds;
    for (uint32_t frame = 0; frame < FramesIn(clip); ++frame)
      add(clip.take.NodesAt(stretch * frame / clip.frame_rate));
  }
  return posed;
}

// Quantises positions to 16 bits within the bounding box. False if a position is out of range.
bool Quantise(const std::vector<PosedVertex>& posed, Figure& figure) {
  glm::vec3 least(kFarthestVertex);
  glm::vec3 most(-kFarthestVertex);
  for (const auto& [position, normal] : posed) {
    if (!(glm::length(position) < kFarthestVertex)) return false;
    least = glm::min(least, position);
    most = glm::max(most, position);
  }
  // Rounds the box outwards to multiples of 1/64 m, which a Fixed holds exactly.
  const glm::dvec3 low = glm::floor(glm::dvec3(least) * 64.0) / 64.0;
  const glm::dvec3 size = glm::floor(glm::dvec3(most) * 64.0 + 1.0) / 64.0 - low;
  const auto fixed = [](glm::dvec3 metres) {
    const glm::ivec3 raw(metres * double{Fixed::kOne});
    return Vec3{{raw.x}, {raw.y}, {raw.z}};
  };
  figure.head[0].low = fixed(low);
  figure.head[0].size = fixed(size);
  figure.texels.reserve(posed.size());
  for (const auto& [position, normal] : posed) {
    const glm::dvec3 share = (glm::dvec3(position) - low) / size;
    figure.texels.push_back({{ToShare(share.x), ToShare(share.y), ToShare(share.z)},
                             PackNormal({normal.x, normal.y, normal.z})});
  }
  return true;
}

}  // namespace

absl::StatusOr<std::vector<Asset>> BakeFigure(const Character& character,
                                              const std::vector<FigureClipSource>& clips) {
  const std::string at = character.place.ToString() + ": ";
  if (character.meshes.empty()) return BadInput(at + "the model has no mesh to show");
  PHALANX_ASSIGN_OR_RETURN(const Atlas atlas, Atlas::Of(character));
  Figure figure;
  const JoinedMesh joined = JoinMeshes(character, atlas, figure);
  uint64_t frames = 1;
  for (const FigureClipSource& clip : clips) {
    figure.clips.push_back(
        {figure.AddText(clip.name), static_cast<uint32_t>(frames), FramesIn(clip)});
    frames += FramesIn(clip);
  }
  const uint64_t texels = frames * figure.vertices.size();
  if (texels > Figure::kMaxTexels) {
    return BadInput(
        fmt::format("{}{} vertices in {} frames are past the limit of {} in all; keep "
                    "fewer meshes or clips, or lower a frame_rate",
                    at, figure.vertices.size(), frames, Figure::kMaxTexels));
  }
  if (!Quantise(PoseFrames(character, joined, clips, texels), figure))
    return BadInput(at + "a vertex is more than 1000 m from the figure; is `scale` right?");
  BuildLevels(joined.triangles, joined.double_sided, figure);

  std::vector<Asset> assets = {{std::string(kFigureAssets) + character.name}};
  if (!atlas.texture().rgba.empty()) {
    // The texture is named by its content, so that figures with the same texture share one asset.
    std::vector<uint8_t> bytes = SaveTexture(atlas.texture());
    const std::string name = fmt::format("{}{:016x}", kTextureAssets, HashBytes(bytes));
    assets.push_back({name, std::move(bytes)});
    figure.head[0].texture = figure.AddText(name);
  }
  assets[0].bytes = SaveFigure(figure);
  return assets;
}

}  // namespace phalanx
