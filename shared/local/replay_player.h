#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "replay/replay.h"
#include "sim/world.h"
#include "stream/audience.h"

namespace phalanx {

struct PlaybackControls {
  Tick first;
  Tick last;
  bool paused = false;
  float speed = 1;
  std::optional<Tick> seek;     // Where to be after the next update.
  std::optional<uint16_t> fog;  // The slot to see as.
};

// Plays a replay against the clock or, without one, a scenario that plays by itself. A scenario has
// no keyframes, so a seek in it may take many updates, and one backwards starts from the first
// tick.
class ReplayPlayer {
 public:
  // `after_tick` follows each tick that it makes, also within a seek.
  ReplayPlayer(std::unique_ptr<World> world, std::optional<Replay> replay,
               std::function<void(const World&)> after_tick);

  // Does what the controls say. After a failure it is paused, and its world can still be drawn.
  absl::Status Update(double seconds);
  // Makes one tick, unless it is at the end.
  absl::Status Advance();

  PlaybackControls& controls() { return controls_; }
  const PlaybackControls& controls() const { return controls_; }
  // A seek may replace it.
  const World& world() const { return *world_; }
  World& world() { return *world_; }
  const std::optional<Replay>& replay() const { return replay_; }
  bool is_at_end() const { return replay_ ? world_->tick() >= controls_.last : world_->ended(); }
  // The share of a tick that has passed since the world's last.
  Fixed fraction() const { return Fixed::FromRaw(static_cast<int64_t>(fraction_ * Fixed::kOne)); }
  // The slot and the team whose view the controls choose.
  Observer observer() const;

 private:
  // A battle that stands still shows its tick, and not the one before.
  static constexpr double kAlmostATick = 0.99;

  absl::Status Seek(Tick tick);
  absl::Status Play(double seconds);
  void Restart();

  std::unique_ptr<World> world_;
  std::optional<Replay> replay_;
  std::function<void(const World&)> after_tick_;
  PlaybackControls controls_;
  double fraction_ = kAlmostATick;
};

}  // namespace phalanx
