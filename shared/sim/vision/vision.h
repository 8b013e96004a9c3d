#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/core/setup.h"
#include "sim/nav/terrain.h"
#include "sim/structures/layout.h"
#include "sim/vision/structure_shadows.h"
#include "sim/vision/viewsheds.h"

namespace phalanx {

class Registry;
class State;

// The fog of war: a bit for each team and each square of the map, redrawn five times a second.
// Squares are 4 m wide, or more if some unit sees further than 124 m.
class Vision {
 public:
  Column<uint64_t> seen;  // Team by team, then row by row from the south. Empty without fog.

  explicit Vision(const Setup& setup);
  void Declare(ColumnList& columns);

  Fixed square_size() const { return square_size_; }
  Cell squares() const { return squares_; }
  Cell SquareAt(Vec2 point) const {
    return {to_squares_(std::max(point.x.raw, 0)), to_squares_(std::max(point.y.raw, 0))};
  }

  bool Sees(uint32_t team, Cell square) const {
    const uint32_t bit = square.x + kReach;
    return seen.empty() || (seen[RowStart(team, square.y) + bit / 64] >> (bit % 64) & 1) != 0;
  }
  bool Sees(uint32_t team, Vec2 point) const { return seen.empty() || Sees(team, SquareAt(point)); }

  // Whether a team sees any square of a rectangle, or one beside it: a wall hides its own squares.
  bool SeesAnyOf(uint32_t team, const Bounds& bounds) const;

  // Whether it sees all the squares of a rectangle, but for those in which a structure of its own
  // stands.
  bool SeesAllOf(uint32_t team, const Terrain& terrain, const Bounds& bounds) const;

  void Redraw(const State& state, uint32_t team);

  static void Register(Registry& registry);

 private:
  static constexpr int32_t kReach = Viewsheds::kReach;
  using View = Viewsheds::View;

  // Rows are padded at both ends, so that stamping a view needs no clipping sideways.
  size_t RowStart(uint32_t team, int32_t y) const {
    return (size_t{team} * squares_.y + y) * words_;
  }

  CellRect SquaresOf(const Bounds& bounds, int32_t margin) const;
  void ListObservers(const State& state, uint32_t team, uint32_t range);
  void Stamp(uint64_t* rows, Cell square, int32_t radius, const View& view,
             const View* unshadowed) const;
  void StartFromLookouts(const State& state, const Terrain& bare, uint32_t team);
  void FindConcealment(const Terrain& terrain);
  uint64_t ConcealedAround(Cell square) const;  // As a row of a View.

  Fixed square_size_;
  Divider to_squares_;
  Cell squares_;
  int32_t words_;
  int32_t longest_sight_ = 0;        // In squares, as are the next two.
  std::vector<uint8_t> sight_;       // By unit.
  std::vector<uint8_t> best_sight_;  // By square, while redrawing.
  std::vector<uint32_t> observed_;
  // By range, while redrawing: a square above a sight, for each run of agents that shares both.
  struct alignas(64) Observers {
    std::vector<uint32_t> keys;
  };
  std::vector<Observers> observers_;
  std::vector<View> discs_;  // By radius.

  std::vector<uint64_t> concealed_;  // Laid out as one team's bits; empty if no ground conceals.
  Viewsheds viewsheds_;
  StructureShadows shadows_;

  // What one team's structures see. It is drawn again only when a structure or a gate has changed.
  struct Lookouts {
    uint64_t version = 0;
    std::vector<uint8_t> gates;
    std::vector<uint64_t> seen;
  };
  std::vector<Lookouts> lookouts_;
};

// Whether a team sees the agent in a row: always its own, and everyone when there is no fog.
bool TeamSees(const State& state, uint32_t team, uint32_t agent);

extern const SystemFunction kRedrawFog;

}  // namespace phalanx
