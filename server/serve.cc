#include "server/serve.h"

#include <fmt/core.h>
#include <malloc.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "bake/bind/rules_choice.h"
#include "net/udp.h"
#include "program/log.h"
#include "program/threads.h"
#include "server/addresses.h"
#include "server/agones.h"
#include "server/hosted_match.h"
#include "server/http_server.h"
#include "server/json_keys.h"
#include "server/match_files.h"
#include "server/match_requests.h"
#include "server/match_views.h"
#include "server/relayed_match.h"
#include "server/stop_signals.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

constexpr const char* kOwnKeyFile = "phalanx-server.key";
constexpr uint32_t kMatchmakerLingerSeconds = 60;
// How long an admin's request, or a lockstep client's wish for a snapshot, may wait for the tick's
// thread.
constexpr NetTime kIdleWait = std::chrono::milliseconds(10);
constexpr NetTime kLoadRetry = std::chrono::seconds(2);

// The process: its sockets, its threads and its clock, and one match after another. It runs on the
// tick's thread.
class Server {
 public:
  Server(const ServerOptions& options, const Registry& registry)
      : options_(options),
        registry_(registry),
        threads_(options.threads.value_or(AvailableCores())),
        streams_(options.stream_threads.value_or(std::max(AvailableCores() / 2, 1))) {}

  absl::Status Start();
  absl::Status Run();

 private:
  absl::Status Bind();
  absl::Status ConnectToAgones(uint16_t port);
  absl::StatusOr<std::unique_ptr<HostedMatch>> Bake(MatchPlan plan);
  absl::StatusOr<std::vector<Json>> Open(std::unique_ptr<HostedMatch> match);
  void OpenTheScenario();
  absl::Status FollowUpstream();
  ServedMatch::Context MatchContext();
  void Adopt(std::unique_ptr<ServedMatch> match);
  void Play();
  void Publish(bool loading = false);
  HttpResponse HandleRequest(const std::string& name, const Json& body);
  std::function<bool()> BarrierAfter(const std::string& name);
  HttpResponse RunMatchmakersMatch(const Json& body);
  HttpResponse Promote(const Json& body);
  absl::Status TakeOver();
  bool is_leaving() const { return draining_ || stopping_; }

  const ServerOptions& options_;
  const Registry& registry_;
  const Threads threads_;
  ServerRole role_ = ServerRole::kOrigin;
  ServerAddresses addresses_;
  ServerKeys keys_;
  std::optional<uint32_t> relay_rules_;
  UdpLoop loop_;  // The tick's thread waits on it. Only a relay has a socket there.
  std::shared_ptr<HttpRoutes> routes_;
  NetworkThread network_;
  StreamThread streams_;
  std::optional<Agones> agones_;
  std::unique_ptr<RelayedMatch> loading_;  // A relay's match, until it has something to show.
  std::unique_ptr<ServedMatch> match_;
  RelayedMatch* relayed_ = nullptr;  // Whichever of those two follows an upstream.
  std::optional<TokenFetcher> retired_fetcher_;
  HttpServer http_;

  RecordingStart recordings_;
  int matches_ = 0;
  NetTime idle_since_{};
  NetTime next_load_{};
  bool is_open_ = false;
  bool draining_ = false;
  bool stopping_ = false;
  bool done_ = false;
  std::optional<NetTime> ended_;
  NetTime linger_{};
  absl::Status finished_;  // The first failure of any recording, or of following a match.
};

absl::Status Server::Start() {
  PHALANX_ASSIGN_OR_RETURN(role_, ChooseRole(options_));
  if (role_ != ServerRole::kOrigin && !options_.scenario.rules.empty()) {
    PHALANX_ASSIGN_OR_RETURN(relay_rules_, ParseRules(options_.scenario.rules, registry_));
  }
  PHALANX_ASSIGN_OR_RETURN(recordings_, FindRecordingStart(options_));
  PHALANX_ASSIGN_OR_RETURN(addresses_, ChooseAddresses(options_));
  PHALANX_ASSIGN_OR_RETURN(const std::optional<uint16_t> sidecar, Agones::PortFromEnvironment());
  // No file is made until all else has gone well.
  std::unique_ptr<HostedMatch> first;
  if (role_ == ServerRole::kOrigin && !recordings_.resumed.empty()) {
    PHALANX_ASSIGN_OR_RETURN(
        first,
        HostedMatch::Resume(recordings_.resumed, MatchPlan::Of(options_), registry_, {&threads_}));
  }
  const bool resumes = first != nullptr;
  if (!resumes && !options_.scenario.name.empty()) {
    PHALANX_ASSIGN_OR_RETURN(first, Bake(MatchPlan::Of(options_)));
  }
  PHALANX_RETURN_IF_ERROR(Bind());
  idle_since_ = SteadyUnixTime();
  const bool own_keys = options_.key_file.empty();
  PHALANX_ASSIGN_OR_RETURN(
      keys_, own_keys ? ReadOrCreateKeyFile(kOwnKeyFile) : ReadKeyFile(options_.key_file));
  routes_ = std::make_shared<HttpRoutes>(
      AccessRules{.admin = keys_.admin,
                  .open = options_.open || options_.lan,
                  .development = own_keys && !sidecar && addresses_.AreAllLoopback()},
      options_.max_clients);
  network_.Start(routes_->metrics());
  Publish(/*loading=*/true);
  CatchStopSignals();
  if (sidecar) PHALANX_RETURN_IF_ERROR(ConnectToAgones(*sidecar));
  is_open_ = true;
  // Under Agones a scenario waits for its allocation, and has been loaded only to check it.
  if (first && (!agones_ || resumes)) PHALANX_RETURN_IF_ERROR(Open(std::move(first)).status());
  http_.Start(routes_);
  const std::string url = addresses_.JoinUrl(!options_.tls_certificate.empty());
  if (role_ != ServerRole::kOrigin) {
    Log(LogLevel::kInfo, "a {}: spectators join at {}", NameOf(role_), url);
  } else if (!match_) {
    Log(LogLevel::kInfo, "idle: waiting for a match at {}", url);
  } else if (options_.lan) {
    Log(LogLevel::kInfo, "a friend joins with: phalanx-viewer --join {}", url);
  } else {
    Log(LogLevel::kInfo, "to join, run: phalanx-client-sim --join {} --streamed 1", url);
  }
  return absl::OkStatus();
}

absl::Status Server::Bind() {
  PHALANX_ASSIGN_OR_RETURN(const Address udp, network_.Bind(addresses_.udp));
  PHALANX_ASSIGN_OR_RETURN(const uint16_t http_port,
                           http_.Bind(addresses_.http, options_.tls_certificate, options_.tls_key));
  addresses_.OnBound(udp.port, http_port);
  return absl::OkStatus();
}

// The sidecar may start after the server does, and only it knows the public address.
absl::Status Server::ConnectToAgones(uint16_t port) {
  agones_.emplace(port, [routes = routes_] { return !routes->Latest().IsStuck(SteadyUnixTime()); });
  while (agones_->public_address().empty() && StopSignalCount() == 0) loop_.Poll(kIdleWait);
  if (StopSignalCount() > 0 || !options_.public_addresses.empty()) return absl::OkStatus();
  std::string error;
  const std::optional<Address> address = ResolveAddress(agones_->public_address(), error);
  if (!address) return IoFailure("the address that Agones gave: " + error);
  addresses_.public_udp = {*address};
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<HostedMatch>> Server::Bake(MatchPlan plan) {
  if (routes_) Publish(/*loading=*/true);
  return HostedMatch::Bake(std::move(plan), registry_, {&threads_});
}

ServedMatch::Context Server::MatchContext() {
  return {options_, keys_,      addresses_.public_udp, routes_->metrics(), network_,
          streams_, idle_since_};
}

void Server::Adopt(std::unique_ptr<ServedMatch> match) {
  ++matches_;
  match_ = std::move(match);
  // With --repeat the process stays, and so does the result.
  const bool awaits_reader = match_->is_from_matchmaker() && !options_.repeat;
  linger_ = std::chrono::seconds(
      options_.linger_seconds.value_or(awaits_reader ? kMatchmakerLingerSeconds : 0));
  Publish();
  routes_->SetAllocator(&match_->allocator(), role_ == ServerRole::kOrigin);
  const Pack& pack = match_->world().pack();
  Log(LogLevel::kInfo, "{} {} with {} agents on UDP {}, which clients reach as {}",
      role_ == ServerRole::kOrigin ? "hosting" : "relaying", pack.Read(pack.settings[0].name),
      pack.AgentCapacity(), addresses_.udp.ToString(), addresses_.public_udp[0].ToString());
}

absl::StatusOr<std::vector<Json>> Server::Open(std::unique_ptr<HostedMatch> match) {
  PHALANX_ASSIGN_OR_RETURN(std::vector<Json> grants,
                           match->Open(MatchContext(), recordings_.done + matches_ + 1));
  const std::string replay = match->replay_path();
  draining_ |= match->is_draining();
  Adopt(std::move(match));
  Log(LogLevel::kInfo, "recording to {}", replay);
  return grants;
}

absl::Status Server::FollowUpstream() {
  if (!loading_) {
    std::unique_ptr<StandbyJournal> journal;
    if (role_ == ServerRole::kStandby) {
      PHALANX_ASSIGN_OR_RETURN(
          journal, StandbyJournal::Open(options_.record, options_.resume, JournalOptions(keys_)));
    }
    loading_ = std::make_unique<RelayedMatch>(options_, keys_, registry_, relay_rules_,
                                              Machine{&threads_}, loop_, std::move(journal));
    relayed_ = loading_.get();
  }
  Publish(/*loading=*/true);
  PHALANX_ASSIGN_OR_RETURN(const bool is_loaded, loading_->Load());
  routes_->metrics().ObserveUpstream(loading_->health());
  if (!is_loaded) return absl::OkStatus();
  loading_->Open(MatchContext());
  Adopt(std::move(loading_));
  return absl::OkStatus();
}

// The scenario loaded when the server started, so a failure now is one that may pass, such as a
// full disk or a file that is being replaced.
void Server::OpenTheScenario() {
  absl::StatusOr<std::unique_ptr<HostedMatch>> match = Bake(MatchPlan::Of(options_));
  const absl::Status opened = match.ok() ? Open(*std::move(match)).status() : match.status();
  if (opened.ok()) return;
  Log(LogLevel::kError, "the next match did not start, and will be tried again: {}",
      Message(opened));
  next_load_ = SteadyUnixTime() + kLoadRetry;
}

absl::Status Server::Run() {
  absl::Status failure;
  while (!done_ && failure.ok()) {
    const NetTime now = SteadyUnixTime();
    loop_.Poll(match_ ? std::clamp(match_->NextWork(), now, now + kIdleWait) - now : kIdleWait);
    routes_->tick_requests().AnswerAll(std::bind_front(&Server::HandleRequest, this),
                                       std::bind_front(&Server::BarrierAfter, this), now);
    stopping_ = stopping_ || StopSignalCount() > 0;
    if (match_) {
      Play();
    } else if (is_leaving() || done_) {
      done_ = true;
    } else if (role_ != ServerRole::kOrigin) {
      failure = FollowUpstream();
    } else if (!options_.scenario.name.empty() && (!agones_ || agones_->is_allocated())) {
      if (now >= next_load_) OpenTheScenario();
    }
    Publish();
  }
  routes_->tick_requests().Close();
  http_.Stop();
  failure.Update(finished_);
  return failure;
}

// The first signal ends the match and waits for the clients to be told. A second exits at once.
void Server::Play() {
  if (stopping_ || (draining_ && match_->phase() == Phase::kLobby)) match_->Stop();
  match_->Advance();
  if (match_->is_abandoned()) {
    // With --repeat, a relay whose upstream has gone on to another match follows that one.
    const absl::Status cause = match_->Finish();
    if (!options_.repeat) finished_.Update(cause);
    if (options_.repeat && !cause.ok()) LogLine(LogLevel::kWarning, Message(cause));
  } else {
    if (match_->phase() != Phase::kEnded) return;
    if (!ended_) {
      if (!match_->IsReplicated(match_->Commit())) return;
      Publish(/*loading=*/true);
      finished_.Update(match_->Finish());
      Json result = ResultJson(match_->world(), match_->players());
      result["match"] = match_->id();
      routes_->PublishResult(std::move(result));
      ended_ = SteadyUnixTime();
    }
    const bool lingers = !stopping_ && SteadyUnixTime() - *ended_ < linger_;
    if ((lingers || !match_->IsFinished()) && StopSignalCount() < 2) return;
  }

  routes_->SetAllocator(nullptr);
  match_.reset();
  relayed_ = nullptr;
  idle_since_ = SteadyUnixTime();
  ended_.reset();
#ifdef __GLIBC__
  malloc_trim(0);  // Otherwise each thread's malloc arena would stay at its peak size.
#endif
  done_ = !options_.repeat || is_leaving();
}

void Server::Publish(bool loading) {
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
  routes_->Publish(report);
  routes_->metrics().Observe(report.PhaseName(), report.counts);
  if (!agones_) return;
  Agones::Report news{is_open_ && !done_ && !is_leaving(), matches_, match_ != nullptr};
  for (const PlayerRecord& player : match_ ? match_->players() : std::vector<PlayerRecord>()) {
    if (player.connected) news.players.emplace(player.ticket.player, player.ticket.name);
  }
  agones_->Tell(std::move(news));
}

HttpResponse Server::HandleRequest(const std::string& name, const Json& body) {
  if (name == kCommitRequest) return HttpResponse::Done();
  if (name != "map") Log(LogLevel::kInfo, "an admin asks for: {}", name);
  if (name == "match") return RunMatchmakersMatch(body);
  if (name == "promote") return Promote(body);
  if (name == "drain") {
    draining_ = true;
    if (match_) match_->NoteDraining();
  } else if (name == "stop") {
    stopping_ = true;
    if (match_) match_->Stop();
  } else if (!match_) {
    return HttpResponse::Error(409, "the server is idle: it has no match");
  }
  HttpResponse response = name == "drain" || name == "stop"
                              ? HttpResponse::Done()
                              : HandleMatchRequest(*match_, name, body);
  Publish();  // So that the caller's next request sees what this one did.
  return response;
}

// A request is answered only once what it did would outlast a crash or a failover.
std::function<bool()> Server::BarrierAfter(const std::string& name) {
  return [this, number = matches_, mark = match_ ? match_->Commit() : 0,
          is_checkpoint = name == "checkpoint"] {
    if (!match_ || matches_ != number) return true;
    return match_->IsReplicated(mark) && !(is_checkpoint && match_->IsCheckpointing());
  };
}

HttpResponse Server::Promote(const Json& body) {
  bool force = false;
  JsonKeys keys(body, R"({"force": true})");
  keys.Read("force", force);
  if (const absl::Status fault = keys.Finish(); !fault.ok()) return HttpResponse::Error(fault);
  if (options_.standby.empty()) return HttpResponse::Error(409, "this server is not a standby");
  // Asking again is no error, so that a caller who missed the answer can repeat the request.
  if (role_ == ServerRole::kStandby) {
    if (relayed_ == nullptr || !relayed_->has_journal())
      return HttpResponse::Error(409, "this standby has no match yet");
    if (ended_) return HttpResponse::Error(409, "the match has ended");
    if (!force && !relayed_->is_in_sync()) {
      return HttpResponse::Error(409,
                                 "this standby is not in sync, so ticks that clients saw may be "
                                 "undone; 'force' accepts that");
    }
    if (const absl::Status taken = TakeOver(); !taken.ok()) {
      finished_.Update(taken);
      done_ = true;
      return HttpResponse::Error(500, Message(taken));
    }
  }
  if (!match_) return HttpResponse::Error(409, "the match has ended");
  return HttpResponse::Of({{"match", match_->id()},
                           {"epoch", match_->epoch()},
                           {"tick", match_->world().tick().count}});
}

absl::Status Server::TakeOver() {
  Publish(/*loading=*/true);
  routes_->SetAllocator(nullptr);
  Promotion promotion = relayed_->Promote();
  retired_fetcher_.emplace(std::exchange(relayed_, nullptr)->ReleaseFetcher());
  loading_.reset();
  match_.reset();
  role_ = ServerRole::kOrigin;
  idle_since_ = SteadyUnixTime();
  routes_->metrics().ForgetUpstream();
  PHALANX_ASSIGN_OR_RETURN(std::unique_ptr<HostedMatch> match,
                           HostedMatch::Resume(options_.record, MatchPlan::Of(options_), registry_,
                                               {&threads_}, std::move(promotion)));
  if (!match) return IoFailure(options_.record + ": the standby's journal has gone");
  return Open(std::move(match)).status();
}

HttpResponse Server::RunMatchmakersMatch(const Json& body) {
  if (role_ != ServerRole::kOrigin)
    return HttpResponse::Error(409, fmt::format("a {} hosts no match of its own", NameOf(role_)));
  if (match_ || is_leaving())
    return HttpResponse::Error(409, match_ ? "the server has a match already" : "it is draining");
  absl::StatusOr<MatchPlan> plan = ParseMatch(body, MatchPlan::Of(options_));
  if (!plan.ok()) return HttpResponse::Error(plan.status());
  if (plan->roster.size() > options_.max_clients) {
    return HttpResponse::Error(
        400, fmt::format("'roster' is past the limit of {} clients", options_.max_clients));
  }
  absl::StatusOr<std::unique_ptr<HostedMatch>> match = Bake(*std::move(plan));
  if (!match.ok()) return HttpResponse::Error(400, Message(match.status()));
  absl::StatusOr<std::vector<Json>> players = Open(*std::move(match));
  if (!players.ok()) return HttpResponse::Error(500, Message(players.status()));
  return HttpResponse::Of({{"match", match_->id()}, {"players", *std::move(players)}});
}

}  // namespace

absl::Status Serve(const ServerOptions& options, const Registry& registry) {
  if (options.probe || options.probe_ready) {
    PHALANX_ASSIGN_OR_RETURN(const Address address, ChooseHttpAddress(options));
    return ProbeHealth(address, !options.tls_certificate.empty(),
                       options.probe_ready ? "/readyz" : "/healthz");
  }
  if (options.log_json) LogAsJson();
  LogInBackground();
  Server server(options, registry);
  PHALANX_RETURN_IF_ERROR(server.Start());
  return server.Run();
}

}  // namespace phalanx
