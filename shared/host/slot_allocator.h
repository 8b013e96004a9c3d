#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "host/ledger.h"
#include "io/status.h"

namespace phalanx {

struct JoinRequest {
  std::string name;                // If empty, the name with which the slot was last taken.
  std::optional<ClientMode> mode;  // By default streamed, or on a rejoin as before.
  std::string slot;  // By name. If empty, any free one, or failing that a team to watch.
  bool spectate = false;
  std::string rejoin;
  bool privileged = false;  // The caller may have any role, even one that sees through fog.
  bool reserved = false;    // The slot stays theirs for the whole match, whether they come or not.
  bool watch = false;       // It takes no slot even if one is free, and watches a team.
  bool relay = false;       // A lockstep spectator that serves others. It must be privileged.
  bool standby = false;     // A relay that is sent the journal.
};

struct JoinGrant {
  Ticket ticket;
  std::vector<uint8_t> token;
  std::string rejoin;
};

// The built-in matchmaker: it allocates the player slots of one match and issues connect tokens for
// them. Thread-safe.
class SlotAllocator {
 public:
  struct SlotInfo {
    std::string name;
    uint8_t team = 0;
    bool is_dealt_last = false;  // To a player who names no slot.
  };
  struct Options {
    SecretKey token_key{};
    std::vector<Address> public_addresses;
    std::vector<SlotInfo> slots;  // By slot.
    bool fog = false;
    uint64_t match_id = 0;  // A rejoin secret is good only where this is the same.
    int32_t timeout_seconds = 10;
    bool only_watchers = false;  // It is a relay's, and gives no player slots.
    bool is_standby = false;     // Then it turns away those who would play.
    uint32_t epoch = 0;
    uint32_t max_clients = UINT32_MAX;
    // It is told each change that a ledger must keep, in order, and under the allocator's lock.
    std::function<void(Ledger)> on_change = [](const Ledger&) {};
  };

  explicit SlotAllocator(Options options);

  // Takes up the holders, the roster and the bans of an earlier process. Its connections have
  // ended, so their slots are kept as for any player who has dropped.
  void Restore(const Ledger& ledger, NetTime now);

  // Fails with InvalidArgument, PermissionDenied, or ResourceExhausted if the slot is taken or the
  // server is full.
  absl::StatusOr<JoinGrant> Join(const JoinRequest& request, NetTime now);

  // Requests that name a slot are served first. The grants are in the order of the requests.
  absl::StatusOr<std::vector<JoinGrant>> JoinAll(std::span<const JoinRequest> roster, NetTime now);

  // Whether a player is on the roster, or there is none.
  bool IsAwaited(uint64_t player);

  absl::StatusOr<uint16_t> FindSlot(const std::string& name) const;
  const std::string& SlotName(uint16_t slot) const { return options_.slots[slot].name; }

  // The host calls these as players connect and leave. A slot stays reserved for a while for a
  // player whose connection dropped, but not for one who left.
  void OnJoined(uint16_t slot, uint64_t player, const std::string& name = "");
  void OnLeft(uint16_t slot, bool dropped, NetTime now);
  // Reserves a slot for a player of an earlier process who is in no ledger, and so is known only
  // by a rejoin secret.
  void KeepForRejoin(uint16_t slot, NetTime now);
  // Frees a player's slot and refuses their rejoin secret.
  void Ban(uint64_t player);
  // Bans whoever last had that player slot or, with none, a slot under that name. Returns how many.
  int BanHolders(const std::string& name, std::optional<uint16_t> slot);
  bool IsBanned(uint64_t player);

  // Each held slot keeps a place among the clients, so watchers cannot lock its player out. The
  // host says how many clients have no slot.
  void SetWatchers(uint32_t count) { watchers_ = count; }
  bool HasRoomFor(const Ticket& ticket, NetTime now);

  // Notes that a later origin has the match. From then on nobody may join.
  void Supersede();
  bool is_superseded() const { return is_superseded_; }

 private:
  absl::StatusOr<Ticket> ChooseRole(const JoinRequest& request, NetTime now);
  absl::StatusOr<Ticket> RejoinedRole(const std::string& secret);
  absl::Status Reserve(const JoinRequest& request, const Ticket& ticket, NetTime now);
  bool Fits(const Ticket& ticket, NetTime now) const;
  void SetHolder(uint16_t slot, SlotHolder holder);
  void BanUnderLock(uint64_t player);
  std::optional<uint16_t> BalancedFreeSlot(NetTime now) const;
  std::string RejoinSecret(const Ticket& ticket) const;
  std::optional<Ticket> VerifyRejoinSecret(const std::string& secret) const;

  const Options options_;
  std::mutex mutex_;
  std::vector<SlotHolder> holders_;  // By slot.
  std::set<uint64_t> roster_;
  std::set<uint64_t> banned_;
  size_t teams_dealt_ = 0;  // To watchers, in turn.
  std::atomic<uint32_t> watchers_ = 0;
  std::atomic<bool> is_superseded_ = false;
};

}  // namespace phalanx
