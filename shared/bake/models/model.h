#pragma once

#include <array>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A glTF or BVH file in memory. The axes are already the simulation's (X ahead, Y left, Z up) and
// every index is in range. Lengths are still in the file's unit: a Rig makes them metres.

namespace phalanx {

inline constexpr uint64_t kMaxModelBytes = uint64_t{512} << 20;

// The duration given to a clip whose duration is zero.
inline constexpr double kOneFrame = 1.0 / 30;

struct Transform {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};

  glm::dmat4 ToMatrix() const;
  static Transform FromMatrix(const glm::dmat4& matrix);
};

// A joint, or something else in the hierarchy, such as a prop.
struct ModelNode {
  std::string name;
  int parent = -1;  // Comes before its children.
  bool is_joint = false;
  Transform rest;
  std::vector<double> morph_weights;
};

struct ModelTrack {
  enum class Path : uint8_t { kTranslation, kRotation, kScale, kWeights };
  enum class Interpolation : uint8_t { kStep, kLinear, kCubic };

  int node = 0;
  Path path = Path::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<float> times;  // At least one, in non-decreasing order.
  // A rotation is x, y, z, w. A cubic key is three values: in-tangent, value, out-tangent.
  std::vector<float> values;
};

struct ModelClip {
  std::string name;
  double seconds = 0;
  std::vector<ModelTrack> tracks;
};

struct ModelVertex {
  static constexpr size_t kInfluences = 8;

  glm::vec3 position{0};
  glm::vec3 normal{0, 0, 1};
  glm::vec2 uv{0};
  glm::vec3 colour{1};                         // Linear, with the material's factor in it.
  std::array<uint16_t, kInfluences> joints{};  // Indices into the skin's joints.
  std::array<float, kInfluences> weights{};    // They sum to 1 in a mesh that has a skin.
  float alpha_cutoff = 0;                      // A pixel whose image has less alpha is not drawn.
};

struct MorphTarget {
  std::vector<glm::vec3> positions;  // For each vertex.
  std::vector<glm::vec3> normals;
};

enum class TextureWrap : uint8_t { kRepeat, kClamp, kMirror };

// Triangles of one material. Without a skin they move with their node.
struct ModelMesh {
  int node = 0;
  int skin = -1;
  int image = -1;                     // The base-colour image.
  std::array<TextureWrap, 2> wrap{};  // Along U and V.
  bool double_sided = false;
  std::string material;
  std::vector<ModelVertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<MorphTarget> morphs;  // No more than the node has weights.

  // Computes smooth vertex normals from the triangles.
  void ComputeNormals();
};

struct ModelSkin {
  std::vector<int> joints;
  std::vector<glm::dmat4> inverse_binds;
};

struct ModelImage {
  std::string name;
  std::vector<uint8_t>
      encoded;  // PNG or JPEG; empty if its file is missing or outside the model's folder.
};

// Each node's transform within its parent, and its morph weights.
struct LocalPose {
  std::vector<Transform> transforms;
  std::vector<std::vector<double>> morph_weights;
};

struct Model {
  std::vector<ModelNode> nodes;
  std::vector<ModelClip> clips;
  std::vector<ModelMesh> meshes;
  std::vector<ModelSkin> skins;
  std::vector<ModelImage> images;

  // Motion capture starts anywhere on the stage and faces any way; a model stands at its origin.
  bool is_capture = false;

  // The node with that name, preferring a joint; or -1.
  int FindNode(std::string_view name) const;
  const ModelClip* FindClip(std::string_view name) const;
  int CountJoints() const;
  std::vector<std::string> JointNames() const;

  LocalPose RestPose() const;
  // A track holds its first and last values beyond its ends.
  LocalPose Sample(const ModelClip& clip, double seconds) const;
  // Each node's matrix in the model's space, which `base` places.
  std::vector<glm::dmat4> Compose(std::span<const Transform> local, const glm::dmat4& base) const;
};

enum class UpAxis : uint8_t { kY, kZ };
constexpr std::string_view NamesOf(UpAxis /*unused*/) { return "y z"; }

// A capture that was written with +Z up and -Y ahead, as Blender writes BVH, in the usual axes.
Model FromZUp(Model capture);

// glTF and BVH have +Y up and +Z ahead. The change is a rotation, so it keeps handedness.
template <class Vector>
Vector FromFileAxes(const Vector& v) {
  return {v.z, v.x, v.y};
}
template <class Vector>
Vector ToFileAxes(const Vector& v) {
  return {v.y, v.z, v.x};
}

}  // namespace phalanx
