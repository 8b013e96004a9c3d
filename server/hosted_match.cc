#include "server/hosted_match.h"

#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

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
  SlotAllocator scratch(AllocatorOptionsOf(*world_, {.public_addresses = {Address{}}}));
  return scratch.JoinAll(plan_.roster, {}).status();
}

absl::StatusOr<std::vector<Json>> HostedMatch::Open(const Context& context, int number) {
  PHALANX_RETURN_IF_ERROR(StartRecording(context, number));
  Prepare(context);
  SetOriginOptions(context.options);
  authority_.emplace(*world_, options(), link(), SteadyUnixTime());
  OpenGateway();

  PHALANX_ASSIGN_OR_RETURN(const auto grants, allocator().JoinAll(plan_.roster, SteadyUnixTime()));
  std::vector<Json> players(grants.size());
  std::ranges::transform(grants, players.begin(),
                         [&](const JoinGrant& grant) { return GrantJson(grant, allocator()); });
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

void HostedMatch::SetOriginOptions(const ServerOptions& server) {
  HostOptions& host = options();
  host.min_players =
      server.min_players.value_or(server.lan ? std::min(2U, world_->pack().slots.rows()) : 0);
  std::optional<uint32_t> lobby = server.lobby_seconds;
  if (!plan_.roster.empty()) {
    host.min_players = static_cast<uint32_t>(plan_.roster.size());
    lobby = lobby.value_or(kRosterLobbySeconds);
  }
  if (lobby) host.longest_lobby = std::chrono::seconds(*lobby);
  if (plan_.ticks) host.last_tick = {*plan_.ticks};
  host.journal = recorder_.get();
  host.journal_path = replay_path_;
  host.on_desync = [this](const DesyncReport& report) { WriteDesyncReport(replay_path_, report); };
  host.art = art_.hashes;
  host.art_store = art_.store;
  host.match_name =
      plan_.id.empty() ? std::filesystem::path(replay_path_).stem().string() : plan_.id;
}

bool HostedMatch::MakeTick(NetTime now) {
  if (!authority_->Advance(now)) return false;
  WatchRecorder(now);
  return true;
}

HttpResponse HostedMatch::Control(const std::string& name) {
  const Phase before = phase();
  const bool done =
      name == "checkpoint" ? before != Phase::kEnded : authority_->SetPaused(name == "pause");
  if (!done)
    return HttpResponse::Error(409,
                               fmt::format("cannot {} in the phase '{}'", name, NameOf(before)));
  if (name == "checkpoint" && !recorder_->Checkpoint(*world_))
    return HttpResponse::Error(503, "the disk is behind or is taking another keyframe; try again");
  return HttpResponse::Of({{"tick", world_->tick().count}});
}

void HostedMatch::WatchRecorder(NetTime now) {
  using enum Recorder::Health;
  const Recorder::Health health = recorder_->health();
  metrics().ObserveJournal(recorder_->waiting_bytes(), health == kLagging, health == kFailed, now);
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
  const HostCounts totals = counts();
  PrintSummary({{"role", "origin"}, {"replay", replay_path_}},
               fmt::format("{} commands accepted and {} refused; {} ticks late\nreplay: {}",
                           totals.commands, totals.refused, totals.late_ticks, replay_path_));
  return recorded;
}

}  // namespace phalanx
