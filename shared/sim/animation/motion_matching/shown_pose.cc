#include "sim/animation/motion_matching/shown_pose.h"

#include <algorithm>

namespace phalanx {

ShownPose ShownPose::Of(const Pack& pack, const Pose& pose) {
  ShownPose shown{.weights = pose.weights};
  for (size_t i = 0; i < pose.slots.size(); ++i) {
    const PoseSlot& slot = pose.slots[i];
    if (!slot.clip) continue;
    const Clip& clip = pack.clips[slot.clip];
    const int64_t phase =
        int64_t{slot.frame.raw} * Fixed::kOne / (int64_t{clip.seconds.raw} * clip.frame_rate);
    shown.clips[i] = slot.clip;
    shown.phases[i] = static_cast<uint16_t>(std::clamp<int64_t>(phase, 0, UINT16_MAX));
  }
  return shown;
}

std::optional<Marker> ShownPose::Bone(const PoseRuns& runs, const Matcher& matcher,
                                      BoneNumber bone) const {
  std::optional<Marker> blend;
  for (size_t i = 0; i < clips.size(); ++i) {
    const int32_t weight = i == 0 ? UINT8_MAX : weights[i - 1];
    if (!clips[i] || (blend && weight == 0)) continue;
    const std::optional<Marker> own = runs.BoneOfClip(matcher, clips[i], bone, Fixed{phases[i]});
    if (own) blend = blend ? Lerp(*blend, *own, Fixed::Ratio(weight, UINT8_MAX)) : *own;
  }
  return blend;
}

}  // namespace phalanx
