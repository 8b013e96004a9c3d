#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace phalanx {

// nanoflann's exact search over points of `dimensions` floats. The result takes a query and gives
// the nearest point's number.
std::function<size_t(const float*)> MakeKdTree(std::vector<float> points, size_t dimensions,
                                               size_t leaf_size);

}  // namespace phalanx
