#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/animation/motion_matching/features.h"

namespace phalanx {

// Samples the pose runs of a pack's databases. A run is one clip's consecutive poses, and times are
// in seconds from its start.
class PoseRuns {
 public:
  // The pack must outlive this.
  explicit PoseRuns(const Pack& pack);

  const PoseRun& operator[](Ref<PoseRun> run) const { return pack_.pose_runs[run]; }
  Ref<PoseDatabase> DatabaseOf(Ref<PoseRun> run) const { return database_of_run_[run.index]; }

  // The runs that index one clip at one speed, a run for each permutation, this one among them.
  Slice<PoseRun> PermutationsOf(Ref<PoseRun> run) const;

  uint32_t PoseAt(Ref<PoseRun> run, Fixed time) const;  // The nearest.
  Ref<PoseRun> RunOf(uint32_t pose) const;
  Fixed TimeOf(Ref<PoseRun> run, uint32_t pose) const;

  // The root at any time: a loop goes round again, and any other run goes on as it began or ended.
  Marker RootAt(Ref<PoseRun> run, Fixed time) const;

  // A bone from the root, at any time. One that the database lacks is at the root.
  Marker BoneAt(Ref<PoseRun> run, BoneNumber bone, Fixed time) const;

  // The same for a clip that a matcher's agents show, `phase` of the way through it. Nothing if the
  // clip has no bones.
  std::optional<Marker> BoneOfClip(const Matcher& matcher, Ref<Clip> clip, BoneNumber bone,
                                   Fixed phase) const;

 private:
  // `place` counts poses from the first, in 65536ths.
  Marker ReadBone(Slice<BoneName> names, Slice<PoseBone> bones, BoneNumber bone,
                  int64_t place) const;

  const Pack& pack_;
  std::vector<Ref<PoseDatabase>> database_of_run_;
  std::vector<BoneNumber> bone_numbers_;  // For each row of Pack::bone_names.
};

// Wraps a time into a loop, or holds it within any other run.
Fixed Confine(const PoseRun& run, Fixed time);

// How many of a run's poses, from its first, can be chosen. Too near the end of a clip there is no
// time to blend away from it.
uint32_t CountChoosable(const PoseRun& run);

// A run at one moment, as a PoseSource. `start` is where its root began.
class ClipPoseSource final : public PoseSource {
 public:
  ClipPoseSource(const PoseRuns& runs, Ref<PoseRun> run, Fixed now, Marker start = {})
      : runs_(runs), run_(run), now_(now), start_(start) {}

  Marker At(BoneNumber bone, Fixed seconds_from_now) const override;
  Fixed CurveAt(BoneNumber curve, Fixed seconds_from_now) const override;

 private:
  const PoseRuns& runs_;
  Ref<PoseRun> run_;
  Fixed now_;
  Marker start_;
};

}  // namespace phalanx
