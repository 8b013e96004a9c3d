#include "bake/models/glb_writer.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <sstream>
#include <utility>

namespace phalanx {
namespace {

template <class Vector>
std::vector<double> NumbersOf(const Vector& vector) {
  return {&vector[0], &vector[0] + Vector::length()};
}

class GlbWriter {
 public:
  GlbWriter() {
    gltf_.asset.generator = "Phalanx";
    gltf_.buffers.emplace_back();
    gltf_.scenes.emplace_back();
    gltf_.defaultScene = 0;
  }

  void AddNode(const ModelNode& source) {
    (source.parent < 0 ? gltf_.scenes[0].nodes : gltf_.nodes[source.parent].children)
        .push_back(static_cast<int>(gltf_.nodes.size()));
    tinygltf::Node& node = gltf_.nodes.emplace_back();
    const auto& [translation, rotation, scale] = source.rest;
    node.name = source.name;
    node.translation = NumbersOf(ToFileAxes(translation));
    node.rotation = {rotation.y, rotation.z, rotation.x, rotation.w};
    node.scale = NumbersOf(ToFileAxes(scale));
  }

  void AddSkin(const ModelSkin& source) {
    const glm::dmat4 change(glm::dmat3(0, 0, 1, 1, 0, 0, 0, 1, 0));
    std::vector<glm::mat4> matrices(source.inverse_binds.size());
    for (size_t i = 0; i < matrices.size(); ++i)
      matrices[i] = glm::mat4(change * source.inverse_binds[i] * glm::transpose(change));
    tinygltf::Skin& skin = gltf_.skins.emplace_back();
    skin.joints = source.joints;
    skin.inverseBindMatrices = Add(std::span<const glm::mat4>(matrices), TINYGLTF_TYPE_MAT4);
  }

  void AddImage(const ModelImage& source) {
    gltf_.textures.emplace_back().source = static_cast<int>(gltf_.images.size());
    gltf_.images.emplace_back().uri = source.name;
  }

  void AddMesh(const ModelMesh& mesh, std::span<const glm::vec2> second_uvs) {
    tinygltf::Primitive primitive;
    const auto attribute = [&](const char* name, int type, int component, auto of) {
      std::vector<decltype(of(mesh.vertices[0]))> values(mesh.vertices.size());
      std::ranges::transform(mesh.vertices, values.begin(), of);
      primitive.attributes[name] = Add(std::span(std::as_const(values)), type, component);
    };
    constexpr int kFloat = TINYGLTF_COMPONENT_TYPE_FLOAT;
    using V = const ModelVertex&;
    attribute("POSITION", TINYGLTF_TYPE_VEC3, kFloat, [](V v) { return ToFileAxes(v.position); });
    glm::vec3 low = mesh.vertices[0].position;
    glm::vec3 high = low;
    for (V v : mesh.vertices)
      std::tie(low, high) = std::pair(min(low, v.position), max(high, v.position));
    gltf_.accessors.back().minValues = NumbersOf(ToFileAxes(low));
    gltf_.accessors.back().maxValues = NumbersOf(ToFileAxes(high));
    attribute("NORMAL", TINYGLTF_TYPE_VEC3, kFloat, [](V v) { return ToFileAxes(v.normal); });
    attribute("COLOR_0", TINYGLTF_TYPE_VEC3, kFloat, [](V v) { return v.colour; });
    attribute("TEXCOORD_0", TINYGLTF_TYPE_VEC2, kFloat, [](V v) { return v.uv; });
    if (!second_uvs.empty())
      primitive.attributes["TEXCOORD_1"] = Add(second_uvs, TINYGLTF_TYPE_VEC2);
    if (mesh.skin >= 0) {
      attribute("JOINTS_0", TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT,
                [](V v) { return glm::make_vec4(v.joints.data()); });
      attribute("WEIGHTS_0", TINYGLTF_TYPE_VEC4, kFloat,
                [](V v) { return glm::make_vec4(v.weights.data()); });
    }
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.indices =
        Add(std::span(mesh.indices), TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
    primitive.material = static_cast<int>(gltf_.materials.size());
    gltf_.materials.emplace_back().name = mesh.material;
    gltf_.materials.back().pbrMetallicRoughness.metallicFactor = 0;
    gltf_.materials.back().pbrMetallicRoughness.baseColorTexture.index = mesh.image;
    if (const float cutoff = mesh.vertices[0].alpha_cutoff; cutoff > 0) {
      gltf_.materials.back().alphaMode = "MASK";
      gltf_.materials.back().alphaCutoff = cutoff;
    }

    tinygltf::Node& node = gltf_.nodes[mesh.node];
    if (node.mesh < 0) {
      node.mesh = static_cast<int>(gltf_.meshes.size());
      node.skin = mesh.skin;
      gltf_.meshes.emplace_back();
    }
    gltf_.meshes[node.mesh].primitives.push_back(primitive);
  }

  void AddClip(const ModelClip& clip) {
    static constexpr std::array kPaths = {"translation", "rotation", "scale"};
    tinygltf::Animation& animation = gltf_.animations.emplace_back();
    animation.name = clip.name;
    for (const ModelTrack& track : clip.tracks) {
      const bool turns = track.path == ModelTrack::Path::kRotation;
      std::vector<float> values = track.values;
      for (auto key = values.begin(); key != values.end(); key += turns ? 4 : 3)
        std::rotate(key, key + 1, key + 3);
      tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
      channel.sampler = static_cast<int>(animation.samplers.size());
      channel.target_node = track.node;
      channel.target_path = kPaths.at(static_cast<size_t>(track.path));
      tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
      sampler.input = AddTimes(track.times);
      sampler.output =
          Add(std::span<const float>(values), turns ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3);
    }
  }

  std::vector<uint8_t> Finish() {
    std::ostringstream stream;
    tinygltf::TinyGLTF writer;
    writer.SetImageWriter(nullptr, nullptr);
    writer.WriteGltfSceneToStream(&gltf_, stream, /*prettyPrint=*/false,
                                  /*writeBinary=*/true);
    const std::string_view bytes = stream.view();
    return {bytes.begin(), bytes.end()};
  }

 private:
  template <class T>
  int Add(std::span<const T> values, int type, int component = TINYGLTF_COMPONENT_TYPE_FLOAT) {
    std::vector<uint8_t>& buffer = gltf_.buffers[0].data;
    tinygltf::Accessor& accessor = gltf_.accessors.emplace_back();
    accessor.bufferView = static_cast<int>(gltf_.bufferViews.size());
    accessor.type = type;
    accessor.componentType = component;
    accessor.count = values.size_bytes() / tinygltf::GetNumComponentsInType(type) /
                     tinygltf::GetComponentSizeInBytes(component);
    tinygltf::BufferView& view = gltf_.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = buffer.size();
    view.byteLength = values.size_bytes();
    const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
    buffer.insert(buffer.end(), bytes, bytes + values.size_bytes());
    return static_cast<int>(gltf_.accessors.size()) - 1;
  }

  int AddTimes(const std::vector<float>& times) {
    const auto [known, is_new] = times_.emplace(times, 0);
    if (!is_new) return known->second;
    known->second = Add(std::span(times), TINYGLTF_TYPE_SCALAR);
    gltf_.accessors.back().minValues = {times.front()};
    gltf_.accessors.back().maxValues = {times.back()};
    return known->second;
  }

  tinygltf::Model gltf_;
  std::map<std::vector<float>, int> times_;
};

}  // namespace

std::vector<uint8_t> WriteGlb(const Model& model, std::span<const glm::vec2> second_uvs) {
  GlbWriter writer;
  for (const ModelNode& node : model.nodes) writer.AddNode(node);
  for (const ModelSkin& skin : model.skins) writer.AddSkin(skin);
  for (const ModelImage& image : model.images) writer.AddImage(image);
  for (const ModelMesh& mesh : model.meshes) {
    const size_t own = std::min(second_uvs.size(), mesh.vertices.size());
    writer.AddMesh(mesh, second_uvs.first(own));
    second_uvs = second_uvs.subspan(own);
  }
  for (const ModelClip& clip : model.clips) writer.AddClip(clip);
  return writer.Finish();
}

}  // namespace phalanx
