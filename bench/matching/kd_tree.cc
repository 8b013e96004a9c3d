#include "bench/matching/kd_tree.h"

#include <memory>
#include <nanoflann.hpp>

namespace phalanx {
namespace {

// NOLINTBEGIN(readability-identifier-naming): the names are nanoflann's.
struct Cloud {
  std::vector<float> points;
  size_t dimensions;

  size_t kdtree_get_point_count() const { return points.size() / dimensions; }
  float kdtree_get_pt(size_t point, size_t axis) const { return points[point * dimensions + axis]; }
  static bool kdtree_get_bbox(auto& /*box*/) { return false; }
};
// NOLINTEND(readability-identifier-naming)

using KdTree =
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Adaptor<float, Cloud>, Cloud, -1, uint32_t>;

}  // namespace

std::function<size_t(const float*)> MakeKdTree(std::vector<float> points, size_t dimensions,
                                               size_t leaf_size) {
  const auto cloud = std::make_shared<Cloud>(Cloud{std::move(points), dimensions});
  const auto tree = std::make_shared<KdTree>(dimensions, *cloud,
                                             nanoflann::KDTreeSingleIndexAdaptorParams(leaf_size));
  tree->buildIndex();
  return [cloud, tree](const float* query) {
    uint32_t nearest = 0;
    float distance = 0;
    tree->knnSearch(query, 1, &nearest, &distance);
    return size_t{nearest};
  };
}

}  // namespace phalanx
