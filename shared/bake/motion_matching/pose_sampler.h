#pragma once

#include "bake/models/take.h"
#include "sim/animation/motion_matching/features.h"

namespace phalanx {

// Appends the bones and curves of a clip's take at `steps + 1` even times.
Slice<PoseBone> SampleBones(const Take& take, Ref<Clip> clip, uint32_t steps, Slice<BoneName> names,
                            Pack& pack);

// Appends a take's poses at a speed, with those of its bones, and returns their run.
PoseRun SampleRun(const Take& take, Ref<Clip> clip, double speed, Slice<BoneName> names,
                  Pack& pack);

// The pose source for a clip's target: a character that plays a take from `start`, or stands there
// if it has no take.
class PartnerPoseSource final : public PoseSource {
 public:
  PartnerPoseSource(const Pack& pack, Ref<Clip> clip, const Take* take, Marker start, double speed,
                    Fixed now)
      : pack_(pack), clip_(clip), take_(take), start_(start), speed_(speed), now_(now) {}

  Marker At(BoneNumber bone, Fixed seconds_from_now) const override;
  Fixed CurveAt(BoneNumber curve, Fixed seconds_from_now) const override;

 private:
  const Pack& pack_;
  Ref<Clip> clip_;
  const Take* take_;
  Marker start_;
  double speed_;
  Fixed now_;
};

}  // namespace phalanx
