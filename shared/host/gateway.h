#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/chat_limiter.h"
#include "host/desync_diagnosis.h"
#include "host/lockstep_feed.h"
#include "host/pack_server.h"
#include "host/standby_feed.h"
#include "host/stream_feed.h"
#include "stream/roster.h"

namespace phalanx {

namespace wire {
struct ClientMessage;
struct Hello;
struct Orders;
struct Progress;
struct Say;
struct Want;
}  // namespace wire

// What serves a match's clients, at an origin or a relay: their connections, packs, frames and
// streams. It has no socket and no clock. After its constructor it never reads the world, and hears
// of the match only through the link, so it can have a thread of its own.
class Gateway final : private NetcodeServer::Listener {
 public:
  // The world, the options and the link must outlive it. Times are Unix time.
  Gateway(const World& world, const HostOptions& options, TickLink& link, DatagramSink send,
          NetTime now);

  Drop Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now);
  // Does the next three, and sends what there is to send. Call it at least every IdleTime, and when
  // the link wakes.
  void Turn(NetTime now);
  void TakeNews(NetTime now);
  void ServeStreams(NetTime now);
  // Tells the tick's side who is connected and what they need.
  void Report(NetTime now);
  NetTime IdleTime() const;

  // Bans the clients with that name, or in that player slot, whether or not they are connected.
  // Returns how many.
  int Kick(const std::string& name, std::optional<uint16_t> slot, const std::string& reason,
           NetTime now);
  // Whether the match has ended and every client has heard so, or had its chance.
  bool IsFinished(NetTime now) const;
  void DisconnectAll(NetTime now);

  // Any thread may use these two.
  SlotAllocator& allocator() { return allocator_; }
  bool is_superseded() const { return allocator_.is_superseded(); }
  size_t client_count() const { return peers_.size(); }

 private:
  // In gateway_clients.cc: connections and what they say.
  bool HasRoomFor(const TokenUserData& user_data, NetTime now) override;
  void OnConnect(uint32_t client, const TokenUserData& user_data, NetTime now) override;
  void OnPayload(uint32_t client, std::span<const uint8_t> payload, NetTime now) override;
  void OnDisconnect(uint32_t client, bool timed_out, NetTime now) override;
  bool Handle(Peer& peer, const wire::ClientMessage& message, NetTime now);
  std::optional<std::string> CheckHello(const Peer& peer, const wire::Hello& hello);
  void Admit(Peer& peer, const wire::Hello& hello, NetTime now);
  bool TakeOrders(Peer& peer, const wire::Orders& orders);
  bool SendPacks(Peer& peer, const wire::Want& want);
  void NoteProgress(Peer& peer, const wire::Progress& progress);
  void Disconnect(Peer& peer, const std::string& reason, NetTime now);
  void Release(Peer& peer, bool dropped, NetTime now);

  // In gateway_lobby.cc: the roster and chat.
  void SetReady(const Peer& peer, bool ready);
  void SendRosters(NetTime now);
  bool ForwardChat(Peer& speaker, const wire::Say& say, NetTime now);

  // In gateway.cc: the match's news, and sending.
  void OnNews(const news::TickMade& made, NetTime now);
  void OnNews(const news::PeriodEnded& ended, NetTime now);
  void OnNews(const news::SnapshotTaken& taken, NetTime now);
  void OnNews(const news::WorldReplaced& replaced, NetTime now);
  void OnNews(const news::Reply& reply, NetTime now);
  void OnNews(const news::PhaseChanged& changed, NetTime now);
  void OnNews(const news::BoardChanged& changed, NetTime now);
  bool SendScriptDisplay(Peer& peer, bool urgent);
  void AnnounceStandby();
  void SendPhase(Peer& peer);
  void FlushBusyPeers(NetTime now);
  void Transmit(Peer& peer, NetTime now);
  void RecountPeers();
  void Erase(uint32_t client);
  Peer* Find(ConnectionId connection);

  const Pack& pack_;
  const Registry& registry_;
  const HostOptions& options_;
  TickLink& link_;
  const uint64_t match_id_;
  PackServer packs_;
  SlotAllocator allocator_;
  NetcodeServer netcode_;
  LockstepFeed lockstep_;
  StreamFeed stream_;
  StandbyFeed standbys_;
  DesyncDiagnosis diagnosis_;

  std::map<uint32_t, Peer> peers_;  // By netcode's index.
  // The admitted peers, by their player and by their slot.
  std::unordered_map<uint64_t, Peer*> by_player_;
  std::unordered_map<uint16_t, Peer*> by_slot_;
  // The player who last joined each slot, and when its token was issued.
  std::unordered_map<uint16_t, std::pair<uint64_t, uint64_t>> last_joins_;
  // The peers that are flushed at every turn. The rest are watchers, whose packets go with their
  // updates, so that thousands of them cost nothing in between.
  std::set<uint32_t> busy_;
  std::vector<Peer*> watching_;  // The streamed peers that have a camera.
  bool peers_changed_ = false;   // So `watching_` and `status_` are out of date.
  bool displays_are_stale_ = false;
  bool is_pacing_ = false;
  bool has_announced_standby_ = false;
  uint64_t connections_ = 0;
  uint32_t watchers_ = 0;  // The peers that have no slot, but for standbys.
  std::atomic<uint64_t> relay_bytes_ = 0;
  NetTime next_sweep_{};
  NetTime next_upkeep_{};
  GatewayStatus status_;
  Roster roster_;
  uint64_t roster_sent_ = 0;  // The version that every peer has been sent.
  NetTime next_roster_{};
  ChatLimiter chat_limiter_;

  // The match, as of the last news.
  Tick tick_;
  news::PhaseChanged phase_;
  NetTime ended_{};
  ScriptBoard board_;
};

}  // namespace phalanx
