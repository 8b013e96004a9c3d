#include "tests/scorecard/program/picture.h"

#include <stb_image_write.h>

#include <algorithm>
#include <stdexcept>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/nav/terrain.h"
#include "tests/scorecard/cases/walking_distance.h"

namespace phalanx::scorecard {

void SavePicture(const World& world, const std::string& path) {
  constexpr int kWidth = 900;
  constexpr int kHeight = 630;
  using Pixel = std::array<uint8_t, 3>;
  const Agents& agents = world.Get<Agents>();
  const Column<Vec2>& position = world.Get<Bodies>().position;
  const Terrain& terrain = world.Get<Terrain>();
  Vec2 low = terrain.size();
  Vec2 high;
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    if (!agents.IsAlive(row)) continue;
    low = {Min(low.x, position[row].x), Min(low.y, position[row].y)};
    high = {Max(high.x, position[row].x), Max(high.y, position[row].y)};
  }
  const double scale =
      std::min(kWidth / (Real(high.x - low.x) + 40), kHeight / (Real(high.y - low.y) + 40));
  const double west = Real(low.x + high.x) / 2 - kWidth / scale / 2;
  const double north = Real(low.y + high.y) / 2 + kHeight / scale / 2;

  std::vector<Pixel> pixels(size_t{kWidth} * kHeight);
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const Vec2 at = PointAt(west + x / scale, north - y / scale);
      const bool blocked = at != terrain.Confine(at) || terrain.IsBlocked(terrain.CellAt(at));
      pixels[y * kWidth + x] = blocked ? Pixel{70, 70, 70} : Pixel{245, 243, 235};
    }
  }
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    if (!agents.IsAlive(row)) continue;
    const auto shade = static_cast<uint8_t>(agents.squad[row].index * 67 % 170);
    const Pixel colour = agents.team[row] == 0 ? Pixel{210, shade, 30} : Pixel{20, shade, 210};
    const double radius = std::max(Real(world.pack().units[agents.unit[row]].radius) * scale, 0.8);
    const double middle_x = (Real(position[row].x) - west) * scale;
    const double middle_y = (north - Real(position[row].y)) * scale;
    for (auto y = static_cast<int>(middle_y - radius); y <= middle_y + radius; ++y) {
      for (auto x = static_cast<int>(middle_x - radius); x <= middle_x + radius; ++x) {
        if ((x - middle_x) * (x - middle_x) + (y - middle_y) * (y - middle_y) <= radius * radius)
          pixels[y * kWidth + x] = colour;
      }
    }
  }
  if (stbi_write_png(path.c_str(), kWidth, kHeight, 3, pixels.data(), 0) == 0)
    throw std::runtime_error("cannot write " + path);
}

}  // namespace phalanx::scorecard
