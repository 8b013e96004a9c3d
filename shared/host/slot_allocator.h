#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "host/ticket.h"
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
  };
  struct Options {
    SecretKey token_key{};
    std::vector<Address> public_addresses;
    std::vector<SlotInfo> slots;  // By slot.
    bool fog = false;
    uint64_t match_id = 0;  // A rejoin secret is good only where this is the same.
    int32_t timeout_seconds = 10;
    bool only_watchers = false;  // It is a relay's, and gives no player slots.
  };

  explicit SlotAllocator(Options options);

  // Fails with InvalidArgument, PermissionDenied, or ResourceExhausted if the slot is taken.
  absl::StatusOr<JoinGrant> Join(const JoinRequest& request, NetTime now);

  // Requests that name a slot are served first. The grants are in the order of the requests.
  absl::StatusOr<std::vector<JoinGrant>> JoinAll(std::span<const JoinRequest> roster, NetTime now);

  // Whether a player is on the roster, or there is none.
  bool IsAwaited(uint64_t player);

  absl::StatusOr<uint16_t> FindSlot(const std::string& name) const;
  const std::string& SlotName(uint16_t slot) const { return options_.slots[slot].name; }

  // The host calls these as players connect and leave. A slot stays reserved for a while for a
  // player whose connection dropped, but not for one who left.
  void OnJoined(uint16_t slot, uint64_t player);
  void OnLeft(uint16_t slot, bool dropped, NetTime now);
  // Reserves a slot for a player of an earlier process, who is known only by its rejoin secret.
  void KeepForRejoin(uint16_t slot, NetTime now);
  // Frees a player's slot and refuses their rejoin secret.
  void Ban(uint64_t player);
  bool IsBanned(uint64_t player);

 private:
  struct Reservation {
    std::optional<uint64_t> player;
    NetTime until{};
    bool reserved = false;
    std::string name;

    bool IsHeld(NetTime now) const { return reserved || until > now; }
  };

  absl::StatusOr<Ticket> ChooseRole(const JoinRequest& request, NetTime now);
  std::optional<uint16_t> BalancedFreeSlot(NetTime now) const;
  std::string RejoinSecret(const Ticket& ticket) const;
  std::optional<Ticket> VerifyRejoinSecret(const std::string& secret) const;

  const Options options_;
  std::mutex mutex_;
  std::vector<Reservation> reservations_;  // By slot.
  std::set<uint64_t> roster_;
  std::set<uint64_t> banned_;
  size_t watchers_ = 0;
};

}  // namespace phalanx
