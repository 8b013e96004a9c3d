#include "stream/team_view.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "stream/region_codec.h"

namespace phalanx {
namespace {

// Newcomers share a region with others of their team in the same square of this size...
constexpr int32_t kSquareMetres = 16;
// ...and leave it when they are this far from its middle on either axis.
constexpr Fixed kStrayDistance = 24_fx;

constexpr uint32_t kAllSeats = UINT32_MAX;
static_assert(RegionState::kSeats == 32);

uint64_t SquareKey(uint8_t team, Vec2 position) {
  const auto axis = [](Fixed at) { return static_cast<uint16_t>(at.Whole() / kSquareMetres); };
  return uint64_t{team} << 32 | uint64_t{axis(position.y)} << 16 | axis(position.x);
}

void Include(TeamView::Bounds& bounds, Vec2 point) {
  bounds.low = {Min(bounds.low.x, point.x), Min(bounds.low.y, point.y)};
  bounds.high = {Max(bounds.high.x, point.x), Max(bounds.high.y, point.y)};
}

template <class Visit>
void ForEachSeat(uint32_t seats, const Visit& visit) {
  for (; seats != 0; seats &= seats - 1) visit(std::countr_zero(seats));
}

}  // namespace

void TeamView::Update(Tick tick, std::vector<Sighting> sightings) {
  now_ = {now_.update + 1, tick};
  sightings_ = std::move(sightings);
  for (uint32_t i = 0; i < sightings_.size(); ++i) Remember(i);
  empty_regions_.clear();
  for (uint32_t id = region_count(); id-- > 0;) {
    regions_[id].deltas.clear();
    ReleaseSeats(regions_[id]);
    if (IsEmpty(id)) empty_regions_.push_back(id);
  }
  SeatNewcomers();
  bounds_.resize(regions_.size());
  std::ranges::transform(regions_, bounds_.begin(), &Region::bounds);
}

void TeamView::Remember(uint32_t sighting) {
  const Sighting& truth = sightings_[sighting];
  const uint32_t row = truth.id.index();
  if (row >= memory_.size()) memory_.resize(row + 1);
  Memory& memory = memory_[row];
  // An agent that changes its unit or team is a new agent to the client.
  if (memory.id != truth.id || memory.unit != truth.unit || memory.team != truth.team) {
    row_by_alias_.erase(memory.alias);
    memory = {.id = truth.id, .unit = truth.unit, .team = truth.team};
  }
  const bool seen_before = memory.seen != 0 && memory.seen + 1 == now_.update;
  memory.before = seen_before ? memory.position : truth.position;
  memory.position = truth.position;
  memory.sighting = sighting;
  memory.seen = now_.update;
}

void TeamView::ReleaseSeats(Region& region) {
  int64_t sum_x = 0;
  int64_t sum_y = 0;
  const auto release = [&](int seat) {
    region.occupied &= ~(1U << seat);
    memory_[region.rows[seat]].seated = false;
  };
  ForEachSeat(region.occupied, [&](int seat) {
    const Memory& memory = memory_[region.rows[seat]];
    if (!memory.seated || memory.seen != now_.update) return release(seat);
    sum_x += memory.position.x.raw;
    sum_y += memory.position.y.raw;
  });
  if (region.occupied == 0) return;

  const int count = std::popcount(region.occupied);
  region.middle = {Fixed::FromRaw(sum_x / count), Fixed::FromRaw(sum_y / count)};
  region.bounds = {region.middle, region.middle};
  ForEachSeat(region.occupied, [&](int seat) {
    const Vec2 position = memory_[region.rows[seat]].position;
    const Vec2 offset = position - region.middle;
    if (Max(Abs(offset.x), Abs(offset.y)) > kStrayDistance) return release(seat);
    Include(region.bounds, position);
  });
}

void TeamView::SeatNewcomers() {
  std::vector<std::pair<uint64_t, uint32_t>> newcomers;  // A square and a sighting.
  for (uint32_t i = 0; i < sightings_.size(); ++i) {
    const Sighting& truth = sightings_[i];
    if (!memory_[truth.id.index()].seated)
      newcomers.emplace_back(SquareKey(truth.team, truth.position), i);
  }
  if (newcomers.empty()) return;
  // Ties go by position, because the order of rows tells of agents that were never seen.
  std::ranges::sort(newcomers, {}, [this](const auto& newcomer) {
    const Vec2 at = sightings_[newcomer.second].position;
    return std::tuple(newcomer.first, at.x, at.y, newcomer.second);
  });

  std::unordered_map<uint64_t, std::vector<uint32_t>> regions_with_room;
  for (uint32_t id = 0; id < region_count(); ++id) {
    const Region& region = regions_[id];
    if (region.occupied == 0 || region.occupied == kAllSeats) continue;
    regions_with_room[SquareKey(region.team, region.middle)].push_back(id);
  }
  for (const auto& [square, sighting] : newcomers) {
    const Sighting& truth = sightings_[sighting];
    std::vector<uint32_t>& candidates = regions_with_room[square];
    if (candidates.empty()) candidates.push_back(OpenRegion(truth));
    Region& region = regions_[candidates.back()];
    const int seat = std::countr_one(region.occupied);
    region.occupied |= 1U << seat;
    region.rows[seat] = truth.id.index();
    Include(region.bounds, truth.position);
    if (region.occupied == kAllSeats) candidates.pop_back();

    Memory& memory = memory_[truth.id.index()];
    memory.seated = true;
    if (memory.alias != 0) continue;
    memory.alias = next_alias_++;
    row_by_alias_.emplace(memory.alias, truth.id.index());
  }
}

uint32_t TeamView::OpenRegion(const Sighting& first) {
  if (empty_regions_.empty()) {
    empty_regions_.push_back(region_count());
    regions_.emplace_back();
  }
  const uint32_t id = empty_regions_.back();
  empty_regions_.pop_back();
  regions_[id].team = first.team;
  regions_[id].bounds = {first.position, first.position};
  return id;
}

const SharedRegion& TeamView::State(uint32_t id, Precision precision) {
  Region& region = regions_[id];
  const auto level = static_cast<size_t>(precision);
  SharedRegion& state = region.states[level];
  const UpdateNumber followed = std::exchange(region.followed[level], now_.update);
  if (followed == now_.update) return state;
  region.before[level] = followed + 1 == now_.update ? state : nullptr;

  RegionState next{.precision = precision};
  ForEachSeat(region.occupied, [&](int seat) {
    const Memory& memory = memory_[region.rows[seat]];
    next.seats[seat] = Follow(playbook_, state->seats[seat], memory.alias,
                              sightings_[memory.sighting], memory.before, precision, now_);
  });
  if (next.seats != state->seats) state = std::make_shared<const RegionState>(next);
  return state;
}

const BitWriter& TeamView::Delta(uint32_t region, const SharedRegion& baseline,
                                 const SharedRegion& state) {
  auto& deltas = regions_[region].deltas;
  for (const auto& delta : deltas) {
    if (delta->baseline == baseline && delta->state == state) return delta->bits;
  }
  deltas.push_back(std::make_unique<EncodedDelta>(EncodedDelta{baseline, state, {}}));
  const bool is_next = baseline == regions_[region].before[static_cast<size_t>(state->precision)];
  EncodeRegion(playbook_, *baseline, *state, is_next, now_, deltas.back()->bits);
  return deltas.back()->bits;
}

AgentId TeamView::Resolve(uint32_t alias) const {
  const auto found = row_by_alias_.find(alias);
  if (found == row_by_alias_.end()) return {};
  const Memory& memory = memory_[found->second];
  return memory.seen == now_.update ? memory.id : AgentId{};
}

uint32_t TeamView::AliasOf(AgentId id) const {
  if (!id || id.index() >= memory_.size()) return 0;
  const Memory& memory = memory_[id.index()];
  return memory.id == id && memory.seen == now_.update ? memory.alias : 0;
}

}  // namespace phalanx
