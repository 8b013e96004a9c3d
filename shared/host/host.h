#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/desync_diagnosis.h"
#include "host/lockstep_feed.h"
#include "host/pack_server.h"
#include "host/slot_allocator.h"
#include "host/stream_feed.h"
#include "lua/script_host.h"
#include "net/netcode_server.h"
#include "stream/protocol_range.h"

namespace phalanx {

class Recorder;

namespace wire {
struct ClientMessage;
struct Hello;
struct Orders;
struct Progress;
struct Want;
}  // namespace wire

enum class Phase : uint8_t { kLobby, kRunning, kPaused, kEnded };
std::string_view NameOf(Phase phase);

struct HostOptions {
  SecretKey token_key{};
  std::vector<Address> public_addresses;
  // Older tokens are ignored. It must not be before the end of any other host with the same key and
  // address, which may have spent them. By default it is this host's start.
  std::optional<NetTime> tokens_since;
  int32_t timeout_seconds = 10;
  uint32_t min_players = 0;  // The lobby lasts until this many clients have loaded.
  NetTime longest_lobby = NetTime::max();
  Tick last_tick = Tick::Never();
  int updates_per_second = 10;               // For streamed clients.
  size_t stream_bytes_per_second = 500'000;  // The budget of each streamed client.
  // Deferred keeps everything on the caller's thread, so that a run repeats from its seed.
  std::launch background = std::launch::async;

  TickObserver* observer = nullptr;  // Borrowed. It is also told of the host's own work.
  Recorder* journal = nullptr;       // Borrowed. It is given each tick before any client is.
  std::string journal_path;          // Its file, from which the tick of a desync is rebuilt.
  std::function<void(const DesyncReport&)> on_desync = [](const DesyncReport&) {};
  std::function<void(bool warning, const std::string&)> log = [](bool, const std::string&) {};

  // The hashes of the match's art, for clients that ask, and where those packs are.
  std::vector<uint64_t> art;
  std::shared_ptr<const PackStore> art_store;

  ProtocolRange protocols;  // Each client gets the highest of these that it speaks.
};

SlotAllocator::Options AllocatorOptionsOf(const World& world, const HostOptions& options);

struct HostCounts {
  uint32_t clients = 0;  // Connected now. The other members are totals.
  uint64_t commands = 0;
  uint64_t refused = 0;
  uint64_t desyncs = 0;
  uint64_t late_ticks = 0;     // Those that began a whole tick or more after their time.
  uint64_t slipped_ticks = 0;  // The time, in ticks, that was given up and not caught up.
};

// The last player who had a slot.
struct PlayerRecord {
  Ticket ticket;
  bool connected = false;
  uint32_t connections = 0;
  uint64_t accepted = 0;  // Commands, besides hero input.
  uint64_t refused = 0;
};

// A match and its clients, with no socket and no clock. The caller hands it datagrams, and calls
// Advance and then Flush every few milliseconds. Times are Unix time.
class Host final : private NetcodeServer::Listener {
 public:
  // The world must outlive the host, and only the host may advance it.
  Host(World& world, HostOptions options, DatagramSink send, NetTime now);

  Drop Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now);
  // Makes the next tick if its time has come, and says whether it did.
  bool Advance(NetTime now);
  void Flush(NetTime now);

  // Holds a running match, or lets a paused one go on. False in any other phase.
  bool SetPaused(bool paused);
  // Disconnects and bans the clients with that name, or in that player slot. Returns how many.
  int Kick(const std::string& name, std::optional<uint16_t> slot, const std::string& reason,
           NetTime now);

  // Ends the match where it stands.
  void Stop(NetTime now);
  // Whether the match has ended and every client has heard so, or had its chance.
  bool IsFinished(NetTime now) const;
  void DisconnectAll(NetTime now);

  // How long the caller may wait for a datagram before it calls again.
  NetTime IdleTime(NetTime now) const;

  SlotAllocator& allocator() { return allocator_; }
  Phase phase() const { return phase_; }
  HostCounts counts() const;
  std::vector<PlayerRecord> players() const;

 private:
  // A slot's commands outlast its connection, so that none is lost to a reconnect.
  struct Player : PlayerRecord {
    Peer* peer = nullptr;
    CommandQueue commands;
  };

  // In host_clients.cc: connections and what they say.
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
  void ReleaseSlot(Peer& peer, bool dropped, NetTime now);

  // In host.cc: time and the tick.
  NetTime NextPeriod() const;
  void MakeTick();
  void ValidateCommand(const Player& player, const Command& command);
  void QueueOrRefuse(const Ticket& ticket, Peer* peer, const Command& command, Refusal refusal);
  void SendResult(Peer& peer) const;
  void UpdateStreams();
  void Starting(std::string_view work) const;

  World& world_;
  const HostOptions options_;
  PackServer packs_;
  SlotAllocator allocator_;
  NetcodeServer netcode_;
  LockstepFeed lockstep_;
  StreamFeed stream_;
  DesyncDiagnosis diagnosis_;
  ScriptHost scripts_{options_.log};
  std::map<uint32_t, Peer> peers_;      // By netcode's index.
  std::map<uint16_t, Player> players_;  // By slot, which is also the order of their commands.

  Phase phase_ = Phase::kLobby;
  // The host counts tick periods in every phase. While the match runs, each period makes a tick.
  NetTime first_period_;
  int64_t periods_ = 0;
  NetTime opened_;
  NetTime ended_{};
  std::vector<Command> next_commands_;
  HostCounts counts_;
};

}  // namespace phalanx
