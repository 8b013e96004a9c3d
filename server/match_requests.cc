#include "server/match_requests.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/spelling.h"
#include "server/json_keys.h"
#include "server/match_views.h"

namespace phalanx {
namespace {

HttpResponse KickPlayer(HostedMatch& match, const Json& body) {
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
    const absl::StatusOr<uint16_t> found = match.host().allocator().FindSlot(slot_name);
    if (!found.ok()) return HttpResponse::Error(found.status());
    slot = *found;
  }
  const int kicked = match.host().Kick(name, slot, reason, SteadyUnixTime());
  if (kicked == 0)
    return HttpResponse::Error(404, "no client is connected as " + Quote(name + slot_name));
  return HttpResponse::Of({{"kicked", kicked}});
}

}  // namespace

HttpResponse HandleMatchRequest(HostedMatch& match, const std::string& name, const Json& body) {
  if (name == "map") return HttpResponse::Of(MapJson(match.world()));
  if (name == "kick") return KickPlayer(match, body);
  const Phase phase = match.host().phase();
  const bool done =
      name == "checkpoint" ? phase != Phase::kEnded : match.host().SetPaused(name == "pause");
  if (!done)
    return HttpResponse::Error(409,
                               fmt::format("cannot {} in the phase '{}'", name, NameOf(phase)));
  if (name == "checkpoint" && !match.recorder().Checkpoint(match.world()))
    return HttpResponse::Error(503, "the disk is behind or is taking another keyframe; try again");
  return HttpResponse::Of({{"tick", match.world().tick().count}});
}

}  // namespace phalanx
