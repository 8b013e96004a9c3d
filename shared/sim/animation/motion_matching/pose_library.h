#pragma once

#include <cstdint>
#include <vector>

#include "sim/animation/motion_matching/pose_runs.h"
#include "sim/animation/motion_matching/pose_search.h"
#include "sim/core/setup.h"

namespace phalanx {

struct PackCheck;

// The search indices and feature extractors built from the pack. All agents share them.
class PoseLibrary {
 public:
  // The pack must outlive this.
  explicit PoseLibrary(const Pack& pack);
  explicit PoseLibrary(const Setup& setup) : PoseLibrary(setup.pack) {}

  const PoseRuns& runs() const { return runs_; }
  const FeatureMeter& MeterOf(Ref<PoseSchema> schema) const { return meters_[schema.index]; }
  const PoseIndex& IndexOf(Ref<PoseDatabase> database) const { return indices_[database.index]; }

  // The ticks between an agent's history samples: as few as will reach as far back as it must.
  int32_t SampleTicksOf(Ref<Matcher> matcher) const { return sample_ticks_[matcher.index]; }

  std::span<const ContactJoint> ContactsOf(Ref<Matcher> matcher) const {
    return contacts_[matcher.index];
  }

  // The root's velocity in a pose: m/s ahead and to the right.
  Vec2 VelocityOf(uint32_t pose) const { return velocities_[pose]; }

  static void Check(PackCheck& check);

 private:
  PoseRuns runs_;
  std::vector<FeatureMeter> meters_;
  std::vector<PoseIndex> indices_;
  std::vector<int32_t> sample_ticks_;
  std::vector<std::vector<ContactJoint>> contacts_;  // By matcher.
  std::vector<Vec2> velocities_;
};

}  // namespace phalanx
