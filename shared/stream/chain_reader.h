#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "stream/chain_packet.h"
#include "stream/region_history.h"
#include "stream/shots.h"
#include "stream/track_predictor.h"

namespace phalanx {

// Reads the packets of protocol 2's stream, which may come in any order and more than once.
//
// A delta's length is known only by decoding it against its baseline. So a packet is decoded as far
// as the first region whose baseline was lost, and the rest waits until that has been repaired.
// Packets about other regions do not wait.
class ChainReader {
 public:
  // False if the packet is malformed.
  [[nodiscard]] bool Read(std::span<const uint8_t> packet, const TrackPredictor& predictor,
                          RegionHistory& regions);

  // The newest update of which anything has arrived.
  StreamMoment now() const { return now_; }
  // Whether every region is known as of now().
  bool IsCurrent() const { return last_ && !last_->held_back && next_ >= EndOf(*last_); }
  // The shots that have come since the last call, each once.
  std::vector<Shot> TakeShots() { return std::exchange(shots_, {}); }

 private:
  // A packet that has come, while it or an earlier one is not wholly decoded.
  struct Pending {
    StreamMoment moment;
    std::vector<uint8_t> bytes;
    size_t position = 0;    // In bits, of its next region.
    uint32_t regions = 0;   // Those that are left.
    uint64_t gap_from = 0;  // The number from which that region's gap counts.
  };

  static uint64_t EndOf(const ChainHeader& header) {
    return uint64_t{header.sequence} + (header.is_empty ? 0 : 1);
  }
  bool Decode(Pending& packet, const TrackPredictor& predictor, RegionHistory& regions) const;

  StreamMoment now_;
  std::optional<ChainHeader> last_;  // Of the last packet of now().
  uint32_t epoch_ = 0;
  uint64_t next_ = 0;         // Every packet before this one is decoded.
  UpdateNumber settled_ = 0;  // The update of the last of those.
  std::map<uint64_t, Pending> pending_;
  std::vector<Shot> shots_;
};

}  // namespace phalanx
