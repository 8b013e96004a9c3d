#pragma once

#include <tiny_gltf.h>

#include <array>
#include <string>
#include <vector>

namespace phalanx {

// glTF's skinning read straight from its specification, in the file's own axes. It shares no code
// with the baker.
class PlainSkinning {
 public:
  using Point = std::array<double, 3>;

  explicit PlainSkinning(const std::string& path);

  // Every vertex of every mesh, in the order of their nodes.
  std::vector<Point> VerticesAt(const std::string& clip, double time) const;
  Point NodeAt(const std::string& clip, double time, const std::string& node) const;

 private:
  using Matrix = std::array<double, 16>;  // Column by column.

  const std::vector<double>& Numbers(int accessor) const;
  std::vector<tinygltf::Node> Animate(const std::string& clip, double time) const;
  void Walk(const std::vector<tinygltf::Node>& nodes, int node, const Matrix& parent,
            std::vector<Matrix>& matrices, std::vector<int>& order) const;
  std::vector<Matrix> Place(const std::vector<tinygltf::Node>& nodes,
                            std::vector<int>& order) const;

  tinygltf::Model gltf_;
  mutable std::map<int, std::vector<double>> numbers_;
};

}  // namespace phalanx
