#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "sim/animation/motion_matching/root_offset.h"
#include "sim/animation/motion_matching/shown_pose.h"

namespace phalanx {

// Where an agent was drawn and what it played. The pose is a place in a database, which has its
// bones.
struct PoseSample {
  Vec2 position;
  Fixed time;
  Ref<PoseRun> run;
  Angle yaw;

  void Describe(auto& f) const {
    f("position", position).Range(0_fx, kMaxMapSize);
    f("time", time).Range(0_fx, 1000_fx);
    f("run", run).Required();
    f("yaw", yaw);
  }
};

struct PoseHistory {
  static constexpr int32_t kSamples = 5;

  std::array<PoseSample, kSamples> samples;  // Newest first, evenly spaced.
  Tick sampled;                              // The time of the newest.

  // Fills the history as if the agent had always stood in this pose.
  void Reset(const PoseSample& now, Tick tick) {
    samples.fill(now);
    sampled = tick;
  }
  // Returns whether a sample was due.
  bool Record(const PoseSample& now, Tick tick, int32_t sample_ticks);

  void Describe(auto& f) const {
    for (size_t i = 0; i < samples.size(); ++i) f("sample" + std::to_string(i), samples[i]);
    f("sampled", sampled);
  }
};

// What an agent showed at each sample of its PoseHistory. Only agents whose matcher has `shown`
// clips hold one, and the others' bones are those of the newest clip.
struct ShownHistory {
  uint32_t agent = 0;
  std::array<ShownPose, PoseHistory::kSamples> samples;
  uint16_t spare = 0;

  void Record(const ShownPose& now);

  void Describe(auto& f) const {
    f("agent", agent);
    for (size_t i = 0; i < samples.size(); ++i) f("sample" + std::to_string(i), samples[i]);
    f("spare", spare).Range(0, 0);
  }
};

// What the movement model will do with an agent if its input holds and nothing is in its way.
struct Trajectory {
  Vec2 position;
  Vec2 velocity;
  Vec2 wanted_velocity;
  Fixed acceleration = 1_fx;
  Fixed turn_rate;  // Degrees a second.
  Angle yaw;
  Angle wanted_yaw;

  Marker After(Fixed seconds) const;
};

// An agent as a PoseSource: its past comes from its pose history, and its future from its
// trajectory.
class AgentPoseSource final : public PoseSource {
 public:
  // For an agent with no matcher: it is taken to have always moved as it does now, and has no
  // bones.
  explicit AgentPoseSource(const Trajectory& trajectory) : trajectory_(trajectory) {}

  // What a matched agent has played.
  struct Past {
    const PoseRuns& runs;
    const Matcher& matcher;
    const PoseHistory& history;
    PoseSample now;
    RootGap gap;
    Fixed age;      // The seconds since the newest sample.
    Fixed spacing;  // The seconds between two.
    const ShownHistory* shown = nullptr;
    ShownPose shown_now;
  };

  AgentPoseSource(const Trajectory& trajectory, const Past& past)
      : trajectory_(trajectory), past_(past) {}

  Marker At(BoneNumber bone, Fixed seconds_from_now) const override;
  Fixed CurveAt(BoneNumber curve, Fixed seconds_from_now) const override;

  bool has_bones() const { return past_.has_value(); }

 private:
  Trajectory trajectory_;
  std::optional<Past> past_;
};

}  // namespace phalanx
