#include "host/standby_feed.h"

#include <algorithm>

#include "stream/messages.h"

namespace phalanx {
namespace {

// A standby that was dropped must wait this long, so that a slow one seldom stalls the clients.
constexpr NetTime kRestAfterDrop = std::chrono::seconds(5);

}  // namespace

void StandbyFeed::Attach(Peer& peer) {
  standbys_[peer.id.serial].peer = &peer;
  peer.lockstep.wants_snapshot = false;  // The handover has one.
  link_.Ask(request::Handover{peer.id});
}

void StandbyFeed::Detach(const Peer& peer) {
  auto gone = standbys_.extract(peer.id.serial);
  if (!gone) return;
  drops_ += gone.mapped().is_in_sync ? 1 : 0;
  if (gone.mapped().handover.valid()) unwanted_.push_back(std::move(gone.mapped().handover));
}

bool StandbyFeed::OnStored(const Peer& peer, uint64_t sequence) {
  const auto found = standbys_.find(peer.id.serial);
  if (found == standbys_.end() || sequence > found->second.sent) return false;
  Standby& standby = found->second;
  standby.stored = sequence;
  while (!standby.unstored.empty() && standby.unstored.front().first <= sequence)
    standby.unstored.pop_front();
  return true;
}

void StandbyFeed::Serve(NetTime now) {
  for (const Replication& item : link_.TakeReplication())
    std::visit([&](const auto& one) { Send(one, now); }, item);
  std::erase_if(unwanted_, IsReady);
  uint64_t released = TickLink::kAll;
  for (auto& [serial, standby] : standbys_) {
    if (standby.handover.valid() && IsReady(standby.handover))
      standby.peer->channels.SendBulk(std::exchange(standby.handover, {}).get());
    UpdateHold(standby, now);
    if (standby.held_after) released = std::min(released, *standby.stored);
  }
  link_.Release(released);
}

void StandbyFeed::Send(const replication::Entry& entry, NetTime now) {
  for (auto& [serial, standby] : standbys_) {
    if (!standby.sent) continue;
    standby.peer->channels.SendReliable(entry.message);
    standby.sent = entry.sequence;
    standby.unstored.emplace_back(entry.sequence, now);
  }
}

void StandbyFeed::Send(const replication::Handover& handover, NetTime /*now*/) {
  const auto found = standbys_.find(handover.connection.serial);
  if (found == standbys_.end()) return unwanted_.push_back(handover.message);
  found->second.handover = handover.message;
  found->second.sent = handover.sequence;
}

void StandbyFeed::UpdateHold(Standby& standby, NetTime now) {
  const NetTime lag = standby.unstored.empty() ? NetTime{} : now - standby.unstored.front().second;
  if (!standby.held_after && standby.stored && lag < kPatience / 2 && now >= standby.next_hold)
    standby.held_after = link_.Hold();
  if (standby.held_after && lag > kPatience) {
    standby.held_after.reset();
    standby.next_hold = now + kRestAfterDrop;
  }
  SetInSync(standby, standby.held_after && standby.stored >= standby.held_after);
}

void StandbyFeed::SetInSync(Standby& standby, bool in_sync) {
  if (std::exchange(standby.is_in_sync, in_sync) == in_sync) return;
  drops_ += in_sync ? 0 : 1;
  standby.peer->Send(WriteMessage(wire::CreateStandbyState, in_sync));
  options_.log(!in_sync, in_sync
                             ? "a standby is in sync"
                             : "a standby has fallen behind, and clients no longer wait for it");
}

uint32_t StandbyFeed::in_sync() const {
  return static_cast<uint32_t>(
      std::ranges::count_if(standbys_, [](const auto& entry) { return entry.second.is_in_sync; }));
}

}  // namespace phalanx
