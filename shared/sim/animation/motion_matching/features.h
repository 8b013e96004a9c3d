#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/content/pack.h"

namespace phalanx {

// A schema's features, and zeros after them.
using Features = std::array<int16_t, kMaxFeatures>;

// How far from the origin a pose and a query may lie. Their differences then fit in 16 bits, and
// the sum of their squares in 30.
constexpr int32_t kFurthestPose = 12000;
constexpr int32_t kFurthestQuery = 20000;

// A bone's number is its name's first row in Pack::bone_names.
using BoneNumber = uint32_t;
constexpr BoneNumber kRootBone = UINT32_MAX;
BoneNumber NumberOfBone(const Pack& pack, Text name, bool is_curve = false);

// The joint whose contact with the ground a curve's name stands for, as in "contact:foot_l". Empty
// for any other name.
Text ContactJointOf(const Pack& pack, Text curve);

// A joint whose contact with the ground a schema compares.
struct ContactJoint {
  BoneNumber curve;
  BoneNumber bone;

  bool operator==(const ContactJoint&) const = default;
};

// Where a root or a bone is, and which way it faces along the ground.
struct Marker {
  Vec3 position;
  Angle heading;

  // Transforms a marker from this one's local space (ahead, right, up) to world space.
  Marker Carry(const Marker& local) const {
    return {position + ToWorld(local.position, Direction(heading)), heading + local.heading};
  }
};

// `to` in the local space of `from`, on the ground: the inverse of Marker::Carry.
inline Marker SeenFrom(const Marker& from, const Marker& to) {
  return {WithZ(ToLocal((to.position - from.position).xy(), Direction(from.heading))),
          Angle::FromRaw(to.heading.raw - from.heading.raw)};
}

inline Marker Lerp(const Marker& a, const Marker& b, Fixed f) {
  return {Lerp(a.position, b.position, f), Lerp(a.heading, b.heading, f)};
}

// A character or a clip whose bones can be sampled in the past and the future. The baker extracts
// features from clips through this and the tick from agents, with the same code, so the two cannot
// disagree on what a feature is.
class PoseSource {
 public:
  virtual ~PoseSource() = default;
  virtual Marker At(BoneNumber bone, Fixed seconds_from_now) const = 0;
  virtual Fixed CurveAt(BoneNumber curve, Fixed seconds_from_now) const = 0;
};

// Whom the channels of one pose or query measure.
struct Subjects {
  const PoseSource& self;
  Marker self_now;  // Its root, which most channels measure from.
  const PoseSource* target = nullptr;
  bool target_has_bones = false;
  Fixed permutation_time;

  // Null if nobody has the role, or has no such bone.
  const PoseSource* Find(ChannelRole role, BoneNumber bone) const {
    if (role == ChannelRole::kSelf) return &self;
    return bone == kRootBone || target_has_bones ? target : nullptr;
  }
};

// Extracts the feature vector that a schema describes from a PoseSource.
class FeatureMeter {
 public:
  struct Channel {
    PoseChannel def;
    BoneNumber bone;  // Or its curve.
    BoneNumber origin;
    uint32_t first;  // Its first feature.

    // Whether it depends on nothing but the pose that plays.
    bool is_own_pose() const {
      return def.role == ChannelRole::kSelf && bone != kRootBone &&
             def.origin_role == ChannelRole::kSelf && def.permute == Permuted::kNone;
    }
  };

  // What a channel reads, and where.
  struct Reading {
    Vec3 value;   // In metres, m/s or as a unit vector: ahead, to the right and up.
    Marker axes;  // At the origin, and facing as the origin's root does.
    Vec3 sample;  // Where the measured bone or root is.
  };

  FeatureMeter(const Pack& pack, const PoseSchema& schema);

  std::span<const Channel> channels() const { return channels_; }
  uint32_t size() const { return size_; }

  // Nothing if the channel has nobody to measure, or to measure from.
  static std::optional<Reading> Read(const Channel& channel, const Subjects& subjects);

  // Normalises, weights and rounds what Read gave.
  void Write(const Channel& channel, Vec3 reading, Features& features) const;

  // The inverse of Write: the reading that a channel's features stand for.
  Vec3 Recall(const Channel& channel, std::span<const int16_t> features) const;

  // Scales a query down, if it must, to lie within kFurthestQuery of the origin.
  static void ClampQuery(Features& query);

 private:
  std::vector<Channel> channels_;
  std::span<const FeatureScale> scales_;
  uint32_t size_ = 0;
};

int64_t SquaredNorm(std::span<const int16_t> features);

}  // namespace phalanx
