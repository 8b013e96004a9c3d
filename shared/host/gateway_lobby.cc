// The part of Gateway that keeps the roster, and passes on chat and pings.

#include <fmt/core.h>

#include <map>

#include "host/gateway.h"
#include "io/spelling.h"
#include "stream/chat.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

// Changes are gathered for this long, so that a thousand joins are not a million messages.
constexpr NetTime kRosterInterval = std::chrono::milliseconds(100);

bool HearsLobby(const Peer& peer) {
  return peer.IsAdmitted() && peer.protocol >= 2 && !peer.ticket.relay;
}

}  // namespace

void Gateway::SetReady(const Peer& peer, bool ready) {
  if (!peer.ticket.slot) return;
  roster_.SetReady(*peer.ticket.slot, ready);
  peers_changed_ |= phase_.phase == Phase::kLobby;
}

// A peer's next roster waits for its last to arrive, so that a slow link is not swamped.
void Gateway::SendRosters(NetTime now) {
  if (roster_sent_ == roster_.version() || now < next_roster_) return;
  next_roster_ = now + kRosterInterval;
  roster_sent_ = roster_.version();
  std::map<uint64_t, SharedBytes> since;
  for (auto& [client, peer] : peers_) {
    if (!HearsLobby(peer) || peer.roster_version == roster_.version()) continue;
    if (!peer.channels.HasDelivered(peer.roster_mark)) {
      roster_sent_ = 0;
      continue;
    }
    SharedBytes& message = since[peer.roster_version];
    if (!message) message = ShareBytes(roster_.WriteSince(peer.roster_version));
    peer.roster_version = roster_.version();
    peer.roster_mark = peer.channels.SendReliable(message);
  }
}

// Only players speak, as a watcher could tell them what the fog hides. Only players hear their
// team, as anyone may ask to watch it. False if the message is malformed.
bool Gateway::ForwardChat(Peer& speaker, const wire::Say& say, NetTime now) {
  std::optional<ChatLine> line = ReadSay(say);
  if (!line) return false;
  const auto refuse = [&](const char* why) {
    if (!speaker.IsBacklogged()) speaker.Send(WriteMessage(wire::CreateNoticeDirect, why));
    return true;
  };
  if (!speaker.ticket.slot) return refuse("only players may chat");
  if (!chat_limiter_.Take(*speaker.ticket.slot, now))
    return refuse("too many messages; that one was not sent");
  line->slot = *speaker.ticket.slot;
  line->name = PlainLine(speaker.ticket.name);
  if (!line->text.empty() && (options_.logs_team_chat || !line->to_team)) {
    options_.log(false, fmt::format("{} says to {}: {}", Quote(line->name),
                                    line->to_team ? "its team" : "all", line->text));
  }
  const SharedBytes message = ShareBytes(WriteSaid(*line));
  for (auto& [client, peer] : peers_) {
    const bool is_ally = peer.ticket.slot && peer.ticket.team == speaker.ticket.team;
    if (HearsLobby(peer) && (is_ally || !line->to_team)) peer.channels.SendReliable(message);
  }
  return true;
}

}  // namespace phalanx
