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

constexpr const char* kNotPromoted =
    "this server is a standby, and takes no players until promoted";
constexpr const char* kSuperseded = "a standby has taken this match over";

}  // namespace

SlotAllocator::SlotAllocator(Options options)
    : options_(std::move(options)), holders_(options_.slots.size()) {}

absl::StatusOr<JoinGrant> SlotAllocator::Join(const JoinRequest& request, NetTime now) {
  if (request.name.size() > Ticket::kMaxNameBytes) {
    return absl::InvalidArgumentError("'name' is past the limit of 64 bytes");
  }
  const std::scoped_lock lock(mutex_);
  PHALANX_ASSIGN_OR_RETURN(Ticket ticket, ChooseRole(request, now));
  ticket.name = request.name;
  if (ticket.name.empty() && ticket.slot && !request.rejoin.empty())
    ticket.name = holders_[*ticket.slot].name;
  if (ticket.name.empty()) ticket.name = "player";
  ticket.epoch = options_.epoch;
  if (!Fits(ticket, now)) return absl::ResourceExhaustedError("the server is full");
  PHALANX_RETURN_IF_ERROR(Reserve(request, ticket, now));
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

// An admin's substitute for a roster's player takes that place on the roster.
absl::Status SlotAllocator::Reserve(const JoinRequest& request, const Ticket& ticket, NetTime now) {
  bool reserved = request.reserved;
  if (ticket.slot) {
    const SlotHolder& holder = holders_[*ticket.slot];
    const bool is_theirs =
        holder.player ? *holder.player == ticket.player : !request.rejoin.empty();
    if (holder.IsHeld(now) && !is_theirs) {
      return absl::ResourceExhaustedError("slot " + Quote(options_.slots[*ticket.slot].name) +
                                          " is taken");
    }
    reserved |= holder.reserved || (holder.rostered && request.privileged);
    SetHolder(*ticket.slot, {ticket.player, std::max(holder.until, now + kTokenLifetime), reserved,
                             holder.rostered || reserved, ticket.name});
  }
  if (reserved && roster_.insert(ticket.player).second)
    options_.on_change({.roster = {ticket.player}});
  return absl::OkStatus();
}

// Only a promoted standby can have signed a secret of a later epoch, so one proves that this origin
// is no longer the match's.
absl::StatusOr<Ticket> SlotAllocator::RejoinedRole(const std::string& secret) {
  const std::optional<Ticket> ticket = VerifyRejoinSecret(secret);
  if (!ticket) return absl::PermissionDeniedError("the rejoin secret is not one of this match");
  if (options_.only_watchers) {
    if (ticket->slot) return absl::ResourceExhaustedError(kNotPromoted);
  } else if (ticket->epoch > options_.epoch) {
    Supersede();
    return absl::ResourceExhaustedError(kSuperseded);
  }
  if (banned_.contains(ticket->player))
    return absl::PermissionDeniedError("that player was removed from this match");
  return *ticket;
}

absl::StatusOr<Ticket> SlotAllocator::ChooseRole(const JoinRequest& request, NetTime now) {
  if (is_superseded_) return absl::ResourceExhaustedError(kSuperseded);
  if (request.relay || request.standby) {
    if (!request.privileged) return absl::PermissionDeniedError("a relay needs the admin token");
    if (request.standby && options_.only_watchers)
      return absl::ResourceExhaustedError("this server is not the origin, which a standby needs");
    return Ticket{.player = SecureRandom64(),
                  .mode = ClientMode::kLockstep,
                  .relay = true,
                  .standby = request.standby};
  }
  if (options_.is_standby && !request.spectate && !request.watch && request.rejoin.empty())
    return absl::ResourceExhaustedError(kNotPromoted);
  if (options_.only_watchers && !request.slot.empty())
    return absl::ResourceExhaustedError("this server is a relay, and has no player slots");
  const bool may_see_all = request.privileged || !options_.fog;
  if (!request.rejoin.empty()) {
    PHALANX_ASSIGN_OR_RETURN(Ticket ticket, RejoinedRole(request.rejoin));
    const ClientMode mode = request.mode.value_or(ticket.mode);
    if (may_see_all || mode == ClientMode::kStreamed) ticket.mode = mode;
    if (ticket.mode == mode) return ticket;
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
  if (!holders_.empty()) ticket.team = options_.slots[teams_dealt_++ % holders_.size()].team;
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

// The first free slot of the team with the fewest players, but for those that are dealt last.
std::optional<uint16_t> SlotAllocator::BalancedFreeSlot(NetTime now) const {
  std::map<uint8_t, int> players;
  for (size_t slot = 0; slot < holders_.size(); ++slot) {
    players[options_.slots[slot].team] += holders_[slot].IsHeld(now) ? 1 : 0;
  }
  const auto rank = [&](size_t slot) {
    return std::pair(options_.slots[slot].is_dealt_last, players[options_.slots[slot].team]);
  };
  std::optional<uint16_t> best;
  for (size_t slot = 0; slot < holders_.size(); ++slot) {
    if (!holders_[slot].IsHeld(now) && (!best || rank(slot) < rank(*best)))
      best = static_cast<uint16_t>(slot);
  }
  return best;
}

// The secret is the role, the epoch if that is not 0, and a tag. So it needs no memory and outlives
// the process.
std::string SlotAllocator::RejoinSecret(const Ticket& ticket) const {
  const TokenUserData user_data = WriteTicket(ticket);
  std::vector<uint8_t> secret;
  WireWriter(secret).PutBytes(std::span(user_data).subspan(kRoleOffset, kRoleBytes));
  if (ticket.epoch != 0) WireWriter(secret).Put(ticket.epoch);
  std::vector<uint8_t> message;
  WireWriter out(message);
  out.PutBytes(AsBytes("rejoin"));
  out.Put(options_.match_id);
  out.PutBytes(secret);
  WireWriter(secret).PutBytes(Authenticate(message, options_.token_key));
  return ToBase64(secret);
}

std::optional<Ticket> SlotAllocator::VerifyRejoinSecret(const std::string& secret) const {
  const std::optional<std::vector<uint8_t>> bytes = FromBase64(secret);
  if (!bytes || bytes->size() < kRoleBytes + kMacBytes) return std::nullopt;
  TokenUserData user_data{};
  std::copy_n(bytes->begin(), kRoleBytes, user_data.begin() + kRoleOffset);
  std::optional<Ticket> ticket = ReadTicket(user_data);
  if (ticket && bytes->size() > kRoleBytes + kMacBytes)
    ticket->epoch = WireReader(std::span(*bytes).subspan(kRoleBytes)).Get<uint32_t>();
  if (!ticket || !SameSecret(AsBytes(secret), AsBytes(RejoinSecret(*ticket)))) return std::nullopt;
  if (ticket->slot && *ticket->slot >= holders_.size()) return std::nullopt;
  return ticket;
}

void SlotAllocator::SetHolder(uint16_t slot, SlotHolder holder) {
  if (holders_[slot] == holder) return;
  holders_[slot] = holder;
  options_.on_change({.holders = {{slot, std::move(holder)}}});
}

void SlotAllocator::OnJoined(uint16_t slot, uint64_t player, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  SlotHolder holder = holders_[slot];
  holder.player = player;
  holder.until = SlotHolder::kConnected;
  if (!name.empty()) holder.name = name;
  SetHolder(slot, std::move(holder));
}

void SlotAllocator::OnLeft(uint16_t slot, bool dropped, NetTime now) {
  const std::scoped_lock lock(mutex_);
  SlotHolder holder = holders_[slot];
  holder.until = dropped ? now + kDroppedHold : now;
  SetHolder(slot, std::move(holder));
}

void SlotAllocator::KeepForRejoin(uint16_t slot, NetTime now) {
  const std::scoped_lock lock(mutex_);
  SetHolder(slot, {.until = now + kDroppedHold});
}

void SlotAllocator::Restore(const Ledger& ledger, NetTime now) {
  const std::scoped_lock lock(mutex_);
  roster_ = ledger.roster;
  banned_ = ledger.banned;
  for (const auto& [slot, holder] : ledger.holders) {
    holders_[slot] = holder;
    if (holder.until == SlotHolder::kConnected) holders_[slot].until = now + kDroppedHold;
  }
}

void SlotAllocator::Ban(uint64_t player) {
  const std::scoped_lock lock(mutex_);
  BanUnderLock(player);
}

int SlotAllocator::BanHolders(const std::string& name, std::optional<uint16_t> slot) {
  const std::scoped_lock lock(mutex_);
  int banned = 0;
  for (size_t number = 0; number < holders_.size(); ++number) {
    const SlotHolder& holder = holders_[number];
    if (!holder.player || (slot ? *slot != number : holder.name != name)) continue;
    BanUnderLock(*holder.player);
    ++banned;
  }
  return banned;
}

void SlotAllocator::BanUnderLock(uint64_t player) {
  banned_.insert(player);
  options_.on_change({.banned = {player}});
  for (size_t slot = 0; slot < holders_.size(); ++slot) {
    if (holders_[slot].player == player)
      SetHolder(static_cast<uint16_t>(slot), {.rostered = holders_[slot].rostered});
  }
}

bool SlotAllocator::IsBanned(uint64_t player) {
  const std::scoped_lock lock(mutex_);
  return banned_.contains(player);
}

bool SlotAllocator::HasRoomFor(const Ticket& ticket, NetTime now) {
  const std::scoped_lock lock(mutex_);
  return Fits(ticket, now);
}

bool SlotAllocator::Fits(const Ticket& ticket, NetTime now) const {
  const auto is_held = [now](const SlotHolder& holder) { return holder.IsHeld(now); };
  if (ticket.standby ||
      (ticket.slot && *ticket.slot < holders_.size() && is_held(holders_[*ticket.slot])))
    return true;
  return watchers_ + std::ranges::count_if(holders_, is_held) < options_.max_clients;
}

void SlotAllocator::Supersede() {
  if (!is_superseded_.exchange(true)) options_.on_change({.role = JournalRole::kSuperseded});
}

}  // namespace phalanx
