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

BoneNumber NumberOfBone(const Pack& pack, Text name, bool is_curve) {
  for (uint32_t row = 0; name.count != 0 && row < pack.bone_names.rows(); ++row) {
    const BoneName& known = pack.bone_names[row];
    if (known.is_curve == is_curve && pack.Read(known.bone) == pack.Read(name)) return row;
  }
  return kRootBone;
}

Text ContactJointOf(const Pack& pack, Text curve) {
  constexpr std::string_view kPrefix = "contact:";
  constexpr auto kLength = static_cast<uint32_t>(kPrefix.size());
  if (!pack.Read(curve).starts_with(kPrefix)) return {};
  return {curve.first + kLength, curve.count - kLength};
}

FeatureMeter::FeatureMeter(const Pack& pack, const PoseSchema& schema)
    : scales_(pack.feature_scales[schema.scales]) {
  channels_.reserve(schema.channels.count);
  for (const PoseChannel& def : pack.pose_channels[schema.channels]) {
    const bool is_curve = def.measure == Measure::kCurve;
    const BoneNumber bone = NumberOfBone(pack, is_curve ? def.curve : def.bone, is_curve);
    channels_.push_back({def, bone, NumberOfBone(pack, def.origin), size_});
    size_ += def.features();
  }
}

std::optional<FeatureMeter::Reading> FeatureMeter::Read(const Channel& channel,
                                                        const Subjects& subjects) {
  const PoseChannel& def = channel.def;
  const PoseSource* subject = subjects.Find(def.role, channel.bone);
  const PoseSource* base = subjects.Find(def.origin_role, channel.origin);
  if (subject == nullptr || base == nullptr) return std::nullopt;
  const Fixed at = def.at + (def.permute != Permuted::kNone ? subjects.permutation_time : 0_fx);
  if (def.measure == Measure::kCurve) return Reading{{subject->CurveAt(channel.bone, at), {}, {}}};

  const Fixed root_at =
      def.origin_offset + (def.permute == Permuted::kBoth ? subjects.permutation_time : 0_fx);
  const Marker root =
      base == &subjects.self && root_at == 0_fx ? subjects.self_now : base->At(kRootBone, root_at);
  const bool relative = channel.origin != kRootBone;
  const Fixed origin_at = def.at + root_at;
  const Marker marker = subject->At(channel.bone, at);
  const Marker origin = relative ? base->At(channel.origin, origin_at) : root;
  if (def.measure == Measure::kHeading) {
    const Vec2 facing = Direction(Angle::FromRaw(marker.heading.raw - origin.heading.raw));
    return Reading{{facing.x, -facing.y, {}}, origin, marker.position};
  }
  Vec3 offset = Nearby(marker.position - origin.position);
  if (def.measure == Measure::kVelocity) {
    const Fixed step = 1_fx / kVelocitySteps;
    offset = Nearby(marker.position - subject->At(channel.bone, at - step).position);
    if (relative)
      offset =
          offset - Nearby(origin.position - base->At(channel.origin, origin_at - step).position);
    offset = Nearby(offset) * kVelocitySteps;
  }
  return Reading{WithZ(ToLocal(offset.xy(), Direction(root.heading)), offset.z),
                 {origin.position, root.heading},
                 marker.position};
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
