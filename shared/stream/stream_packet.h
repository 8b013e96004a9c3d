#pragma once

#include <cstddef>
#include <cstdint>

#include "stream/bits.h"
#include "stream/track.h"

// A stream packet is this header and then regions in rising order. Each is its gap from the last
// (one more, as 0 ends the packet), its baseline's age and its delta.

namespace phalanx {

inline constexpr size_t kMaxStreamPacketBytes = 1016;

struct StreamHeader {
  StreamMoment moment;
  uint32_t index = 0;  // Among the packets of its update.
  // Set on the last packet if the budget held nothing back. A client that has every packet of such
  // an update knows that the regions they leave out have not changed.
  bool completes = false;

  void Write(BitWriter& out) const {
    out.PutFlag(completes);
    out.PutGolomb(moment.update, 12);
    out.PutGolomb(moment.tick.count, 12);
    out.PutGolomb(index, 2);
  }
  static StreamHeader Read(BitReader& in) {
    StreamHeader header;
    header.completes = in.GetFlag();
    header.moment = {in.GetGolomb(12), {in.GetGolomb(12)}};
    header.index = in.GetGolomb(2);
    return header;
  }
};

}  // namespace phalanx
