#include "bake/motion_matching/search_tree.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "sim/animation/motion_matching/block_kernel.h"
#include "sim/animation/motion_matching/pose_runs.h"

namespace phalanx {
namespace {

// A column for each pose.
using PoseMatrix = Eigen::MatrixXd;

// Principal component analysis. Returns the axes as columns, in order of falling variance.
Eigen::MatrixXd PrincipalAxes(const PoseMatrix& poses, Eigen::Index count) {
  const Eigen::VectorXd mean = poses.rowwise().mean();
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(poses.rows(), poses.rows());
  for (Eigen::Index pose = 0; pose < poses.cols(); ++pose) {
    const Eigen::VectorXd offset = poses.col(pose) - mean;
    covariance += offset.lazyProduct(offset.transpose());
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance);
  Eigen::MatrixXd axes = solver.eigenvectors().rightCols(count).rowwise().reverse();
  // An eigenvector's sign is arbitrary, so it is fixed here and not left to the solver.
  for (Eigen::Index axis = 0; axis < count; ++axis) {
    if (axes.col(axis).sum() < 0) axes.col(axis) *= -1;
  }
  return axes;
}

// A KD-tree: each cut is across the coordinate that varies most, and falls between two whole nodes
// of the 16-way tree that will be laid over the result.
void OrderAsTree(const PoseMatrix& points, std::span<TreePose> order) {
  if (order.size() <= kBlockPoints) return;
  Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(points.rows());
  Eigen::ArrayXd squares = sum;
  for (const TreePose at : order) {
    sum += points.col(at.pose).array();
    squares += points.col(at.pose).array().square();
  }
  Eigen::Index widest = 0;
  (squares - sum.square() / static_cast<double>(order.size())).maxCoeff(&widest);
  std::ranges::sort(order, {},
                    [&](TreePose at) { return std::pair(points(widest, at.pose), at.pose); });

  size_t node = kBlockPoints;
  while (node * kBlockPoints < order.size()) node *= kBlockPoints;
  const size_t cut = (order.size() + node - 1) / node / 2 * node;
  OrderAsTree(points, order.first(cut));
  OrderAsTree(points, order.subspan(cut));
}

}  // namespace

void BuildSearchTree(PoseDatabase& database, Pack& pack) {
  const uint32_t size = pack.schemas[database.schema].scales.count;
  PoseMatrix points(size, database.features.count / size);
  std::ranges::transform(pack.pose_features[database.features], points.data(), &Feature::value);

  if (database.search == SearchMode::kPca) {
    const Eigen::MatrixXd axes = PrincipalAxes(points, std::min(database.components, size));
    database.axes = {pack.pose_features.rows(), static_cast<uint32_t>(axes.size())};
    for (const double part : axes.reshaped()) {
      pack.pose_features.push_back(
          {static_cast<int16_t>(std::lround(part * PoseDatabase::kAxisOne))});
    }
    points = axes.transpose().lazyProduct(points).eval();
  }

  std::vector<TreePose> order;
  const uint32_t first = pack.pose_runs[database.runs.first].roots.first;
  for (const PoseRun& run : pack.pose_runs[database.runs]) {
    for (uint32_t pose = 0; pose < CountChoosable(run); ++pose)
      order.push_back({run.roots.first - first + pose});
  }
  OrderAsTree(points, order);
  database.tree = pack.tree_poses.AppendAll(order);
}

}  // namespace phalanx
