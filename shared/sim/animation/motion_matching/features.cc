#include "sim/animation/motion_matching/features.h"

#include <algorithm>

namespace phalanx {
namespace {

constexpr int32_t kVelocitySteps = 32;  // A velocity is the move over this part of a second.
constexpr int64_t kGainOne = int64_t{256} * Fixed::kOne;

// Nothing further away can match, and the products that follow stay far from overflow.
Vec3 Nearby(Vec3 offset) {
  constexpr Fixed kReach = 64_fx;
  return {Clamp(offset.x, -kReach, kReach), Clamp(offset.y, -kReach, kReach),
          Clamp(offset.z, -kReach, kReach)};
}

}  // namespace

BoneNumber NumberOfBone(const Pack& pack, Text name) {
  for (uint32_t row = 0; name.count != 0 && row < pack.bone_names.rows(); ++row) {
    if (pack.Read(pack.bone_names[row].bone) == pack.Read(name)) return row;
  }
  return kRootBone;
}

FeatureMeter::FeatureMeter(const Pack& pack, const PoseSchema& schema)
    : scales_(pack.feature_scales[schema.scales]) {
  channels_.reserve(schema.channels.count);
  for (const PoseChannel& def : pack.pose_channels[schema.channels]) {
    channels_.push_back({def, NumberOfBone(pack, def.bone), NumberOfBone(pack, def.origin), size_});
    size_ += def.features();
  }
}

Vec3 FeatureMeter::Read(const Channel& channel, const PoseSource& self, const Marker& self_now,
                        const PoseSource& subject) {
  const Fixed at = channel.def.at;
  const bool relative = channel.origin != kRootBone;
  const Marker marker = subject.At(channel.bone, at);
  const Marker origin = relative ? self.At(channel.origin, at) : self_now;
  if (channel.def.measure == Measure::kHeading) {
    const Vec2 facing = Direction(Angle::FromRaw(marker.heading.raw - origin.heading.raw));
    return {facing.x, -facing.y, {}};
  }
  Vec3 offset = Nearby(marker.position - origin.position);
  if (channel.def.measure == Measure::kVelocity) {
    const Fixed before = at - 1_fx / kVelocitySteps;
    offset = Nearby(marker.position - subject.At(channel.bone, before).position);
    if (relative)
      offset = offset - Nearby(origin.position - self.At(channel.origin, before).position);
    offset = Nearby(offset) * kVelocitySteps;
  }
  return WithZ(ToLocal(offset.xy(), Direction(self_now.heading)), offset.z);
}

void FeatureMeter::Write(const Channel& channel, Vec3 reading, Features& features) const {
  const std::array values = {reading.x, reading.y, reading.z};
  for (uint32_t axis = 0; axis < channel.def.features(); ++axis) {
    const FeatureScale& scale = scales_[channel.first + axis];
    const int64_t steps = int64_t{(values[axis] - scale.mean).raw} * scale.gain / kGainOne;
    features[channel.first + axis] =
        static_cast<int16_t>(std::clamp<int64_t>(steps, -kFurthestQuery, kFurthestQuery));
  }
}

Vec3 FeatureMeter::Recall(const Channel& channel, std::span<const int16_t> features) const {
  std::array<Fixed, 3> values{};
  for (uint32_t axis = 0; axis < channel.def.features(); ++axis) {
    const FeatureScale& scale = scales_[channel.first + axis];
    const int64_t raw =
        scale.gain == 0 ? 0 : features[channel.first + axis] * kGainOne / scale.gain;
    values[axis] = Fixed::FromRaw(scale.mean.raw + raw);
  }
  return {values[0], values[1], values[2]};
}

void FeatureMeter::ClampQuery(Features& query) {
  const int64_t square = SquaredNorm(query);
  if (square <= int64_t{kFurthestQuery} * kFurthestQuery) return;
  const auto norm = static_cast<int32_t>(Sqrt(static_cast<uint64_t>(square)) + 1);
  for (int16_t& feature : query) feature = static_cast<int16_t>(feature * kFurthestQuery / norm);
}

int64_t SquaredNorm(std::span<const int16_t> features) {
  int64_t sum = 0;
  for (const int32_t feature : features) sum += int64_t{feature} * feature;
  return sum;
}

}  // namespace phalanx
