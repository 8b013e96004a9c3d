#include "stream/region_history.h"

#include <algorithm>
#include <utility>

namespace phalanx {
namespace {

// The version that was current at an update, and one more for a reordered packet.
constexpr ptrdiff_t kKeptVersions = 2;

}  // namespace

const RegionState* RegionHistory::Find(uint32_t region, UpdateNumber update) const {
  const auto versions = regions_.find(region);
  if (versions == regions_.end()) return nullptr;
  const auto found = std::ranges::find(versions->second, update, &Version::update);
  return found != versions->second.end() ? found->state.get() : nullptr;
}

bool RegionHistory::Add(uint32_t region, UpdateNumber update, SharedRegion state) {
  std::vector<Version>& versions = regions_[region];
  const auto place = std::ranges::lower_bound(versions, update, {}, &Version::update);
  if (place != versions.end() && place->update == update) return false;
  uint32_t in_region = 0;
  uint32_t living = 0;
  for (const Track& track : state->entries) {
    in_region |= track.alias;
    living += track.health > 0 ? 1 : 0;
  }
  if (in_region == 0) state = EmptyRegion();
  versions.insert(place, {update, living, std::move(state)});
  return true;
}

void RegionHistory::ForgetBefore(uint32_t region, UpdateNumber update) {
  std::vector<Version>& versions = regions_[region];
  const auto first_after = [&versions](UpdateNumber at) {
    return std::ranges::upper_bound(versions, at, {}, &Version::update) - versions.begin();
  };
  // A client that has stopped drawing must not make the history grow.
  const ptrdiff_t drawn = std::max(first_after(keep_from_),
                                   std::ssize(versions) - static_cast<ptrdiff_t>(kMaxVersions));
  const ptrdiff_t stale = std::min(first_after(update), drawn) - kKeptVersions;
  if (stale > 0) versions.erase(versions.begin(), versions.begin() + stale);
}

void RegionHistory::Evict(uint32_t region, UpdateNumber baseline) {
  std::vector<Version>& versions = regions_[region];
  if (versions.size() <= kMaxVersions) return;
  // While acks are lost the sender keeps using one baseline, so some other version is evicted.
  const bool holds_baseline = baseline != 0 && versions[kKeptVersions].update > baseline;
  versions.erase(versions.begin() + (holds_baseline ? kKeptVersions : 0));
}

std::vector<const Track*> RegionHistory::TracksAt(UpdateNumber update) const {
  // An agent that has changed region is in both until both deltas arrive. The newer track wins.
  std::vector<std::pair<uint64_t, const Track*>> all;
  for (const auto& [region, versions] : regions_) {
    const auto after = std::ranges::upper_bound(versions, update, {}, &Version::update);
    if (after == versions.begin()) continue;
    const Version& version = *std::prev(after);
    if (version.state == EmptyRegion()) continue;
    for (const Track& track : version.state->entries) {
      if (track.alias != 0) all.emplace_back(uint64_t{track.alias} << 32 | ~version.update, &track);
    }
  }
  std::ranges::sort(all, {}, [](const auto& entry) { return entry.first; });
  std::vector<const Track*> tracks;
  tracks.reserve(all.size());
  for (const auto& [order, track] : all) {
    if (tracks.empty() || tracks.back()->alias != track->alias) tracks.push_back(track);
  }
  return tracks;
}

size_t RegionHistory::CountLiving() const {
  size_t count = 0;
  for (const auto& [region, versions] : regions_) {
    if (!versions.empty()) count += versions.back().living;
  }
  return count;
}

}  // namespace phalanx
