#include "bake/models/model.h"

#include <algorithm>

#include "io/spelling.h"

namespace phalanx {
namespace {

using Interpolation = ModelTrack::Interpolation;

glm::dquat QuaternionAt(std::span<const double> xyzw) {
  return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

// As in appendix C of the glTF 2.0 specification.
void SampleTrack(const ModelTrack& track, double time, std::span<double> out) {
  const std::vector<float>& times = track.times;
  // Key times are floats, so a frame's time can fall just short of the key that it should match.
  const auto later = std::ranges::upper_bound(times, static_cast<float>(time + 1e-6));
  const size_t a = later == times.begin() ? 0 : later - times.begin() - 1;
  const size_t b = std::min<size_t>(later - times.begin(), times.size() - 1);
  const double span = times[b] - times[a];
  const bool holds = span <= 0 || track.interpolation == Interpolation::kStep;
  const double t = holds ? 0 : std::clamp((time - times[a]) / span, 0.0, 1.0);
  const auto value = [&](size_t row, size_t i) -> double {
    return track.values[row * out.size() + i];
  };
  if (track.interpolation == Interpolation::kCubic) {
    const double to_b = t * t * (3 - 2 * t);
    for (size_t i = 0; i < out.size(); ++i) {
      out[i] = (1 - to_b) * value(3 * a + 1, i) + to_b * value(3 * b + 1, i) +
               span * t * (t - 1) * ((t - 1) * value(3 * a + 2, i) + t * value(3 * b, i));
    }
  } else if (track.path == ModelTrack::Path::kRotation) {
    const auto key = [&](size_t row) {
      return QuaternionAt(std::array{value(row, 0), value(row, 1), value(row, 2), value(row, 3)});
    };
    const glm::dquat q = glm::slerp(key(a), key(b), t);
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, out.begin());
  } else {
    for (size_t i = 0; i < out.size(); ++i) out[i] = glm::mix(value(a, i), value(b, i), t);
  }
}

}  // namespace

glm::dmat4 Transform::ToMatrix() const {
  glm::dmat4 matrix = glm::mat4_cast(rotation);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
  matrix[3] = {translation, 1};
  return matrix;
}

Transform Transform::FromMatrix(const glm::dmat4& matrix) {
  Transform transform{.translation = glm::dvec3(matrix[3])};
  glm::dmat3 axes(matrix);
  const double sign = glm::determinant(axes) < 0 ? -1 : 1;
  for (int axis = 0; axis < 3; ++axis) {
    transform.scale[axis] = sign * glm::length(axes[axis]);
    if (transform.scale[axis] != 0) axes[axis] /= transform.scale[axis];
  }
  transform.rotation = glm::normalize(glm::quat_cast(axes));
  return transform;
}

void ModelMesh::ComputeNormals() {
  for (ModelVertex& vertex : vertices) vertex.normal = glm::vec3(0);
  for (size_t i = 0; i < indices.size(); i += 3) {
    const auto corner = [&](size_t k) -> ModelVertex& { return vertices[indices[i + k]]; };
    const glm::vec3 area = glm::cross(corner(1).position - corner(0).position,
                                      corner(2).position - corner(0).position);
    for (size_t k = 0; k < 3; ++k) corner(k).normal += area;
  }
  for (ModelVertex& vertex : vertices) {
    const float length = glm::length(vertex.normal);
    vertex.normal = length > 0 ? vertex.normal / length : glm::vec3(0, 0, 1);
  }
}

Model FromZUp(Model capture) {
  const auto turned = [](auto v) { return decltype(v)(-v.z, v.y, v.x); };
  for (ModelNode& node : capture.nodes) node.rest.translation = turned(node.rest.translation);
  for (ModelTrack& track : capture.clips[0].tracks) {
    const size_t width = track.path == ModelTrack::Path::kRotation ? 4 : 3;
    for (size_t i = 0; i < track.values.size(); i += width) {
      std::swap(track.values[i], track.values[i + 2]);
      if (track.path != ModelTrack::Path::kScale) track.values[i] = -track.values[i];
    }
  }
  for (ModelMesh& mesh : capture.meshes) {
    for (ModelVertex& vertex : mesh.vertices) {
      vertex.position = turned(vertex.position);
      vertex.normal = turned(vertex.normal);
    }
  }
  return capture;
}

int Model::FindNode(std::string_view name) const {
  int best = -1;
  int best_rank = 0;
  const std::string folded = FoldName(name);
  for (int i = 0; i < std::ssize(nodes); ++i) {
    if (FoldName(nodes[i].name) != folded) continue;
    const int rank = 1 + (nodes[i].name == name ? 2 : 0) + (nodes[i].is_joint ? 1 : 0);
    if (rank <= best_rank) continue;
    best = i;
    best_rank = rank;
  }
  return best;
}

const ModelClip* Model::FindClip(std::string_view name) const {
  const auto clip =
      std::ranges::find(clips, FoldName(name), [](const ModelClip& c) { return FoldName(c.name); });
  return clip != clips.end() ? &*clip : nullptr;
}

int Model::CountJoints() const {
  return static_cast<int>(std::ranges::count(nodes, true, &ModelNode::is_joint));
}

std::vector<std::string> Model::JointNames() const {
  std::vector<std::string> names;
  for (const ModelNode& node : nodes) {
    if (node.is_joint) names.push_back(node.name);
  }
  return names;
}

LocalPose Model::RestPose() const {
  LocalPose pose;
  for (const ModelNode& node : nodes) {
    pose.transforms.push_back(node.rest);
    pose.morph_weights.push_back(node.morph_weights);
  }
  return pose;
}

LocalPose Model::Sample(const ModelClip& clip, double seconds) const {
  LocalPose pose = RestPose();
  std::array<double, 4> value{};
  for (const ModelTrack& track : clip.tracks) {
    Transform& transform = pose.transforms[track.node];
    if (track.path == ModelTrack::Path::kWeights) {
      SampleTrack(track, seconds, pose.morph_weights[track.node]);
    } else if (track.path == ModelTrack::Path::kRotation) {
      SampleTrack(track, seconds, value);
      transform.rotation = QuaternionAt(value);
    } else {
      SampleTrack(track, seconds, std::span(value).first(3));
      (track.path == ModelTrack::Path::kScale ? transform.scale : transform.translation) =
          glm::dvec3(value[0], value[1], value[2]);
    }
  }
  return pose;
}

std::vector<glm::dmat4> Model::Compose(std::span<const Transform> local,
                                       const glm::dmat4& base) const {
  std::vector<glm::dmat4> matrices(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    matrices[i] = (nodes[i].parent < 0 ? base : matrices[nodes[i].parent]) * local[i].ToMatrix();
  }
  return matrices;
}

}  // namespace phalanx
