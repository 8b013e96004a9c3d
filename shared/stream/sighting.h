#pragma once

#include <cstdint>

#include "state/handles.h"
#include "stream/playbook.h"

namespace phalanx {

// The truth about one agent that a team can see. A stream is made from these and nothing else, so
// it cannot tell of an agent that is hidden.
struct Sighting {
  AgentId id;  // It stays on the server.
  Vec2 position;
  Fixed altitude;  // As in Track.
  Montage montage;
  Ride ride;           // The source that moves it most.
  PlayingClip stride;  // The newest that motion matching plays, if any.
  Angle yaw;
  uint16_t unit = 0;
  uint8_t team = 0;
  uint8_t health = 0;  // As in Track.
  uint8_t glow = 0;
  Looks looks;
};

// Gives the track that `old` becomes: itself for as long as it is within the precision's bounds.
// `before` is where the agent was at the update before `now`.
Track Follow(const Playbook& playbook, const Track& old, uint32_t alias, const Sighting& truth,
             Vec2 before, Precision precision, StreamMoment now);

// Where the anchor is likeliest to be when `old` gives way to a track with this velocity and ride.
TrackPoint ExpectedAnchor(const Playbook& playbook, const Track& old, const Track& track,
                          Precision precision, StreamMoment now);

}  // namespace phalanx
