// The pose search of motion matching: nearest-neighbour search over 16-bit feature vectors.
//
// A pose's cost is its squared distance from the query plus its clip's bias. Ties go to the lowest
// pose, and all arithmetic is integer, so every machine picks the same pose.
//
// - Exact mode is branch and bound over a 16-way bounding volume hierarchy (box_tree.h). It visits
//   the nearest box first and skips boxes that cannot beat the best cost. One SIMD kernel scores 16
//   boxes or poses at a time (block_kernel.h).
// - Approximate mode projects poses and the query onto their principal components, finds the k
//   nearest there with the same tree, and ranks those candidates by their full cost.
//
// pose_choice.cc builds the query, and matching.cc decides which agents search on a tick.

#include "sim/animation/motion_matching/pose_search.h"

#include <algorithm>

namespace phalanx {
namespace {

constexpr int32_t kMostBias = 1 << 27;

bool IsBarred(uint32_t pose, std::span<const PoseRange> barred) {
  return std::any_of(barred.begin(), barred.end(),
                     [pose](PoseRange range) { return range.Has(pose); });
}

}  // namespace

int32_t ToSquares(Fixed cost, const PoseSchema& schema) {
  const int64_t squares = int64_t{cost.raw} * schema.unit_cost / Fixed::kOne;
  return static_cast<int32_t>(std::clamp<int64_t>(squares, -kMostBias, kMostBias));
}

Fixed FromSquares(int64_t squares, const PoseSchema& schema) {
  constexpr int64_t kMost = (16000_fx).raw;
  return Fixed::FromRaw(std::clamp(squares * Fixed::kOne / schema.unit_cost, -kMost, kMost));
}

PoseIndex::PoseIndex(const Pack& pack, const PoseDatabase& database)
    : size_(pack.schemas[database.schema].scales.count),
      candidates_(database.candidates),
      order_(pack.tree_poses[database.tree]),
      axes_(pack.pose_features[database.axes]) {
  for (const PoseRun& run : pack.pose_runs[database.runs]) {
    biases_.insert(biases_.end(), run.roots.count,
                   ToSquares(run.bias, pack.schemas[database.schema]));
  }
  poses_.first = pack.pose_runs[database.runs.first].roots.first;
  poses_.last = poses_.first + static_cast<uint32_t>(biases_.size());
  features_.reserve(database.features.count);
  for (const Feature feature : pack.pose_features[database.features])
    features_.push_back(feature.value);

  const bool exact = axes_.empty();
  const uint32_t dimensions = exact ? size_ : static_cast<uint32_t>(axes_.size()) / size_;
  least_bias_ = *std::min_element(biases_.begin(), biases_.end());
  std::vector<int16_t> points;
  std::vector<int32_t> biases(order_.size());
  for (uint32_t place = 0; place < order_.size(); ++place) {
    const std::span<const int16_t> own = FeaturesOf(PoseAt(place));
    const Features projected = Project(own);
    const int16_t* point = exact ? own.data() : projected.data();
    points.insert(points.end(), point, point + dimensions);
    // Components are at half the scale, and so their squares at a quarter.
    biases[place] = (biases_[order_[place].pose] - least_bias_) / (exact ? 1 : 4);
  }
  tree_ = BoxTree(points, dimensions, biases);
}

int32_t PoseIndex::CostOf(const Features& query, uint32_t pose) const {
  const std::span<const int16_t> features = FeaturesOf(pose);
  int32_t cost = biases_[pose - poses_.first];
  for (uint32_t i = 0; i < size_; ++i) {
    const auto gap = static_cast<int16_t>(query[i] - features[i]);
    cost += gap * gap;
  }
  return cost;
}

PoseMatch PoseIndex::Search(const Features& query, std::span<const PoseRange> barred, Simd simd,
                            int32_t bound) const {
  const BlockKernels kernels = ChooseBlockKernels(simd);
  if (!axes_.empty()) {
    const PoseMatch best = SearchByComponents(query, barred, kernels);
    return best.cost <= bound ? best : PoseMatch{};
  }
  PoseMatch best;
  int32_t reach = std::min(bound - least_bias_, BoxTree::kBeyond);
  tree_.Search(kernels, query.data(), reach, [&](uint32_t place, int32_t cost) {
    const PoseMatch match{cost + least_bias_, PoseAt(place)};
    if (best < match || IsBarred(match.pose, barred)) return;
    best = match;
    reach = cost;
  });
  return best;
}

// The candidates are the nearest by cost and then by pose, so they do not depend on the order in
// which the tree gives them.
PoseMatch PoseIndex::SearchByComponents(const Features& query, std::span<const PoseRange> barred,
                                        BlockKernels kernels) const {
  std::array<uint64_t, size_t{2} * kMaxCandidates> nearest;
  uint32_t count = 0;
  int32_t reach = BoxTree::kBeyond;
  // Letting them pile up to twice the number and then halving them is cheaper than a heap.
  const auto thin = [&] {
    std::nth_element(nearest.begin(), nearest.begin() + candidates_ - 1, nearest.begin() + count);
    count = candidates_;
    reach = static_cast<int32_t>(nearest[count - 1] >> 32);
  };
  tree_.Search(kernels, Project(query).data(), reach, [&](uint32_t place, int32_t cost) {
    if (IsBarred(PoseAt(place), barred)) return;
    nearest[count++] = static_cast<uint64_t>(cost) << 32 | PoseAt(place);
    if (count == 2 * candidates_) thin();
  });
  if (count > candidates_) thin();

  PoseMatch best;
  for (const uint64_t candidate : std::span(nearest).first(count)) {
    const auto pose = static_cast<uint32_t>(candidate);
    best = std::min(best, PoseMatch{CostOf(query, pose), pose});
  }
  return best;
}

// Valid axes do not move a point further from the origin. Clamping it here, at half the scale,
// keeps the axes of a damaged pack from overflowing a kernel too.
Features PoseIndex::Project(std::span<const int16_t> features) const {
  Features projected{};
  for (uint32_t axis = 0; size_t{axis} * size_ < axes_.size(); ++axis) {
    int64_t sum = 0;
    for (uint32_t i = 0; i < size_; ++i)
      sum += int64_t{features[i]} * axes_[axis * size_ + i].value;
    projected[axis] = static_cast<int16_t>(
        std::clamp<int64_t>(sum / PoseDatabase::kAxisOne, -kFurthestQuery, kFurthestQuery));
  }
  if (axes_.empty()) return projected;
  FeatureMeter::ClampQuery(projected);
  for (int16_t& coordinate : projected) coordinate = static_cast<int16_t>(coordinate / 2);
  return projected;
}

std::vector<PoseMatch> PoseIndex::Rank(const Features& query, std::span<const PoseRange> barred,
                                       size_t count) const {
  std::vector<PoseMatch> best;
  for (uint32_t place = 0; place < order_.size(); ++place) {
    const PoseMatch match{CostOf(query, PoseAt(place)), PoseAt(place)};
    if ((best.size() == count && best.back() < match) || IsBarred(match.pose, barred)) continue;
    best.insert(std::upper_bound(best.begin(), best.end(), match), match);
    if (best.size() > count) best.pop_back();
  }
  return best;
}

}  // namespace phalanx
