#include "viewer/play/scenario_watch.h"

#include <absl/strings/str_split.h>

#include <filesystem>

#include "launch/seed.h"
#include "launch/summary.h"
#include "program/log.h"
#include "state/hash_bytes.h"

namespace phalanx::viewer {
namespace {

constexpr std::chrono::milliseconds kSourcePollPeriod(200);

// Stands in for a battle while the sources have never baked, so that the window can show why.
class BlankSession final : public Session {
 public:
  explicit BlankSession(const Registry& registry) : Session(registry) {
    status_.phase = SessionStatus::Phase::kLoading;
  }

  absl::Status Update(double /*seconds*/) override { return absl::OkStatus(); }
  const Scene& Build(const SceneCamera& /*lens*/) override { return scene(); }
  const Presentation& Present() override { return presentation_; }
  std::vector<InspectedPart> Inspect(uint32_t /*id*/) override { return {}; }
  const Art& art() const override { return art_; }

 private:
  Presentation presentation_;
  Art art_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ScenarioWatch>> ScenarioWatch::Start(const ViewerOptions& options,
                                                                    const Registry& registry,
                                                                    Machine machine) {
  if (options.is_headless())
    return BadInput("--watch needs a window, so it takes no --screenshot or --video");
  if (options.source.empty() || !options.url.empty() || options.source.ends_with(".phr"))
    return BadInput("--watch needs a scenario, and not a replay or a server");
  auto watch = std::make_unique<ScenarioWatch>(options, registry, machine);
  watch->BakeAndReport();
  std::error_code error;
  const bool is_missing =
      options.source.ends_with(".toml") && !std::filesystem::exists(options.source, error);
  if (!watch->sources_.empty() && !is_missing) return watch;
  if (!watch->errors_.empty()) return BadInput(watch->errors_);
  return BadInput(options.source + ": is a built pack; --watch needs the scenario's source");
}

ScenarioWatch::ScenarioWatch(const ViewerOptions& options, const Registry& registry,
                             Machine machine)
    : options_(options),
      registry_(registry),
      machine_(machine),
      blank_(std::make_unique<BlankSession>(registry)),
      wanted_{options.tick.value_or(0)} {}

absl::Status ScenarioWatch::Bake() {
  ScenarioChoice choice = options_.scenario();
  choice.listener.on_source = [this](const std::string& path) { sources_.Add(path); };
  ArtPacks packs;
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(choice, registry_, &packs));
  std::vector<uint64_t> hashes = packs.hashes;
  hashes.push_back(HashBytes(SavePack(*pack)));
  if (hashes == hashes_) return absl::OkStatus();

  PHALANX_ASSIGN_OR_RETURN(const auto slot, ChosenSlot(*pack, options_.slot));
  PHALANX_ASSIGN_OR_RETURN(Art art, packs.Open());
  next_ = std::make_unique<RecordedSession>(
      std::make_unique<World>(pack, registry_, ChooseSeed(options_.seed, *pack, 1), machine_),
      std::nullopt, std::move(art), slot);
  next_->KeepCorpses(options_.bodies);
  *next_->playback() = ResumedPlayback(*next_->playback(), *pack);
  hashes_ = std::move(hashes);
  return absl::OkStatus();
}

// A new battle's controls, set as the old one's were and seeking its tick.
PlaybackControls ScenarioWatch::ResumedPlayback(PlaybackControls fresh, const Pack& pack) {
  if (battle_ != nullptr) {
    const PlaybackControls& old = *battle_->playback();
    const Tick reached = old.seek.value_or(battle_->status().tick);
    const bool has_ended = battle_->status().phase == SessionStatus::Phase::kEnded;
    if (!is_returning_) wanted_ = has_ended ? std::max(wanted_, reached) : reached;
    fresh.paused = old.paused;
    fresh.speed = old.speed;
    if (!old.fog || *old.fog < pack.slots.size()) fresh.fog = old.fog;
  }
  fresh.seek = wanted_;
  return fresh;
}

void ScenarioWatch::BakeAndReport() {
  const absl::Status status = Bake();
  const std::string before = std::exchange(errors_, status.ok() ? "" : Message(status));
  if (errors_ == before || sources_.empty()) return;
  if (status.ok()) Log(LogLevel::kInfo, "the sources have no errors now");
  for (const auto line : absl::StrSplit(errors_, '\n', absl::SkipEmpty()))
    LogLine(LogLevel::kWarning, std::string(line));
}

bool ScenarioWatch::Poll() {
  if (is_returning_ && !battle_->playback()->seek) {
    is_returning_ = false;
    Log(LogLevel::kInfo, "baked, and at tick {} with hash {}", battle_->status().tick.count,
        FormatHash(battle_->hash()));
  }
  if (std::chrono::steady_clock::now() >= next_poll_) {
    if (sources_.Poll()) BakeAndReport();
    next_poll_ = std::chrono::steady_clock::now() + kSourcePollPeriod;
  }
  return next_ != nullptr;
}

Session& ScenarioWatch::NextSession() {
  if (next_ != nullptr) {
    battle_ = std::move(next_);
    is_returning_ = true;
  }
  return battle_ != nullptr ? *battle_ : *blank_;
}

}  // namespace phalanx::viewer
