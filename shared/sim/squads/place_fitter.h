#pragma once

#include <span>
#include <vector>

#include "sim/agents/agents.h"
#include "sim/agents/squad_plans.h"
#include "sim/nav/walk_grid.h"
#include "sim/squads/formation_shape.h"

namespace phalanx {

// Fits a formation to the ground at its goal, so that every place can be stood on and is the
// squad's own:
//   1. It flood-fills the formation's lattice outwards from the goal, as far as the unit can walk.
//   2. It marks the points that other squads' places cover.
//   3. If those cover much of the formation, it moves the whole of it to the nearest clear ground.
//   4. Each place that is still unusable moves to the nearest usable point.
// The object holds only scratch memory.
class PlaceFitter {
 public:
  struct Site {
    const WalkGrid& grid;
    const Agents& agents;
    const Squads& squads;
    const SquadPlans& plans;
    uint32_t squad;
    bool avoids_others;
  };

  // Gives the places as offsets from the goal, which it may move. They last until the next call.
  std::span<const Vec2> Fit(const Site& site, const FormationShape& shape, Angle facing, Vec2& goal,
                            uint32_t& work);

 private:
  static constexpr uint8_t kReached = 1;
  static constexpr uint8_t kClaimed = 2;
  static constexpr uint8_t kTaken = 4;

  bool TryFit(const Site& site, int32_t margin, bool must, uint32_t& work);
  void Flood(const WalkGrid& grid, uint32_t& work);
  Fixed Reach() const;
  void MarkClaims(const Site& site, uint32_t& work);
  std::optional<Cell> FindClearShift(int32_t cost_limit);

  Vec2 WorldOf(Cell point) const { return goal_ + ToWorld(shape_->OffsetOf(point), ahead_); }
  bool Holds(Cell point) const {
    return point.x >= -margin_ && point.y >= -margin_ && point.x < across_ - margin_ &&
           point.y < deep_ - margin_;
  }
  uint32_t IndexOf(Cell point) const { return (point.y + margin_) * across_ + point.x + margin_; }
  Cell PointOf(uint32_t index) const {
    return {static_cast<int32_t>(index) % across_ - margin_,
            static_cast<int32_t>(index) / across_ - margin_};
  }

  const FormationShape* shape_ = nullptr;
  Vec2 goal_, ahead_;
  int32_t margin_ = 0, across_ = 0, deep_ = 0;
  std::vector<uint8_t> marks_;
  std::vector<uint32_t> frontier_, sums_;
  std::vector<uint64_t> keys_;
  std::vector<Vec2> places_;
  Cell shift_;
  bool is_enclosed_ = false;  // The flood stopped short of the edge, so a larger lattice is no use.
};

}  // namespace phalanx
