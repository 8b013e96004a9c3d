#include "host/slot_allocator.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "io/file.h"
#include "io/spelling.h"
#include "net/wire.h"

namespace phalanx {
namespace {

constexpr std::chrono::seconds kTokenLifetime{30};
constexpr std::chrono::seconds kDroppedHold{120};

// The part of a ticket's layout that holds the role and the player, and so a rejoin secret.
constexpr size_t kRoleOffset = 8;
constexpr size_t kRoleBytes = 13;

}  // namespace

SlotAllocator::SlotAllocator(Options options)
    : options_(std::move(options)), reservations_(options_.slots.size()) {}

absl::StatusOr<JoinGrant> SlotAllocator::Join(const JoinRequest& request, NetTime now) {
  if (request.name.size() > Ticket::kMaxNameBytes) {
    return absl::InvalidArgumentError("'name' is past the limit of 64 bytes");
  }
  const std::scoped_lock lock(mutex_);
  PHALANX_ASSIGN_OR_RETURN(Ticket ticket, ChooseRole(request, now));
  ticket.name = request.name;
  if (ticket.name.empty() && ticket.slot && !request.rejoin.empty())
    ticket.name = reservations_[*ticket.slot].name;
  if (ticket.name.empty()) ticket.name = "player";
  if (ticket.slot) {
    Reservation& reservation = reservations_[*ticket.slot];
    const bool is_theirs =
        reservation.player ? *reservation.player == ticket.player : !request.rejoin.empty();
    if (reservation.IsHeld(now) && !is_theirs) {
      return absl::ResourceExhaustedError("slot " + Quote(options_.slots[*ticket.slot].name) +
                                          " is taken");
    }
    reservation = {ticket.player, std::max(reservation.until, now + kTokenLifetime),
                   reservation.reserved || request.reserved, ticket.name};
  }
  if (request.reserved) roster_.insert(ticket.player);
  // Each token has a new client id: netcode would ignore a player whose old connection lingers.
  const TokenOrder order{.protocol_id = kProtocolId,
                         .client_id = SecureRandom64(),
                         .servers = options_.public_addresses,
                         .timeout_seconds = options_.timeout_seconds,
                         .lifetime_seconds = kTokenLifetime.count(),
                         .user_data = WriteTicket(ticket)};
  return JoinGrant{ticket, WriteConnectToken(IssueToken(order, options_.token_key, now)),
                   RejoinSecret(ticket)};
}

absl::StatusOr<Ticket> SlotAllocator::ChooseRole(const JoinRequest& request, NetTime now) {
  if (request.relay) {
    if (!request.privileged) return absl::PermissionDeniedError("a relay needs the admin token");
    return Ticket{.player = SecureRandom64(), .mode = ClientMode::kLockstep, .relay = true};
  }
  if (options_.only_watchers && !request.slot.empty())
    return absl::ResourceExhaustedError("this server is a relay, and has no player slots");
  const bool may_see_all = request.privileged || !options_.fog;
  if (!request.rejoin.empty()) {
    std::optional<Ticket> ticket = VerifyRejoinSecret(request.rejoin);
    if (!ticket) return absl::PermissionDeniedError("the rejoin secret is not one of this match");
    if (banned_.contains(ticket->player))
      return absl::PermissionDeniedError("that player was removed from this match");
    const ClientMode mode = request.mode.value_or(ticket->mode);
    if (may_see_all || mode == ClientMode::kStreamed) ticket->mode = mode;
    if (ticket->mode == mode) return *ticket;
  }
  if (!may_see_all && options_.only_watchers) {
    return absl::PermissionDeniedError(
        "this match has fog, and this relay has no delay: watching needs the admin token");
  }
  if (!may_see_all &&
      (request.spectate || request.watch || request.mode == ClientMode::kLockstep)) {
    return absl::PermissionDeniedError(
        "this match has fog, and spectators and lockstep clients see through it: they need the "
        "admin token");
  }

  Ticket ticket{.player = SecureRandom64(), .mode = request.mode.value_or(ClientMode::kStreamed)};
  if ((request.spectate || request.watch) && !request.slot.empty())
    return absl::InvalidArgumentError("a spectator takes no slot");
  if (request.spectate) return ticket;
  if (request.slot.empty()) {
    if (!options_.only_watchers && !request.watch) ticket.slot = BalancedFreeSlot(now);
  } else {
    PHALANX_ASSIGN_OR_RETURN(ticket.slot, FindSlot(request.slot));
  }
  if (ticket.slot) return ticket;
  if (!may_see_all) return absl::ResourceExhaustedError("every slot is taken");
  if (!reservations_.empty()) ticket.team = options_.slots[watchers_++ % reservations_.size()].team;
  return ticket;
}

absl::StatusOr<std::vector<JoinGrant>> SlotAllocator::JoinAll(std::span<const JoinRequest> roster,
                                                              NetTime now) {
  std::vector<JoinGrant> grants(roster.size());
  for (const bool any_slot : {false, true}) {
    for (size_t entry = 0; entry < roster.size(); ++entry) {
      if (roster[entry].slot.empty() != any_slot) continue;
      absl::StatusOr<JoinGrant> grant = Join(roster[entry], now);
      if (!grant.ok())
        return BadInput(fmt::format("roster entry {}: {}", entry + 1, Message(grant.status())));
      grants[entry] = *std::move(grant);
    }
  }
  return grants;
}

bool SlotAllocator::IsAwaited(uint64_t player) {
  const std::scoped_lock lock(mutex_);
  return roster_.empty() || roster_.contains(player);
}

absl::StatusOr<uint16_t> SlotAllocator::FindSlot(const std::string& name) const {
  std::vector<std::string> names(options_.slots.size());
  std::ranges::transform(options_.slots, names.begin(), &SlotInfo::name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    return BadInput("there is no slot " + Quote(name) + Suggest(name, names));
  return static_cast<uint16_t>(found - names.begin());
}

// The first free slot of the team with the fewest players.
std::optional<uint16_t> SlotAllocator::BalancedFreeSlot(NetTime now) const {
  std::map<uint8_t, int> players;
  for (size_t slot = 0; slot < reservations_.size(); ++slot) {
    players[options_.slots[slot].team] += reservations_[slot].IsHeld(now) ? 1 : 0;
  }
  std::optional<uint16_t> best;
  for (size_t slot = 0; slot < reservations_.size(); ++slot) {
    if (reservations_[slot].IsHeld(now)) continue;
    if (!best || players[options_.slots[slot].team] < players[options_.slots[*best].team]) {
      best = static_cast<uint16_t>(slot);
    }
  }
  return best;
}

// The secret is the role and a tag, so it needs no memory and outlives the process.
std::string SlotAllocator::RejoinSecret(const Ticket& ticket) const {
  const TokenUserData user_data = WriteTicket(ticket);
  const auto role = std::span(user_data).subspan(kRoleOffset, kRoleBytes);
  std::vector<uint8_t> message;
  WireWriter out(message);
  out.PutBytes(AsBytes("rejoin"));
  out.Put(options_.match_id);
  out.PutBytes(role);

  std::vector<uint8_t> secret(role.begin(), role.end());
  WireWriter(secret).PutBytes(Authenticate(message, options_.token_key));
  return ToBase64(secret);
}

std::optional<Ticket> SlotAllocator::VerifyRejoinSecret(const std::string& secret) const {
  const std::optional<std::vector<uint8_t>> bytes = FromBase64(secret);
  if (!bytes || bytes->size() != kRoleBytes + kMacBytes) return std::nullopt;
  TokenUserData user_data{};
  std::copy_n(bytes->begin(), kRoleBytes, user_data.begin() + kRoleOffset);
  std::optional<Ticket> ticket = ReadTicket(user_data);
  if (!ticket || !SameSecret(AsBytes(secret), AsBytes(RejoinSecret(*ticket)))) return std::nullopt;
  if (ticket->slot && *ticket->slot >= reservations_.size()) return std::nullopt;
  return ticket;
}

void SlotAllocator::OnJoined(uint16_t slot, uint64_t player) {
  const std::scoped_lock lock(mutex_);
  reservations_[slot].player = player;
  reservations_[slot].until = NetTime::max();
}

void SlotAllocator::OnLeft(uint16_t slot, bool dropped, NetTime now) {
  const std::scoped_lock lock(mutex_);
  reservations_[slot].until = dropped ? now + kDroppedHold : now;
}

void SlotAllocator::Ban(uint64_t player) {
  const std::scoped_lock lock(mutex_);
  banned_.insert(player);
  for (Reservation& reservation : reservations_) {
    if (reservation.player == player) reservation = {};
  }
}

bool SlotAllocator::IsBanned(uint64_t player) {
  const std::scoped_lock lock(mutex_);
  return banned_.contains(player);
}

void SlotAllocator::KeepForRejoin(uint16_t slot, NetTime now) {
  const std::scoped_lock lock(mutex_);
  reservations_[slot] = {std::nullopt, now + kDroppedHold};
}

}  // namespace phalanx
