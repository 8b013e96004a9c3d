#include "server/hosted_match.h"

#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "launch/seed.h"
#include "program/log.h"
#include "server/match_files.h"

namespace phalanx {
namespace {

constexpr NetTime kRosterLobby = std::chrono::seconds(60);

}  // namespace

absl::StatusOr<std::unique_ptr<HostedMatch>> HostedMatch::Bake(MatchPlan plan,
                                                               const Registry& registry,
                                                               Machine machine) {
  auto match = std::make_unique<HostedMatch>();
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(plan.scenario, registry, &match->art_));
  match->world_ = std::make_unique<World>(pack, registry,
                                          ChooseSeed(plan.seed, *pack, SecureRandom64()), machine);
  match->plan_ = std::move(plan);
  PHALANX_RETURN_IF_ERROR(match->CheckRoster());
  return match;
}

absl::StatusOr<std::unique_ptr<HostedMatch>> HostedMatch::Resume(
    const std::string& path, MatchPlan plan, const Registry& registry, Machine machine,
    std::optional<Promotion> promotion) {
  const std::shared_ptr<PackStore> inherited_art = promotion ? promotion->art_store : nullptr;
  auto match = std::make_unique<HostedMatch>();
  PHALANX_ASSIGN_OR_RETURN(match->resumed_,
                           ResumedMatch::Read(path, registry, machine, std::move(promotion)));
  if (!match->resumed_) return nullptr;
  const ReplayStart& start = match->resumed_->replay.start;
  match->world_ = std::move(match->resumed_->world);
  match->art_ = ArtInCache(start.art);
  if (inherited_art) match->art_.store = inherited_art;
  // A build's art is in its own folder, and a lost cache can be baked again.
  ScenarioChoice source = plan.scenario;
  source.rules = std::to_string(start.rules);
  if (ArtPacks named; !source.name.empty() && LoadScenario(source, registry, &named).ok())
    match->art_.store = named.store;
  match->plan_ = std::move(plan);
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
  SetTerms(context.options);
  SetOriginOptions();
  resumed_.reset();
  authority_.emplace(*world_, options(), link(), SteadyUnixTime());
  OpenGateway();

  PHALANX_ASSIGN_OR_RETURN(const auto grants, allocator().JoinAll(plan_.roster, SteadyUnixTime()));
  std::vector<Json> players(grants.size());
  std::ranges::transform(grants, players.begin(),
                         [&](const JoinGrant& grant) { return GrantJson(grant, allocator()); });
  return players;
}

absl::Status HostedMatch::StartRecording(const Context& context, int number) {
  const RecorderOptions recording = JournalOptions(context.keys, art_.hashes);
  if (resumed_) {
    replay_path_ = resumed_->replay.file.path();
    PHALANX_ASSIGN_OR_RETURN(recorder_, Recorder::Resume(resumed_->replay, recording));
    Log(LogLevel::kInfo, "resuming {} after tick {}", replay_path_, world_->tick().count);
    return absl::OkStatus();
  }
  PHALANX_ASSIGN_OR_RETURN(replay_path_, ChooseReplayPath(context.options, plan_, number));
  // All that --resume can find here is a file that was cut before its first tick.
  const IfExists if_exists = ReplaceIf(context.options.force || context.options.resume);
  PHALANX_ASSIGN_OR_RETURN(recorder_,
                           Recorder::Create(replay_path_, if_exists, *world_, recording));
  return absl::OkStatus();
}

// A resumed match keeps its terms. The command line can change those that came from a command line.
void HostedMatch::SetTerms(const ServerOptions& server) {
  HostOptions& host = options();
  host.match_name =
      plan_.id.empty() ? std::filesystem::path(replay_path_).stem().string() : plan_.id;
  if (resumed_) resumed_->Configure(host);
  host.waits_for_ready |= server.wait_for_ready;
  if (host.from_matchmaker) return;
  host.from_matchmaker = plan_.from_matchmaker;
  if (server.lan) host.min_players = std::min(2U, world_->pack().slots.rows());
  if (server.min_players) host.min_players = *server.min_players;
  if (!plan_.roster.empty()) {
    host.min_players = static_cast<uint32_t>(plan_.roster.size());
    host.longest_lobby = kRosterLobby;
  }
  if (server.lobby_seconds) host.longest_lobby = std::chrono::seconds(*server.lobby_seconds);
  if (plan_.ticks) host.last_tick = {*plan_.ticks};
}

void HostedMatch::SetOriginOptions() {
  HostOptions& host = options();
  host.journal = recorder_.get();
  host.journal_path = replay_path_;
  host.on_desync = [this](const DesyncReport& report) { WriteDesyncReport(replay_path_, report); };
  host.art = art_.hashes;
  host.art_store = art_.store;
}

uint64_t HostedMatch::Commit() {
  authority_->TakeRequests();
  return authority_->journal().sequence();
}

bool HostedMatch::MakeTick(NetTime now) {
  const bool ticked = authority_->Advance(now);
  if (!ticked) recorder_->CatchUp();
  WatchRecorder(now);
  return ticked;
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
  if (is_superseded()) {
    Commit();
    return IoFailure("a standby has taken the match over, so this server stands down");
  }
  absl::Status recorded = recorder_->Finish(*world_);
  if (recorded.ok()) FitReplayForRelease1(replay_path_, world_->pack());
  const HostCounts totals = counts();
  PrintSummary({{"role", "origin"}, {"replay", replay_path_}},
               fmt::format("{} commands accepted and {} refused; {} ticks late\nreplay: {}",
                           totals.commands, totals.refused, totals.late_ticks, replay_path_));
  return recorded;
}

}  // namespace phalanx
