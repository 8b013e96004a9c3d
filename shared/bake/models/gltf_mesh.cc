#include "bake/models/gltf_mesh.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace phalanx {
namespace {

using GltfAttributes = std::map<std::string, int>;

// Empty if the primitive has no such attribute.
std::vector<double> ReadAttribute(const GltfFile& file, const GltfAttributes& attributes,
                                  const std::string& name, int width, size_t vertices) {
  const auto accessor = attributes.find(name);
  if (accessor == attributes.end()) return {};
  std::vector<double> values = file.Read(accessor->second, width);
  if (values.size() != vertices * width) {
    throw GltfError(fmt::format("accessor {} gives {} for {} vertices of {}", accessor->second,
                                name, values.size() / width, vertices));
  }
  return values;
}

std::vector<glm::vec3> ReadVectors(const GltfFile& file, const GltfAttributes& attributes,
                                   const std::string& name, size_t vertices) {
  const std::vector<double> xyz = ReadAttribute(file, attributes, name, 3, vertices);
  std::vector<glm::vec3> vectors(vertices, glm::vec3(0));
  for (size_t i = 0; i < xyz.size(); i += 3)
    vectors[i / 3] = FromFileAxes(glm::vec3(xyz[i], xyz[i + 1], xyz[i + 2]));
  return vectors;
}

std::vector<uint32_t> ReadTriangles(const GltfFile& file, const tinygltf::Primitive& primitive,
                                    size_t vertices) {
  std::vector<uint32_t> order(primitive.indices < 0 ? vertices : 0);
  std::iota(order.begin(), order.end(), 0);
  if (primitive.indices >= 0) {
    for (const double index : file.Read(primitive.indices, 1)) {
      if (index < 0 || index >= static_cast<double>(vertices)) {
        throw GltfError(fmt::format("accessor {} has the index {}, out of range of {} vertices",
                                    primitive.indices, index, vertices));
      }
      order.push_back(static_cast<uint32_t>(index));
    }
  }
  if (primitive.mode == TINYGLTF_MODE_TRIANGLES) {
    order.resize(order.size() / 3 * 3);
    return order;
  }
  std::vector<uint32_t> triangles;
  for (size_t i = 0; i + 2 < order.size(); ++i) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP)
      triangles.insert(triangles.end(), {order[i], order[i + 1 + i % 2], order[i + 2 - i % 2]});
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN)
      triangles.insert(triangles.end(), {order[i + 1], order[i + 2], order[0]});
  }
  return triangles;
}

void ReadInfluences(const GltfFile& file, const GltfAttributes& attributes, size_t joints,
                    std::vector<ModelVertex>& vertices) {
  if (attributes.contains("JOINTS_2"))
    throw GltfError("a vertex follows more joints than the limit of 8");
  for (size_t set = 0; set < 2; ++set) {
    const std::string number = std::to_string(set);
    const auto ids = ReadAttribute(file, attributes, "JOINTS_" + number, 4, vertices.size());
    const auto weights = ReadAttribute(file, attributes, "WEIGHTS_" + number, 4, vertices.size());
    if (ids.size() != weights.size()) throw GltfError("a mesh has only one of JOINTS and WEIGHTS");
    for (size_t i = 0; i < ids.size(); ++i) {
      if (weights[i] <= 0) continue;
      if (ids[i] < 0 || ids[i] >= static_cast<double>(joints))
        throw GltfError(fmt::format("joint {} is out of range: the skin has {}", ids[i], joints));
      vertices[i / 4].joints[set * 4 + i % 4] = static_cast<uint16_t>(ids[i]);
      vertices[i / 4].weights[set * 4 + i % 4] = static_cast<float>(weights[i]);
    }
  }
  for (ModelVertex& vertex : vertices) {
    const float total = std::accumulate(vertex.weights.begin(), vertex.weights.end(), 0.0F);
    if (total == 0) vertex.weights[0] = 1;
    for (float& weight : vertex.weights) weight /= total == 0 ? 1 : total;
  }
}

// KHR_texture_transform.
glm::dmat3 UvTransform(const tinygltf::TextureInfo& texture) {
  const auto found = texture.extensions.find("KHR_texture_transform");
  if (found == texture.extensions.end() || !found->second.IsObject())
    return glm::identity<glm::dmat3>();
  const auto pair = [&](const char* name, double otherwise) {
    const tinygltf::Value& list = found->second.Get(name);
    if (list.ArrayLen() != 2) return glm::dvec2(otherwise);
    return glm::dvec2(list.Get(0).GetNumberAsDouble(), list.Get(1).GetNumberAsDouble());
  };
  const double angle = found->second.Get("rotation").GetNumberAsDouble();
  const glm::dvec2 scale = pair("scale", 1);
  return {glm::dvec3(std::cos(angle), -std::sin(angle), 0) * scale.x,
          glm::dvec3(std::sin(angle), std::cos(angle), 0) * scale.y,
          glm::dvec3(pair("offset", 0), 1)};
}

// The transform may name another set of UVs than the texture's own.
int UvSetOf(const tinygltf::TextureInfo& texture) {
  const auto found = texture.extensions.find("KHR_texture_transform");
  if (found == texture.extensions.end() || !found->second.Has("texCoord")) return texture.texCoord;
  const tinygltf::Value& set = found->second.Get("texCoord");
  return set.IsInt() ? set.GetNumberAsInt() : texture.texCoord;
}

TextureWrap WrapOf(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return TextureWrap::kClamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? TextureWrap::kMirror
                                                       : TextureWrap::kRepeat;
}

// A material's base colour. Older exporters, Sketchfab's among them, give it as the diffuse colour
// of KHR_materials_pbrSpecularGlossiness.
tinygltf::PbrMetallicRoughness BaseColourOf(const tinygltf::Material& material) {
  const auto found = material.extensions.find("KHR_materials_pbrSpecularGlossiness");
  if (found == material.extensions.end() || !found->second.IsObject())
    return material.pbrMetallicRoughness;
  tinygltf::PbrMetallicRoughness base;
  if (const tinygltf::Value& factor = found->second.Get("diffuseFactor"); factor.ArrayLen() == 4) {
    for (int i = 0; i < 4; ++i) base.baseColorFactor[i] = factor.Get(i).GetNumberAsDouble();
  }
  const tinygltf::Value& texture = found->second.Get("diffuseTexture");
  if (!texture.Has("index")) return base;
  base.baseColorTexture.index = texture.Get("index").GetNumberAsInt();
  base.baseColorTexture.texCoord = texture.Get("texCoord").GetNumberAsInt();
  if (const tinygltf::Value& more = texture.Get("extensions"); more.IsObject())
    base.baseColorTexture.extensions = more.Get<tinygltf::Value::Object>();
  return base;
}

// alphaMode MASK. Alpha is the image's times the material's and the vertex's, so those two move
// into the cutoff. A triangle goes if no image could save it.
void ApplyAlphaMask(const GltfFile& file, const tinygltf::Primitive& primitive, ModelMesh& mesh) {
  if (primitive.material < 0) return;
  const tinygltf::Material& material = file->materials[primitive.material];
  if (material.alphaMode != "MASK" || material.alphaCutoff <= 0) return;
  const std::vector<double> factor = BaseColourOf(material).baseColorFactor;
  const auto own = primitive.attributes.find("COLOR_0");
  const std::vector<double> rgba =
      own != primitive.attributes.end() && file.WidthOf(own->second) == 4
          ? ReadAttribute(file, primitive.attributes, "COLOR_0", 4, mesh.vertices.size())
          : std::vector<double>();
  std::vector<bool> can_show(mesh.vertices.size());
  for (size_t i = 0; i < mesh.vertices.size(); ++i) {
    const double alpha =
        (factor.size() == 4 ? factor[3] : 1) * (rgba.empty() ? 1 : rgba[4 * i + 3]);
    can_show[i] = alpha >= material.alphaCutoff;
    if (mesh.image >= 0)
      mesh.vertices[i].alpha_cutoff =
          can_show[i] ? static_cast<float>(material.alphaCutoff / alpha) : 1;
  }
  std::vector<uint32_t> kept;
  for (auto corner = mesh.indices.begin(); corner != mesh.indices.end(); corner += 3) {
    if (can_show[corner[0]] || can_show[corner[1]] || can_show[corner[2]])
      kept.insert(kept.end(), corner, corner + 3);
  }
  mesh.indices = std::move(kept);
}

void ReadColours(const GltfFile& file, const tinygltf::Primitive& primitive, ModelMesh& mesh) {
  const size_t count = mesh.vertices.size();
  if (const auto own = primitive.attributes.find("COLOR_0"); own != primitive.attributes.end()) {
    const int width = file.WidthOf(own->second) == 4 ? 4 : 3;
    const auto rgb = ReadAttribute(file, primitive.attributes, "COLOR_0", width, count);
    for (size_t i = 0; i < count; ++i)
      mesh.vertices[i].colour = {rgb[i * width], rgb[i * width + 1], rgb[i * width + 2]};
  }
  if (primitive.material < 0) return;
  const auto& material = GltfFile::At(file->materials, primitive.material, "material");
  mesh.material = material.name;
  mesh.double_sided = material.doubleSided;
  const tinygltf::PbrMetallicRoughness base = BaseColourOf(material);
  if (const auto& factor = base.baseColorFactor; factor.size() == 4) {
    for (ModelVertex& vertex : mesh.vertices)
      vertex.colour *= glm::vec3(factor[0], factor[1], factor[2]);
  }
  const tinygltf::TextureInfo& texture = base.baseColorTexture;
  if (texture.index < 0) return;
  const int image = GltfFile::At(file->textures, texture.index, "texture").source;
  const auto uvs = ReadAttribute(file, primitive.attributes,
                                 fmt::format("TEXCOORD_{}", UvSetOf(texture)), 2, count);
  if (image < 0 || uvs.empty()) return;
  GltfFile::At(file->images, image, "image");
  mesh.image = image;
  if (const int index = file->textures[texture.index].sampler; index >= 0) {
    const tinygltf::Sampler& sampler = GltfFile::At(file->samplers, index, "sampler");
    mesh.wrap = {WrapOf(sampler.wrapS), WrapOf(sampler.wrapT)};
  }
  const glm::dmat3 transform = UvTransform(texture);
  for (size_t i = 0; i < count; ++i)
    mesh.vertices[i].uv = glm::vec2(transform * glm::dvec3(uvs[2 * i], uvs[2 * i + 1], 1));
}

}  // namespace

ModelMesh ReadGltfMesh(const GltfFile& file, const tinygltf::Primitive& primitive, size_t joints) {
  ModelMesh mesh;
  const GltfAttributes& attributes = primitive.attributes;
  if (!attributes.contains("POSITION")) return mesh;
  const size_t count = file.Read(attributes.at("POSITION"), 3).size() / 3;
  const std::vector<glm::vec3> positions = ReadVectors(file, attributes, "POSITION", count);
  const std::vector<glm::vec3> normals = ReadVectors(file, attributes, "NORMAL", count);
  mesh.vertices.resize(count);
  for (size_t i = 0; i < count; ++i) mesh.vertices[i] = {positions[i], normals[i]};
  mesh.indices = ReadTriangles(file, primitive, count);
  if (!attributes.contains("NORMAL")) mesh.ComputeNormals();
  if (joints > 0) ReadInfluences(file, attributes, joints, mesh.vertices);
  ReadColours(file, primitive, mesh);
  ApplyAlphaMask(file, primitive, mesh);
  for (const GltfAttributes& target : primitive.targets) {
    mesh.morphs.push_back(
        {ReadVectors(file, target, "POSITION", count), ReadVectors(file, target, "NORMAL", count)});
  }
  return mesh;
}

}  // namespace phalanx
