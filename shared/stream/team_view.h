#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "stream/bits.h"
#include "stream/region_map.h"

namespace phalanx {

// A team's regions with their tracks as protocol 1 needs them: immutable states, any of which a
// client may hold as its baseline. Tracks are updated, and deltas encoded, only when a client needs
// them, and then only once. Protocol 2 uses DeltaChains.
class TeamView : public RegionMap {
 public:
  // The predictor must outlive the view.
  explicit TeamView(const TrackPredictor& predictor,
                    std::shared_ptr<AliasTable> aliases = std::make_shared<AliasTable>())
      : RegionMap(std::move(aliases)), predictor_(predictor) {}

  // The region's tracks at this update. It is the same object for as long as none changes.
  const SharedRegion& State(uint32_t id, Precision precision);
  // The encoded difference between two of the region's states. It lasts until the next update.
  const BitWriter& Delta(uint32_t id, const SharedRegion& baseline, const SharedRegion& state);

 private:
  struct EncodedDelta {
    SharedRegion baseline;
    SharedRegion state;
    BitWriter bits;
  };
  struct Tracks {
    std::array<SharedRegion, 2> states{EmptyRegion(), EmptyRegion()};  // By precision.
    std::array<UpdateNumber, 2> updated{};
    // The states at the last update, if they were computed then.
    std::array<SharedRegion, 2> before;
    UpdateNumber encoded = 0;  // The update of `deltas`.
    std::vector<std::unique_ptr<EncodedDelta>> deltas;
  };

  Tracks& TracksOf(uint32_t id);

  const TrackPredictor& predictor_;
  std::deque<Tracks> tracks_;  // By region.
};

}  // namespace phalanx
