#include "sim/squads/place_fitter.h"

#include <algorithm>

namespace phalanx {
namespace {

// Lattice points round the formation; it doubles until all fit.
constexpr int32_t kFirstMargin = 4;
constexpr int32_t kLastMargin = 256;
// A place may be this many metres further from the goal on foot than it would be on open ground.
constexpr Fixed kLongestWayRound = 8_fx;

}  // namespace

std::span<const Vec2> PlaceFitter::Fit(const Site& site, const FormationShape& shape, Angle facing,
                                       Vec2& goal, uint32_t& work) {
  shape_ = &shape;
  goal_ = goal;
  ahead_ = Direction(facing);
  const int32_t most = shape.files() + shape.ranks() > 1000 ? 32 : kLastMargin;
  for (int32_t margin = kFirstMargin; !TryFit(site, margin, margin >= most, work);) margin *= 2;
  if (shift_ != Cell{}) goal = site.grid.terrain().Confine(goal + WorldOf(shift_) - WorldOf({}));
  return places_;
}

bool PlaceFitter::TryFit(const Site& site, int32_t margin, bool must, uint32_t& work) {
  margin_ = margin;
  across_ = shape_->files() + 2 * margin;
  deep_ = shape_->ranks() + 2 * margin;
  marks_.assign(static_cast<size_t>(across_) * deep_, 0);
  Flood(site.grid, work);
  if (site.avoids_others) MarkClaims(site, work);

  const std::span<const Cell> points = shape_->points();
  const auto claimed = std::ranges::count_if(
      points, [&](Cell point) { return (marks_[IndexOf(point)] & kClaimed) != 0; });
  shift_ = {};
  if (claimed * 5 > std::ssize(points)) {
    work += static_cast<uint32_t>(marks_.size());
    // Among walls there may be no clear ground near, and the squad takes what shape it can.
    const bool may_grow =
        !must && (site.grid.terrain().is_open() || margin * 2 < shape_->files() + shape_->ranks());
    // A shift into the lattice's corner could be bettered just beyond its side.
    const std::optional<Cell> shift = FindClearShift(may_grow ? 2 * margin * margin : INT32_MAX);
    if (!shift && may_grow) return false;
    shift_ = shift.value_or(Cell{});
  }

  places_.clear();
  for (const Cell point : points) {
    if (marks_[IndexOf(point + shift_)] != kReached) continue;
    marks_[IndexOf(point + shift_)] |= kTaken;
    places_.push_back(shape_->OffsetOf(point));
  }
  if (places_.size() == points.size()) return true;

  const Cell back{-shift_.x, -shift_.y};
  keys_.clear();
  for (uint32_t index = 0; index < marks_.size(); ++index) {
    if (marks_[index] == kReached)
      keys_.push_back(
          static_cast<uint64_t>(LengthSquared(shape_->OffsetOf(PointOf(index) + back))) >>
              26 << 24 |
          index);
  }
  work += 3 * static_cast<uint32_t>(keys_.size());
  const size_t missing = points.size() - places_.size();
  if (keys_.size() < missing && !must && !is_enclosed_) return false;
  const auto last = keys_.begin() + static_cast<ptrdiff_t>(std::min(missing, keys_.size()));
  std::partial_sort(keys_.begin(), last, keys_.end());
  // In a pocket that is too small for the squad, the rest head for the goal and stop where they
  // can.
  for (size_t i = 0; i < missing; ++i)
    places_.push_back(i < keys_.size() ? shape_->OffsetOf(PointOf(keys_[i] & 0xFFFFFF) + back)
                                       : Vec2{});
  return true;
}

// Breadth first, so that a point's depth says how far round the way to it goes.
void PlaceFitter::Flood(const WalkGrid& grid, uint32_t& work) {
  const Terrain& terrain = grid.terrain();
  const auto is_on_map = [&](Vec2 at) { return at == terrain.Confine(at, grid.half_width()); };
  is_enclosed_ = false;
  // Away from the map's edge and from walls, every point can be reached.
  const Fixed radius = Reach() + grid.half_width();
  const bool is_inland =
      goal_ == terrain.Confine(goal_, Min(radius, Min(terrain.size().x, terrain.size().y) / 2)) &&
      radius * 2 < Min(terrain.size().x, terrain.size().y);
  if (is_inland &&
      (terrain.is_open() ||
       terrain.cell_size() * (terrain.ClearanceOf(terrain.CellAt(goal_)) - 2) > radius)) {
    std::ranges::fill(marks_, kReached);
    work += static_cast<uint32_t>(marks_.size()) / 32;
    return;
  }
  if (terrain.is_open()) {
    for (uint32_t index = 0; index < marks_.size(); ++index)
      marks_[index] = is_on_map(WorldOf(PointOf(index))) ? kReached : 0;
    work += static_cast<uint32_t>(marks_.size());
    return;
  }
  frontier_.clear();
  const auto reach = [&](Vec2 from, Cell point, bool is_clear) {
    if (!Holds(point) || marks_[IndexOf(point)] != 0) return;
    work += is_clear ? 4 : 12;
    if (!is_clear && (!is_on_map(WorldOf(point)) || !grid.CanWalk(from, WorldOf(point)))) return;
    marks_[IndexOf(point)] = kReached;
    frontier_.push_back(IndexOf(point));
  };
  const Cell seed = shape_->PointAt({});
  for (int32_t i = 0; i < 9; ++i) reach(goal_, seed + Cell{i % 3 - 1, i / 3 - 1}, false);
  const int32_t slack = (kLongestWayRound / shape_->spacing()).Whole() + margin_ / 2;
  // With this much room round a point, its neighbours need no test.
  const Fixed inset = shape_->spacing() * 1.5_fx + grid.half_width();
  const int32_t clear_cells = (inset / terrain.cell_size()).Whole() + 1;
  is_enclosed_ = true;
  int32_t depth = 0;
  for (size_t next = 0, ring_end = 0; next < frontier_.size(); ++next) {
    if (next == ring_end) {
      ring_end = frontier_.size();
      ++depth;
    }
    const Cell point = PointOf(frontier_[next]);
    if (depth > std::max(std::abs(point.x - seed.x), std::abs(point.y - seed.y)) + slack) {
      is_enclosed_ = false;
      continue;
    }
    const Vec2 from = WorldOf(point);
    const bool is_clear = terrain.ClearanceOf(terrain.CellAt(from)) > clear_cells &&
                          from == terrain.Confine(from, inset);
    for (int32_t y = -1; y <= 1; ++y) {
      for (int32_t x = -1; x <= 1; ++x) reach(from, point + Cell{x, y}, is_clear);
    }
    is_enclosed_ = is_enclosed_ && Holds(point + Cell{1, 1}) && Holds(point + Cell{-1, -1});
  }
  // A body cannot stand with its centre against a wall.
  const Fixed half = grid.half_width();
  for (const uint32_t index : frontier_) {
    const Vec2 at = WorldOf(PointOf(index));
    if (terrain.ClearanceOf(terrain.CellAt(at)) > grid.span()) continue;
    for (const Vec2 side : {Vec2{half, {}}, Vec2{-half, {}}, Vec2{{}, half}, Vec2{{}, -half}}) {
      if (!terrain.IsClear(at, at + side)) marks_[index] = 0;
    }
  }
}

// From the goal to the lattice's furthest corner.
Fixed PlaceFitter::Reach() const {
  return Length(shape_->OffsetOf({-margin_, deep_ - margin_})) +
         shape_->spacing() * shape_->ranks() / 4;
}

void PlaceFitter::MarkClaims(const Site& site, uint32_t& work) {
  const Squad& own = site.squads.squads[site.squad];
  const Fixed reach = Reach();
  work += site.squads.squads.rows() / 3;
  for (uint32_t number = 0; number < site.squads.squads.rows(); ++number) {
    const Squad& other = site.squads.squads[number];
    const SquadPlan& plan = site.plans.plans[number];
    if (!plan.claims_ground || number == site.squad || other.team != own.team ||
        !Within(other.goal - goal_, plan.extent + reach))
      continue;
    const Fixed apart = Min(shape_->spacing(), site.grid.half_width() * 2.4_fx) / 2 +
                        Clamp(other.spacing, 1_fx, 1.5_fx) * 0.4_fx;
    const int32_t ring = std::min((apart / shape_->spacing() + 0.5_fx).Whole(), 4);
    const Vec2 their_ahead = Direction(other.facing);
    work += 4U * other.size;
    for (const uint32_t row : other.members()) {
      const Vec2 place = ToLocal(
          other.goal + ToWorld(site.squads.place[row].offset(), their_ahead) - goal_, ahead_);
      const Cell near = shape_->PointAt(place);
      if (!site.agents.IsAlive(row) || !Holds(near)) continue;
      const Vec2 miss = shape_->OffsetOf(near) - place;
      for (int32_t y = -ring; y <= ring; ++y) {
        for (int32_t x = -ring; x <= ring; ++x) {
          const Cell point = near + Cell{x, y};
          if (Within(miss + Vec2{shape_->spacing() * -y, shape_->spacing() * x}, apart) &&
              Holds(point))
            marks_[IndexOf(point)] |= kClaimed;
        }
      }
    }
  }
}

// The least shift after which the formation's rectangle is all but clear, by a summed-area table.
std::optional<Cell> PlaceFitter::FindClearShift(int32_t cost_limit) {
  sums_.assign(static_cast<size_t>(across_ + 1) * (deep_ + 1), 0);
  const auto sum = [this](int32_t x, int32_t y) -> uint32_t& {
    return sums_[y * (across_ + 1) + x];
  };
  for (int32_t y = 0; y < deep_; ++y) {
    for (int32_t x = 0; x < across_; ++x)
      sum(x + 1, y + 1) =
          sum(x, y + 1) + sum(x + 1, y) - sum(x, y) + (marks_[y * across_ + x] != kReached ? 1 : 0);
  }
  const int32_t files = shape_->files();
  const int32_t ranks = shape_->ranks();
  std::optional<Cell> best;
  int64_t least = cost_limit;
  for (int32_t y = 0; y <= 2 * margin_; ++y) {
    for (int32_t x = 0; x <= 2 * margin_; ++x) {
      const int64_t unusable =
          sum(x + files, y + ranks) - sum(x, y + ranks) - sum(x + files, y) + sum(x, y);
      const Cell shift{x - margin_, y - margin_};
      // Beside is better than behind, and behind than in front, which would mean passing through.
      const int64_t cost =
          shift.x * shift.x + (shift.y < 0 ? 9 : 3) * shift.y * shift.y + 50 * unusable;
      const Cell middle = shape_->PointAt({}) + shift;
      if (unusable * 10 > files * ranks || cost >= least ||
          (marks_[IndexOf(middle)] & kReached) == 0)
        continue;
      best = shift;
      least = cost;
    }
  }
  return best;
}

}  // namespace phalanx
