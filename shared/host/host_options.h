#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assets/pack_store.h"
#include "host/slot_allocator.h"
#include "net/netcode_server.h"
#include "sim/world.h"
#include "stream/protocol_range.h"

namespace phalanx {

class Recorder;
struct DesyncReport;

// Where streams are made. By default it is inline, so that a run repeats from its seed.
struct StreamThreads {
  // Runs work on another thread, one piece at a time and in order.
  std::function<void(std::function<void()>)> post;
  // Shares out the regions and the clients of an update, in `pieces` parts.
  Machine machine;
  uint32_t pieces = 1;
  // Borrowed. The thread that makes streams tells it as "regions" and "clients" start.
  TickObserver* observer = nullptr;
};

// What makes a gateway a relay's, which serves only spectators.
struct RelayTerms {
  uint64_t match = 0;       // As the upstream's Welcome gave it.
  bool is_delayed = false;  // Then what fog hides is no secret.
  bool is_standby = false;  // It may become the origin, so it shares the origin's rejoin secrets.
};

struct HostOptions {
  SecretKey token_key{};
  std::vector<Address> public_addresses;
  // Older tokens are ignored. It must not be before the end of any other host with the same key and
  // address, which may have spent them. By default it is this host's start.
  std::optional<NetTime> tokens_since;
  int32_t timeout_seconds = 10;
  uint32_t min_players = 0;      // The lobby lasts until this many clients have loaded.
  bool waits_for_ready = false;  // It also lasts until every connected player has said so.
  NetTime longest_lobby = NetTime::max();
  Tick last_tick = Tick::Never();
  int updates_per_second = 10;               // For streamed clients.
  size_t stream_bytes_per_second = 500'000;  // The budget of each streamed client.
  // Deferred keeps snapshots and diagnoses on the caller's thread, so that a run repeats from its
  // seed.
  std::launch background = std::launch::async;

  TickObserver* observer = nullptr;  // Borrowed. It is also told of the journal and of captures.
  Recorder* journal = nullptr;       // Borrowed. It is given each tick before any client is.
  std::string journal_path;          // Its file, from which the tick of a desync is rebuilt.
  // Where the gateway has a thread of its own, that thread calls these two as well.
  std::function<void(const DesyncReport&)> on_desync = [](const DesyncReport&) {};
  std::function<void(bool warning, const std::string&)> log = [](bool, const std::string&) {};
  bool logs_team_chat = true;  // Not where the host is a player's.

  // The hashes of the match's art, for clients that ask, and where those packs are.
  std::vector<uint64_t> art;
  std::shared_ptr<const PackStore> art_store;

  ProtocolRange protocols;  // Each client gets the highest of these that it speaks.
  uint32_t max_clients = kDefaultMaxClients;
  BurstSink send_burst;  // Optional: a cheaper way to send an update's datagrams.
  StreamThreads streams;
  std::optional<RelayTerms> relay;
  std::string match_name;        // For relays to show.
  bool from_matchmaker = false;  // The ledger keeps it for the server.
  Ledger ledger;                 // As an earlier process left it. See ResumedMatch.
};

// A number that tells a match from others. It would reveal the seed, so only relays are told it.
uint64_t MatchIdOf(const World& world, const HostOptions& options);
int TicksPerUpdate(const Pack& pack, const HostOptions& options);
SlotAllocator::Options AllocatorOptionsOf(const World& world, const HostOptions& options);

struct StreamCounts {
  uint32_t coarse_stride = 1;  // Overload has distant regions updated once in this many updates.
  uint64_t updates = 0;        // Summed over the clients.
  uint64_t skipped = 0;        // Updates of a team's stream that there was no time to make.
  uint64_t repairs = 0;        // Packets that were sent again.
  uint64_t restarts = 0;       // Times that a client was sent its whole view again.
};

struct HostCounts {
  uint32_t clients = 0;  // Connected now, relays included. Below the next two, members are totals.
  uint32_t relays = 0;
  uint32_t standbys = 0;  // Those in sync, for which clients' news waits.
  uint64_t commands = 0;
  uint64_t refused = 0;
  uint64_t desyncs = 0;
  uint64_t standby_drops = 0;  // Times that one in sync fell behind or went away.
  uint64_t late_ticks = 0;     // Those that began a whole tick or more after their time.
  uint64_t slipped_ticks = 0;  // The time, in ticks, that was given up and not caught up.
  uint64_t relay_bytes = 0;    // Sent to relays, with IP and UDP headers.
  StreamCounts streams;
};

}  // namespace phalanx
