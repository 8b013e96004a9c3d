#include "sim/vision/viewsheds.h"

#include <algorithm>

#include "math/angle.h"

namespace phalanx {

const Viewsheds::View& Viewsheds::From(const Terrain& terrain, Cell square) {
  if (!viewsheds_.is_set_up()) viewsheds_.Reset(static_cast<size_t>(squares_.x) * squares_.y);
  if (gates_ != terrain.gate_open) {
    gates_ = terrain.gate_open;
    ++gate_changes_;
  }
  const uint32_t index = square.y * squares_.x + square.x;
  Viewshed* known = viewsheds_.Find(index);
  const bool is_new = known == nullptr;
  Viewshed& viewshed = is_new ? viewsheds_.Add(index) : *known;
  if (!is_new && viewshed.gate_changes == gate_changes_) return viewshed.view;

  viewshed.gate_changes = gate_changes_;
  // The eye itself moves if the square's middle is in a gate, or in a wall beside one.
  if (const Vec2 eye = EyeOf(terrain, square); is_new || eye != viewshed.eye) {
    viewshed.eye = eye;
    CastRays(terrain, square, viewshed);
  }
  if (!viewshed.layers.empty()) viewshed.view = viewshed.layers[0].view;
  for (size_t i = 1; i < viewshed.layers.size(); ++i) {
    Layer& layer = viewshed.layers[i];
    layer.open = viewshed.layers[layer.behind].open && gates_[layer.gate] != 0;
    for (size_t row = 0; layer.open && row < layer.view.size(); ++row)
      viewshed.view[row] |= layer.view[row];
  }
  return viewshed.view;
}

Vec2 Viewsheds::EyeOf(const Terrain& terrain, Cell square) const {
  return terrain.NearestFree(
      {square_size_ * square.x + square_size_ / 2, square_size_ * square.y + square_size_ / 2},
      0.1_fx);
}

// Casts a ray to each square on the rim. A ray ends at a wall, and passes over ground on which a
// standing agent would be hidden by a rise nearer the eye.
void Viewsheds::CastRays(const Terrain& terrain, Cell square, Viewshed& viewshed) {
  const Fixed eye_height = terrain.HeightOf(terrain.CellAt(viewshed.eye)) + kEyeHeight;
  const Fixed stride = Min(terrain.cell_size(), square_size_ / 2);
  const int32_t steps = (square_size_ * (sight_ + 1) / stride).Whole();
  const int32_t rays = 8 * std::max(1, sight_);
  layers_.assign(1, {});
  layers_[0].view[kReach] = uint64_t{1} << kReach;
  const auto layer_through = [this](uint32_t behind, uint8_t gate) {
    if (behind != 0 && layers_[behind].gate == gate) return behind;
    uint32_t layer = 1;
    while (layer < layers_.size() &&
           (layers_[layer].behind != behind || layers_[layer].gate != gate))
      ++layer;
    if (layer == layers_.size()) layers_.push_back({.behind = behind, .gate = gate});
    return layer;
  };

  for (int32_t ray = 0; ray < rays; ++ray) {
    const Vec2 step = Direction(Angle::FromRaw(Angle::kTurn * ray / rays)) * stride;
    Vec2 at = viewshed.eye;
    int32_t horizon = INT32_MIN;
    uint32_t layer = 0;
    for (int32_t count = 1; count <= steps; ++count) {
      at += step;
      if (at != terrain.Confine(at)) break;
      const Cell cell = terrain.CellAt(at);
      const uint8_t kind = terrain.KindOf(cell);
      if (kind == 1) break;
      if (kind > 1) layer = layer_through(layer, static_cast<uint8_t>(kind - 2));
      if (!terrain.is_level()) {
        const Fixed ground = terrain.HeightOf(cell) - eye_height;
        horizon = std::max(horizon, ground.raw / count);
        if ((ground + kEyeHeight).raw / count < horizon) continue;
      }
      const Cell offset{at.x.raw / square_size_.raw + kReach - square.x,
                        at.y.raw / square_size_.raw + kReach - square.y};
      if (std::min(offset.x, offset.y) < 0 || std::max(offset.x, offset.y) > 2 * kReach) break;
      layers_[layer].view[offset.y] |= uint64_t{1} << offset.x;
    }
  }
  viewshed.view = layers_[0].view;
  viewshed.layers.assign(layers_.begin(), layers_.size() > 1 ? layers_.end() : layers_.begin());
}

}  // namespace phalanx
