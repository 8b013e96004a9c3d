#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "stream/bits.h"
#include "stream/track.h"

// A packet of protocol 2's stream is a header, shots, and then regions in rising order. Each region
// is its gap from the last, its baseline's age and its delta. docs/formats.md has the bits.

namespace phalanx {

// What a region's entry holds when it has no baseline.
enum class ChainStart : uint8_t { kCoarseKeyframe, kFineKeyframe, kRemoval };

struct ChainHeader {
  StreamMoment moment;
  // It rises when the sender gives up on repairs. The receiver then forgets every region.
  uint32_t epoch = 0;
  // Packets are numbered from 0 in each epoch. One that `is_empty` takes no number and is never
  // repaired; it has the number that the next one will take.
  uint32_t sequence = 0;
  bool is_empty = false;
  bool is_last = false;    // Of its update.
  bool held_back = false;  // The budget or overload has left some regions for later.
  uint32_t regions = 0;

  void Write(BitWriter& out) const {
    out.PutGolomb(moment.update, 12);
    out.PutGolomb(moment.tick.count, 12);
    out.PutGolomb(epoch);
    out.PutGolomb(sequence, 12);
    out.PutFlag(is_last);
    out.PutFlag(held_back);
    if (!out.PutFlag(is_empty)) out.PutGolomb(regions, 4);
  }

  static ChainHeader Read(BitReader& in) {
    ChainHeader header;
    header.moment = {in.GetGolomb(12), {in.GetGolomb(12)}};
    header.epoch = in.GetGolomb();
    header.sequence = in.GetGolomb(12);
    header.is_last = in.GetFlag();
    header.held_back = in.GetFlag();
    header.is_empty = in.GetFlag();
    if (!header.is_empty) header.regions = in.GetGolomb(4);
    return header;
  }
};

struct ChainPacket {
  std::vector<uint8_t> bytes;
  bool needs_repair = false;  // It must be sent again until it is acked.
};

}  // namespace phalanx
