#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "stream/chain_packet.h"
#include "stream/delta_chains.h"
#include "stream/shots.h"

namespace phalanx {

// The server's side of one client's stream under protocol 2. It picks the client's regions and
// copies their shared deltas into packets. It keeps 12 bytes for each region in view and knows
// nothing of acks: every packet is assumed to arrive, and the caller repeats those that do not.
class ChainSender {
 public:
  // Working memory, which all the senders of one thread share.
  struct Scratch {
    struct Entry {
      uint32_t region = 0;
      uint32_t held = 0;  // Its place in `held`, unless it is a removal.
      uint32_t age = 0;   // Of its baseline; 0 if it has none.
      ChainStart start = ChainStart::kRemoval;
      int64_t squared_gap = 0;  // To the camera's centre.
      BitSpan bits;             // None for a removal.
    };
    struct Held {
      uint32_t region = 0;
      UpdateNumber sent = 0;  // The client has the chain's tracks as of then; 0 if it has none.
      Precision precision = Precision::kCoarse;
    };

    std::vector<uint64_t> in_view;
    std::vector<Held> held;
    std::vector<Entry> entries;  // To send.
    std::vector<Entry> waiting;  // For a keyframe.
    BitWriter body;
    BitWriter packet;
    std::vector<ChainPacket> packets;
  };

  struct Request {
    Camera camera;
    size_t budget = SIZE_MAX;  // In bytes, for regions. One region may run over.
    const ShotList* shots = nullptr;
    std::span<const uint32_t> chosen_shots;  // Places in that list.
  };

  // The packets of the chains' present update. There is always one, as even an empty packet tells
  // the client that its tracks still hold. Those that are nearly full are padded to one size, so
  // that they can be sent as one burst. They last until the scratch is used again.
  std::span<const ChainPacket> Write(DeltaChains& chains, const TrackPredictor& predictor,
                                     const Request& request, Scratch& scratch);

  // Gives up on the packets so far. The next update sends every region afresh.
  void Restart();

 private:
  using Entry = Scratch::Entry;
  using Held = Scratch::Held;

  // These two return whether they left anything for later.
  bool CollectEntries(DeltaChains& chains, const TrackPredictor& predictor, const Camera& camera,
                      Scratch& scratch) const;
  static bool FitBudget(DeltaChains& chains, const TrackPredictor& predictor, size_t bits,
                        Scratch& scratch);
  std::span<const ChainPacket> Pack(ChainHeader header, const Request& request, Scratch& scratch);

  std::vector<Held> held_;  // By region.
  uint32_t epoch_ = 0;
  uint32_t sequence_ = 0;
};

}  // namespace phalanx
