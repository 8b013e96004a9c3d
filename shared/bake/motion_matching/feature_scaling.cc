#include "bake/motion_matching/feature_scaling.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "bake/read/as_double.h"

namespace phalanx {
namespace {

// A floor on the standard deviation. Without it, a channel that hardly varies in the clips would
// magnify the noise in every query.
constexpr double kLeastDeviation = 0.02;
// Quantisation steps per standard deviation, at most. It leaves room for the largest bias.
constexpr double kFinestSteps = 8192;

struct ChannelSpread {
  glm::dvec3 mean{0};
  double variance = 0;  // For each feature.
  double gain = 0;
};

glm::dvec3 ReadingOf(Vec3 v) { return glm::dvec3(v.x.raw, v.y.raw, v.z.raw) / 65536.0; }

// The squared distance of a reading from the mean, on the axes that the channel uses.
double SquaredOffset(const PoseChannel& channel, const ChannelSpread& spread, Vec3 reading) {
  glm::dvec3 offset = ReadingOf(reading) - spread.mean;
  if (channel.features() == 2) offset.z = 0;
  return glm::dot(offset, offset);
}

ChannelSpread SpreadOf(std::span<const PoseReadings> poses, const PoseChannel& channel,
                       size_t index) {
  ChannelSpread spread;
  double count = 0;
  for (const PoseReadings& pose : poses) {
    spread.mean += ReadingOf(pose[index].value_or(Vec3{}));
    count += pose[index] ? 1 : 0;
  }
  if (count == 0) return spread;
  spread.mean /= count;
  for (const PoseReadings& pose : poses) {
    if (const std::optional<Vec3>& reading = pose[index])
      spread.variance += SquaredOffset(channel, spread, *reading) / count / channel.features();
  }
  return spread;
}

double WeightOf(const Pack& pack, const PoseSchema& schema, const PoseChannel& channel) {
  double weight = channel.weight.raw;
  for (const PoseGroup& group : pack.pose_groups[schema.groups]) {
    if (pack.Read(group.name) == pack.Read(channel.group)) weight *= AsDouble(group.weight);
  }
  return weight;
}

}  // namespace

void ScaleFeatures(std::span<const PoseReadings> poses, PoseSchema& schema, Pack& pack) {
  const std::span<const PoseChannel> channels = pack.pose_channels[schema.channels];
  std::vector<ChannelSpread> spreads(channels.size());
  double weights = 0;
  for (size_t i = 0; i < channels.size(); ++i) {
    spreads[i] = SpreadOf(poses, channels[i], i);
    weights += WeightOf(pack, schema, channels[i]);
  }
  for (size_t i = 0; i < channels.size() && weights > 0; ++i) {
    double variance = 0;
    int peers = 0;
    for (size_t k = 0; k < channels.size(); ++k) {
      const bool grouped = channels[i].group.count != 0 &&
                           pack.Read(channels[k].group) == pack.Read(channels[i].group);
      if (k != i && (!grouped || channels[k].measure != channels[i].measure)) continue;
      variance += spreads[k].variance;
      ++peers;
    }
    spreads[i].gain =
        std::sqrt(WeightOf(pack, schema, channels[i]) / weights / channels[i].features()) /
        std::max(std::sqrt(variance / peers), kLeastDeviation);
  }

  double furthest = 0;
  for (const PoseReadings& pose : poses) {
    double square = 0;
    for (size_t i = 0; i < channels.size(); ++i) {
      if (const std::optional<Vec3>& reading = pose[i])
        square += SquaredOffset(channels[i], spreads[i], *reading) * std::pow(spreads[i].gain, 2);
    }
    furthest = std::max(furthest, std::sqrt(square));
  }
  const double steps = std::min(kFinestSteps, 0.99 * kFurthestPose / std::max(furthest, 1.0));
  schema.unit_cost = static_cast<uint32_t>(std::max(1.0, steps * steps));
  schema.scales.first = pack.feature_scales.rows();
  for (size_t i = 0; i < channels.size(); ++i) {
    for (int axis = 0; axis < static_cast<int>(channels[i].features()); ++axis) {
      pack.feature_scales.push_back(
          {Fixed::FromRaw(std::llround(spreads[i].mean[axis] * Fixed::kOne)),
           static_cast<uint32_t>(spreads[i].gain * steps * 256)});
    }
  }
  schema.scales.count = pack.feature_scales.rows() - schema.scales.first;
}

}  // namespace phalanx
