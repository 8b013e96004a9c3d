#include "bake/models/rig.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "io/spelling.h"

namespace phalanx {
namespace {

// The names that the joint on the right may have, if this is the name of one on the left:
// LeftFoot, foot_l, foot.L, L_Foot, LFoot, leg_L_1.
std::vector<std::string> RightHandNames(const std::string& name) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kSides = {
      {{"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}}};
  std::vector<std::string> names;
  for (const auto& [left, right] : kSides) {
    for (size_t at = name.find(left); at != std::string::npos; at = name.find(left, at + 1)) {
      const bool starts_word = at == 0 || std::isalpha(static_cast<uint8_t>(name[at - 1])) == 0;
      if (left == "l" && !starts_word) continue;
      names.push_back(std::string(name).replace(at, left.size(), right));
    }
  }
  return names;
}

}  // namespace

Rig::Rig(std::shared_ptr<const Model> source, RigSettings settings)
    : model(std::move(source)),
      base(Transform{.rotation = glm::angleAxis(settings.turn, glm::dvec3(0, 0, 1)),
                     .scale = glm::dvec3(settings.scale)}
               .ToMatrix()),
      rest(model->Compose(model->RestPose().transforms, base)),
      root(settings.root),
      mirror_nodes(rest.size(), -1) {
  const std::vector<ModelNode>& nodes = model->nodes;
  std::map<std::string, int> joints;
  double top = 0;
  for (int i = 0; i < std::ssize(nodes); ++i) {
    if (!nodes[i].is_joint) continue;
    joints.emplace(nodes[i].name, i);
    top = std::max(top, rest[i][3].z);
  }
  root_is_on_ground = !model->is_capture && std::abs(rest[root][3].z) <= top / 10;

  int best_rank = 0;
  for (int i = 0; i < std::ssize(nodes); ++i) {
    if (!nodes[i].is_joint || mirror_nodes[i] >= 0) continue;
    for (const std::string& name : RightHandNames(nodes[i].name)) {
      const auto right = joints.find(name);
      if (right == joints.end() || mirror_nodes[right->second] >= 0) continue;
      mirror_nodes[i] = right->second;
      mirror_nodes[right->second] = i;
      const std::string folded = FoldName(name);
      const auto has = [&](const char* word) { return folded.find(word) != std::string::npos; };
      const bool apart = glm::distance(rest[i][3], rest[mirror_nodes[i]][3]) > 0.01;
      const int rank = has("leg") || has("thigh") || has("hip") || has("femur") ? 2 : 1;
      if (apart && rank > best_rank) std::tie(left_hip, best_rank) = std::pair(i, rank);
      break;
    }
  }
  for (int i = 0; i < std::ssize(nodes); ++i) {
    const int parent = nodes[i].parent;
    const bool in_middle = parent < 0 || (mirror_nodes[parent] == parent &&
                                          (nodes[i].is_joint || !nodes[parent].is_joint));
    if (mirror_nodes[i] < 0 && in_middle) mirror_nodes[i] = i;
  }
}

}  // namespace phalanx
