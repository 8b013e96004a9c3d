#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "host/ticket.h"
#include "io/status.h"
#include "math/tick.h"
#include "stream/phase.h"

namespace phalanx {

struct Replay;

// What was settled when a match was made.
struct MatchTerms {
  std::string name;
  uint64_t id = 0;    // See MatchIdOf.
  NetTime created{};  // It tells apart two matches with one id.
  uint32_t min_players = 0;
  NetTime longest_lobby{};
  Tick last_tick;
  bool from_matchmaker = false;
  bool waits_for_ready = false;

  bool operator==(const MatchTerms&) const = default;
};

// Who has a player slot, and for how long it is kept for them.
struct SlotHolder {
  static constexpr NetTime kConnected = NetTime::max();

  std::optional<uint64_t> player;
  NetTime until{};
  bool reserved = false;  // It is kept for the whole match.
  bool rostered = false;  // A roster named this slot. That outlasts a kick.
  std::string name;

  bool IsHeld(NetTime now) const { return reserved || until > now; }
  bool operator==(const SlotHolder&) const = default;
};

// How far ticks have taken a client's numbered Orders messages.
struct OrderMark {
  uint64_t session = 0;
  uint32_t number = 0;  // Of the first message that is not wholly taken.
  uint32_t taken = 0;   // Its commands that are.

  bool operator==(const OrderMark&) const = default;
};

// The last player who connected to a slot.
struct PlayerHistory {
  Ticket ticket;
  uint32_t connections = 0;
  uint64_t accepted = 0;  // Commands, besides hero input.
  uint64_t refused = 0;
  std::optional<OrderMark> orders;

  bool operator==(const PlayerHistory&) const = default;
};

// Whose journal a file is.
enum class JournalRole : uint8_t {
  kOrigin,
  kStandby,
  kSuperseded,  // An origin's, whose standby has been promoted.
};

// All that a server knows of a match apart from the battle: who may play, and what admins have
// done. A journal holds it as a series of entries. Each entry is a Ledger that has only what
// changed. docs/formats.md has their layout.
struct Ledger {
  // Each member that `later` has replaces this one's, and sets grow.
  void Merge(const Ledger& later);
  bool empty() const { return *this == Ledger{}; }
  std::vector<uint8_t> Encode() const;
  static std::optional<Ledger> Decode(std::span<const uint8_t> bytes);
  bool operator==(const Ledger&) const = default;

  std::optional<MatchTerms> terms;
  std::optional<Phase> phase;
  std::optional<uint32_t> epoch;  // The number of promotions so far.
  std::optional<JournalRole> role;
  bool draining = false;
  std::map<uint16_t, SlotHolder> holders;  // By player slot, as are the players.
  std::map<uint16_t, PlayerHistory> players;
  std::set<uint64_t> roster;  // Players, as are the banned.
  std::set<uint64_t> banned;
};

// The sum of a journal's entries. It is empty for a journal of release 1.0.
absl::StatusOr<Ledger> LedgerOf(const Replay& replay);

}  // namespace phalanx
