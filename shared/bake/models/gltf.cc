#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "bake/models/gltf_mesh.h"
#include "bake/models/import.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

constexpr size_t kMostNodes = 65535;

glm::dmat4 MatrixFromFileAxes(const double* columns) {
  const glm::dmat4 change(glm::dmat3(0, 1, 0, 0, 0, 1, 1, 0, 0));
  return change * glm::make_mat4(columns) * glm::transpose(change);
}

Transform RestOf(const tinygltf::Node& node) {
  const auto has = [&](const std::vector<double>& list, size_t size) {
    if (list.empty() || list.size() == size) return !list.empty();
    throw GltfError(fmt::format("node {} has a transform of the wrong size", Quote(node.name)));
  };
  if (has(node.matrix, 16)) return Transform::FromMatrix(MatrixFromFileAxes(node.matrix.data()));
  Transform rest;
  if (has(node.translation, 3))
    rest.translation = FromFileAxes(glm::make_vec3(node.translation.data()));
  if (has(node.scale, 3)) rest.scale = FromFileAxes(glm::make_vec3(node.scale.data()));
  if (has(node.rotation, 4)) {
    rest.rotation = glm::normalize(
        glm::dquat(node.rotation[3], FromFileAxes(glm::make_vec3(node.rotation.data()))));
  }
  return rest;
}

class GltfReader {
 public:
  GltfReader(const GltfFile& file, Model& model) : file_(file), model_(model) {}

  void Read() {
    ReadNodes();
    for (const tinygltf::Skin& skin : file_->skins) ReadSkin(skin);
    for (size_t i = 0; i < file_->nodes.size(); ++i) {
      if (file_->nodes[i].mesh >= 0 && in_scene_[i]) ReadMeshes(file_->nodes[i], order_[i]);
    }
    for (const tinygltf::Animation& animation : file_->animations) ReadClip(animation);
    for (int i = 0; i < std::ssize(file_->images); ++i)
      model_.images.push_back({file_->images[i].uri, file_.ImageBytes(i)});
  }

 private:
  // Lists the nodes depth first, so that parents come before their children.
  void ReadNodes() {
    const std::vector<tinygltf::Node>& nodes = file_->nodes;
    if (nodes.empty() || nodes.size() > kMostNodes)
      throw GltfError(fmt::format("has {} nodes, and must have from 1 to 65535", nodes.size()));
    std::vector<int> parents(nodes.size(), -1);
    for (int i = 0; i < std::ssize(nodes); ++i) {
      for (const int child : nodes[i].children) {
        if (GltfFile::At(parents, child, "node") >= 0)
          throw GltfError(fmt::format("node {} has two parents, or is in a cycle", child));
        parents[child] = i;
      }
    }
    order_.assign(nodes.size(), -1);
    in_scene_.assign(nodes.size(), file_->scenes.empty());
    if (!file_->scenes.empty()) {
      for (const int top :
           GltfFile::At(file_->scenes, std::max(0, file_->defaultScene), "scene").nodes) {
        GltfFile::At(nodes, top, "node");
        in_scene_[top] = true;
      }
    }
    std::vector<int> waiting;
    for (int i = static_cast<int>(nodes.size()) - 1; i >= 0; --i) {
      if (parents[i] < 0) waiting.push_back(i);
    }
    while (!waiting.empty()) {
      const int i = waiting.back();
      waiting.pop_back();
      order_[i] = static_cast<int>(model_.nodes.size());
      if (parents[i] >= 0 && in_scene_[parents[i]]) in_scene_[i] = true;
      model_.nodes.push_back({.name = NameOf(i),
                              .parent = parents[i] < 0 ? -1 : order_[parents[i]],
                              .rest = RestOf(nodes[i])});
      waiting.insert(waiting.end(), nodes[i].children.rbegin(), nodes[i].children.rend());
    }
    if (model_.nodes.size() < nodes.size()) ReportCycle(parents);
  }

  std::string NameOf(int node) const {
    const std::string& name = file_->nodes[node].name;
    return name.empty() ? fmt::format("node_{}", node) : name;
  }

  [[noreturn]] void ReportCycle(const std::vector<int>& parents) const {
    int start = static_cast<int>(std::ranges::find(order_, -1) - order_.begin());
    for (size_t i = 0; i < parents.size(); ++i) start = parents[start];
    std::string cycle = NameOf(start);
    int node = start;
    do {
      node = parents[node];
      cycle.append(" -> ").append(NameOf(node));
    } while (node != start);
    throw GltfError("its nodes form a cycle: " + cycle);
  }

  void ReadSkin(const tinygltf::Skin& source) {
    ModelSkin& skin = model_.skins.emplace_back();
    if (source.joints.empty() || source.joints.size() > kMostNodes)
      throw GltfError("a skin must have from 1 to 65535 joints");
    for (const int joint : source.joints) {
      skin.joints.push_back(GltfFile::At(order_, joint, "node"));
      model_.nodes[skin.joints.back()].is_joint = true;
    }
    skin.inverse_binds.assign(skin.joints.size(), glm::dmat4(1));
    if (source.inverseBindMatrices < 0) return;
    const std::vector<double> matrices = file_.Read(source.inverseBindMatrices, 16);
    if (matrices.size() < skin.joints.size() * 16)
      throw GltfError("a skin has fewer inverse bind matrices than joints");
    for (size_t i = 0; i < skin.joints.size(); ++i)
      skin.inverse_binds[i] = MatrixFromFileAxes(&matrices[i * 16]);
  }

  void ReadMeshes(const tinygltf::Node& source, int node) {
    const tinygltf::Mesh& parts = GltfFile::At(file_->meshes, source.mesh, "mesh");
    std::vector<double>& weights = model_.nodes[node].morph_weights;
    size_t morphs = 0;
    for (const tinygltf::Primitive& primitive : parts.primitives) {
      const bool skinned = source.skin >= 0 && primitive.attributes.contains("JOINTS_0");
      ModelMesh mesh =
          ReadGltfMesh(file_, primitive,
                       skinned ? GltfFile::At(model_.skins, source.skin, "skin").joints.size() : 0);
      mesh.node = node;
      mesh.skin = skinned ? source.skin : -1;
      morphs = std::max(morphs, mesh.morphs.size());
      if (!mesh.indices.empty()) model_.meshes.push_back(std::move(mesh));
    }
    weights = source.weights.empty() ? parts.weights : source.weights;
    weights.resize(morphs);
  }

  void ReadClip(const tinygltf::Animation& animation) {
    ModelClip clip{.name = animation.name};
    if (clip.name.empty()) clip.name = fmt::format("clip_{}", model_.clips.size());
    if (model_.FindClip(clip.name) != nullptr) clip.name += fmt::format("_{}", model_.clips.size());
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      if (channel.target_node < 0) continue;
      const auto& sampler = GltfFile::At(animation.samplers, channel.sampler, "sampler");
      ModelTrack track{.node = GltfFile::At(order_, channel.target_node, "node")};
      const std::vector<double> times = file_.Read(sampler.input, 1);
      if (!std::ranges::is_sorted(times))
        throw GltfError(fmt::format("the key times of {} go backwards", Quote(clip.name)));
      track.times.assign(times.begin(), times.end());
      clip.seconds = std::max(clip.seconds, times.back());
      if (!ReadValues(channel.target_path, sampler, track)) continue;
      // In a file with no skin, the animated nodes are treated as joints.
      if (file_->skins.empty()) model_.nodes[track.node].is_joint = true;
      clip.tracks.push_back(std::move(track));
    }
    model_.clips.push_back(std::move(clip));
  }

  // False if the track moves nothing that a figure has.
  bool ReadValues(const std::string& path, const tinygltf::AnimationSampler& sampler,
                  ModelTrack& track) const {
    using enum ModelTrack::Path;
    using enum ModelTrack::Interpolation;
    static const std::map<std::string, ModelTrack::Path> kPaths = {{"translation", kTranslation},
                                                                   {"rotation", kRotation},
                                                                   {"scale", kScale},
                                                                   {"weights", kWeights}};
    static const std::map<std::string, ModelTrack::Interpolation> kModes = {
        {"STEP", kStep}, {"LINEAR", kLinear}, {"CUBICSPLINE", kCubic}};
    if (!kPaths.contains(path)) return false;
    if (!kModes.contains(sampler.interpolation))
      throw GltfError("there is no interpolation " + Quote(sampler.interpolation));
    track.path = kPaths.at(path);
    track.interpolation = kModes.at(sampler.interpolation);
    const bool morphs = track.path == kWeights;
    const int vector = track.path == kRotation ? 4 : 3;
    const size_t width = morphs ? model_.nodes[track.node].morph_weights.size() : vector;
    if (width == 0) return false;
    const std::vector<double> values = file_.Read(sampler.output, morphs ? 1 : vector);
    if (values.size() != track.times.size() * width * (track.interpolation == kCubic ? 3 : 1)) {
      throw GltfError(fmt::format("accessor {} does not have a value for each of the {} key times",
                                  sampler.output, track.times.size()));
    }
    track.values.assign(values.begin(), values.end());
    for (size_t i = 0; !morphs && i < values.size(); i += width)
      std::rotate(&track.values[i], &track.values[i + 2], &track.values[i + 2] + 1);
    return true;
  }

  const GltfFile& file_;
  Model& model_;
  std::vector<int> order_;  // The model's index of each of the file's nodes.
  std::vector<bool> in_scene_;
};

}  // namespace

absl::StatusOr<ImportedModel> ParseGltf(std::span<const uint8_t> bytes, const std::string& path) {
  ImportedModel imported;
  try {
    const GltfFile file(bytes, path, imported);
    GltfReader(file, imported.model).Read();
  } catch (const GltfError& fault) {
    return BadInput(path + ": " + fault.what());
  } catch (const std::logic_error& fault) {  // From tinygltf, on data that it does not expect.
    return BadInput(path + ": is not valid glTF: " + fault.what());
  }
  return imported;
}

}  // namespace phalanx
