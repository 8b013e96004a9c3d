// The part of Gateway that admits clients, listens to them and lets them go.

#include <fmt/core.h>

#include <utility>

#include "host/gateway.h"
#include "io/spelling.h"
#include "net/wire.h"
#include "replay/recorder.h"
#include "sim/content/pack.h"
#include "sim/core/extensions.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

constexpr NetTime kGreetingTime = std::chrono::seconds(15);
constexpr NetTime kLeavingTime = std::chrono::seconds(3);
constexpr Fixed kSlowSeconds = 5_fx;
// More than an honest client of protocol 1 sends between two updates.
constexpr size_t kMostAcks = 256;

std::string Who(const Peer& peer) { return Quote(peer.ticket.name); }

std::string Role(const Ticket& ticket, const Pack& pack) {
  if (ticket.relay) return ticket.standby ? "a standby" : "a relay";
  const char* mode = ticket.mode == ClientMode::kLockstep ? "lockstep" : "streamed";
  if (ticket.slot)
    return fmt::format("{}, slot {}", mode, pack.Read(pack.slots[*ticket.slot].name));
  if (ticket.team)
    return fmt::format("{}, watching {}", mode, pack.Read(pack.teams[*ticket.team].name));
  return fmt::format("{}, spectator", mode);
}

}  // namespace

bool Gateway::HasRoomFor(const TokenUserData& user_data, NetTime now) {
  return allocator_.HasRoomFor(ReadTicket(user_data).value_or(Ticket{}), now);
}

void Gateway::OnConnect(uint32_t client, const TokenUserData& user_data, NetTime now) {
  Peer& peer = peers_[client];
  peer.id = {client, ++connections_};
  peer.deadline = now + kGreetingTime;
  busy_.insert(client);
  const std::optional<Ticket> ticket = ReadTicket(user_data);
  if (ticket) peer.ticket = *ticket;
  peer.issued = WireReader(user_data).Get<uint64_t>();
  if (peer.IsWatcher()) allocator_.SetWatchers(++watchers_);
  if (!ticket) return Disconnect(peer, "the token's user data is not a ticket of version 1", now);
  if (!options_.relay && ticket->epoch > options_.ledger.epoch.value_or(0)) allocator_.Supersede();
  if ((ticket->slot && *ticket->slot >= pack_.slots.rows()) ||
      (ticket->team && *ticket->team >= pack_.teams.rows())) {
    return Disconnect(peer, "the token names a slot or a team that this match does not have", now);
  }
  if (ticket->slot && options_.relay)
    return Disconnect(peer, "this server is a relay, and has no player slots", now);
  if (ticket->standby && (options_.journal == nullptr || !options_.journal->history()))
    return Disconnect(peer, "this server keeps no journal for a standby to copy", now);
  if (!ticket->slot) return;
  peer.ticket.team = static_cast<uint8_t>(pack_.slots[*ticket->slot].team.index);
  // One player's silent connections must not use up the room that is kept for the others.
  for (const uint32_t other : busy_) {
    Peer& earlier = peers_.at(other);
    if (other != client && !earlier.IsAdmitted() && earlier.ticket.slot == ticket->slot)
      earlier.deadline = now;
  }
}

void Gateway::OnPayload(uint32_t client, std::span<const uint8_t> payload, NetTime now) {
  Peer& peer = peers_.at(client);
  peer.heard = now;
  ChannelInbox inbox;
  bool well_formed = peer.channels.Receive(payload, now, inbox);
  for (const uint64_t receipt : inbox.receipts) peer.streamed.repairs.OnReceipt(receipt);
  if (!inbox.reliable.empty()) busy_.insert(client);
  for (const auto* messages : {&inbox.reliable, &inbox.unreliable}) {
    for (const std::vector<uint8_t>& bytes : *messages) {
      const wire::ClientMessage* message = ReadClientMessage(bytes);
      well_formed = well_formed && message != nullptr && Handle(peer, *message, now);
    }
  }
  if (!well_formed) Disconnect(peer, "the client sent a malformed message", now);
}

void Gateway::OnDisconnect(uint32_t client, bool timed_out, NetTime now) {
  Peer& peer = peers_.at(client);
  if (peer.IsAdmitted()) {
    options_.log(timed_out, Who(peer) + (timed_out ? " timed out" : " left"));
    Release(peer, timed_out, now);
  }
  Erase(client);
}

// False if the message is malformed.
bool Gateway::Handle(Peer& peer, const wire::ClientMessage& message, NetTime now) {
  if (!peer.IsAdmitted()) {
    const wire::Hello* hello = message.body_as_Hello();
    if (hello != nullptr && peer.stage == Peer::Stage::kGreeting) Admit(peer, *hello, now);
  } else if (const auto* orders = message.body_as_Orders()) {
    return TakeOrders(peer, *orders);
  } else if (const auto* input = message.body_as_Input()) {
    const std::optional<InputRun> run = DecodeInput(BytesOf(input->changes()));
    if (!run) return false;
    if (peer.ticket.slot) link_.Ask(request::Input{*peer.ticket.slot, *run});
  } else if (const auto* want = message.body_as_Want()) {
    return SendPacks(peer, *want);
  } else if (const auto* progress = message.body_as_Progress()) {
    NoteProgress(peer, *progress);
  } else if (const auto* regions = message.body_as_RegionsAck()) {
    const std::optional<StreamAck> ack = StreamAck::Decode(BytesOf(regions->bits()));
    if (!ack) return false;
    if (peer.protocol < 2 && peer.streamed.camera && peer.streamed.acks.size() < kMostAcks)
      peer.streamed.acks.push_back(*ack);
  } else if (const auto* desync = message.body_as_Desync()) {
    if (!peer.Is(ClientMode::kLockstep) || peer.ticket.standby) return false;
    if (std::exchange(peer.lockstep.wants_snapshot, true)) return true;
    // A relay keeps no copy of the tick that differed, so it has nothing to compare.
    if (!peer.ticket.relay) DesyncDiagnosis::Begin(peer, {desync->tick()});
    ++status_.counts.desyncs;
    options_.log(true,
                 fmt::format("{} lost sync at tick {}, where its hash is {:016x}; repairing it",
                             Who(peer), desync->tick(), desync->hash()));
  } else if (const auto* findings = message.body_as_Findings()) {
    const std::optional<DesyncReport> report = DesyncDiagnosis::Finish(peer, *findings);
    if (!report) return false;
    options_.log(true, report->Summary());
    options_.on_desync(*report);
  } else if (const auto* ready = message.body_as_Ready()) {
    SetReady(peer, ready->ready());
  } else if (const auto* say = message.body_as_Say()) {
    return ForwardChat(peer, *say, now);
  } else if (const auto* stored = message.body_as_Stored()) {
    return standbys_.OnStored(peer, stored->sequence());
  } else if (message.body_as_Promoted() != nullptr) {
    if (!peer.ticket.standby) return false;
    allocator_.Supersede();
  }
  return true;
}

bool Gateway::TakeOrders(Peer& peer, const wire::Orders& orders) {
  // The client is not reading its refusals. The next flush disconnects it.
  if (peer.IsBacklogged()) return true;
  std::span<const uint8_t> bytes = BytesOf(orders.commands());
  std::vector<Command> commands;
  if (!DecodeCommands(bytes, commands) || !bytes.empty()) return false;
  if (options_.relay) {
    for (const Command& command : commands)
      peer.Send(WriteMessage(wire::CreateRefused, command.code, Refusal::kNotAllowed, 0));
  } else {
    link_.Ask(request::Orders{peer.id, peer.ticket, orders.session(), orders.number(),
                              std::move(commands)});
  }
  return true;
}

std::optional<std::string> Gateway::CheckHello(const Peer& peer, const wire::Hello& hello) {
  // The rules come first, as they tell a player with an old client more than its protocol does.
  if (const uint32_t rules = pack_.settings[0].rules; hello.rules() < rules) {
    return fmt::format(
        "the match runs under rules {} and the client has rules up to {}; update the client", rules,
        hello.rules());
  }
  if (!Negotiate(ProtocolsOf(hello), options_.protocols)) {
    return fmt::format("the client speaks {} and the server {}", ProtocolsOf(hello).InWords(),
                       options_.protocols.InWords());
  }
  // A token from before the kick may still be good.
  if (allocator_.IsBanned(peer.ticket.player)) return "this player was removed from the match";
  // So may one from before its player left and another took the slot.
  if (const auto last = peer.ticket.slot ? last_joins_.find(*peer.ticket.slot) : last_joins_.end();
      last != last_joins_.end()) {
    const auto [player, issued] = last->second;
    if (player != peer.ticket.player && issued > peer.issued)
      return "another player has taken the slot since this token was issued";
  }
  const std::string named = DescribeExtensions(registry_);
  if (hello.named() != nullptr && hello.named()->str() != named) {
    return fmt::format("the server has {}, and the client has {}", named,
                       Quote(hello.named()->str()));
  }
  // A streamed client runs no systems of the world, so it may lack some.
  const uint64_t extensions = ExtensionsHash(registry_);
  if (peer.ticket.mode == ClientMode::kLockstep && hello.extensions() != extensions) {
    return fmt::format("the client has extensions {:016x} and the server extensions {:016x}",
                       hello.extensions(), extensions);
  }
  return std::nullopt;
}

void Gateway::Admit(Peer& peer, const wire::Hello& hello, NetTime now) {
  if (const auto refusal = CheckHello(peer, hello)) return Disconnect(peer, *refusal, now);
  const Ticket& ticket = peer.ticket;
  const auto displace = [&](const auto& holders, auto key) {
    if (const auto found = holders.find(key); found != holders.end())
      Disconnect(*found->second, "a newer connection has taken this one's place", now);
  };
  displace(by_player_, ticket.player);
  if (ticket.slot) displace(by_slot_, *ticket.slot);
  by_player_[ticket.player] = &peer;
  peer.stage = Peer::Stage::kLoading;
  peer.protocol = Negotiate(ProtocolsOf(hello), options_.protocols).value();
  const bool lockstep = ticket.mode == ClientMode::kLockstep;
  if (!lockstep) {
    peer.streamed.session = std::make_shared<StreamSession>(StreamSession{
        {ticket.slot, ticket.team}, peer.protocol, SubscribeTo(registry_, EventsOf(hello))});
    displays_are_stale_ |= !pack_.script.file.empty();
  }
  peers_changed_ |= ticket.relay;
  options_.log(false, fmt::format("{} joined ({})", Who(peer), Role(ticket, pack_)));
  if (ticket.slot) {
    by_slot_[*ticket.slot] = &peer;
    last_joins_[*ticket.slot] = {ticket.player, peer.issued};
    allocator_.OnJoined(*ticket.slot, ticket.player, ticket.name);
    link_.Ask(request::Join{peer.id, ticket, peer.protocol});
    roster_.Join(*ticket.slot, ticket.name);
    SetReady(peer, peer.protocol < 2);  // It has no way to say so.
  }
  roster_sent_ = 0;

  peer.Send(WriteMessage(wire::CreateWelcomeDirect, lockstep, ticket.slot ? *ticket.slot : -1,
                         ticket.team ? *ticket.team : -1, stream_.ticks_per_update(),
                         &packs_.SimulationFor(ticket.mode), &packs_.art(), peer.protocol,
                         ticket.relay ? match_id_ : 0,
                         ticket.relay ? options_.match_name.c_str() : nullptr));
  if (ticket.standby) standbys_.Attach(peer);
  if (ticket.slot && peer.protocol >= 2 && has_announced_standby_)
    peer.Send(WriteMessage(wire::CreateStandbyState, true));
  SendPhase(peer);
}

bool Gateway::SendPacks(Peer& peer, const wire::Want& want) {
  for (const uint64_t hash : HashesOf(*want.hashes())) {
    if (!peer.packs_sent.insert(hash).second) return false;
    SharedBytes message = packs_.Fetch(hash, peer.ticket.mode);
    if (!message) return false;
    peer.channels.SendBulk(std::move(message));
  }
  return true;
}

void Gateway::NoteProgress(Peer& peer, const wire::Progress& progress) {
  peers_changed_ |= std::exchange(peer.stage, Peer::Stage::kPlaying) != Peer::Stage::kPlaying;
  if (peer.ticket.mode == ClientMode::kStreamed) {
    const auto on_map = [](int32_t raw) { return Clamp({raw}, 0_fx, kMaxMapSize); };
    peer.streamed.camera = {{on_map(progress.camera_x()), on_map(progress.camera_y())},
                            Clamp({progress.camera_radius()}, 0_fx, Camera{}.radius)};
    return;
  }
  if (peer.ticket.relay) return;  // It may be behind on purpose, and has metrics of its own.
  const int64_t behind = tick_ - Tick{progress.tick()};
  if (behind <= pack_.rate().Ticks(kSlowSeconds) || std::exchange(peer.lockstep.told_slow, true))
    return;
  const std::string text =
      fmt::format("is {} ticks behind: it is too slow to simulate this match", behind);
  options_.log(true, fmt::format("{} {}", Who(peer), text));
  peer.Send(WriteMessage(wire::CreateNoticeDirect, fmt::format("this client {}", text).c_str()));
}

int Gateway::Kick(const std::string& name, std::optional<uint16_t> slot, const std::string& reason,
                  NetTime now) {
  int kicked = 0;
  for (auto& [client, peer] : peers_) {
    if (!peer.IsAdmitted() || (slot ? peer.ticket.slot != slot : peer.ticket.name != name))
      continue;
    Disconnect(peer, reason, now);
    allocator_.Ban(peer.ticket.player);
    ++kicked;
  }
  return kicked + allocator_.BanHolders(name, slot);
}

void Gateway::Disconnect(Peer& peer, const std::string& reason, NetTime now) {
  if (peer.stage == Peer::Stage::kLeaving) return;
  options_.log(true, fmt::format("{} is sent away: {}", Who(peer), reason));
  if (peer.IsAdmitted()) Release(peer, /*dropped=*/false, now);
  peer.stage = Peer::Stage::kLeaving;
  peer.deadline = now + kLeavingTime;
  busy_.insert(peer.id.client);
  peer.Send(WriteMessage(wire::CreateFarewellDirect, reason.c_str()));
}

void Gateway::Release(Peer& peer, bool dropped, NetTime now) {
  peers_changed_ = true;
  by_player_.erase(peer.ticket.player);
  standbys_.Detach(peer);
  if (!peer.ticket.slot) return;
  by_slot_.erase(*peer.ticket.slot);
  roster_.Leave(*peer.ticket.slot);
  allocator_.OnLeft(*peer.ticket.slot, dropped, now);
  link_.Ask(request::Leave{*peer.ticket.slot});
}

}  // namespace phalanx
