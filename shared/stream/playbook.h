#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/animation/animation_sets.h"
#include "sim/animation/motion_matching/blend_stack.h"
#include "sim/root_motion/source_pool.h"
#include "stream/track.h"

namespace phalanx {

class Registry;

// What both ends of a stream work out from the pack, so that it need not be sent: where a source
// leads, when a montage ends and how a glow fades. One thread at a time may use it.
class Playbook {
 public:
  // Knows no content: rides lead nowhere and montages never end.
  Playbook() = default;
  // The registry must outlive this.
  Playbook(std::shared_ptr<const Pack> pack, const Registry& registry, int ticks_per_update);

  // All of these take any bytes that a decoder may give.

  // How far a ride has taken its agent by a tick.
  TrackPoint Offset(const Ride& ride, Tick tick) const;
  TrackPoint Locate(const Track& track, StreamMoment now) const {
    return track.At(now.update) + (track.ride ? Offset(track.ride, now.tick) : TrackPoint{});
  }
  bool IsRunning(const Ride& ride, Tick tick) const;
  // The track's montage, or none once it has ended.
  Montage Playing(const Track& track, Tick tick) const;
  bool HasMatcher(uint16_t unit) const {
    return unit < has_matcher_.size() && has_matcher_[unit] != 0;
  }
  // Where a pace has played to by a tick, blending in over the update that told of it; or none.
  PlayingClip Play(const Pace& pace, Tick tick) const;
  // Whether that is within Pace::kError of the truth.
  bool Keeps(const Pace& pace, const PlayingClip& truth, Tick tick) const;
  // The hit glow, so many updates after the one that told of the hit.
  uint8_t Glow(UpdateNumber age) const;

  int ticks_per_update() const { return ticks_per_update_; }

 private:
  // The offsets after 0, 1, 2... ticks, for a ride that heads east.
  const std::vector<Vec2>& PathOf(const Ride& ride) const;

  std::shared_ptr<const Pack> pack_;
  std::optional<AnimationSets> sets_;
  std::optional<Sources> sources_;
  std::vector<uint8_t> has_matcher_;  // By unit.
  int ticks_per_update_ = 3;
  mutable std::unordered_map<uint32_t, std::vector<Vec2>> paths_;
};

}  // namespace phalanx
