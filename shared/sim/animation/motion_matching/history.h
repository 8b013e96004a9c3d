#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "sim/animation/motion_matching/pose_runs.h"

namespace phalanx {

// Where an agent was and what it played. The pose is a place in a database, which has its bones.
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
  void Record(const PoseSample& now, Tick tick, int32_t sample_ticks);

  void Describe(auto& f) const {
    for (size_t i = 0; i < samples.size(); ++i) f("sample" + std::to_string(i), samples[i]);
    f("sampled", sampled);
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

  // `age` is the seconds since the newest sample, and `spacing` those between two.
  AgentPoseSource(const Trajectory& trajectory, const PoseRuns& runs, const PoseHistory& history,
                  const PoseSample& now, Fixed age, Fixed spacing)
      : trajectory_(trajectory),
        runs_(&runs),
        history_(&history),
        now_(now),
        age_(age),
        spacing_(spacing) {}

  Marker At(BoneNumber bone, Fixed seconds_from_now) const override;

  bool has_bones() const { return history_ != nullptr; }

 private:
  Marker Recall(BoneNumber bone, Fixed seconds_ago) const;

  Trajectory trajectory_;
  const PoseRuns* runs_ = nullptr;
  const PoseHistory* history_ = nullptr;
  PoseSample now_;
  Fixed age_;
  Fixed spacing_;
};

}  // namespace phalanx
