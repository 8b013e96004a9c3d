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
constexpr int32_t kSpottingSquares = 2;  // Concealing ground is seen from no further than this.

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
  viewsheds_ = Viewsheds(squares_, square_size_, longest_sight_);
  if (!pack.ground.empty()) FindConcealment(Terrain(setup));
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
    const View& view = all_in_view ? disc : viewsheds_.From(terrain, square);
    const View& near = discs_[std::min(radius, kSpottingSquares)];
    const int32_t south = std::max(-radius, -square.y);
    const int32_t north = std::min(radius, squares_.y - 1 - square.y);
    const int32_t shift = square.x % 64;
    uint64_t* word = &seen[RowStart(team, square.y + south) + square.x / 64];
    for (int32_t y = south, words = words_; y <= north; ++y, word += words) {
      uint64_t bits = disc[y + kReach] & view[y + kReach];
      if (!concealed_.empty()) bits &= ~ConcealedAround(square + Cell{0, y}) | near[y + kReach];
      word[0] |= bits << shift;
      word[1] |= bits >> 1 >> (63 - shift);
    }
  }
  observed_.clear();
}

void Vision::FindConcealment(const Terrain& terrain) {
  for (int32_t y = 0; y < squares_.y; ++y) {
    for (int32_t x = 0; x < squares_.x; ++x) {
      const Vec2 middle{square_size_ * x + square_size_ / 2, square_size_ * y + square_size_ / 2};
      if (!terrain.TypeOf(terrain.CellAt(middle)).conceals) continue;
      concealed_.resize(RowStart(1, 0));
      concealed_[RowStart(0, y) + (x + kReach) / 64] |= uint64_t{1} << (x + kReach) % 64;
    }
  }
}

uint64_t Vision::ConcealedAround(Cell square) const {
  const uint64_t* word = &concealed_[RowStart(0, square.y) + square.x / 64];
  const int32_t shift = square.x % 64;
  return word[0] >> shift | word[1] << 1 << (63 - shift);
}

void Vision::Register(Registry& registry) { registry.AddPart<Vision>(); }

bool TeamSees(const State& state, uint32_t team, uint32_t agent) {
  return state.Get<Agents>().team[agent] == team ||
         state.Get<Vision>().Sees(team, state.Get<Bodies>().position[agent]);
}

const SystemFunction kRedrawFog = SystemFunction::Of<&RedrawFog>();

}  // namespace phalanx
