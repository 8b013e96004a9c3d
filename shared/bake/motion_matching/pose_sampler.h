#pragma once

#include <span>
#include <string>

#include "bake/models/take.h"
#include "sim/animation/motion_matching/features.h"

namespace phalanx {

// Appends a take's poses at a speed, with those of its bones, and returns their run.
PoseRun SampleRun(const Take& take, double speed, std::span<const std::string> bones, Pack& pack);

// The pose source for a clip's target: a character that plays a take from `start`, or stands there
// if it has no take.
class PartnerPoseSource final : public PoseSource {
 public:
  PartnerPoseSource(const Pack& pack, const Take* take, Marker start, double speed, Fixed now)
      : pack_(pack), take_(take), start_(start), speed_(speed), now_(now) {}

  Marker At(BoneNumber bone, Fixed seconds_from_now) const override;

 private:
  const Pack& pack_;
  const Take* take_;
  Marker start_;
  double speed_;
  Fixed now_;
};

}  // namespace phalanx
