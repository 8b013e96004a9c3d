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
static_assert(RegionState::kEntries == 32);

uint64_t SquareKey(uint8_t team, Vec2 position) {
  const auto axis = [](Fixed at) { return static_cast<uint16_t>(at.Whole() / kSquareMetres); };
  return uint64_t{team} << 32 | uint64_t{axis(position.y)} << 16 | axis(position.x);
}

void Include(TeamView::Bounds& bounds, Vec2 point) {
  bounds.low = {Min(bounds.low.x, point.x), Min(bounds.low.y, point.y)};
  bounds.high = {Max(bounds.high.x, point.x), Max(bounds.high.y, point.y)};
}

template <class Visit>
void ForEachEntry(uint32_t entries, const Visit& visit) {
  for (; entries != 0; entries &= entries - 1) visit(std::countr_zero(entries));
}

}  // namespace

void TeamView::Update(Tick tick, std::vector<AgentSample> samples) {
  now_ = {now_.update + 1, tick};
  samples_ = std::move(samples);
  for (uint32_t i = 0; i < samples_.size(); ++i) Remember(i);
  empty_regions_.clear();
  for (uint32_t id = region_count(); id-- > 0;) {
    regions_[id].deltas.clear();
    ReleaseEntries(regions_[id]);
    if (IsEmpty(id)) empty_regions_.push_back(id);
  }
  AssignRegions();
  bounds_.resize(regions_.size());
  std::ranges::transform(regions_, bounds_.begin(), &Region::bounds);
}

void TeamView::Remember(uint32_t sample) {
  const AgentSample& truth = samples_[sample];
  const uint32_t row = truth.id.index();
  if (row >= records_.size()) records_.resize(row + 1);
  AgentRecord& record = records_[row];
  // An agent that changes its unit or team is a new agent to the client.
  if (record.id != truth.id || record.unit != truth.unit || record.team != truth.team) {
    row_by_alias_.erase(record.alias);
    record = {.id = truth.id, .unit = truth.unit, .team = truth.team};
  }
  const bool seen_before = record.seen != 0 && record.seen + 1 == now_.update;
  record.before = seen_before ? record.position : truth.position;
  record.position = truth.position;
  record.sample = sample;
  record.seen = now_.update;
}

void TeamView::ReleaseEntries(Region& region) {
  int64_t sum_x = 0;
  int64_t sum_y = 0;
  const auto release = [&](int entry) {
    region.occupied &= ~(1U << entry);
    records_[region.rows[entry]].in_region = false;
  };
  ForEachEntry(region.occupied, [&](int entry) {
    const AgentRecord& record = records_[region.rows[entry]];
    if (!record.in_region || record.seen != now_.update) return release(entry);
    sum_x += record.position.x.raw;
    sum_y += record.position.y.raw;
  });
  if (region.occupied == 0) return;

  const int count = std::popcount(region.occupied);
  region.middle = {Fixed::FromRaw(sum_x / count), Fixed::FromRaw(sum_y / count)};
  region.bounds = {region.middle, region.middle};
  ForEachEntry(region.occupied, [&](int entry) {
    const Vec2 position = records_[region.rows[entry]].position;
    const Vec2 offset = position - region.middle;
    if (Max(Abs(offset.x), Abs(offset.y)) > kStrayDistance) return release(entry);
    Include(region.bounds, position);
  });
}

void TeamView::AssignRegions() {
  std::vector<std::pair<uint64_t, uint32_t>> newcomers;  // A square's key and a sample's index.
  for (uint32_t i = 0; i < samples_.size(); ++i) {
    const AgentSample& truth = samples_[i];
    if (!records_[truth.id.index()].in_region)
      newcomers.emplace_back(SquareKey(truth.team, truth.position), i);
  }
  if (newcomers.empty()) return;
  // Ties are broken by position, because the order of rows would reveal agents that were never
  // seen.
  std::ranges::sort(newcomers, {}, [this](const auto& newcomer) {
    const Vec2 at = samples_[newcomer.second].position;
    return std::tuple(newcomer.first, at.x, at.y, newcomer.second);
  });

  std::unordered_map<uint64_t, std::vector<uint32_t>> regions_with_room;
  for (uint32_t id = 0; id < region_count(); ++id) {
    const Region& region = regions_[id];
    if (region.occupied == 0 || region.occupied == kAllSeats) continue;
    regions_with_room[SquareKey(region.team, region.middle)].push_back(id);
  }
  for (const auto& [square, sample] : newcomers) {
    const AgentSample& truth = samples_[sample];
    std::vector<uint32_t>& candidates = regions_with_room[square];
    if (candidates.empty()) candidates.push_back(OpenRegion(truth));
    Region& region = regions_[candidates.back()];
    const int entry = std::countr_one(region.occupied);
    region.occupied |= 1U << entry;
    region.rows[entry] = truth.id.index();
    Include(region.bounds, truth.position);
    if (region.occupied == kAllSeats) candidates.pop_back();

    AgentRecord& record = records_[truth.id.index()];
    record.in_region = true;
    if (record.alias != 0) continue;
    record.alias = next_alias_++;
    row_by_alias_.emplace(record.alias, truth.id.index());
  }
}

uint32_t TeamView::OpenRegion(const AgentSample& first) {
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
  const UpdateNumber updated = std::exchange(region.updated[level], now_.update);
  if (updated == now_.update) return state;
  region.before[level] = updated + 1 == now_.update ? state : nullptr;

  RegionState next{.precision = precision};
  ForEachEntry(region.occupied, [&](int entry) {
    const AgentRecord& record = records_[region.rows[entry]];
    next.entries[entry] = UpdateTrack(predictor_, state->entries[entry], record.alias,
                                      samples_[record.sample], record.before, precision, now_);
  });
  if (next.entries != state->entries) state = std::make_shared<const RegionState>(next);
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
  EncodeRegion(predictor_, *baseline, *state, is_next, now_, deltas.back()->bits);
  return deltas.back()->bits;
}

AgentId TeamView::Resolve(uint32_t alias) const {
  const auto found = row_by_alias_.find(alias);
  if (found == row_by_alias_.end()) return {};
  const AgentRecord& record = records_[found->second];
  return record.seen == now_.update ? record.id : AgentId{};
}

uint32_t TeamView::AliasOf(AgentId id) const {
  if (!id || id.index() >= records_.size()) return 0;
  const AgentRecord& record = records_[id.index()];
  return record.id == id && record.seen == now_.update ? record.alias : 0;
}

}  // namespace phalanx
