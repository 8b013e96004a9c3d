#include "sim/vision/vision.h"

#include <utility>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"
#include "sim/structures/structures.h"

namespace phalanx {
namespace {

constexpr Fixed kRedrawPeriod = 0.2_fx;
constexpr int kSightBits = 5;
static_assert(Viewsheds::kReach < 1 << kSightBits);
constexpr int32_t kSpottingSquares = 2;  // Concealing ground is seen from no further than this.

void RedrawFog(const State& state, Clock clock, Vision& vision) {
  for (uint32_t team = 0; team < state.pack().teams.size(); ++team) {
    if (clock.Every(kRedrawPeriod, team * 3)) vision.Redraw(state, team);
  }
}

}  // namespace

Vision::Vision(const Setup& setup) : FogMap(setup.pack) {
  const Pack& pack = setup.pack;
  if (!pack.settings[0].fog) return;

  for (const Unit& unit : pack.units) {
    const int32_t sight = std::min(kReach, (unit.sight / square_size_ + 0.5_fx).Whole());
    sight_.push_back(static_cast<uint8_t>(sight));
    longest_sight_ = std::max(longest_sight_, sight);
  }
  for (const StructureType& type : pack.structures)
    longest_sight_ =
        std::max(longest_sight_, std::min(kReach, (type.sight / square_size_ + 0.5_fx).Whole()));
  for (int32_t radius = 0; radius <= longest_sight_; ++radius) {
    View& disc = discs_.emplace_back();
    for (int32_t y = -radius; y <= radius; ++y) {
      const uint32_t half = Sqrt(radius * radius + radius - y * y);
      disc[y + kReach] = ((uint64_t{2} << (2 * half)) - 1) << (kReach - half);
    }
  }
  viewsheds_ = Viewsheds(squares_, square_size_, longest_sight_);
  shadows_ = StructureShadows(squares_, square_size_, longest_sight_);
  lookouts_.resize(pack.teams.size());
  if (!pack.ground.empty()) FindConcealment(Terrain(setup));
  observers_.resize(setup.ranges());
  for (Observers& observers : observers_) observers.keys.reserve(AgentRange::kSize);
  best_sight_.resize(static_cast<size_t>(squares_.x) * squares_.y);
}

void Vision::Declare(ColumnList& columns) {
  columns.Add("seen", seen, Rows::kFixed, Audience::kTeam);
}

void Vision::ListObservers(const State& state, uint32_t team, uint32_t range) {
  const Agents& agents = state.Get<Agents>();
  const Bodies& bodies = state.Get<Bodies>();
  const Terrain& terrain = state.Get<Terrain>();
  const bool has_shadows = terrain.allows_structures();
  const Column<Squad>& squads = state.Get<Squads>().squads;
  const uint32_t end = std::min((range + 1) * AgentRange::kSize, agents.rows());
  std::array<uint32_t, AgentRange::kSize> keys;
  size_t count = 0;
  uint32_t last_key = UINT32_MAX;
  for (uint32_t first = range * AgentRange::kSize, last = 0; first < end; first = last) {
    const Ref<Squad> squad = agents.squad[first];
    last = squad ? std::clamp(squads[squad].members().last, first + 1, end) : first + 1;
    if (!squad || squads[squad].team != team) continue;
    for (const uint32_t row : AgentRange{first, last}) {
      if (!agents.IsAlive(row)) continue;
      Cell square = SquareAt(bodies.position[row]);
      if (has_shadows) square = shadows_.ViewpointOf(terrain, bodies.position[row], square);
      const uint32_t key = static_cast<uint32_t>(square.y * squares_.x + square.x) << kSightBits |
                           sight_[agents.unit[row].index];
      keys[count] = key;
      count += std::exchange(last_key, key) != key ? 1 : 0;
    }
  }
  observers_[range].keys.assign(keys.data(), keys.data() + count);
}

void Vision::Redraw(const State& state, uint32_t team) {
  if (seen.empty()) return;
  const Terrain& terrain = state.Get<Terrain>();
  const Terrain& bare = terrain.WithoutStructures();
  const bool has_shadows = terrain.allows_structures();
  if (has_shadows) shadows_.Follow(terrain);
  viewsheds_.StartRedraw();

  // Each occupied square is one observer, with the longest sight range in it. Zero marks an empty
  // square.
  const uint32_t ranges = state.setup().ranges_in_use();
  state.machine().ForEach(ranges, [&](uint32_t range) { ListObservers(state, team, range); });
  for (const Observers& observers : std::span(observers_).first(ranges)) {
    for (const uint32_t key : observers.keys) {
      const uint32_t index = key >> kSightBits;
      if (best_sight_[index] == 0) observed_.push_back(index);
      best_sight_[index] =
          std::max(best_sight_[index], static_cast<uint8_t>(key % (1U << kSightBits) + 1));
    }
  }

  std::fill(seen.data() + RowStart(team, 0), seen.data() + RowStart(team + 1, 0), 0);
  if (has_shadows) StartFromLookouts(state, bare, team);
  const bool all_in_view = bare.is_open() && bare.is_level();
  for (const uint32_t index : observed_) {
    const Cell square{static_cast<int32_t>(index % squares_.x),
                      static_cast<int32_t>(index / squares_.x)};
    const int32_t radius = std::exchange(best_sight_[index], 0) - 1;
    Stamp(&seen[RowStart(team, 0)], square, radius,
          all_in_view ? discs_[radius] : viewsheds_.From(bare, square),
          has_shadows ? shadows_.From(terrain, square) : nullptr);
  }
  observed_.clear();
}

void Vision::Stamp(uint64_t* rows, Cell square, int32_t radius, const View& view,
                   const View* unshadowed) const {
  const View& disc = discs_[radius];
  const View& lit = unshadowed != nullptr ? *unshadowed : disc;
  const View& near = discs_[std::min(radius, kSpottingSquares)];
  const int32_t south = std::max(-radius, -square.y);
  const int32_t north = std::min(radius, squares_.y - 1 - square.y);
  const int32_t shift = square.x % 64;
  uint64_t* word = rows + RowStart(0, square.y + south) + square.x / 64;
  for (int32_t y = south, words = words_; y <= north; ++y, word += words) {
    uint64_t bits = disc[y + kReach] & view[y + kReach] & lit[y + kReach];
    if (!concealed_.empty()) bits &= ~ConcealedAround(square + Cell{0, y}) | near[y + kReach];
    word[0] |= bits << shift;
    word[1] |= bits >> 1 >> (63 - shift);
  }
}

// A structure sees over those that are no taller. On level ground one that is taller than the map's
// walls sees over them too.
void Vision::StartFromLookouts(const State& state, const Terrain& bare, uint32_t team) {
  const Structures& structures = state.Get<Structures>();
  Lookouts& lookouts = lookouts_[team];
  if (lookouts.version != structures.version() || lookouts.gates != bare.gate_open) {
    lookouts.version = structures.version();
    lookouts.gates = bare.gate_open;
    lookouts.seen.assign(RowStart(1, 0), 0);
    for (const uint32_t row : structures.active()) {
      const Structure& structure = structures.all[row];
      const StructureType& type = state.pack().structures[structure.type];
      if (structure.team != team || !structure.is_finished() || type.sight == 0_fx) continue;
      const Vec2 centre = structure.bounds(state.pack()).centre();
      const Cell square = SquareAt(centre);
      const int32_t radius = std::min(kReach, (type.sight / square_size_ + 0.5_fx).Whole());
      Fixed ground;
      structure.cells().ForEach([&](Cell cell) { ground = Max(ground, bare.HeightOf(cell)); });
      const View unshadowed =
          shadows_.FromHeight(square, ground + Max(type.height, Viewsheds::kEyeHeight));
      const bool sees_over =
          bare.is_level() && (bare.is_open() || type.height > state.rules().wall_height);
      Stamp(lookouts.seen.data(), square, radius,
            sees_over ? discs_[radius] : viewsheds_.From(bare, square), &unshadowed);
    }
  }
  std::ranges::copy(lookouts.seen, &seen[RowStart(team, 0)]);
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
