#include "tests/bake/figures/plain_skinning.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace phalanx {
namespace {

using Matrix = std::array<double, 16>;
using Point = PlainSkinning::Point;

Matrix Times(const Matrix& a, const double* b) {
  Matrix product{};
  for (int i = 0; i < 64; ++i) product[i / 4] += a[i % 4 * 4 + i / 4 % 4] * b[i / 16 * 4 + i % 4];
  return product;
}

Matrix LocalMatrix(const tinygltf::Node& node) {
  const std::vector<double> t =
      node.translation.empty() ? std::vector{0.0, 0.0, 0.0} : node.translation;
  const std::vector<double> q =
      node.rotation.empty() ? std::vector{0.0, 0.0, 0.0, 1.0} : node.rotation;
  const std::vector<double> s = node.scale.empty() ? std::vector{1.0, 1.0, 1.0} : node.scale;
  const double x = q[0], y = q[1], z = q[2], w = q[3];
  Matrix m = {1 - 2 * (y * y + z * z),
              2 * (x * y + z * w),
              2 * (x * z - y * w),
              0,
              2 * (x * y - z * w),
              1 - 2 * (x * x + z * z),
              2 * (y * z + x * w),
              0,
              2 * (x * z + y * w),
              2 * (y * z - x * w),
              1 - 2 * (x * x + y * y),
              0,
              t[0],
              t[1],
              t[2],
              1};
  for (int i = 0; i < 12; ++i) m[i] *= s[i / 4];
  std::ranges::copy(node.matrix, m.begin());
  return m;
}

void AddMoved(const Matrix& m, const Point& p, double weight, Point& sum) {
  for (int i = 0; i < 3; ++i)
    sum[i] += weight * (m[i] * p[0] + m[4 + i] * p[1] + m[8 + i] * p[2] + m[12 + i]);
}

template <class T>
double NumberAt(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace

PlainSkinning::PlainSkinning(const std::string& path) {
  tinygltf::TinyGLTF reader;
  std::string error;
  std::string warning;
  if (!(path.ends_with(".glb") ? reader.LoadBinaryFromFile(&gltf_, &error, &warning, path)
                               : reader.LoadASCIIFromFile(&gltf_, &error, &warning, path))) {
    throw std::runtime_error(error);
  }
}

const std::vector<double>& PlainSkinning::Numbers(int accessor) const {
  std::vector<double>& numbers = numbers_[accessor];
  if (!numbers.empty()) return numbers;
  const tinygltf::Accessor& from = gltf_.accessors[accessor];
  const tinygltf::BufferView& view = gltf_.bufferViews[from.bufferView];
  const size_t size = tinygltf::GetComponentSizeInBytes(from.componentType);
  const size_t width = tinygltf::GetNumComponentsInType(from.type);
  for (size_t i = 0; i < from.count * width; ++i) {
    const uint8_t* at =
        &gltf_.buffers[view.buffer].data[view.byteOffset + from.byteOffset +
                                         i / width * from.ByteStride(view) + i % width * size];
    numbers.push_back(size == 4 ? NumberAt<float>(at) : size == 2 ? NumberAt<uint16_t>(at) : *at);
  }
  return numbers;
}

std::vector<tinygltf::Node> PlainSkinning::Animate(const std::string& clip, double time) const {
  std::vector<tinygltf::Node> nodes = gltf_.nodes;
  const tinygltf::Animation& animation = *std::ranges::find(
      gltf_.animations, clip == "clip_0" ? "" : clip, &tinygltf::Animation::name);
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    const tinygltf::AnimationSampler& sampler = animation.samplers[channel.sampler];
    const std::vector<double>& times = Numbers(sampler.input);
    const std::vector<double>& values = Numbers(sampler.output);
    const size_t width = values.size() / times.size();
    size_t key = 0;
    while (key + 1 < times.size() && times[key + 1] <= time + 1e-6) ++key;
    const size_t next = std::min(key + 1, times.size() - 1);
    const bool holds = next == key || time < times[key] || sampler.interpolation == "STEP";
    double late = holds ? 0 : (time - times[key]) / (times[next] - times[key]);
    double early = 1 - late;
    const double* a = &values[key * width];
    const double* b = &values[next * width];
    const std::string& path = channel.target_path;
    if (path == "rotation") {
      const double dot = std::inner_product(a, a + 4, b, 0.0);
      const double angle = std::max(std::acos(std::min(std::abs(dot), 1.0)), 1e-6);
      early = std::sin(early * angle) / std::sin(angle);
      late = std::copysign(std::sin(late * angle) / std::sin(angle), dot);
    }
    tinygltf::Node& node = nodes[channel.target_node];
    std::vector<double>& out = path == "rotation"  ? node.rotation
                               : path == "scale"   ? node.scale
                               : path == "weights" ? node.weights
                                                   : node.translation;
    out.resize(width);
    for (size_t i = 0; i < width; ++i) out[i] = early * a[i] + late * b[i];
  }
  return nodes;
}

void PlainSkinning::Walk(const std::vector<tinygltf::Node>& nodes, int node, const Matrix& parent,
                         std::vector<Matrix>& matrices, std::vector<int>& order) const {
  order.push_back(node);
  matrices[node] = Times(parent, LocalMatrix(nodes[node]).data());
  for (const int child : nodes[node].children) Walk(nodes, child, matrices[node], matrices, order);
}

std::vector<Matrix> PlainSkinning::Place(const std::vector<tinygltf::Node>& nodes,
                                         std::vector<int>& order) const {
  std::vector<Matrix> matrices(nodes.size());
  for (const int top : gltf_.scenes[0].nodes) Walk(nodes, top, LocalMatrix({}), matrices, order);
  return matrices;
}

Point PlainSkinning::NodeAt(const std::string& clip, double time, const std::string& node) const {
  std::vector<int> order;
  const auto index =
      std::ranges::find(gltf_.nodes, node, &tinygltf::Node::name) - gltf_.nodes.begin();
  const Matrix matrix = Place(Animate(clip, time), order).at(index);
  return {matrix[12], matrix[13], matrix[14]};
}

std::vector<Point> PlainSkinning::VerticesAt(const std::string& clip, double time) const {
  const std::vector<tinygltf::Node> nodes = Animate(clip, time);
  std::vector<int> order;
  const std::vector<Matrix> matrices = Place(nodes, order);
  std::ranges::sort(order);
  std::vector<Point> points;
  for (const int index : order) {
    const tinygltf::Node& node = nodes[index];
    if (node.mesh < 0) continue;
    std::vector<Matrix> joints;
    for (size_t j = 0; node.skin >= 0 && j < gltf_.skins[node.skin].joints.size(); ++j) {
      const tinygltf::Skin& skin = gltf_.skins[node.skin];
      joints.push_back(Times(matrices[skin.joints[j]], &Numbers(skin.inverseBindMatrices)[j * 16]));
    }
    for (const tinygltf::Primitive& part : gltf_.meshes[node.mesh].primitives) {
      const std::vector<double>& rest = Numbers(part.attributes.at("POSITION"));
      for (size_t v = 0; v < rest.size() / 3; ++v) {
        Point point = {rest[3 * v], rest[3 * v + 1], rest[3 * v + 2]};
        for (size_t i = 0; i < node.weights.size() * 3; ++i)
          point[i % 3] +=
              node.weights[i / 3] * Numbers(part.targets[i / 3].at("POSITION"))[3 * v + i % 3];
        Point& moved = points.emplace_back();
        if (joints.empty()) AddMoved(matrices[index], point, 1, moved);
        for (size_t k = 4 * v; !joints.empty() && k < 4 * v + 4; ++k) {
          // Some real files' weights do not sum to 1, as they should. Renderers make them.
          const std::vector<double>& weights = Numbers(part.attributes.at("WEIGHTS_0"));
          const double total = std::accumulate(&weights[4 * v], &weights[4 * v] + 4, 0.0);
          AddMoved(joints[static_cast<size_t>(Numbers(part.attributes.at("JOINTS_0"))[k])], point,
                   weights[k] / total, moved);
        }
      }
    }
  }
  return points;
}

}  // namespace phalanx
