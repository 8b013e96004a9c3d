#include "bake/models/take.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace phalanx {
namespace {

constexpr double kHeadingsPerSecond = 60;
constexpr int kSwayHeadings = 24;  // To either side: about one step, so that the sway cancels.

glm::dquat YawBy(double radians) { return glm::angleAxis(radians, glm::dvec3(0, 0, 1)); }

double HeadingOf(const Rig& rig, const std::vector<glm::dmat4>& matrices) {
  if (!rig.root_is_on_ground && rig.left_hip >= 0) {
    const glm::dvec4 left = matrices[rig.left_hip][3] - matrices[rig.mirror_nodes[rig.left_hip]][3];
    return std::atan2(-left.x, left.y);
  }
  // Yaw is the twist about the vertical axis, which a forward roll does not flip.
  const glm::dquat turn = Transform::FromMatrix(matrices[rig.root]).rotation *
                          glm::inverse(Transform::FromMatrix(rig.rest[rig.root]).rotation);
  return std::hypot(turn.z, turn.w) < 1e-3 ? 0 : 2 * std::atan2(turn.z, turn.w);
}

std::vector<double> Smoothed(const std::vector<double>& values, int reach) {
  std::vector<double> smooth(values.size());
  const int count = static_cast<int>(values.size());
  for (int i = 0; i < count; ++i) {
    double total = 0;
    for (int k = std::max(0, i - reach); k <= std::min(count - 1, i + reach); ++k) {
      const double weight = reach + 1 - std::abs(k - i);
      smooth[i] += weight * values[k];
      total += weight;
    }
    smooth[i] /= total;
  }
  return smooth;
}

// The headings of a cycle, without its sway: level, or turning evenly if it goes round a bend.
std::vector<double> Straightened(std::vector<double> headings) {
  constexpr double kLeastBend = 0.25;  // Radians.
  const auto count = static_cast<double>(headings.size());
  const double mean = std::accumulate(headings.begin(), headings.end(), 0.0) / count;
  const double turn = headings.back() - headings.front();
  for (size_t i = 0; i < headings.size(); ++i) {
    const double from_middle = static_cast<double>(i) / (count - 1) - 0.5;
    headings[i] = mean + (std::abs(turn) < kLeastBend ? 0 : turn * from_middle);
  }
  return headings;
}

Transform ShareOfSeam(const Transform& seam, double share) {
  return {seam.translation * share, glm::slerp(glm::dquat(1, 0, 0, 0), seam.rotation, share)};
}

}  // namespace

Take::Take(std::shared_ptr<const Rig> rig, std::shared_ptr<const ModelClip> clip,
           TakeSettings settings)
    : rig_(std::move(rig)), clip_(std::move(clip)), settings_(settings) {
  if (settings_.root_mode == RootMode::kTurn || model().is_capture) MeasureHeadings();
  // A captured clip with no root motion is still moved from its place on the capture stage to the
  // origin.
  const RootMode mode = settings_.root_mode;
  if (model().is_capture) settings_.root_mode = RootMode::kTurn;
  first_ = StandingAt(settings_.start);
  settings_.root_mode = mode;
  if (settings_.close_seam) MeasureSeam();
}

double Take::seconds() const {
  const double length = (settings_.end - settings_.start) / settings_.speed;
  return length < 0.004 ? kOneFrame : length;
}

double Take::ClipTime(double time) const {
  return std::clamp(settings_.start + time * settings_.speed, settings_.start, settings_.end);
}

void Take::MeasureHeadings() {
  const double length = settings_.end - settings_.start;
  const int steps = std::max(1, static_cast<int>(std::lround(length * kHeadingsPerSecond)));
  double heading = 0;
  for (int i = 0; i <= steps; ++i) {
    const LocalPose pose = model().Sample(*clip_, settings_.start + length * i / steps);
    const double seen = HeadingOf(*rig_, model().Compose(pose.transforms, rig_->base));
    heading += std::remainder(seen - heading, 2 * std::numbers::pi);
    headings_.push_back(heading);
  }
  if (settings_.close_seam) {
    headings_ = Straightened(headings_);
  } else if (!rig_->root_is_on_ground) {
    headings_ = Smoothed(headings_, kSwayHeadings);
  }
}

glm::dmat4 Take::ToSpot(double clip_time, const glm::dmat4& root) const {
  const RootMotion standing = StandingAt(clip_time, root);
  const glm::dquat back = YawBy(-standing.yaw);
  return Transform{back * -standing.position, back}.ToMatrix();
}

void Take::MeasureSeam() {
  const LocalPose first = model().Sample(*clip_, settings_.start);
  const LocalPose last = model().Sample(*clip_, settings_.end);
  for (size_t i = 0; i < first.transforms.size(); ++i) {
    const Transform& from = last.transforms[i];
    const Transform& to = first.transforms[i];
    seam_.push_back({to.translation - from.translation, to.rotation * glm::inverse(from.rotation)});
  }
  // The root and the nodes above it carry the travel, which must stay.
  for (int node = rig_->root; node >= 0; node = model().nodes[node].parent) seam_[node] = {};
  const auto root_on_spot = [&](const LocalPose& pose, double clip_time) {
    const glm::dmat4 root = model().Compose(pose.transforms, rig_->base)[rig_->root];
    return ToSpot(clip_time, root) * root;
  };
  root_seam_ = Transform::FromMatrix(root_on_spot(first, settings_.start) *
                                     glm::inverse(root_on_spot(last, settings_.end)));
}

RootMotion Take::StandingAt(double clip_time, const glm::dmat4& root) const {
  RootMotion standing = first_;
  if (settings_.root_mode == RootMode::kNone) return standing;
  if (settings_.root_mode == RootMode::kTurn) {
    const double length = settings_.end - settings_.start;
    const auto last = static_cast<double>(headings_.size() - 1);
    const double at = length > 0 ? (clip_time - settings_.start) / length * last : 0;
    const double before = std::min(std::floor(at), last - 1);
    const auto index = static_cast<size_t>(before);
    standing.yaw = glm::mix(headings_[index], headings_[index + 1], at - before);
  }
  standing.position = glm::dvec3(root[3]);
  if (!model().is_capture)
    standing.position -= YawBy(standing.yaw) * glm::dvec3(rig_->rest[rig_->root][3]);
  if (!rig_->root_is_on_ground) standing.position.z = 0;
  return standing;
}

RootMotion Take::StandingAt(double clip_time) const {
  const LocalPose pose = model().Sample(*clip_, clip_time);
  return StandingAt(clip_time, model().Compose(pose.transforms, rig_->base)[rig_->root]);
}

RootMotion Take::MotionAt(double time) const {
  const RootMotion now = StandingAt(ClipTime(time));
  RootMotion motion{YawBy(-first_.yaw) * (now.position - first_.position), now.yaw - first_.yaw};
  if (settings_.mirror) {
    motion.position.y = -motion.position.y;
    motion.yaw = -motion.yaw;
  }
  return motion;
}

NodePoses Take::NodesAt(double time) const {
  LocalPose local = model().Sample(*clip_, ClipTime(time));
  const double share = std::clamp(time / seconds(), 0.0, 1.0);
  for (size_t i = 0; i < seam_.size(); ++i) {
    const Transform part = ShareOfSeam(seam_[i], share);
    local.transforms[i].translation += part.translation;
    local.transforms[i].rotation = part.rotation * local.transforms[i].rotation;
  }
  std::vector<glm::dmat4> matrices = model().Compose(local.transforms, rig_->base);
  glm::dmat4 to_spot = ToSpot(ClipTime(time), matrices[rig_->root]);
  if (!seam_.empty()) to_spot = ShareOfSeam(root_seam_, share).ToMatrix() * to_spot;
  for (glm::dmat4& matrix : matrices) matrix = to_spot * matrix;
  if (settings_.mirror) Mirror(local, matrices);
  return {std::move(matrices), std::move(local.morph_weights)};
}

// Mirrors a pose. Each joint takes the reflected position of its counterpart, and that
// counterpart's reflected rotation from the rest pose.
void Take::Mirror(const LocalPose& local, std::vector<glm::dmat4>& matrices) const {
  const glm::dmat4 flip = Transform{.scale = {1, -1, 1}}.ToMatrix();
  const std::vector<ModelNode>& nodes = model().nodes;
  const std::vector<glm::dmat4> seen = matrices;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const int twin = rig_->mirror_nodes[i];
    if (twin < 0) {
      matrices[i] = matrices[nodes[i].parent] * local.transforms[i].ToMatrix();
      continue;
    }
    const glm::dmat3 to_own =
        glm::inverse(glm::dmat3(flip * rig_->rest[twin])) * glm::dmat3(rig_->rest[i]);
    matrices[i] = flip * seen[twin] * glm::dmat4(to_own);
  }
  if (!model().is_capture) return;
  // A capture's rest pose is seldom symmetrical, so each bone is aimed at its first child.
  for (size_t i = 1; i < nodes.size(); ++i) {
    const glm::dvec3 bone = glm::dmat3(matrices[i - 1]) * local.transforms[i].translation;
    const glm::dvec3 wanted(matrices[i][3] - matrices[i - 1][3]);
    if (nodes[i].parent != static_cast<int>(i) - 1) continue;
    if (std::min(glm::length(bone), glm::length(wanted)) < 1e-4) continue;
    const glm::dquat swing(glm::normalize(bone), glm::normalize(wanted));
    for (int axis = 0; axis < 3; ++axis) matrices[i - 1][axis] = swing * matrices[i - 1][axis];
  }
}

std::vector<JointPose> Take::JointsAt(double time) const {
  const NodePoses poses = NodesAt(time);
  std::vector<JointPose> joints;
  joints.reserve(poses.matrices.size());
  for (const glm::dmat4& matrix : poses.matrices) {
    const Transform transform = Transform::FromMatrix(matrix);
    joints.push_back({transform.translation, transform.rotation});
  }
  return joints;
}

}  // namespace phalanx
