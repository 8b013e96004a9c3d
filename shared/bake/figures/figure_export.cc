#include "bake/figures/figure_export.h"

#include <stb_image_write.h>

#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "bake/models/glb_writer.h"
#include "bake/read/as_double.h"

namespace phalanx {
namespace {

constexpr int kExportFormat = 1;
constexpr uint32_t kDxgiRgba16Unorm = 11;
constexpr uint32_t kDxgiRgba8Unorm = 28;
constexpr std::array<const char*, 3> kLevelNames = {"far", "middle", "near"};

// A DDS file with the DX10 header, which every engine reads at its full depth.
template <class Channel>
std::vector<uint8_t> DdsOf(std::vector<Channel> rgba, uint32_t rows, uint32_t format) {
  rgba.resize(size_t{rows} * Figure::kTextureWidth * 4);
  std::array<uint32_t, 37> head = {0x20534444,
                                   124,
                                   0x100F,
                                   rows,
                                   Figure::kTextureWidth,
                                   Figure::kTextureWidth * 4 * sizeof(Channel)};
  head[19] = 32;          // The pixel format's size,
  head[20] = 4;           // that it is a four-letter code,
  head[21] = 0x30315844;  // and the code, "DX10".
  head[27] = 0x1000;      // A texture,
  head[32] = format;
  head[33] = 3;  // of two dimensions,
  head[35] = 1;  // and not an array.
  std::vector<uint8_t> bytes;
  for (const auto part :
       {std::as_bytes(std::span<const uint32_t>(head)), std::as_bytes(std::span(rgba))}) {
    const auto* first = reinterpret_cast<const uint8_t*>(part.data());
    bytes.insert(bytes.end(), first, first + part.size());
  }
  return bytes;
}

// The triangles with one alpha cutoff. It appends each vertex's second UV to `lookups`.
ModelMesh MeshOf(const Figure& figure, uint8_t cutoff, std::span<const uint32_t> indices,
                 std::vector<glm::vec2>& lookups) {
  ModelMesh mesh{.image = cutoff == 0 ? -1 : 0, .material = cutoff == 0 ? "figure" : "cut_out"};
  std::vector<uint32_t> places(figure.vertices.size(), UINT32_MAX);
  for (const uint32_t index : indices) {
    if (places[index] == UINT32_MAX) {
      places[index] = static_cast<uint32_t>(mesh.vertices.size());
      const FigureVertex& vertex = figure.vertices[index];
      const glm::vec3 colour(vertex.colour[0], vertex.colour[1], vertex.colour[2]);
      mesh.vertices.push_back({.position = glm::make_vec3(figure.PositionAt(0, index).data()),
                               .normal = glm::make_vec3(figure.NormalAt(0, index).data()),
                               .uv = glm::vec2(vertex.uv[0], vertex.uv[1]) / 65535.0F,
                               .colour = glm::pow(colour / 255.0F, glm::vec3(2.2F)),
                               .alpha_cutoff = static_cast<float>(cutoff) / 255});
      lookups.emplace_back(index, (vertex.team != 0 ? 1 : 0) + (vertex.textured != 0 ? 2 : 0));
    }
    mesh.indices.push_back(places[index]);
  }
  return mesh;
}

// A glTF material has one cutoff, so there is a primitive for each.
std::vector<uint8_t> LevelOf(const Figure& figure, size_t level) {
  std::map<uint8_t, std::vector<uint32_t>> by_cutoff;
  const auto [first, count] = figure.levels[level];
  for (uint32_t i = first; i < first + count; ++i)
    by_cutoff[figure.vertices[figure.indices[i - (i - first) % 3]].extra[0]].push_back(
        figure.indices[i]);
  Model model{.nodes = {{kLevelNames[level]}}};
  std::vector<glm::vec2> lookups;
  for (const auto& [cutoff, indices] : by_cutoff) {
    model.meshes.push_back(MeshOf(figure, cutoff, indices, lookups));
    if (cutoff != 0) model.images = {{"colour.png"}};
  }
  return WriteGlb(model, lookups);
}

std::vector<uint8_t> PngOf(const Texture& texture) {
  std::vector<uint8_t> png;
  const auto append = [](void* out, void* data, int size) {
    auto& bytes = *static_cast<std::vector<uint8_t>*>(out);
    bytes.insert(bytes.end(), static_cast<uint8_t*>(data), static_cast<uint8_t*>(data) + size);
  };
  stbi_write_png_to_func(append, &png, static_cast<int>(texture.width),
                         static_cast<int>(texture.height), 4, texture.rgba.data(), 0);
  return png;
}

std::vector<uint8_t> Description(const Figure& figure, const Pack& pack, uint32_t rows) {
  const auto in_file_axes = [&](Vec3 v) {
    return std::array{AsDouble(v.y), AsDouble(v.z), AsDouble(v.x)};
  };
  nlohmann::ordered_json json = {{"format", kExportFormat},
                                 {"vertices", figure.vertices.size()},
                                 {"frames", figure.frames()},
                                 {"width", Figure::kTextureWidth},
                                 {"height", rows},
                                 {"low", in_file_axes(figure.head[0].low)},
                                 {"size", in_file_axes(figure.head[0].size)},
                                 {"clips", nlohmann::json::array()}};
  for (size_t level = 0; level < kLevelNames.size(); ++level)
    json["triangles"][kLevelNames[level]] = figure.levels[level].indices / 3;
  for (const FigureClip& clip : figure.clips) {
    const Ref<Clip> row = pack.Find(pack.clips, figure.Read(clip.name));
    if (!row) continue;
    json["clips"].push_back({{"name", figure.Read(clip.name)},
                             {"index", row.index},
                             {"seconds", AsDouble(pack.clips[row].seconds)},
                             {"frame_rate", pack.clips[row].frame_rate},
                             {"first_frame", clip.first_frame},
                             {"frames", clip.frames}});
  }
  const std::string text =
      json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  return {text.begin(), text.end()};
}

}  // namespace

std::vector<Asset> ExportFigure(const Figure& figure, const Texture* texture, const Pack& pack) {
  std::vector<uint16_t> positions;
  std::vector<uint8_t> normals;
  for (uint32_t i = 0; i < figure.texels.rows(); ++i) {
    const auto [ahead, left, up] = figure.texels[i].position;
    positions.insert(positions.end(), {left, up, ahead, UINT16_MAX});
    const auto normal = figure.NormalAt(i / figure.vertices.rows(), i % figure.vertices.rows());
    for (const float part : {normal[1], normal[2], normal[0], 1.0F})
      normals.push_back(static_cast<uint8_t>(std::lround((part + 1) * 127.5F)));
  }
  const uint32_t rows = (figure.texels.rows() - 1) / Figure::kTextureWidth + 1;
  std::vector<Asset> files = {{"figure.json", Description(figure, pack, rows)},
                              {"positions.dds", DdsOf(positions, rows, kDxgiRgba16Unorm)},
                              {"normals.dds", DdsOf(normals, rows, kDxgiRgba8Unorm)}};
  for (size_t level = 0; level < kLevelNames.size(); ++level)
    files.push_back({std::string(kLevelNames[level]) + ".glb", LevelOf(figure, level)});
  if (texture != nullptr) files.push_back({"colour.png", PngOf(*texture)});
  return files;
}

}  // namespace phalanx
