#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/animation/motion_matching/box_tree.h"
#include "sim/animation/motion_matching/features.h"

namespace phalanx {

// Poses from `first` up to `last`, numbered through the pack.
struct PoseRange {
  uint32_t first = 0;
  uint32_t last = 0;

  bool Has(uint32_t pose) const { return pose >= first && pose < last; }
};

struct PoseMatch {
  static constexpr uint32_t kNone = UINT32_MAX;

  int32_t cost = BoxTree::kBeyond;  // The sum of squared differences, plus the clip's bias.
  uint32_t pose = kNone;

  explicit operator bool() const { return pose != kNone; }
  auto operator<=>(const PoseMatch&) const = default;  // So ties go to the lowest pose.
};

// The search index of one pose database. pose_search.cc outlines the algorithm.
class PoseIndex {
 public:
  // The pack must outlive this.
  PoseIndex(const Pack& pack, const PoseDatabase& database);

  // The cheapest pose that is not barred, in the database's own mode; none if all cost more than
  // `bound`. A query is within kFurthestQuery.
  PoseMatch Search(const Features& query, std::span<const PoseRange> barred, Simd simd,
                   int32_t bound = BoxTree::kBeyond) const;

  // The cheapest `count`, cheapest first, by trying every pose: what exact search must equal.
  std::vector<PoseMatch> Rank(const Features& query, std::span<const PoseRange> barred,
                              size_t count) const;

  PoseRange poses() const { return poses_; }
  std::span<const int16_t> FeaturesOf(uint32_t pose) const {
    return std::span(features_).subspan(size_t{pose - poses_.first} * size_, size_);
  }
  int32_t CostOf(const Features& query, uint32_t pose) const;

 private:
  PoseMatch SearchByComponents(const Features& query, std::span<const PoseRange> barred,
                               BlockKernels kernels) const;
  Features Project(std::span<const int16_t> features) const;
  uint32_t PoseAt(uint32_t place) const { return poses_.first + order_[place].pose; }

  PoseRange poses_;
  uint32_t size_;
  uint32_t candidates_;
  std::span<const TreePose> order_;
  std::span<const Feature> axes_;  // None in exact mode.
  std::vector<int16_t> features_;
  std::vector<int32_t> biases_;  // By pose.
  int32_t least_bias_ = 0;       // The tree's biases are relative to this.
  BoxTree tree_;
};

// A bias or a cost in a schema's sums of squares, and back.
int32_t ToSquares(Fixed cost, const PoseSchema& schema);
Fixed FromSquares(int64_t squares, const PoseSchema& schema);

}  // namespace phalanx
