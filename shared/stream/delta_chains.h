#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "state/machine.h"
#include "stream/bits.h"
#include "stream/region_index.h"

namespace phalanx {

// A team's tracks under protocol 2. Each region has a chain for each precision: one set of tracks
// that changes in place, and the delta of each change. Every client that follows a chain gets the
// same delta, and one that joins it gets a keyframe, which is shared too. So the cost of encoding
// depends on the ground that is watched, and not on the clients or their links.
//
// Between two calls of Update, any number of threads may use it, each with a predictor of its own.
class DeltaChains {
 public:
  // A chain at the present update.
  struct Head {
    UpdateNumber changed = 0;  // When its tracks last changed.
    // It has a delta if `changed` is now, which suits a client that has the tracks as they were at
    // this update or a later one.
    UpdateNumber base = 0;
    bool deferred = false;  // Overload has left its tracks unchecked at this update.
    uint16_t arena = 0;     // Where the delta is.
    uint32_t delta_offset = 0;
    uint32_t delta_bits = 0;
  };

  // The map must outlive this.
  explicit DeltaChains(const RegionMap& map) : map_(map) {}

  // Call it after each update of the map. It advances the chains that were used at the last one,
  // in a piece of work for each predictor. Coarse chains are checked only at every
  // `coarse_stride`th update.
  void Update(const std::deque<TrackPredictor>& predictors, Machine machine = {},
              uint32_t coarse_stride = 1);

  const Head& Follow(uint32_t region, Precision precision, const TrackPredictor& predictor);
  BitSpan DeltaOf(const Head& head) const {
    return {arenas_[head.arena].bits.span().bytes.subspan(head.delta_offset), head.delta_bits};
  }
  // The whole of a chain's tracks. Call Follow first.
  BitSpan Keyframe(uint32_t region, Precision precision, const TrackPredictor& predictor);

  const RegionMap& map() const { return map_; }
  const RegionIndex& index() const { return index_; }

 private:
  // What each client reads of a chain. The rest is apart, so that these share cache lines.
  struct Chain {
    // Threads read these two, and `keyframed`, without the lock, as atomics.
    UpdateNumber used = 0;
    UpdateNumber advanced = 0;
    Head head;
  };
  struct ChainTracks {
    std::unique_ptr<RegionState> state;
    uint32_t occupied = 0;
    UpdateNumber checked = 0;
    UpdateNumber keyframed = 0;
    BitWriter keyframe;
  };
  // The present update's deltas, end to end, each from a whole byte.
  struct alignas(64) Arena {
    BitWriter bits;
  };

  static uint32_t NumberOf(uint32_t region, Precision precision) {
    return region * 2 + static_cast<uint32_t>(precision);
  }
  void Prefetch(uint32_t number) const;
  // With no arena it makes no delta, as nobody follows the chain.
  void Advance(uint32_t number, std::optional<uint16_t> arena, const TrackPredictor& predictor);

  const RegionMap& map_;
  RegionIndex index_;
  UpdateNumber update_ = 0;
  uint32_t coarse_stride_ = 1;
  std::vector<Chain> chains_;
  std::vector<ChainTracks> tracks_;   // By chain too.
  std::vector<Arena> arenas_;         // By piece of work.
  std::array<std::mutex, 64> locks_;  // Striped over the chains.
};

}  // namespace phalanx
