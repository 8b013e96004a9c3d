#include "server/routes.h"

#include <algorithm>
#include <vector>

#include "io/file.h"
#include "io/spelling.h"
#include "program/summary.h"

namespace phalanx {
namespace {

// The loop publishes many times a second, so a report this old means that it is stuck.
constexpr NetTime kStuckAfter = std::chrono::seconds(5);

HttpResponse Error(int status, const std::string& message) {
  return {status, Json().Set("error", message)};
}

// A web page can point its own name at 127.0.0.1, and then it is its own origin. What gives it away
// is that name in the Host header.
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

template <class T>
absl::Status Read(const std::string& key, const Json& value, T& out) {
  if (value.Get<std::monostate>() != nullptr) return absl::OkStatus();
  if (value.Get<T>() == nullptr) {
    return BadInput(Quote(key) +
                    (std::is_same_v<T, bool> ? " must be true or false" : " must be a string"));
  }
  out = *value.Get<T>();
  return absl::OkStatus();
}

absl::StatusOr<JoinRequest> ParseJoin(const std::string& body) {
  const absl::StatusOr<Json> json = Json::Parse(body);
  if (!json.ok() || json->Get<Json::Object>() == nullptr) {
    return BadInput(
        R"(the body must be a JSON object, such as {"name": "ada", "mode": "streamed"})");
  }
  JoinRequest request{.name = "player"};
  std::string mode = "streamed";
  const std::vector<std::string> keys = {"name", "mode", "slot", "rejoin", "spectate"};
  const std::vector<std::string*> texts = {&request.name, &mode, &request.slot, &request.rejoin};
  for (const auto& [key, value] : *json->Get<Json::Object>()) {
    const size_t index = std::ranges::find(keys, key) - keys.begin();
    if (index == keys.size()) return BadInput("unknown key " + Quote(key) + Suggest(key, keys));
    PHALANX_RETURN_IF_ERROR(index < texts.size() ? Read(key, value, *texts[index])
                                                 : Read(key, value, request.spectate));
  }
  const std::vector<std::string> modes = {"streamed", "lockstep"};
  if (std::ranges::count(modes, mode) == 0)
    return BadInput("unknown mode " + Quote(mode) + Suggest(mode, modes));
  request.mode = mode == "lockstep" ? ClientMode::kLockstep : ClientMode::kStreamed;
  return request;
}

}  // namespace

void Routes::Publish(const MatchReport& report) {
  const std::scoped_lock lock(mutex_);
  report_ = report;
}

MatchReport Routes::Latest() {
  const std::scoped_lock lock(mutex_);
  return report_;
}

HttpResponse Routes::Answer(const HttpRequest& request, NetTime now) {
  if (IsCrossOrigin(request)) return Error(403, "requests from another origin are refused");
  const bool admin =
      SameSecret(AsBytes(request.authorization), AsBytes("Bearer " + ToBase64(rules_.admin)));
  const bool privileged = admin || (rules_.development && NamesLoopback(request.host));

  const std::vector<std::string> paths = {"/v1/join", "/v1/status", "/healthz", "/readyz"};
  if (std::ranges::count(paths, request.path) == 0) {
    return Error(404, "there is no route " + Quote(request.path) + Suggest(request.path, paths));
  }
  if (request.path == "/v1/join") {
    return request.method == "POST" ? Join(request, privileged, now) : Error(405, "use POST");
  }
  if (request.method != "GET" && request.method != "HEAD") return Error(405, "use GET");
  if (request.path == "/v1/status") return Status(privileged);

  const MatchReport report = Latest();
  if (now - report.time > kStuckAfter) return Error(503, "the tick is not advancing");
  if (request.path == "/readyz" && report.phase == Phase::kEnded)
    return Error(503, "the match has ended");
  return {200, Json().Set("ok", true)};
}

HttpResponse Routes::Join(const HttpRequest& request, bool privileged, NetTime now) {
  if (!privileged && !rules_.open) {
    return Error(401, "joining needs the admin token, unless the server runs with --open");
  }
  absl::StatusOr<JoinRequest> join = ParseJoin(request.body);
  if (!join.ok()) return Error(400, Message(join.status()));
  if (Latest().phase == Phase::kEnded) return Error(409, "the match has ended");
  join->privileged = privileged;
  const absl::StatusOr<JoinGrant> grant = desk_.Join(*join, now);
  if (!grant.ok()) {
    const absl::Status& status = grant.status();
    return Error(absl::IsPermissionDenied(status)    ? 403
                 : absl::IsResourceExhausted(status) ? 409
                                                     : 400,
                 Message(status));
  }
  const std::optional<uint16_t> slot = grant->ticket.slot;
  return {200, Json()
                   .Set("token", ToBase64(grant->token))
                   .Set("rejoin", grant->rejoin)
                   .Set("slot", slot ? Json(desk_.SlotName(*slot)) : Json())};
}

HttpResponse Routes::Status(bool privileged) {
  const MatchReport report = Latest();
  Json json;
  json.Set("tick", report.tick.count)
      .Set("clients", report.counts.clients)
      .Set("phase", NameOf(report.phase));
  // These would tell a player something of what the fog hides.
  if (privileged) {
    json.Set("hash", FormatHash(report.hash)).Set("agents", report.agents);
    json.Set("refused", report.counts.refused)
        .Set("desyncs", report.counts.desyncs)
        .Set("late_ticks", report.counts.late_ticks);
  }
  return {200, json};
}

}  // namespace phalanx
