#pragma once

#include <array>
#include <vector>

#include "sim/nav/terrain.h"
#include "sim/vision/square_cache.h"

namespace phalanx {

// A cache of what walls and hills leave visible from each fog square. Rays are cast once, straight
// through gates, and what lies behind each gate is kept as a layer of its own. So a gate that moves
// costs no new rays: a view only adds up again the layers whose gates are open.
class Viewsheds {
 public:
  static constexpr Fixed kEyeHeight = 1.7_fx;

  // The squares round an observer, who is at bit kReach of row kReach.
  static constexpr int32_t kReach = 31;
  using View = std::array<uint64_t, 2 * kReach + 1>;

  Viewsheds() = default;
  // `sight` is the longest of any unit, in squares.
  Viewsheds(Cell squares, Fixed square_size, int32_t sight)
      : squares_(squares), square_size_(square_size), sight_(sight) {}

  void StartRedraw() { viewsheds_.StartRedraw(); }

  // The result lasts until the next call.
  const View& From(const Terrain& terrain, Cell square);

 private:
  // What shows through one gate. The first layer of a viewshed is what shows through none.
  struct Layer {
    View view{};
    uint32_t behind = 0;  // The layer that the rays were in before they met the gate.
    uint8_t gate = 0;
    bool open = true;  // Its gate and all those before it.
  };
  struct Viewshed {
    View view;
    Vec2 eye;
    uint32_t gate_changes = 0;  // As of which `view` is right.
    std::vector<Layer> layers;  // Empty if no ray met a gate.
  };

  Vec2 EyeOf(const Terrain& terrain, Cell square) const;
  void CastRays(const Terrain& terrain, Cell square, Viewshed& viewshed);

  Cell squares_;
  Fixed square_size_;
  int32_t sight_ = 0;
  SquareCache<Viewshed> viewsheds_;
  std::vector<Layer> layers_;  // While casting.
  std::vector<uint8_t> gates_;
  uint32_t gate_changes_ = 1;
};

}  // namespace phalanx
