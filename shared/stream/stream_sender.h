#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "stream/camera.h"
#include "stream/stream_packet.h"
#include "stream/team_view.h"

namespace phalanx {

using StreamPacket = std::vector<uint8_t>;

// The server's side of one client's stream under protocol 1: it picks the regions to send, within a
// byte budget, and each one's baseline. It holds no tracks, only references to the team's region
// states.
//
// A delta from the last acked state depends on no other packet, but repeats each change for a round
// trip. So while the link loses nothing, the baseline is optimistically the last state sent. A loss
// switches to acked baselines for a while, and delays the regions that it touched by a round trip.
class StreamSender {
 public:
  // The packets of the view's current update: about `budget` bytes at most.
  std::vector<StreamPacket> Write(TeamView& view, const Camera& camera, size_t budget);

  void OnAck(const StreamAck& ack);

 private:
  // The states of one region that this client has, or has been sent.
  struct Baselines {
    SharedRegion acked = EmptyRegion();
    UpdateNumber acked_update = 0;
    SharedRegion sent = EmptyRegion();
    UpdateNumber first_sent = 0;  // The client has `sent` once it acks this update or a later one.
    UpdateNumber last_sent = 0;
  };
  struct Pending {
    uint32_t region;
    SharedRegion state;
    int64_t priority = 0;
    const BitWriter* delta = nullptr;
    uint32_t age = 0;  // Of its baseline; 0 for the empty one.
  };
  struct SentPacket {
    std::vector<std::pair<uint32_t, SharedRegion>> regions;
    bool presumed_lost = false;
  };

  bool IsInFlight(const Baselines& known) const;
  void MarkLostBefore(UpdateNumber update);
  std::vector<Pending> FindPending(TeamView& view, const Camera& camera);
  std::vector<StreamPacket> Pack(StreamHeader header, const std::vector<Pending>& chosen);

  UpdateNumber now_ = 0;
  UpdateNumber acked_only_for_ = 0;  // Updates until unacked baselines are used again.
  UpdateNumber restarted_ = 0;
  std::vector<Baselines> known_;  // By region.
  std::vector<uint8_t> held_;     // 0 where the client is sure to have nothing, as in most regions.
  std::map<std::pair<UpdateNumber, uint32_t>, SentPacket>
      unacked_;  // Not acked; by update and index.
};

}  // namespace phalanx
