#include "server/routes.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "io/file.h"
#include "io/spelling.h"
#include "launch/summary.h"
#include "server/requests.h"
#include "server/status_page.h"

namespace phalanx {
namespace {

constexpr std::string_view kAdminRoutes = "/v1/admin/";

// Guards against DNS rebinding. A web page can point its own name at 127.0.0.1 and so pass as
// same-origin, but that name still shows in the Host header.
bool NamesLoopback(const std::string& host) {
  if (host.starts_with("[::1]")) return true;
  const std::string name = host.substr(0, host.find(':'));
  return name == "localhost" ||
         (name.starts_with("127.") && name.find_first_not_of("0123456789.") == std::string::npos);
}

bool IsCrossOrigin(const HttpRequest& request) {
  return !request.origin.empty() && request.origin != "http://" + request.host &&
         request.origin != "https://" + request.host;
}

}  // namespace

void HttpRoutes::Publish(const ServerReport& report) {
  const std::scoped_lock lock(mutex_);
  report_ = report;
}

void HttpRoutes::PublishResult(Json result) {
  const std::scoped_lock lock(mutex_);
  result_ = std::move(result);
}

void HttpRoutes::SetAllocator(SlotAllocator* allocator, bool is_journalled) {
  const std::scoped_lock lock(allocator_mutex_);
  allocator_ = allocator;
  is_journalled_ = is_journalled;
}

ServerReport HttpRoutes::Latest() {
  const std::scoped_lock lock(mutex_);
  return report_;
}

HttpResponse HttpRoutes::Answer(const HttpRequest& request, NetTime now) {
  static const std::vector<std::string> paths = {"/",
                                                 "/healthz",
                                                 "/readyz",
                                                 "/metrics",
                                                 "/v1/status",
                                                 "/v1/result",
                                                 "/v1/map",
                                                 "/v1/join",
                                                 "/v1/admin/match",
                                                 "/v1/admin/pause",
                                                 "/v1/admin/resume",
                                                 "/v1/admin/kick",
                                                 "/v1/admin/checkpoint",
                                                 "/v1/admin/promote",
                                                 "/v1/admin/drain",
                                                 "/v1/admin/stop"};
  if (IsCrossOrigin(request))
    return HttpResponse::Error(403, "requests from another origin are refused");
  if (request.path.size() > 200) return HttpResponse::Error(414, "the path is too long");
  if (std::ranges::count(paths, request.path) == 0) {
    return HttpResponse::Error(
        404, "there is no route " + Quote(request.path) + Suggest(request.path, paths));
  }
  const std::string_view credentials = request.authorization;
  const bool admin =
      FoldName(credentials.substr(0, 6)) == "bearer" &&
      SameSecret(AsBytes(credentials.substr(6)), AsBytes(" " + ToBase64(rules_.admin)));
  const bool privileged = admin || (rules_.development && NamesLoopback(request.host));
  const bool joins = request.path == "/v1/join";
  if (!joins && !request.path.starts_with(kAdminRoutes)) {
    if (request.method != "GET" && request.method != "HEAD")
      return HttpResponse::Error(405, "use GET");
    return Get(request.path, privileged, now);
  }

  if (request.method != "POST") return HttpResponse::Error(405, "use POST");
  if (!joins && !admin)
    return HttpResponse::Error(401, credentials.empty() ? "this route needs the admin token"
                                                        : "that is not this server's admin token");
  if (joins && !privileged && !rules_.open) {
    return HttpResponse::Error(401,
                               "joining needs the admin token, unless the server runs with --open");
  }
  absl::StatusOr<Json> body = ParseJson(request.body.empty() ? "{}" : request.body);
  // The parser's own message could quote a secret from the body.
  if (!body.ok()) return HttpResponse::Error(400, "the body must be a JSON object");
  return joins ? Join(*body, admin, privileged, now)
               : tick_requests_.Submit(request.path.substr(kAdminRoutes.size()), *std::move(body));
}

HttpResponse HttpRoutes::Get(const std::string& path, bool privileged, NetTime now) {
  if (path == "/") return {200, std::string(kStatusPage), "text/html; charset=utf-8"};
  if (path == "/metrics") return {200, metrics_.Text(), "text/plain; version=0.0.4; charset=utf-8"};
  if (path == "/v1/status") return Status(privileged);
  if (path == "/v1/map") {
    return privileged ? tick_requests_.Submit("map", {})
                      : HttpResponse::Error(401, "the map needs the admin token");
  }
  if (path == "/v1/result") {
    const std::scoped_lock lock(mutex_);
    return result_ ? HttpResponse::Of(*result_)
                   : HttpResponse::Error(409, "no match has ended yet");
  }

  const ServerReport report = Latest();
  if (report.IsStuck(now)) return HttpResponse::Error(503, "the tick is not advancing");
  if (path == "/readyz" && report.WhyNotReady() != nullptr)
    return HttpResponse::Error(503, report.WhyNotReady());
  return HttpResponse::Done();
}

HttpResponse HttpRoutes::Join(const Json& body, bool admin, bool privileged, NetTime now) {
  absl::StatusOr<JoinRequest> join = ParseJoin(body);
  if (!join.ok()) return HttpResponse::Error(join.status());
  const bool follows = join->relay || join->standby;
  if (follows && !admin)
    return HttpResponse::Error(401, "following a match needs the admin token of its server");
  const ServerReport report = Latest();
  if (report.role == ServerRole::kRelay && report.WhyNotReady() != nullptr)
    return HttpResponse::Error(409, report.WhyNotReady());
  if (report.phase == Phase::kEnded) return HttpResponse::Error(409, "the match has ended");
  if (report.draining && join->rejoin.empty() && !follows)
    return HttpResponse::Error(409, "the server is draining, and takes only players who rejoin");
  join->privileged = privileged;
  std::unique_lock lock(allocator_mutex_);
  if (allocator_ == nullptr) return HttpResponse::Error(409, "the server is idle: it has no match");
  // A match ignores tokens issued before its start, which may be later than this request's arrival.
  const absl::StatusOr<JoinGrant> grant = allocator_->Join(*join, std::max(now, report.time));
  if (!grant.ok()) return HttpResponse::Error(grant.status());
  HttpResponse granted = HttpResponse::Of(GrantJson(*grant, *allocator_));
  if (!is_journalled_ || !grant->ticket.slot || !join->rejoin.empty()) return granted;
  lock.unlock();
  HttpResponse committed = tick_requests_.Submit(kCommitRequest, {});
  return committed.status == granted.status ? granted : committed;
}

HttpResponse HttpRoutes::Status(bool privileged) {
  const ServerReport report = Latest();
  Json json = {{"tick", report.tick.count},   {"clients", report.counts.clients},
               {"phase", report.PhaseName()}, {"match", report.phase ? Json(report.match) : Json()},
               {"draining", report.draining}, {"role", NameOf(report.role)}};
  if (report.role == ServerRole::kStandby) json["in_sync"] = report.in_sync;
  if (report.role == ServerRole::kOrigin) {
    json["epoch"] = report.epoch;
    json["standbys"] = report.counts.standbys;
  }
  // These fields would reveal something of what the fog hides.
  if (privileged) {
    json["hash"] = FormatHash(report.hash);
    json["agents"] = report.agents;
    json["refused"] = report.counts.refused;
    json["desyncs"] = report.counts.desyncs;
    json["late_ticks"] = report.counts.late_ticks;
  }
  return HttpResponse::Of(json);
}

}  // namespace phalanx
