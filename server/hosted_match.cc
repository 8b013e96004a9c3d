#include "server/hosted_match.h"

#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "launch/summary.h"
#include "program/installation.h"
#include "program/log.h"
#include "replay/playback.h"
#include "server/match_files.h"

namespace phalanx {
namespace {

constexpr uint32_t kRosterLobbySeconds = 60;

}  // namespace

absl::StatusOr<std::unique_ptr<HostedMatch>> HostedMatch::Load(MatchPlan plan,
                                                               const std::string& resume,
                                                               const Registry& registry,
                                                               Machine machine) {
  auto match = std::make_unique<HostedMatch>();
  if (!resume.empty()) {
    PHALANX_ASSIGN_OR_RETURN(match->unfinished_, ReadUnfinished(resume));
  }
  if (const std::optional<Replay>& replay = match->unfinished_) {
    PHALANX_ASSIGN_OR_RETURN(match->world_,
                             SeekTo(*replay, replay->last_tick(), registry, machine));
    match->art_ = ArtPacks::InCache(replay->start.art);
    // A build's art is in its own folder, and a lost cache can be baked again.
    ScenarioChoice source = plan.scenario;
    source.rules = std::to_string(replay->start.rules);
    if (ArtPacks named; !source.name.empty() && LoadScenario(source, registry, &named).ok())
      match->art_.store = named.store;
  } else {
    if (plan.scenario.name.empty()) return BadInput("a new match needs a SCENARIO");
    PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(plan.scenario, registry, &match->art_));
    match->world_ = std::make_unique<World>(
        pack, registry, ChooseSeed(plan.seed, *pack, SecureRandom64()), machine);
  }
  match->plan_ = std::move(plan);
  PHALANX_RETURN_IF_ERROR(match->CheckRoster());
  return match;
}

// Tries the roster on a scratch SlotAllocator, so that a bad roster leaves no file behind.
absl::Status HostedMatch::CheckRoster() const {
  SlotAllocator allocator(AllocatorOptionsOf(*world_, {.public_addresses = {Address{}}}));
  return allocator.JoinAll(plan_.roster, {}).status();
}

absl::StatusOr<std::vector<Json>> HostedMatch::Open(const Context& context, int number) {
  PHALANX_RETURN_IF_ERROR(StartRecording(context, number));
  if (plan_.id.empty()) plan_.id = std::filesystem::path(replay_path_).stem().string();
  metrics_ = &context.metrics;
  prints_json_ = context.options.json;
  host_.emplace(*world_, MakeHostOptions(context), context.send, SteadyUnixTime());
  metrics_->OnMatchStarted(world_->pack().rate().per_second);

  SlotAllocator& allocator = host_->allocator();
  PHALANX_ASSIGN_OR_RETURN(const auto grants, allocator.JoinAll(plan_.roster, SteadyUnixTime()));
  std::vector<Json> players(grants.size());
  std::ranges::transform(grants, players.begin(),
                         [&](const JoinGrant& grant) { return GrantJson(grant, allocator); });
  return players;
}

absl::Status HostedMatch::StartRecording(const Context& context, int number) {
  PHALANX_ASSIGN_OR_RETURN(replay_path_, unfinished_
                                             ? unfinished_->file.path()
                                             : ChooseReplayPath(context.options, plan_, number));
  const RecorderOptions recording{.journal = true,
                                  .release = ReleaseVersion(),
                                  .signing_key = context.keys.signing,
                                  .art = art_.hashes};
  if (const std::optional<Replay> replay = std::exchange(unfinished_, std::nullopt)) {
    PHALANX_ASSIGN_OR_RETURN(recorder_, Recorder::Resume(*replay, recording));
    Log(LogLevel::kInfo, "resuming {} after tick {}", replay_path_, world_->tick().count);
    return absl::OkStatus();
  }
  // All that --resume can find here is a file that was cut before its first tick.
  const IfExists if_exists = ReplaceIf(context.options.force || context.options.resume);
  PHALANX_ASSIGN_OR_RETURN(recorder_,
                           Recorder::Create(replay_path_, if_exists, *world_, recording));
  return absl::OkStatus();
}

HostOptions HostedMatch::MakeHostOptions(const Context& context) {
  const ServerOptions& options = context.options;
  uint32_t min_players =
      options.min_players.value_or(options.lan ? std::min(2U, world_->pack().slots.rows()) : 0);
  std::optional<uint32_t> lobby = options.lobby_seconds;
  if (!plan_.roster.empty()) {
    min_players = static_cast<uint32_t>(plan_.roster.size());
    lobby = lobby.value_or(kRosterLobbySeconds);
  }
  return {
      .token_key = context.keys.token,
      .public_addresses = context.public_addresses,
      .tokens_since = context.idle_since,
      .timeout_seconds = options.client_timeout,
      .min_players = min_players,
      .longest_lobby = lobby ? NetTime(std::chrono::seconds(*lobby)) : NetTime::max(),
      .last_tick = plan_.ticks ? Tick{*plan_.ticks} : Tick::Never(),
      .updates_per_second = options.update_hz,
      .stream_bytes_per_second = size_t{options.stream_kbit_s} * 1000 / 8,
      .observer = metrics_,
      .journal = recorder_.get(),
      .journal_path = replay_path_,
      .on_desync = [this](const DesyncReport& report) { WriteDesyncReport(replay_path_, report); },
      .log =
          [](bool warning, const std::string& line) {
            LogLine(warning ? LogLevel::kWarning : LogLevel::kInfo, line);
          },
      .art = art_.hashes,
      .art_store = art_.store};
}

void HostedMatch::Advance() {
  const NetTime start = SteadyUnixTime();
  const bool ticked = host_->Advance(start);
  metrics_->Starting("sending");
  host_->Flush(SteadyUnixTime());
  metrics_->Starting({});
  if (!ticked) return;
  const NetTime now = SteadyUnixTime();
  metrics_->OnTick(now - start);
  tick_milliseconds_.push_back(std::chrono::duration<double, std::milli>(now - start).count());
  WatchRecorder(now);
}

void HostedMatch::WatchRecorder(NetTime now) {
  using enum Recorder::Health;
  const Recorder::Health health = recorder_->health();
  metrics_->ObserveJournal(recorder_->waiting_bytes(), health == kLagging, health == kFailed, now);
  if (std::exchange(recorder_health_, health) == health) return;
  if (health == kFailed) {
    Log(LogLevel::kError, "the recording has stopped and the match goes on: {}",
        Message(recorder_->status()));
  } else if (health == kLagging) {
    Log(LogLevel::kWarning,
        "the disk is behind: a crash now could lose ticks that clients have seen");
  } else {
    Log(LogLevel::kInfo, "the recording has caught up");
  }
}

absl::Status HostedMatch::Finish() {
  absl::Status recorded = recorder_->Finish(*world_);
  const HostCounts counts = host_->counts();
  if (prints_json_) {
    Json json = SummaryJson(*world_);
    json["tick_ms"] = TickTimesJson(tick_milliseconds_);
    json["late_ticks"] = counts.late_ticks;
    json["slipped_ticks"] = counts.slipped_ticks;
    json["commands"] = counts.commands;
    json["refused"] = counts.refused;
    json["desyncs"] = counts.desyncs;
    json["replay"] = replay_path_;
    json["match"] = plan_.id;
    fmt::print("{}\n", DumpJson(json));
  } else {
    fmt::print("{}{} commands accepted and {} refused; {} ticks late\nreplay: {}\n",
               SummaryText(*world_), counts.commands, counts.refused, counts.late_ticks,
               replay_path_);
  }
  std::fflush(stdout);
  return recorded;
}

}  // namespace phalanx
