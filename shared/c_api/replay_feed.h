#pragma once

#include <string>

#include "c_api/feed.h"
#include "c_api/frame_clock.h"
#include "local/replay_player.h"

namespace phalanx::c_api {

// A replay, played by the clock as it is polled.
class ReplayFeed final : public Feed {
 public:
  ReplayFeed(const FeedContext& context, Replay replay, Art art);

  // It brings no events.
  void Seek(Tick tick);
  PlaybackControls& controls() { return player_.controls(); }

  void Poll() override;
  phalanx_standing Standing() const override;
  const std::string& error() const override { return error_; }
  const Pack* pack() const override { return &player_.world().pack(); }

  const Art& art() const override { return art_; }
  const World* world() const override { return &player_.world(); }
  Observer observer() const override { return player_.observer(); }
  TickTime DrawnTime() const override { return {player_.world().tick(), player_.fraction()}; }
  ScriptDisplay script_display() const override { return ScriptDisplayOf(state(), observer()); }
  std::vector<SquadSummary> Squads() const override {
    return SummariseSquads(state(), observer().slot, observer().team);
  }
  std::vector<SquadBanner> Banners() const override {
    return BannersFor(state(), observer().slot, observer().team);
  }
  SlotEconomy economy() const override;
  Tick respawn_due() const override;
  std::optional<MatchResult> result() const override;

  const Scene& Build(SceneBuilder& builder, const SceneCamera& lens) override {
    return builder.Build(player_.world(), art_, player_.fraction(), observer().team, lens);
  }
  std::optional<AgentMotion> MotionOf(const SceneBuilder& builder, uint32_t id) const override {
    return builder.MotionOf(player_.world(), id);
  }

 private:
  const State& state() const { return player_.world().state(); }
  void AfterTick(const World& made);

  const FeedContext context_;
  const EventSubscription subscription_;
  const Art art_;
  FrameClock clock_;
  std::optional<NetTime> last_poll_;
  bool is_seeking_ = false;
  uint64_t hashes_checked_ = 0;
  std::string error_;
  ReplayPlayer player_;
};

}  // namespace phalanx::c_api
