#pragma once

#include "replay/replay.h"
#include "viewer/play/corpse_scout.h"
#include "viewer/play/session.h"

namespace phalanx::viewer {

// Where to start playing so that a picture of `tick` has the blasts and the traces that lead to it.
inline Tick LeadInTo(Tick tick, TickRate rate) {
  return tick + -std::min<int64_t>(tick.count, rate.Ticks(ToFixed(SceneBlast::kSeconds)));
}

// A replay, or a scenario that plays by itself, as the viewer shows it.
class RecordedSession final : public Session {
 public:
  RecordedSession(std::unique_ptr<World> world, std::optional<Replay> replay, Art art,
                  std::optional<uint16_t> fog);

  // Plays on to a tick as if it had been watched, with an agent inspected.
  absl::Status PlayTo(Tick tick, std::optional<uint32_t> inspected);

  // Finds the bodies from before the present tick now, for a picture. Otherwise they appear over
  // the next frames.
  void AwaitCorpses();

  uint64_t hash() const { return player_.world().hash(); }

  absl::Status Update(double seconds) override;
  const Scene& Build(const SceneCamera& lens) override;
  const Presentation& Present() override;
  std::vector<InspectedPart> Inspect(uint32_t id) override;
  const Art& art() const override { return art_; }
  PlaybackControls* playback() override { return &player_.controls(); }

 private:
  void AfterTick(const World& world);
  void Report(double seconds = 0);
  void Scout(int64_t agent_ticks);

  ReplayPlayer player_;
  std::optional<CorpseScout> scout_;  // With a replay.
  Art art_;
};

}  // namespace phalanx::viewer
