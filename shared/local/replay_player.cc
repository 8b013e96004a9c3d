#include "local/replay_player.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "lua/script_host.h"
#include "replay/playback.h"
#include "sim/content/pack.h"
#include "sim/core/match_state.h"

namespace phalanx {
namespace {

// How long one update may spend on a seek in a scenario, so that the window still answers.
constexpr std::chrono::milliseconds kSeekingPerUpdate(250);

}  // namespace

ReplayPlayer::ReplayPlayer(std::unique_ptr<World> world, std::optional<Replay> replay,
                           std::function<void(const World&)> after_tick)
    : world_(std::move(world)), replay_(std::move(replay)), after_tick_(std::move(after_tick)) {
  const Settings& settings = world_->pack().settings[0];
  controls_.first = replay_ ? replay_->start.tick : Tick{};
  controls_.last =
      replay_ ? replay_->last_tick() : Tick{} + int64_t{settings.time_limit} * settings.tick_rate;
}

Observer ReplayPlayer::observer() const {
  if (!controls_.fog) return {};
  return {controls_.fog, static_cast<uint8_t>(world_->pack().slots[*controls_.fog].team.index)};
}

absl::Status ReplayPlayer::Advance() {
  if (is_at_end()) return absl::OkStatus();
  if (replay_) {
    PHALANX_RETURN_IF_ERROR(PlayTick(*replay_, *world_));
  } else {
    ScriptHost().Advance(*world_);
  }
  after_tick_(*world_);
  return absl::OkStatus();
}

void ReplayPlayer::Restart() {
  world_ = std::make_unique<World>(world_->shared_pack(), world_->registry(),
                                   world_->Get<Match>().status[0].seed, world_->state().machine());
}

absl::Status ReplayPlayer::Seek(Tick tick) {
  tick = std::clamp(tick, controls_.first, controls_.last);
  fraction_ = kAlmostATick;
  if (replay_) {
    const auto later = std::ranges::upper_bound(replay_->keyframes, tick, {}, &ChunkPlace::tick);
    const ChunkPlace* keyframe = later == replay_->keyframes.begin() ? nullptr : &*std::prev(later);
    if (tick < world_->tick() || (keyframe != nullptr && keyframe->tick > world_->tick())) {
      if (keyframe == nullptr) Restart();  // Tick 0 has no keyframe: it is what a new world holds.
      PHALANX_RETURN_IF_ERROR(Rewind(*replay_, keyframe, *world_));
    }
  } else if (tick < world_->tick()) {
    Restart();
  }
  const auto deadline = std::chrono::steady_clock::now() + kSeekingPerUpdate;
  while (world_->tick() < tick && !is_at_end()) {
    if (!replay_ && std::chrono::steady_clock::now() > deadline) {
      controls_.seek = tick;
      break;
    }
    PHALANX_RETURN_IF_ERROR(Advance());
  }
  return absl::OkStatus();
}

absl::Status ReplayPlayer::Play(double seconds) {
  if (controls_.seek) return Seek(*std::exchange(controls_.seek, std::nullopt));
  if (controls_.paused) return absl::OkStatus();
  for (fraction_ += seconds * controls_.speed * world_->pack().rate().per_second;
       fraction_ >= 1 && !is_at_end(); --fraction_) {
    PHALANX_RETURN_IF_ERROR(Advance());
  }
  if (fraction_ < 1) return absl::OkStatus();
  fraction_ = kAlmostATick;
  return replay_ ? replay_->CheckUndamaged() : absl::OkStatus();
}

absl::Status ReplayPlayer::Update(double seconds) {
  absl::Status status = Play(seconds);
  if (!status.ok()) {
    controls_.paused = true;
    fraction_ = kAlmostATick;
  }
  return status;
}

}  // namespace phalanx
