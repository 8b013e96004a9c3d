#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "bake/models/rig.h"

namespace phalanx {

// How much of the root joint's movement is taken out of the poses, to become root motion.
enum class RootMode : uint8_t { kNone, kTravel, kTurn };
constexpr std::string_view NamesOf(RootMode /*unused*/) { return "none travel turn"; }

struct TakeSettings {
  double start = 0;  // Seconds into the file's clip.
  double end = 0;
  double speed = 1;
  bool mirror = false;
  bool loop = false;
  RootMode root_mode = RootMode::kTurn;
  bool close_seam = false;  // Spreads the difference between its last and first poses over it.
};

// Metres and radians. X is ahead, Y to the left and Z up; yaw grows to the left and does not wrap.
struct RootMotion {
  glm::dvec3 position{0};
  double yaw = 0;
};

struct JointPose {
  glm::dvec3 position{0};
  glm::dquat rotation{1, 0, 0, 0};
};

// What skinning needs, for each node.
struct NodePoses {
  std::vector<glm::dmat4> matrices;
  std::vector<std::vector<double>> morph_weights;
};

// A source clip as a unit plays it: trimmed, retimed and mirrored, and split into root motion and
// in-place poses. Times are seconds from its start, and are clamped to its length.
class Take {
 public:
  Take(std::shared_ptr<const Rig> rig, std::shared_ptr<const ModelClip> clip,
       TakeSettings settings);

  // The same source clip with other settings.
  Take With(TakeSettings settings) const { return {rig_, clip_, settings}; }

  const Rig& rig() const { return *rig_; }
  // The skeleton: nodes[i].name and nodes[i].parent, and FindNode.
  const Model& model() const { return *rig_->model; }
  const ModelClip& clip() const { return *clip_; }
  const TakeSettings& settings() const { return settings_; }
  double seconds() const;

  // The root motion at a time, relative to the character's position and facing at the start.
  RootMotion MotionAt(double time) const;

  // Each node's pose relative to the character's position and facing at that time.
  std::vector<JointPose> JointsAt(double time) const;
  NodePoses NodesAt(double time) const;

 private:
  double ClipTime(double time) const;
  void MeasureHeadings();
  void MeasureSeam();
  glm::dmat4 ToSpot(double clip_time, const glm::dmat4& root) const;
  RootMotion StandingAt(double clip_time, const glm::dmat4& root) const;
  RootMotion StandingAt(double clip_time) const;
  void Mirror(const LocalPose& local, std::vector<glm::dmat4>& matrices) const;

  std::shared_ptr<const Rig> rig_;
  std::shared_ptr<const ModelClip> clip_;
  TakeSettings settings_;
  std::vector<double> headings_;  // Sampled evenly from the start to the end.
  RootMotion first_;

  // What takes the last pose to the first: for each node within its parent, and for the root, with
  // all that it carries, on the spot. Empty unless the seam is closed.
  std::vector<Transform> seam_;
  Transform root_seam_;
};

}  // namespace phalanx
