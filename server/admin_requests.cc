#include "server/admin_requests.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/spelling.h"
#include "program/log.h"
#include "server/json_keys.h"
#include "server/match_views.h"

namespace phalanx {
namespace {

HttpResponse KickPlayer(ServedMatch& match, const Json& body) {
  std::string name;
  std::string slot_name;
  std::string reason = "an admin removed this player";
  JsonKeys keys(body, R"({"name": "ada"})");
  keys.Read("name", name);
  keys.Read("slot", slot_name);
  keys.Read("reason", reason);
  if (const absl::Status fault = keys.Finish(); !fault.ok()) return HttpResponse::Error(fault);
  if (name.empty() == slot_name.empty()) return HttpResponse::Error(400, "give 'name' or 'slot'");
  std::optional<uint16_t> slot;
  if (!slot_name.empty()) {
    const absl::StatusOr<uint16_t> found = match.allocator().FindSlot(slot_name);
    if (!found.ok()) return HttpResponse::Error(found.status());
    slot = *found;
  }
  const int kicked = match.Kick(name, slot, reason);
  if (kicked == 0)
    return HttpResponse::Error(404, "no client or player is known as " + Quote(name + slot_name));
  return HttpResponse::Of({{"kicked", kicked}});
}

HttpResponse PromoteStandby(const ServerOptions& options, MatchRunner& runner, const Json& body) {
  bool force = false;
  JsonKeys keys(body, R"({"force": true})");
  keys.Read("force", force);
  if (const absl::Status fault = keys.Finish(); !fault.ok()) return HttpResponse::Error(fault);
  if (options.standby.empty()) return HttpResponse::Error(409, "this server is not a standby");
  // Asking again is no error, so that a caller who missed the answer can repeat the request.
  if (runner.role() == ServerRole::kStandby) {
    if (runner.relayed() == nullptr || !runner.relayed()->has_journal())
      return HttpResponse::Error(409, "this standby has no match yet");
    if (runner.has_result()) return HttpResponse::Error(409, "the match has ended");
    if (!force && !runner.relayed()->is_in_sync()) {
      return HttpResponse::Error(409,
                                 "this standby is not in sync, so ticks that clients saw may be "
                                 "undone; 'force' accepts that");
    }
    if (const absl::Status promoted = runner.Promote(); !promoted.ok())
      return HttpResponse::Error(500, Message(promoted));
  }
  const ServedMatch* match = runner.match();
  if (match == nullptr) return HttpResponse::Error(409, "the match has ended");
  return HttpResponse::Of(
      {{"match", match->id()}, {"epoch", match->epoch()}, {"tick", match->world().tick().count}});
}

HttpResponse StartMatchmakersMatch(const ServerOptions& options, MatchRunner& runner,
                                   const Json& body) {
  if (runner.role() != ServerRole::kOrigin) {
    return HttpResponse::Error(
        409, fmt::format("a {} hosts no match of its own", NameOf(runner.role())));
  }
  if (runner.match() != nullptr) return HttpResponse::Error(409, "the server has a match already");
  if (runner.is_leaving()) return HttpResponse::Error(409, "it is draining");
  absl::StatusOr<MatchPlan> plan = ParseMatch(body, MatchPlan::Of(options));
  if (!plan.ok()) return HttpResponse::Error(plan.status());
  if (plan->roster.size() > options.max_clients) {
    return HttpResponse::Error(
        400, fmt::format("'roster' is past the limit of {} clients", options.max_clients));
  }
  absl::StatusOr<std::unique_ptr<HostedMatch>> match = runner.Bake(*std::move(plan));
  if (!match.ok()) return HttpResponse::Error(400, Message(match.status()));
  absl::StatusOr<std::vector<Json>> players = runner.Open(*std::move(match));
  if (!players.ok()) return HttpResponse::Error(500, Message(players.status()));
  return HttpResponse::Of({{"match", runner.match()->id()}, {"players", *std::move(players)}});
}

HttpResponse HandleRequest(const ServerOptions& options, MatchRunner& runner,
                           const std::string& name, const Json& body) {
  if (name == kCommitRequest) {
    return runner.match() != nullptr ? HttpResponse::Done()
                                     : HttpResponse::Error(409, "the match has ended");
  }
  if (name != "map") Log(LogLevel::kInfo, "an admin asks for: {}", name);
  if (name == "match") return StartMatchmakersMatch(options, runner, body);
  if (name == "promote") return PromoteStandby(options, runner, body);
  HttpResponse response = HttpResponse::Done();
  if (name == "drain") {
    runner.Drain();
  } else if (name == "stop") {
    runner.Stop();
  } else if (runner.match() == nullptr) {
    return HttpResponse::Error(409, "the server is idle: it has no match");
  } else if (name == "map") {
    response = HttpResponse::Of(MapJson(runner.match()->world()));
  } else if (name == "kick") {
    response = KickPlayer(*runner.match(), body);
  } else {
    response = runner.match()->Control(name);
  }
  runner.Publish();  // So that the caller's next request sees what this one did.
  return response;
}

// Journals what a request has just done, and gives a test of whether that will last. The runner has
// every request answered before it closes the match, so no test outlives that.
std::function<bool()> CommitRequest(MatchRunner& runner, const std::string& name) {
  ServedMatch* const match = runner.match();
  if (match == nullptr) return [] { return true; };
  return [match, mark = match->Commit(), is_checkpoint = name == "checkpoint"] {
    return match->IsReplicated(mark) && !(is_checkpoint && match->IsCheckpointing());
  };
}

}  // namespace

void AnswerAdminRequests(ServerProcess& process, MatchRunner& runner, NetTime now) {
  process.routes().tick_requests().AnswerAll(
      std::bind_front(HandleRequest, std::cref(process.options()), std::ref(runner)),
      std::bind_front(CommitRequest, std::ref(runner)), now);
}

}  // namespace phalanx
