#include "host/gateway.h"

#include <algorithm>
#include <utility>

#include "sim/content/pack.h"
#include "sim/core/match_state.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

using std::chrono::milliseconds;

// After the end, the gateway lingers at least this long for streams, and at most that long for
// transfers.
constexpr NetTime kLeastLinger = std::chrono::seconds(1);
constexpr NetTime kMostLinger = std::chrono::seconds(10);
// A watcher that has had no update for this long is flushed anyway.
constexpr NetTime kLongestQuiet = milliseconds(200);
// How often timeouts are looked for.
constexpr NetTime kUpkeepInterval = milliseconds(5);

SlotAllocator::Options JournalledAllocator(const World& world, const HostOptions& options,
                                           TickLink& link) {
  SlotAllocator::Options allocator = AllocatorOptionsOf(world, options);
  if (!options.relay)
    allocator.on_change = [&link](Ledger changes) { link.Ask(request::Amend{std::move(changes)}); };
  return allocator;
}

// The allocator keeps to --max-clients. The rest of this room is for standbys, and for players
// whose old connections have not timed out yet.
uint32_t MostConnections(const Pack& pack, const HostOptions& options) {
  constexpr uint32_t kStandbys = 8;
  return options.max_clients + 2 * pack.slots.rows() + kStandbys;
}

}  // namespace

Gateway::Gateway(const World& world, const HostOptions& options, TickLink& link, DatagramSink send,
                 NetTime now)
    : pack_(world.pack()),
      registry_(world.registry()),
      options_(options),
      link_(link),
      match_id_(MatchIdOf(world, options)),
      packs_(world.pack(), options.art, options.art_store),
      allocator_(JournalledAllocator(world, options, link)),
      netcode_({kProtocolId, options.token_key, options.public_addresses,
                MostConnections(world.pack(), options), options.send_burst, kSlowKeepAliveInterval,
                options.log},
               std::move(send), *this, options.tokens_since.value_or(now)),
      lockstep_(world.pack().rate(), link),
      stream_(world, options, link),
      standbys_(options, link),
      diagnosis_(options.journal_path, world.registry(), options.background),
      tick_(world.tick()) {
  allocator_.Restore(options.ledger, now);
  // A journal of release 1.0 has no ledger, and only its world says which slots had players.
  const auto& seats = world.Get<Match>().seats;
  for (uint32_t slot = 0; slot < seats.rows() && !options.relay && !options.ledger.terms; ++slot) {
    if (seats[slot].joined) allocator_.KeepForRejoin(static_cast<uint16_t>(slot), now);
  }
}

Drop Gateway::Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now) {
  return netcode_.Receive(from, datagram, now);
}

void Gateway::Turn(NetTime now) {
  TakeNews(now);
  ServeStreams(now);
  SendRosters(now);
  FlushBusyPeers(now);
  if (now >= next_upkeep_) {
    next_upkeep_ = now + kUpkeepInterval;
    netcode_.Update(now);
  }
  Report(now);
}

// A deposed origin tells its clients nothing more, so that they look for the new one.
void Gateway::TakeNews(NetTime now) {
  if (allocator_.is_superseded()) return DisconnectAll(now);
  standbys_.Serve(now);
  if (standbys_.in_sync() > 0 && !has_announced_standby_) AnnounceStandby();
  for (const TickNews& item : link_.TakeNews())
    std::visit([&](const auto& one) { OnNews(one, now); }, item);
}

// Lockstep peers are always busy.
void Gateway::OnNews(const news::TickMade& made, NetTime /*now*/) {
  tick_ = made.tick;
  lockstep_.OnFrame(made.frame);
  for (const uint32_t client : busy_) {
    Peer& peer = peers_.at(client);
    if (peer.IsAdmitted() && peer.lockstep.subscribed) peer.channels.SendReliable(made.frame);
  }
}

void Gateway::OnNews(const news::PeriodEnded& /*ended*/, NetTime /*now*/) {
  if (!std::exchange(displays_are_stale_, false)) return;
  for (auto& [client, peer] : peers_) displays_are_stale_ |= !SendScriptDisplay(peer, false);
}

void Gateway::OnNews(const news::SnapshotTaken& taken, NetTime /*now*/) {
  lockstep_.OnSnapshot(taken.message);
}

void Gateway::OnNews(const news::WorldReplaced& replaced, NetTime /*now*/) {
  tick_ = replaced.tick;
  lockstep_.ForgetSnapshot();
  for (auto& [client, peer] : peers_) peer.lockstep = {};
}

void Gateway::OnNews(const news::Reply& reply, NetTime /*now*/) {
  if (Peer* peer = Find(reply.connection);
      peer != nullptr && peer->protocol >= reply.since_protocol) {
    peer->channels.SendReliable(reply.message);
    busy_.insert(reply.connection.client);
  }
}

void Gateway::OnNews(const news::PhaseChanged& changed, NetTime now) {
  const bool was_paused = std::exchange(phase_, changed).phase == Phase::kPaused;
  const bool pauses = changed.phase == Phase::kPaused;
  if (changed.phase == Phase::kEnded) ended_ = now;
  roster_.SetPhase(changed.phase);
  const SharedBytes notice =
      pauses || (was_paused && changed.phase == Phase::kRunning)
          ? ShareBytes(WriteMessage(wire::CreateNoticeDirect, PauseNotice(pauses)))
          : nullptr;
  for (auto& [client, peer] : peers_) {
    if (!peer.IsAdmitted()) continue;
    if (notice && !peer.ticket.relay) peer.channels.SendReliable(notice);
    SendPhase(peer);
    if (peer.channels.reliable_backlog() > 0) busy_.insert(client);
  }
}

void Gateway::OnNews(const news::BoardChanged& changed, NetTime /*now*/) {
  board_ = changed.board;
  displays_are_stale_ = true;
}

// Sends a streamed client its messages and timelines, if they have changed. Unless it is `urgent`,
// that waits for the last such message to arrive, so a busy script cannot swamp a slow link. False
// if it waits.
bool Gateway::SendScriptDisplay(Peer& peer, bool urgent) {
  if (!peer.Is(ClientMode::kStreamed)) return true;
  const Observer viewer{peer.ticket.slot, peer.ticket.team};
  const uint64_t digest = board_.DigestFor(viewer);
  if (peer.streamed.stage_digest == digest) return true;
  if (!urgent && !peer.channels.HasDelivered(peer.streamed.stage_mark)) return false;
  peer.streamed.stage_digest = digest;
  peer.streamed.stage_mark =
      peer.channels.SendReliable(ShareBytes(WriteScriptDisplay(board_.DisplayFor(viewer, tick_))));
  return true;
}

void Gateway::AnnounceStandby() {
  has_announced_standby_ = true;
  for (const auto& [slot, peer] : by_slot_) {
    if (peer->protocol >= 2) peer->Send(WriteMessage(wire::CreateStandbyState, true));
  }
}

void Gateway::SendPhase(Peer& peer) {
  if (phase_.phase == Phase::kEnded) {
    SendScriptDisplay(peer, /*urgent=*/true);
    peer.Send(WriteResult(phase_.result, peer.protocol));
  } else if (peer.ticket.relay) {
    peer.Send(WriteMessage(wire::CreatePhaseChange, phase_.phase));
  }
}

void Gateway::ServeStreams(NetTime now) {
  RecountPeers();
  const std::vector<Peer*> served = stream_.Serve(
      watching_, [this](ConnectionId connection) { return Find(connection); },
      phase_.phase == Phase::kRunning, now);
  const uint32_t pieces =
      std::min(options_.streams.pieces, static_cast<uint32_t>(served.size() / 16 + 1));
  options_.streams.machine.ForEach(pieces, [&](uint32_t piece) {
    for (size_t i = piece; i < served.size(); i += pieces) Transmit(*served[i], now);
  });
  for (const Peer* peer : served) {
    if (peer->IsBacklogged()) busy_.insert(peer->id.client);
  }
}

// Several threads may call it at once, for different peers.
void Gateway::Transmit(Peer& peer, NetTime now) {
  peer.flushed = now;
  NetcodeServer::Burst burst(netcode_, peer.id.client, now);
  peer.channels.Flush(now, [&burst](std::span<const uint8_t> payload) { burst.Add(payload); });
  const size_t bytes = burst.Finish();
  if (peer.ticket.relay) relay_bytes_ += bytes;
}

void Gateway::FlushBusyPeers(NetTime now) {
  if (now >= next_sweep_) {
    next_sweep_ = now + kLongestQuiet / 4;
    for (const auto& [client, peer] : peers_) {
      if (now - peer.flushed >= kLongestQuiet) busy_.insert(client);
    }
  }
  is_pacing_ = false;
  for (auto next = busy_.begin(); next != busy_.end();) {
    const uint32_t client = *next++;
    Peer& peer = peers_.at(client);
    if (peer.Is(ClientMode::kLockstep)) {
      lockstep_.Serve(peer, now);
      diagnosis_.Serve(peer);
    }
    if (peer.IsBacklogged()) Disconnect(peer, "the connection cannot keep up with the match", now);
    Transmit(peer, now);
    is_pacing_ |= peer.channels.bulk_backlog() > 0;

    const bool has_heard =
        peer.stage == Peer::Stage::kLeaving && peer.channels.reliable_backlog() == 0;
    if (has_heard || (!peer.IsAdmitted() && now >= peer.deadline)) {
      netcode_.Disconnect(client, now);
      Erase(client);
    } else if (peer.IsQuiet()) {
      busy_.erase(client);
    }
  }
}

void Gateway::RecountPeers() {
  if (!std::exchange(peers_changed_, false)) return;
  auto demand = std::make_shared<StreamDemand>();
  watching_.clear();
  status_.loaded = status_.counts.relays = 0;
  status_.all_ready =
      !by_slot_.empty() && std::ranges::all_of(roster_.players(), [](const auto& entry) {
        return entry.second.ready || !entry.second.connected;
      });
  for (auto& [client, peer] : peers_) {
    if (peer.ticket.relay) {
      status_.counts.relays += peer.IsAdmitted() ? 1 : 0;
    } else if (phase_.phase == Phase::kLobby && peer.stage == Peer::Stage::kPlaying) {
      status_.loaded += allocator_.IsAwaited(peer.ticket.player) ? 1 : 0;
    }
    if (!peer.Is(ClientMode::kStreamed) || !peer.streamed.camera) continue;
    watching_.push_back(&peer);
    TeamDemand& team = (*demand)[ViewTeamOf(pack_, peer.ticket)];
    if (peer.ticket.slot) team.slots.push_back(*peer.ticket.slot);
    for (const PublicEventType* type : peer.streamed.session->events) {
      if (type != nullptr && std::ranges::count(team.events, type) == 0)
        team.events.push_back(type);
    }
  }
  status_.demand = std::move(demand);
}

void Gateway::Report(NetTime now) {
  RecountPeers();
  status_.counts.clients = static_cast<uint32_t>(peers_.size());
  status_.counts.standbys = standbys_.in_sync();
  status_.counts.standby_drops = standbys_.drops();
  status_.counts.relay_bytes = relay_bytes_;
  status_.counts.streams = stream_.counts();
  status_.finished = IsFinished(now);
  link_.SetStatus(status_);
}

NetTime Gateway::IdleTime() const {
  if (stream_.is_delivering()) return {};
  return milliseconds(is_pacing_ ? 1 : 10);
}

bool Gateway::IsFinished(NetTime now) const {
  if (phase_.phase != Phase::kEnded) return false;
  if (peers_.empty() || now - ended_ >= kMostLinger) return true;
  return now - ended_ >= kLeastLinger && std::ranges::all_of(peers_, [](const auto& entry) {
           const Peer& peer = entry.second;
           return peer.stage == Peer::Stage::kPlaying && !peer.lockstep.snapshot.valid() &&
                  peer.channels.reliable_backlog() + peer.channels.bulk_backlog() == 0 &&
                  peer.streamed.repairs.empty();
         });
}

void Gateway::DisconnectAll(NetTime now) {
  while (!peers_.empty()) {
    const uint32_t client = peers_.begin()->first;
    netcode_.Disconnect(client, now);
    Erase(client);
  }
  by_player_.clear();
  by_slot_.clear();
  Report(now);
}

void Gateway::Erase(uint32_t client) {
  const Peer& peer = peers_.at(client);
  standbys_.Detach(peer);
  if (peer.IsWatcher()) allocator_.SetWatchers(--watchers_);
  peers_.erase(client);
  busy_.erase(client);
  peers_changed_ = true;
}

Peer* Gateway::Find(ConnectionId connection) {
  const auto found = peers_.find(connection.client);
  const bool is_same = found != peers_.end() && found->second.id.serial == connection.serial;
  return is_same && found->second.IsAdmitted() ? &found->second : nullptr;
}

}  // namespace phalanx
