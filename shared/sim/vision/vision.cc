#include "sim/vision/vision.h"

#include <utility>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

constexpr Fixed kRedrawPeriod = 0.2_fx;
constexpr Fixed kEyeHeight = 1.7_fx;
constexpr size_t kMostViews = 1 << 16;  // 32 MB
constexpr uint32_t kNoView = UINT32_MAX;

void RedrawFog(const State& state, Clock clock, Vision& vision) {
  for (uint32_t team = 0; team < state.pack().teams.size(); ++team) {
    if (clock.Every(kRedrawPeriod, team * 3)) vision.Redraw(state, team);
  }
}

}  // namespace

Vision::Vision(const Setup& setup) : square_size_(4_fx) {
  const Pack& pack = setup.pack;
  for (const Unit& unit : pack.units)
    square_size_ = Max(square_size_, unit.sight / kReach + Fixed{1});
  squares_ = SquareAt(pack.map[0].size() - Vec2{{1}, {1}}) + Cell{1, 1};
  words_ = squares_.x / 64 + 2;
  if (!pack.settings[0].fog) return;

  for (const Unit& unit : pack.units) {
    const int32_t sight = std::min(kReach, (unit.sight / square_size_ + 0.5_fx).Whole());
    sight_.push_back(static_cast<uint8_t>(sight));
    longest_sight_ = std::max(longest_sight_, sight);
  }
  for (int32_t radius = 0; radius <= longest_sight_; ++radius) {
    View& disc = discs_.emplace_back();
    for (int32_t y = -radius; y <= radius; ++y) {
      const uint32_t half = Sqrt(radius * radius + radius - y * y);
      disc[y + kReach] = ((uint64_t{2} << (2 * half)) - 1) << (kReach - half);
    }
  }
  seen.resize(RowStart(pack.teams.rows(), 0));
  best_sight_.resize(static_cast<size_t>(squares_.x) * squares_.y);
}

void Vision::Declare(ColumnList& columns) {
  columns.Add("seen", seen, Rows::kFixed, Audience::kTeam);
}

void Vision::Redraw(const State& state, uint32_t team) {
  if (seen.empty()) return;
  const Agents& agents = state.Get<Agents>();
  const Bodies& bodies = state.Get<Bodies>();
  const Terrain& terrain = state.Get<Terrain>();

  // Each occupied square is one observer, with the longest sight range in it. Zero marks an empty
  // square.
  for (const Squad& squad : state.Get<Squads>().squads) {
    if (squad.team != team) continue;
    for (const uint32_t row : squad.members()) {
      if (!agents.IsAlive(row)) continue;
      const Cell square = SquareAt(bodies.position[row]);
      const uint32_t index = square.y * squares_.x + square.x;
      if (best_sight_[index] == 0) observed_.push_back(index);
      best_sight_[index] =
          std::max(best_sight_[index], static_cast<uint8_t>(sight_[agents.unit[row].index] + 1));
    }
  }

  std::fill(seen.data() + RowStart(team, 0), seen.data() + RowStart(team + 1, 0), 0);
  const bool all_in_view = terrain.is_open() && terrain.is_level();
  for (const uint32_t index : observed_) {
    const Cell square{static_cast<int32_t>(index % squares_.x),
                      static_cast<int32_t>(index / squares_.x)};
    const int32_t radius = std::exchange(best_sight_[index], 0) - 1;
    const View& disc = discs_[radius];
    const View& view = all_in_view ? disc : ViewFrom(terrain, square);
    const int32_t south = std::max(-radius, -square.y);
    const int32_t north = std::min(radius, squares_.y - 1 - square.y);
    const int32_t shift = square.x % 64;
    uint64_t* word = &seen[RowStart(team, square.y + south) + square.x / 64];
    for (int32_t y = south, words = words_; y <= north; ++y, word += words) {
      const uint64_t bits = disc[y + kReach] & view[y + kReach];
      word[0] |= bits << shift;
      word[1] |= bits >> 1 >> (63 - shift);
    }
  }
  observed_.clear();
}

const Vision::View& Vision::ViewFrom(const Terrain& terrain, Cell square) {
  if (view_of_square_.empty() || gates_ != terrain.gate_open || views_.size() == kMostViews) {
    view_of_square_.assign(best_sight_.size(), kNoView);
    views_.clear();
    gates_ = terrain.gate_open;
  }
  uint32_t& index = view_of_square_[square.y * squares_.x + square.x];
  if (index == kNoView) {
    index = static_cast<uint32_t>(views_.size());
    views_.push_back(CastRays(terrain, square));
  }
  return views_[index];
}

// Casts a ray to each square on the rim. A ray ends at a wall, and passes over ground on which a
// standing agent would be hidden by a rise nearer the eye.
Vision::View Vision::CastRays(const Terrain& terrain, Cell square) const {
  const Vec2 middle{square_size_ * square.x + square_size_ / 2,
                    square_size_ * square.y + square_size_ / 2};
  const Vec2 eye = terrain.NearestFree(middle, 0.1_fx);
  const Fixed eye_height = terrain.HeightOf(terrain.CellAt(eye)) + kEyeHeight;
  const Fixed stride = Min(terrain.cell_size(), square_size_ / 2);
  const int32_t steps = (square_size_ * (longest_sight_ + 1) / stride).Whole();
  const int32_t rays = 8 * std::max(1, longest_sight_);

  View view{};
  view[kReach] = uint64_t{1} << kReach;
  for (int32_t ray = 0; ray < rays; ++ray) {
    const Vec2 step = Direction(Angle::FromRaw(Angle::kTurn * ray / rays)) * stride;
    Vec2 at = eye;
    int32_t horizon = INT32_MIN;
    for (int32_t count = 1; count <= steps; ++count) {
      at += step;
      if (at != terrain.Confine(at)) break;
      const Cell cell = terrain.CellAt(at);
      if (terrain.IsBlocked(cell)) break;
      if (!terrain.is_level()) {
        const Fixed ground = terrain.HeightOf(cell) - eye_height;
        horizon = std::max(horizon, ground.raw / count);
        if ((ground + kEyeHeight).raw / count < horizon) continue;
      }
      const Cell offset = SquareAt(at) + Cell{kReach - square.x, kReach - square.y};
      if (std::min(offset.x, offset.y) < 0 || std::max(offset.x, offset.y) > 2 * kReach) break;
      view[offset.y] |= uint64_t{1} << offset.x;
    }
  }
  return view;
}

void Vision::Register(Registry& registry) { registry.AddPart<Vision>(); }

bool TeamSees(const State& state, uint32_t team, uint32_t agent) {
  return state.Get<Agents>().team[agent] == team ||
         state.Get<Vision>().Sees(team, state.Get<Bodies>().position[agent]);
}

const SystemFunction kRedrawFog = SystemFunction::Of<&RedrawFog>();

}  // namespace phalanx
