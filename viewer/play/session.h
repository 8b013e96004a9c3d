#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/presenter.h"
#include "io/status.h"
#include "local/replay_player.h"
#include "scene/hero_status.h"
#include "scene/scene_builder.h"
#include "stream/match_result.h"
#include "stream/slot_economy.h"
#include "viewer/play/banner_tracker.h"
#include "viewer/play/inspection.h"
#include "viewer/play/options.h"

namespace phalanx::viewer {

// The match's status for the player or spectator, for the panels to show.
struct SessionStatus {
  enum class Phase : uint8_t { kConnecting, kLoading, kPlaying, kEnded };

  Phase phase = Phase::kConnecting;
  Tick tick;
  std::optional<uint16_t> slot;       // Whose squads it may order.
  std::optional<uint8_t> team;        // The team whose view it has.
  bool is_streamed = false;           // It then knows only the agents round its camera.
  std::optional<MatchResult> result;  // Once it has ended.
  std::vector<SquadSummary> squads;
  std::vector<TrackedBanner> banners;
  std::optional<HeroStatus> hero;
  SlotEconomy economy;
  size_t art_packs = 0;          // Of a live match,
  size_t art_packs_missing = 0;  // and how many of them are still to come.

  // Totals of a live match.
  uint64_t connections_lost = 0;
  uint64_t bytes_received = 0;
  uint64_t corrections = 0;
  float round_trip_ms = 0;
};

struct HeardLine {
  ChatLine line;
  double age = 0;  // In seconds.
};

// A battle that is being watched: a live match or a recording.
class Session {
 public:
  virtual ~Session() = default;

  // After a failure it stands still, and can still be drawn.
  virtual absl::Status Update(double seconds) = 0;
  virtual const Scene& Build(const SceneCamera& lens) = 0;
  // These two need a scene with a pack.
  virtual const Presentation& Present() = 0;
  virtual std::vector<InspectedPart> Inspect(uint32_t id) = 0;
  virtual const Art& art() const = 0;

  virtual void Skip() { presenter_.Skip(); }
  virtual void Order(const Command& /*command*/) {}
  virtual void Steer(const HeroInput& /*input*/) {}
  virtual std::vector<Vec3> PreviewSkill(uint32_t /*skill*/, Vec2 /*aim*/) { return {}; }
  virtual void Look(const Camera& /*camera*/) {}
  virtual void Say(const ChatLine& /*line*/) {}
  virtual void SetReady(bool /*ready*/) {}
  // Null unless it is a live match under protocol 2.
  virtual const Roster* roster() const { return nullptr; }
  // Null for a live match.
  virtual PlaybackControls* playback() { return nullptr; }
  // The world that orders go to. Null unless this is a lockstep client.
  virtual const World* world() const { return nullptr; }

  void Direct(const TimelineFrame& frame) { builder_.Direct(*scene().pack, frame); }
  void KeepCorpses(size_t budget) { builder_.KeepCorpses(budget); }

  const SessionStatus& status() const { return status_; }
  const Scene& scene() const { return builder_.scene(); }
  const Inspector& inspector() const { return inspector_; }
  const UnitMeshes* meshes() const { return builder_.meshes(); }
  // The chat and pings of the last seconds, oldest first.
  const std::vector<HeardLine>& heard() const { return heard_; }
  // Adds a notice of the viewer's own, in English. The panel that shows it translates it.
  void Notify(std::string text) { notices_.push_back(std::move(text)); }
  // Whether the match has the orders that rules 2 added, such as `form` and `stance`.
  bool has_rules_2() const { return scene().pack != nullptr && scene().pack->rules() >= 2; }
  // The same, and it tells the player if not.
  bool RequireRules2() {
    if (!has_rules_2()) Notify("That order needs a match with rules = 2");
    return has_rules_2();
  }
  // The notices since the last call.
  std::vector<std::string> TakeNotices() { return std::exchange(notices_, {}); }

 protected:
  explicit Session(const Registry& registry)
      : builder_(registry),
        presenter_([this](const TimelineAsset& asset) { return HasAsset(asset); }) {}

  // The viewer makes its own effects and plays no cues, so a timeline waits only for figures.
  bool HasAsset(const TimelineAsset& asset) const {
    return asset.kind != TimelineAsset::Kind::kFigure || status_.art_packs_missing == 0 ||
           art().FigureOf(asset.name) != nullptr;
  }

  SceneBuilder builder_;
  Presenter presenter_;
  Inspector inspector_;
  BannerTracker banner_tracker_;
  SessionStatus status_;
  std::vector<std::string> notices_;
  std::vector<HeardLine> heard_;
};

// The player slot that --slot names, if it names one.
absl::StatusOr<std::optional<uint16_t>> ChosenSlot(const Pack& pack, const std::string& name);

// The player slot to play with no --slot: the first that has a hero, or else an army, or else the
// first.
uint16_t DefaultSlot(const Pack& pack);

// What the command line names. The registry and the machine's threads must outlive it.
absl::StatusOr<std::unique_ptr<Session>> OpenSession(const ViewerOptions& options,
                                                     const Registry& registry, Machine machine);

}  // namespace phalanx::viewer
