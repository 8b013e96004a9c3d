#include "stream/region_map.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace phalanx {
namespace {

// Newcomers share a region with others of their team in the same square of this size...
constexpr int32_t kSquareMetres = 16;
// ...and leave it when they are this far from its middle on either axis.
constexpr Fixed kStrayDistance = 24_fx;

constexpr uint32_t kAllEntries = UINT32_MAX;
static_assert(RegionState::kEntries == 32);

uint64_t SquareKey(uint8_t team, Vec2 position) {
  const auto axis = [](Fixed at) { return static_cast<uint16_t>(at.Whole() / kSquareMetres); };
  return uint64_t{team} << 32 | uint64_t{axis(position.y)} << 16 | axis(position.x);
}

void Include(RegionMap::Bounds& bounds, Vec2 point) {
  bounds.low = {Min(bounds.low.x, point.x), Min(bounds.low.y, point.y)};
  bounds.high = {Max(bounds.high.x, point.x), Max(bounds.high.y, point.y)};
}

bool HasStrayed(Vec2 position, Vec2 middle) {
  const Vec2 offset = position - middle;
  return Max(Abs(offset.x), Abs(offset.y)) > kStrayDistance;
}

template <class Visit>
void ForEachEntry(uint32_t entries, const Visit& visit) {
  for (; entries != 0; entries &= entries - 1) visit(std::countr_zero(entries));
}

}  // namespace

void RegionMap::Update(Tick tick, std::vector<AgentSample> samples, UpdateNumber elapsed) {
  now_ = {now_.update + elapsed, tick};
  samples_ = std::move(samples);
  for (uint32_t i = 0; i < samples_.size(); ++i) Remember(i, elapsed);
  empty_regions_.clear();
  for (uint32_t id = region_count(); id-- > 0;) {
    ReleaseEntries(id);
    if (IsEmpty(id)) empty_regions_.push_back(id);
  }
  if (!unassigned_.empty()) AssignRegions();
  aliases_->Apply(alias_changes_);
  alias_changes_.clear();
}

void RegionMap::Remember(uint32_t sample, UpdateNumber elapsed) {
  const AgentSample& truth = samples_[sample];
  const uint32_t row = truth.id.index();
  if (row >= records_.size()) records_.resize(row + 1);
  AgentRecord& record = records_[row];
  // An agent that changes its unit or team is a new agent to the client.
  if (record.id != truth.id || record.unit != truth.unit || record.team != truth.team) {
    if (record.in_region) alias_changes_.push_back({record.alias, {}});
    record = {.id = truth.id, .unit = truth.unit, .team = truth.team};
  }
  const bool seen_before = record.seen != 0 && record.seen + elapsed == now_.update;
  record.before = seen_before ? record.position : truth.position;
  if (elapsed > 1) {
    record.before =
        truth.position - (truth.position - record.before) / static_cast<int32_t>(elapsed);
  }
  record.position = truth.position;
  record.sample = sample;
  record.seen = now_.update;
  if (!record.in_region) unassigned_.push_back(sample);
}

void RegionMap::ReleaseEntries(uint32_t id) {
  Region& region = regions_[id];
  int64_t sum_x = 0;
  int64_t sum_y = 0;
  Bounds bounds{{Fixed{INT32_MAX}, Fixed{INT32_MAX}}, {Fixed{INT32_MIN}, Fixed{INT32_MIN}}};
  ForEachEntry(region.occupied, [&](int entry) {
    AgentRecord& record = records_[region.rows[entry]];
    if (!record.in_region || record.seen != now_.update) {
      region.occupied &= ~(1U << entry);
      if (std::exchange(record.in_region, false)) alias_changes_.push_back({record.alias, {}});
      return;
    }
    region.samples[entry] = record.sample;
    sum_x += record.position.x.raw;
    sum_y += record.position.y.raw;
    Include(bounds, record.position);
  });
  if (region.occupied == 0) return;

  const int count = std::popcount(region.occupied);
  region.middle = {Fixed::FromRaw(sum_x / count), Fixed::FromRaw(sum_y / count)};
  if (HasStrayed(bounds.low, region.middle) || HasStrayed(bounds.high, region.middle)) {
    bounds = {region.middle, region.middle};
    ForEachEntry(region.occupied, [&](int entry) {
      AgentRecord& record = records_[region.rows[entry]];
      if (!HasStrayed(record.position, region.middle)) return Include(bounds, record.position);
      region.occupied &= ~(1U << entry);
      record.in_region = false;
      unassigned_.push_back(record.sample);
    });
  }
  bounds_[id] = bounds;
}

void RegionMap::AssignRegions() {
  // Ties are broken by position, because the order of rows would reveal agents that were never
  // seen.
  std::vector<std::tuple<uint64_t, Fixed, Fixed, uint32_t>> newcomers;
  std::unordered_map<uint64_t, std::vector<uint32_t>> regions_with_room;  // By square.
  for (const uint32_t sample : std::exchange(unassigned_, {})) {
    const Vec2 at = samples_[sample].position;
    const uint64_t square = SquareKey(samples_[sample].team, at);
    newcomers.emplace_back(square, at.x, at.y, sample);
    regions_with_room.try_emplace(square);
  }
  std::ranges::sort(newcomers);

  for (uint32_t id = 0; id < region_count(); ++id) {
    const Region& region = regions_[id];
    if (region.occupied == 0 || region.occupied == kAllEntries) continue;
    const auto found = regions_with_room.find(SquareKey(region.team, region.middle));
    if (found != regions_with_room.end()) found->second.push_back(id);
  }
  for (const auto& [square, x, y, sample] : newcomers) {
    const AgentSample& truth = samples_[sample];
    std::vector<uint32_t>& candidates = regions_with_room[square];
    if (candidates.empty()) candidates.push_back(OpenRegion(truth));
    Region& region = regions_[candidates.back()];
    const int entry = std::countr_one(region.occupied);
    region.occupied |= 1U << entry;
    region.rows[entry] = truth.id.index();
    Include(bounds_[candidates.back()], truth.position);
    if (region.occupied == kAllEntries) candidates.pop_back();

    AgentRecord& record = records_[truth.id.index()];
    record.in_region = true;
    if (record.alias == 0) record.alias = next_alias_++;
    region.aliases[entry] = record.alias;
    region.samples[entry] = sample;
    alias_changes_.push_back({record.alias, truth.id});
  }
}

uint32_t RegionMap::OpenRegion(const AgentSample& first) {
  if (empty_regions_.empty()) {
    empty_regions_.push_back(region_count());
    regions_.emplace_back();
    bounds_.emplace_back();
  }
  const uint32_t id = empty_regions_.back();
  empty_regions_.pop_back();
  regions_[id].team = first.team;
  bounds_[id] = {first.position, first.position};
  return id;
}

}  // namespace phalanx
