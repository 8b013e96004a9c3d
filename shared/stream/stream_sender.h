#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "stream/team_view.h"

namespace phalanx {

// The circle of ground that a client is looking at.
struct Camera {
  Vec2 centre;
  Fixed radius = 16000_fx;  // By default, any whole map.
};

struct StreamPacket {
  uint64_t receipt = 0;  // Never 0. Give it to OnDelivered when the packet is acked.
  std::vector<uint8_t> bytes;
};

// The server's side of one client's stream. It holds no tracks of its own, only references to the
// team's states that the client has or may have.
class StreamSender {
 public:
  // The packets of the view's current update: about `budget` bytes at most. Each region goes as a
  // delta from the last state that the client acked, so a packet needs no other to be decoded.
  std::vector<StreamPacket> Write(TeamView& view, const Camera& camera, size_t budget);

  void OnDelivered(uint64_t receipt);
  // The client lacks its baseline for this region, which therefore starts again from nothing.
  void OnBaselineMissing(uint32_t region);

 private:
  struct Knowledge {
    SharedRegion acked = EmptyRegion();
    UpdateNumber acked_update = 0;
    SharedRegion sent = EmptyRegion();
    UpdateNumber first_sent = 0;  // The client has `sent` once it acks this update or a later one.
    UpdateNumber last_sent = 0;
  };
  struct Pending {
    uint32_t region;
    SharedRegion state;
    int64_t urgency = 0;
    const BitWriter* delta = nullptr;
  };
  struct Flight {
    UpdateNumber update = 0;
    std::vector<std::pair<uint32_t, SharedRegion>> regions;
  };

  std::vector<Pending> FindPending(TeamView& view, const Camera& camera);
  std::vector<StreamPacket> Pack(StreamMoment now, const std::vector<Pending>& chosen, bool all);

  std::vector<Knowledge> known_;        // By region.
  std::map<uint64_t, Flight> flights_;  // By receipt.
  uint64_t next_receipt_ = 1;
};

}  // namespace phalanx
