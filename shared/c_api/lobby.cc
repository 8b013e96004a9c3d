// The lobby: the roster, chat and pings.

#include "c_api/handle.h"

namespace phalanx::c_api {
namespace {

void SendChat(Handle& handle, uint32_t audience, ChatLine line) {
  Require(audience <= PHALANX_TO_TEAM, PHALANX_ERROR_ARGUMENT, "there is no such audience");
  line.to_team = audience == PHALANX_TO_TEAM;
  handle.slot();
  Require(handle.client().role().protocol >= 2, PHALANX_ERROR_ABSENT,
          "a server of release 1.0 has no chat");
  Require(handle.client().Say(line), PHALANX_ERROR_WRONG_ORDER, "the client is not connected");
}

}  // namespace
}  // namespace phalanx::c_api

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

phalanx_status phalanx_set_ready(phalanx_client* client, uint32_t ready) {
  return WithClient(client, [&](Handle& handle) { handle.client().SetReady(ready != 0); });
}

phalanx_status phalanx_get_players(phalanx_client* client, phalanx_list* players) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_player> answer(players);
    const Pack& pack = handle.pack();
    const Client* own = handle.client_if_any();
    if (own == nullptr) return;
    std::vector<phalanx_player> items;
    for (const auto& [slot, player] : own->roster().players()) {
      if (slot >= pack.slots.size()) continue;
      items.push_back({handle.KeepString(player.name), slot, pack.slots[slot].team.index,
                       player.ready, player.connected});
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_say(phalanx_client* client, uint32_t audience, const char* text) {
  return WithClient(client, [&](Handle& handle) {
    const std::string plain = PlainLine(NonNull(text, "the text"));
    Require(!plain.empty() && plain.size() <= ChatLine::kMaxBytes, PHALANX_ERROR_ARGUMENT,
            "a line of chat has from 1 to 256 bytes");
    SendChat(handle, audience, {.text = plain});
  });
}

phalanx_status phalanx_ping(phalanx_client* client, uint32_t audience, float x, float y) {
  return WithClient(client, [&](Handle& handle) {
    const double most = ToFloat(kMaxMapSize);
    SendChat(handle, audience, {.ping = Vec2{FixedOf(x, most, "x"), FixedOf(y, most, "y")}});
  });
}
