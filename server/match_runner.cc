#include "server/match_runner.h"

#include <malloc.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "bake/bind/rules_choice.h"
#include "program/log.h"
#include "server/match_views.h"
#include "server/stop_signals.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

constexpr uint32_t kMatchmakerLingerSeconds = 60;
constexpr NetTime kLoadRetry = std::chrono::seconds(2);

}  // namespace

MatchRunner::~MatchRunner() {
  if (match_) WithdrawFromRoutes();
}

absl::Status MatchRunner::LoadFirst() {
  if (role_ != ServerRole::kOrigin && !options_.scenario.rules.empty()) {
    PHALANX_ASSIGN_OR_RETURN(relay_rules_, ParseRules(options_.scenario.rules, registry_));
  }
  PHALANX_ASSIGN_OR_RETURN(recordings_, FindRecordingStart(options_));
  const MatchPlan plan = MatchPlan::Of(options_);
  if (role_ == ServerRole::kOrigin && !recordings_.resumed.empty()) {
    PHALANX_ASSIGN_OR_RETURN(
        first_, HostedMatch::Resume(recordings_.resumed, plan, registry_, process_.machine()));
  }
  first_is_resumed_ = first_ != nullptr;
  if (!first_is_resumed_ && !options_.scenario.name.empty()) {
    PHALANX_ASSIGN_OR_RETURN(first_, HostedMatch::Bake(plan, registry_, process_.machine()));
  }
  return absl::OkStatus();
}

absl::Status MatchRunner::OpenFirst(NetTime listening_since) {
  idle_since_ = listening_since;
  // Under Agones a scenario waits for its allocation, and has been loaded only to check it.
  if (process_.agones() != nullptr && !first_is_resumed_) first_.reset();
  return first_ ? Open(std::move(first_)).status() : absl::OkStatus();
}

void MatchRunner::Step(NetTime now) {
  stopping_ = stopping_ || StopSignalCount() > 0;
  Agones* const agones = process_.agones();
  if (match_) {
    Play();
  } else if (is_leaving() || done_) {
    done_ = true;
  } else if (role_ != ServerRole::kOrigin) {
    EndIfFailed(FollowUpstream());
  } else if (!options_.scenario.name.empty() && (agones == nullptr || agones->is_allocated())) {
    if (now >= next_load_) OpenScenario();
  }
  Publish();
}

void MatchRunner::EndIfFailed(const absl::Status& status) {
  status_.Update(status);
  done_ = done_ || !status.ok();
}

void MatchRunner::Drain() {
  draining_ = true;
  if (match_) match_->NoteDraining();
}

void MatchRunner::Stop() {
  stopping_ = true;
  if (match_) match_->Stop();
}

absl::StatusOr<std::unique_ptr<HostedMatch>> MatchRunner::Bake(MatchPlan plan) {
  Publish(/*loading=*/true);
  return HostedMatch::Bake(std::move(plan), registry_, process_.machine());
}

void MatchRunner::SetMatch(std::unique_ptr<ServedMatch> match) {
  ++matches_;
  match_ = std::move(match);
  // With --repeat the process stays, and so does the result.
  const bool awaits_reader = match_->is_from_matchmaker() && !options_.repeat;
  linger_ = std::chrono::seconds(
      options_.linger_seconds.value_or(awaits_reader ? kMatchmakerLingerSeconds : 0));
  Publish();
  process_.routes().SetAllocator(&match_->allocator(), role_ == ServerRole::kOrigin);
  const Pack& pack = match_->world().pack();
  Log(LogLevel::kInfo, "{} {} with {} agents on UDP {}, which clients reach as {}",
      role_ == ServerRole::kOrigin ? "hosting" : "relaying", pack.Read(pack.settings[0].name),
      pack.AgentCapacity(), process_.addresses().udp.ToString(),
      process_.addresses().public_udp[0].ToString());
}

absl::StatusOr<std::vector<Json>> MatchRunner::Open(std::unique_ptr<HostedMatch> match) {
  PHALANX_ASSIGN_OR_RETURN(std::vector<Json> grants, match->Open(process_.MatchContext(idle_since_),
                                                                 recordings_.done + matches_ + 1));
  const std::string replay = match->replay_path();
  draining_ |= match->is_draining();
  SetMatch(std::move(match));
  Log(LogLevel::kInfo, "recording to {}", replay);
  return grants;
}

absl::Status MatchRunner::FollowUpstream() {
  if (!loading_) {
    std::unique_ptr<StandbyJournal> journal;
    if (role_ == ServerRole::kStandby) {
      PHALANX_ASSIGN_OR_RETURN(journal, StandbyJournal::Open(options_.record, options_.resume,
                                                             JournalOptions(process_.keys())));
    }
    loading_ =
        std::make_unique<RelayedMatch>(options_, process_.keys(), registry_, relay_rules_,
                                       process_.machine(), process_.loop(), std::move(journal));
    relayed_ = loading_.get();
  }
  Publish(/*loading=*/true);
  PHALANX_ASSIGN_OR_RETURN(const bool is_loaded, loading_->Load());
  process_.routes().metrics().ObserveUpstream(loading_->health());
  if (!is_loaded) return absl::OkStatus();
  loading_->Open(process_.MatchContext(idle_since_));
  SetMatch(std::move(loading_));
  return absl::OkStatus();
}

// The scenario loaded when the server started, so a failure now is one that may pass, such as a
// full disk or a file that is being replaced.
void MatchRunner::OpenScenario() {
  absl::StatusOr<std::unique_ptr<HostedMatch>> match = Bake(MatchPlan::Of(options_));
  const absl::Status opened = match.ok() ? Open(*std::move(match)).status() : match.status();
  if (opened.ok()) return;
  Log(LogLevel::kError, "the next match did not start, and will be tried again: {}",
      Message(opened));
  next_load_ = SteadyUnixTime() + kLoadRetry;
}

// The first signal ends the match and waits for the clients to be told. A second exits at once.
void MatchRunner::Play() {
  if (stopping_ || (draining_ && match_->phase() == Phase::kLobby)) match_->Stop();
  match_->Advance();
  if (match_->is_abandoned()) {
    // With --repeat, a relay whose upstream has gone on to another match follows that one.
    const absl::Status cause = match_->Finish();
    if (!options_.repeat) status_.Update(cause);
    if (options_.repeat && !cause.ok()) LogLine(LogLevel::kWarning, Message(cause));
  } else {
    if (match_->phase() != Phase::kEnded) return;
    if (!ended_) {
      if (!match_->IsReplicated(match_->Commit())) return;
      Publish(/*loading=*/true);
      status_.Update(match_->Finish());
      Json result = ResultJson(match_->world(), match_->players());
      result["match"] = match_->id();
      process_.routes().PublishResult(std::move(result));
      ended_ = SteadyUnixTime();
    }
    const bool lingers = !stopping_ && SteadyUnixTime() - *ended_ < linger_;
    // Players who leave after the end are journalled too, and a request may be waiting behind that.
    const bool can_close =
        !lingers && match_->IsFinished() && match_->IsReplicated(match_->Commit());
    if (!can_close && StopSignalCount() < 2) return;
  }
  CloseMatch();
}

// The routes outlive the match. They have its allocator, and requests that wait for its journal.
void MatchRunner::WithdrawFromRoutes() {
  process_.routes().SetAllocator(nullptr);
  process_.routes().tick_requests().AnswerHandled();
}

void MatchRunner::CloseMatch() {
  WithdrawFromRoutes();
  match_.reset();
  relayed_ = nullptr;
  idle_since_ = SteadyUnixTime();
  ended_.reset();
#ifdef __GLIBC__
  malloc_trim(0);  // Otherwise each thread's malloc arena would stay at its peak size.
#endif
  done_ = !options_.repeat || is_leaving();
}

absl::Status MatchRunner::Promote() {
  absl::Status resumed = ResumeAsOrigin();
  EndIfFailed(resumed);
  return resumed;
}

absl::Status MatchRunner::ResumeAsOrigin() {
  Publish(/*loading=*/true);
  WithdrawFromRoutes();
  Promotion promotion = relayed_->Promote();
  retired_fetcher_.emplace(std::exchange(relayed_, nullptr)->ReleaseFetcher());
  loading_.reset();
  match_.reset();
  role_ = ServerRole::kOrigin;
  idle_since_ = SteadyUnixTime();
  process_.routes().metrics().ForgetUpstream();
  PHALANX_ASSIGN_OR_RETURN(std::unique_ptr<HostedMatch> match,
                           HostedMatch::Resume(options_.record, MatchPlan::Of(options_), registry_,
                                               process_.machine(), std::move(promotion)));
  if (!match) return IoFailure(options_.record + ": the standby's journal has gone");
  return Open(std::move(match)).status();
}

void MatchRunner::Publish(bool loading) {
  ServerReport report{.role = role_,
                      .draining = is_leaving(),
                      .in_sync = relayed_ != nullptr && relayed_->is_in_sync(),
                      .time = SteadyUnixTime(),
                      .loading = loading};
  if (match_) {
    const World& world = match_->world();
    const auto& alive = world.Get<Match>().alive;
    report.phase = match_->phase();
    report.match = match_->id();
    report.epoch = match_->epoch();
    report.tick = world.tick();
    report.hash = report.phase == Phase::kRunning ? world.tick_hash() : world.hash();
    report.agents = std::accumulate(alive.begin(), alive.end(), uint64_t{0});
    report.counts = match_->counts();
    report.full = report.counts.clients >= options_.max_clients;
    // The phase is reported as ended only once the result can be read.
    if (report.phase == Phase::kEnded && !ended_) report.phase = Phase::kRunning;
  }
  process_.routes().Publish(report);
  process_.routes().metrics().Observe(report.PhaseName(), report.counts);
  if (process_.agones() == nullptr) return;
  Agones::Report standing{!done_ && !is_leaving(), matches_, match_ != nullptr};
  for (const PlayerRecord& player : match_ ? match_->players() : std::vector<PlayerRecord>()) {
    if (player.connected) standing.players.emplace(player.ticket.player, player.ticket.name);
  }
  process_.agones()->Tell(std::move(standing));
}

}  // namespace phalanx
