#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "stream/track.h"

namespace phalanx {

// One agent as a streamed client knows it.
struct SeenAgent {
  uint32_t alias = 0;
  uint16_t unit = 0;
  uint8_t team = 0;
  Vec2 position;
  Vec2 step;       // How far it moves in one update.
  Fixed altitude;  // Its z while it is in the air; 0 on the ground, which the pack describes.
  Angle yaw;
  Fixed health;  // From 0 (dying) to 1.
  Montage montage;
};

// The client's side of a stream. Packets may come in any order, or not at all.
class StreamReceiver {
 public:
  // False if the packet is malformed. Adds to `missing` the regions whose baseline is gone; the
  // sender must hear of them reliably.
  [[nodiscard]] bool Read(std::span<const uint8_t> packet, std::vector<uint32_t>& missing);

  // The newest update of which anything has arrived.
  StreamMoment now() const { return now_; }
  // Whether every region is known as of now(), and so within the stream's bounds of error.
  bool IsCurrent() const { return packets_expected_ != 0 && packets_heard_ == packets_expected_; }

  // Every agent in view at now(), by rising alias. Regions that are late are extrapolated.
  std::vector<SeenAgent> Agents() const;
  // A quick count. An agent that is changing region may be counted twice.
  size_t CountLiving() const;

 private:
  struct Version {
    UpdateNumber update;
    SharedRegion state;
  };
  using History = std::vector<Version>;  // Oldest first.

  static void Store(History& history, UpdateNumber baseline, Version version);

  StreamMoment now_;
  uint32_t packets_heard_ = 0;     // Of the newest update.
  uint32_t packets_expected_ = 0;  // 0 until its last packet says.
  std::map<uint32_t, History> regions_;
};

}  // namespace phalanx
