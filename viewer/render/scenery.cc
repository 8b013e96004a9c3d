#include "viewer/render/scenery.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numbers>

#include "sim/content/pack.h"
#include "sim/core/rules.h"
#include "sim/nav/terrain.h"
#include "viewer/render/noise.h"
#include "viewer/render/prop_builder.h"
#include "viewer/render/view.h"

namespace phalanx::viewer {
namespace {

constexpr float kWallHeight = ToFloat(Rules{}.wall_height);
constexpr size_t kMostOrnamentedCells = 20'000;  // A map with more gets plain blocks.
constexpr uint32_t kTrees = 1400;
constexpr std::array<Cell, 4> kSides = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

// Wall cells that touch.
struct WallPiece {
  std::vector<Cell> cells;
  Cell low;
  Cell high;  // One past the last.
};

class SceneryBuilder : public PropBuilder {
 public:
  explicit SceneryBuilder(const Terrain& terrain)
      : PropBuilder(terrain), cell_(ToFloat(terrain.cell_size())) {}

  void Rampart(const WallPiece& piece, bool ornate) {
    for (const Cell cell : piece.cells) {
      // Plain walls are one block for each run of a row.
      if (!ornate && IsWall(cell + Cell{-1, 0})) continue;
      Cell end = cell + Cell{1, 1};
      while (!ornate && IsWall({end.x, cell.y})) ++end.x;
      Block(Corner(cell), Corner(end), -3, kWallHeight, kStonework);
      if (!ornate) continue;
      for (const Cell side : kSides) {
        if (!IsWall(cell + side)) Battlement(cell, glm::vec2(side.x, side.y));
      }
    }
  }

  void House(const WallPiece& piece) {
    const glm::vec2 low = Corner(piece.low);
    const glm::vec2 high = Corner(piece.high);
    const float luck = HashToUnit(piece.low.x, piece.low.y);
    const Finish plaster{glm::mix(glm::vec3(228, 214, 184), {206, 184, 150}, luck),
                         Surface::kPlaster};
    const Finish tiles{glm::mix(glm::vec3(170, 78, 52), {122, 82, 70}, luck), Surface::kTiles};
    Block(low, high, -3, kWallHeight, plaster);
    const glm::vec2 half = (high - low) / 2.F;
    const glm::vec3 middle(low + half, GroundHeight(terrain_, low + half) + kWallHeight);
    const glm::vec3 along = half.x >= half.y ? glm::vec3(half.x, 0, 0) : glm::vec3(0, half.y, 0);
    const glm::vec3 across = half.x >= half.y ? glm::vec3(0, half.y, 0) : glm::vec3(-half.x, 0, 0);
    const glm::vec3 rise(0, 0, glm::length(across) * 0.7F);
    for (const float way : {1.F, -1.F}) {
      const glm::vec3 a = along * way;
      const glm::vec3 eave = middle - across * way * 1.12F - rise * 0.12F;
      Quad(eave - a * 1.08F, eave + a * 1.08F, middle + rise + a * 1.08F, middle + rise - a * 1.08F,
           tiles);
      Triangle(middle + a - across * way, middle + a + across * way, middle + a + rise, plaster);
    }
    const glm::vec2 chimney(middle + along * 0.5F + across * 0.3F);
    Block(chimney - 0.4F, chimney + 0.4F, kWallHeight, kWallHeight + rise.z + 0.6F, kStonework);
  }

  void Rocks(const WallPiece& piece) {
    for (const Cell cell : piece.cells) {
      const auto luck = [&](uint32_t draw) { return HashToUnit(cell.x, cell.y, draw); };
      const auto inner = static_cast<float>(
          std::ranges::count_if(kSides, [&](Cell side) { return IsWall(cell + side); }));
      const glm::vec2 at = Corner(cell) + cell_ * (0.35F + 0.3F * glm::vec2(luck(0), luck(1)));
      const float height = kWallHeight * (0.2F + inner * inner * 0.035F + luck(2) * 0.3F);
      const float radius = cell_ * (0.7F + inner * 0.06F);
      Spindle(at,
              {{radius, -1.5},
               {radius * 0.9F, height * 0.5F},
               {radius * 0.5F, height},
               {0, height * 1.1F}},
              0.3F, {glm::vec3(136, 132, 124) * (0.85F + 0.25F * luck(3)), Surface::kRock});
    }
  }

  void Tree(glm::vec2 at, uint32_t number) {
    const float size = 0.7F + HashToUnit(number, 5) * 0.8F;
    const float luck = HashToUnit(number, 6);
    Spindle(at, {{0.3F * size, -1}, {0.2F * size, 2.5F * size}}, 0, {{84, 60, 40}});
    if (SmoothNoise(at / 50.F, 3) + luck * 0.3F > 0.68F) {
      const Finish leaves{glm::mix(glm::vec3(78, 118, 46), {142, 146, 52}, luck)};
      Spindle(at,
              {{0, 1.6F * size},
               {2.3F * size, 2.7F * size},
               {2.5F * size, 4.4F * size},
               {1.4F * size, 5.9F * size},
               {0, 6.3F * size}},
              0.3F, leaves);
      return;
    }
    const Finish needles{glm::mix(glm::vec3(40, 82, 50), {66, 106, 54}, luck)};
    for (const float tier : {0.F, 1.F, 2.F}) {
      Spindle(at,
              {{(2.2F - tier * 0.5F) * size, (1.3F + tier * 1.8F) * size},
               {0, (4.8F + tier * 1.6F) * size}},
              0.15F, needles);
    }
  }

 private:
  bool IsWall(Cell cell) const { return terrain_.Contains(cell) && terrain_.KindOf(cell) == 1; }
  glm::vec2 Corner(Cell cell) const { return glm::vec2(cell.x, cell.y) * cell_; }

  // A low parapet that overhangs one side of a cell, with a merlon on it.
  void Battlement(Cell cell, glm::vec2 side) {
    const glm::vec2 middle = Corner(cell) + (side * 0.45F + 0.5F) * cell_;
    const glm::vec2 along = glm::abs(glm::vec2(side.y, side.x)) * cell_;
    const glm::vec2 thick = glm::abs(side) * 0.25F;
    const glm::vec2 parapet = along * 0.5F + thick;
    const glm::vec2 merlon = along * 0.28F + thick;
    Block(middle - parapet, middle + parapet, kWallHeight - 0.4F, kWallHeight + 0.4F, kStonework);
    Block(middle - merlon, middle + merlon, kWallHeight + 0.4F, kWallHeight + 1.2F, kStonework);
  }

  // Six-sided, through rings of a radius and a height, with corners that are out of true.
  void Spindle(glm::vec2 at, const std::vector<glm::vec2>& rings, float roughness,
               const Finish& finish) {
    const auto seed = static_cast<uint32_t>(vertices_.size());
    const glm::vec3 foot(at, GroundHeight(terrain_, at));
    const auto corner = [&](uint32_t ring, uint32_t side) {
      const auto stray = [&](uint32_t axis) {
        return (HashToUnit(seed, ring * 8 + side % 6, axis) - 0.5F) * roughness * rings[ring].x *
               1.6F;
      };
      const float turn =
          (static_cast<float>(side % 6) + HashToUnit(seed)) * std::numbers::pi_v<float> / 3;
      const float radius = rings[ring].x + stray(0);
      return foot +
             glm::vec3(std::cos(turn) * radius, std::sin(turn) * radius, rings[ring].y + stray(1));
    };
    for (uint32_t ring = 0; ring + 1 < rings.size(); ++ring) {
      for (uint32_t side = 0; side < 6; ++side) {
        Quad(corner(ring, side), corner(ring, side + 1), corner(ring + 1, side + 1),
             corner(ring + 1, side), finish);
      }
    }
  }

  float cell_;
};

std::vector<WallPiece> FindWallPieces(const Terrain& terrain) {
  std::vector<WallPiece> pieces;
  if (terrain.is_open()) return pieces;
  std::vector<bool> taken(static_cast<size_t>(terrain.columns()) * terrain.rows());
  const auto take = [&](Cell cell) {
    if (!terrain.Contains(cell) || terrain.KindOf(cell) != 1 || taken[terrain.IndexOf(cell)])
      return false;
    taken[terrain.IndexOf(cell)] = true;
    return true;
  };
  for (int32_t index = 0; index < std::ssize(taken); ++index) {
    const Cell first{index % terrain.columns(), index / terrain.columns()};
    if (!take(first)) continue;
    WallPiece& piece = pieces.emplace_back(WallPiece{{first}, first, first});
    for (size_t next = 0; next < piece.cells.size(); ++next) {
      const Cell cell = piece.cells[next];
      piece.low = {std::min(piece.low.x, cell.x), std::min(piece.low.y, cell.y)};
      piece.high = {std::max(piece.high.x, cell.x + 1), std::max(piece.high.y, cell.y + 1)};
      for (const Cell side : kSides) {
        if (take(cell + side)) piece.cells.push_back(cell + side);
      }
    }
  }
  return pieces;
}

}  // namespace

std::vector<PropVertex> BuildScenery(const Pack& pack, const Terrain& terrain) {
  SceneryBuilder mason(terrain);
  const bool ornate =
      static_cast<size_t>(std::ranges::count(pack.walls, 1)) <= kMostOrnamentedCells;
  const bool wild = pack.gates.empty() && !terrain.is_level();
  for (const WallPiece& piece : FindWallPieces(terrain)) {
    const int32_t wide = piece.high.x - piece.low.x;
    const int32_t deep = piece.high.y - piece.low.y;
    const bool house_sized = terrain.cell_size() * std::min(wide, deep) >= 5_fx &&
                             terrain.cell_size() * std::max(wide, deep) <= 20_fx;
    if (ornate && wild) {
      mason.Rocks(piece);
    } else if (ornate && house_sized && std::ssize(piece.cells) == wide * deep) {
      mason.House(piece);
    } else {
      mason.Rampart(piece, ornate);
    }
  }

  const glm::vec2 size = ToGlm(terrain.size());
  constexpr float kClearing = 5;
  constexpr float kWood = 55;
  for (uint32_t draw = 0, planted = 0; planted < kTrees && draw < 100 * kTrees; ++draw) {
    const glm::vec2 at =
        glm::vec2(HashToUnit(draw, 1), HashToUnit(draw, 2)) * (size + 2 * kWood) - kWood;
    const float out = glm::distance(at, glm::clamp(at, glm::vec2(0), size));
    if (out < kClearing || SmoothNoise(at / 28.F, 7) < 0.3F + HashToUnit(draw, 3) * 0.4F) continue;
    mason.Tree(at, draw);
    ++planted;
  }
  return mason.Take();
}

std::vector<PropVertex> BuildGates(const Pack& pack, const Terrain& terrain,
                                   std::span<const uint8_t> open) {
  SceneryBuilder mason(terrain);
  for (size_t gate = 0; gate < pack.gates.size(); ++gate) {
    if (open[gate] != 0) continue;
    const glm::vec2 low(ToFloat(pack.gates[gate].from.x), ToFloat(pack.gates[gate].from.y));
    const glm::vec2 high(ToFloat(pack.gates[gate].to.x), ToFloat(pack.gates[gate].to.y));
    mason.Block(low + 0.3F, high - 0.3F, -3, kWallHeight - 0.3F, kTimber);
    const int along = high.x - low.x > high.y - low.y ? 0 : 1;
    const int posts = std::max(1, static_cast<int>((high - low)[along] / 4));
    for (int post = 0; post <= posts; ++post) {
      glm::vec2 from = low;
      glm::vec2 to = high;
      from[along] = glm::mix(low[along], high[along] - 0.6F,
                             static_cast<float>(post) / static_cast<float>(posts));
      to[along] = from[along] + 0.6F;
      mason.Block(from, to, -3, kWallHeight + 0.2F, {kTimber.colour * 0.6F});
    }
  }
  return mason.Take();
}

}  // namespace phalanx::viewer
