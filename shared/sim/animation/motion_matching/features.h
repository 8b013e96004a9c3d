#pragma once

#include <array>
#include <cstdint>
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
BoneNumber NumberOfBone(const Pack& pack, Text name);

// Where a root or a bone is, and which way it faces along the ground.
struct Marker {
  Vec3 position;
  Angle heading;

  // Transforms a marker from this one's local space (ahead, right, up) to world space.
  Marker Carry(const Marker& local) const {
    return {position + ToWorld(local.position, Direction(heading)), heading + local.heading};
  }
};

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
};

// Extracts the feature vector that a schema describes from a PoseSource.
class FeatureMeter {
 public:
  struct Channel {
    PoseChannel def;
    BoneNumber bone;
    BoneNumber origin;
    uint32_t first;  // Its first feature.

    bool is_own_pose() const { return def.role == ChannelRole::kSelf && bone != kRootBone; }
  };

  FeatureMeter(const Pack& pack, const PoseSchema& schema);

  std::span<const Channel> channels() const { return channels_; }
  uint32_t size() const { return size_; }

  // A channel in metres, m/s or as a unit vector: ahead of `self` as it is now, to its right and
  // up. `subject` is whoever has the channel's role.
  static Vec3 Read(const Channel& channel, const PoseSource& self, const Marker& self_now,
                   const PoseSource& subject);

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
