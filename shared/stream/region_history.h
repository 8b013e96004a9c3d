#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "stream/track.h"

namespace phalanx {

// The recent states of each region that a client has decoded. Deltas need them as baselines, and
// drawing needs them because it lags the newest update.
class RegionHistory {
 public:
  // There are never more regions than agents.
  static constexpr uint64_t kMaxRegions = uint64_t{1} << 21;
  // More updates than protocol 1's sender can have in flight, or drawing can lag by.
  static constexpr size_t kMaxVersions = 40;

  // The state that came with exactly this update, or null.
  const RegionState* Find(uint32_t region, UpdateNumber update) const;
  // False if the region has a state of that update already.
  bool Add(uint32_t region, UpdateNumber update, SharedRegion state);
  // Keeps the version that was current at that update and one more, and those that drawing needs.
  void ForgetBefore(uint32_t region, UpdateNumber update);
  // Holds a region to kMaxVersions. It spares the version that was current at `baseline`, unless
  // that is 0.
  void Evict(uint32_t region, UpdateNumber baseline);
  void Clear() { regions_.clear(); }

  // Drawing needs the versions from this update on.
  void KeepFrom(UpdateNumber update) { keep_from_ = update; }

  // Every agent's track at an update, by rising alias.
  std::vector<const Track*> TracksAt(UpdateNumber update) const;
  // A quick count. An agent that is changing region may be counted twice.
  size_t CountLiving() const;

 private:
  struct Version {
    UpdateNumber update;
    uint32_t living;
    SharedRegion state;
  };

  std::map<uint32_t, std::vector<Version>> regions_;  // Each has its oldest version first.
  UpdateNumber keep_from_ = UINT32_MAX;
};

}  // namespace phalanx
