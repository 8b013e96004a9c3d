// The part of Host that admits clients, listens to them and lets them go.

#include <fmt/core.h>

#include <utility>

#include "host/host.h"
#include "io/spelling.h"
#include "sim/content/pack.h"
#include "sim/core/extensions.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

constexpr NetTime kGreetingTime = std::chrono::seconds(15);
constexpr NetTime kLeavingTime = std::chrono::seconds(3);
constexpr Fixed kSlowSeconds = 5_fx;

std::string Who(const Peer& peer) { return Quote(peer.ticket.name); }

std::string Role(const Ticket& ticket, const Pack& pack) {
  const char* mode = ticket.mode == ClientMode::kLockstep ? "lockstep" : "streamed";
  if (ticket.slot)
    return fmt::format("{}, slot {}", mode, pack.Read(pack.slots[*ticket.slot].name));
  if (ticket.team)
    return fmt::format("{}, watching {}", mode, pack.Read(pack.teams[*ticket.team].name));
  return fmt::format("{}, spectator", mode);
}

}  // namespace

void Host::OnConnect(uint32_t client, const TokenUserData& user_data, NetTime now) {
  Peer& peer = peers_[client];
  peer.deadline = now + kGreetingTime;
  const std::optional<Ticket> ticket = ReadTicket(user_data);
  if (!ticket) return Disconnect(peer, "the token's user data is not a ticket of version 1", now);
  peer.ticket = *ticket;
  const Pack& pack = world_.pack();
  if ((ticket->slot && *ticket->slot >= pack.slots.rows()) ||
      (ticket->team && *ticket->team >= pack.teams.rows())) {
    return Disconnect(peer, "the token names a slot or a team that this match does not have", now);
  }
  if (ticket->slot) peer.ticket.team = static_cast<uint8_t>(pack.slots[*ticket->slot].team.index);
}

void Host::OnPayload(uint32_t client, std::span<const uint8_t> payload, NetTime now) {
  Peer& peer = peers_.at(client);
  ChannelInbox inbox;
  bool well_formed = peer.channels.Receive(payload, now, inbox);
  for (const auto* messages : {&inbox.reliable, &inbox.unreliable}) {
    for (const std::vector<uint8_t>& bytes : *messages) {
      const wire::ClientMessage* message = ReadClientMessage(bytes);
      well_formed = well_formed && message != nullptr && Handle(peer, *message, now);
    }
  }
  if (!well_formed) Disconnect(peer, "the client sent a malformed message", now);
}

void Host::OnDisconnect(uint32_t client, bool timed_out, NetTime now) {
  Peer& peer = peers_.at(client);
  if (peer.IsAdmitted()) {
    options_.log(timed_out, Who(peer) + (timed_out ? " timed out" : " left"));
    ReleaseSlot(peer, timed_out, now);
  }
  peers_.erase(client);
}

// False if the message is malformed.
bool Host::Handle(Peer& peer, const wire::ClientMessage& message, NetTime now) {
  if (!peer.IsAdmitted()) {
    const wire::Hello* hello = message.body_as_Hello();
    if (hello != nullptr && peer.stage == Peer::Stage::kGreeting) Admit(peer, *hello, now);
  } else if (const auto* orders = message.body_as_Orders()) {
    return TakeOrders(peer, *orders);
  } else if (const auto* input = message.body_as_Input()) {
    const std::optional<InputRun> run = DecodeInput(BytesOf(input->changes()));
    if (!run) return false;
    peer.input.Push(*run, world_.tick() + 1, world_.pack().rate());
  } else if (const auto* want = message.body_as_Want()) {
    return SendPacks(peer, *want);
  } else if (const auto* progress = message.body_as_Progress()) {
    NoteProgress(peer, *progress);
  } else if (const auto* regions = message.body_as_RegionsAck()) {
    const std::optional<StreamAck> ack = StreamAck::Decode(BytesOf(regions->bits()));
    if (!ack) return false;
    peer.streamed.sender.OnAck(*ack);
  } else if (const auto* desync = message.body_as_Desync()) {
    if (!peer.Is(ClientMode::kLockstep)) return false;
    if (std::exchange(peer.lockstep.wants_snapshot, true)) return true;
    DesyncDiagnosis::Begin(peer, {desync->tick()});
    ++counts_.desyncs;
    options_.log(true,
                 fmt::format("{} lost sync at tick {}, where its hash is {:016x}; repairing it",
                             Who(peer), desync->tick(), desync->hash()));
  } else if (const auto* findings = message.body_as_Findings()) {
    const std::optional<DesyncReport> report = DesyncDiagnosis::Finish(peer, *findings);
    if (!report) return false;
    options_.log(true, report->Summary());
    options_.on_desync(*report);
  }
  return true;
}

bool Host::TakeOrders(Peer& peer, const wire::Orders& orders) {
  // The client is not reading its refusals. The next flush disconnects it.
  if (peer.IsBacklogged()) return true;
  std::span<const uint8_t> bytes = BytesOf(orders.commands());
  std::vector<Command> commands;
  if (!DecodeCommands(bytes, commands) || !bytes.empty()) return false;
  CommandQueue* queue = peer.ticket.slot ? &players_[*peer.ticket.slot].commands : nullptr;
  if (queue != nullptr && !queue->IsNew(orders.session(), orders.number())) return true;
  for (const Command& command : commands) {
    if (queue != nullptr && queue->Push(command)) continue;
    QueueOrRefuse(peer.ticket, &peer, command,
                  queue != nullptr ? Refusal::kTooMany : Refusal::kNotAllowed);
  }
  return true;
}

std::optional<std::string> Host::CheckHello(const Peer& peer, const wire::Hello& hello) {
  // The rules come first, as they tell a player with an old client more than its protocol does.
  if (const uint32_t rules = world_.pack().settings[0].rules; hello.rules() < rules) {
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
  const std::string named = DescribeExtensions(world_.registry());
  if (hello.named() != nullptr && hello.named()->str() != named) {
    return fmt::format("the server has {}, and the client has {}", named,
                       Quote(hello.named()->str()));
  }
  // A streamed client runs no systems of the world, so it may lack some.
  const uint64_t extensions = ExtensionsHash(world_.registry());
  if (peer.ticket.mode == ClientMode::kLockstep && hello.extensions() != extensions) {
    return fmt::format("the client has extensions {:016x} and the server extensions {:016x}",
                       hello.extensions(), extensions);
  }
  return std::nullopt;
}

void Host::Admit(Peer& peer, const wire::Hello& hello, NetTime now) {
  if (const auto refusal = CheckHello(peer, hello)) return Disconnect(peer, *refusal, now);
  const Ticket& ticket = peer.ticket;
  for (auto& [client, other] : peers_) {
    const bool same_slot = ticket.slot && other.ticket.slot == ticket.slot;
    if (other.IsAdmitted() && (same_slot || other.ticket.player == ticket.player)) {
      Disconnect(other, "a newer connection has taken this one's place", now);
    }
  }
  peer.stage = Peer::Stage::kLoading;
  peer.protocol = Negotiate(ProtocolsOf(hello), options_.protocols).value();
  peer.streamed.events = SubscribeTo(world_.registry(), EventsOf(hello));
  options_.log(false, fmt::format("{} joined ({})", Who(peer), Role(ticket, world_.pack())));
  if (ticket.slot) {
    Player& player = players_[*ticket.slot];
    if (player.ticket.player != ticket.player || player.ticket.mode != ticket.mode)
      player.commands = {};
    player.ticket = ticket;
    ++player.connections;
    player.peer = &peer;
    allocator_.OnJoined(*ticket.slot, ticket.player);
    next_commands_.push_back(JoinCommand(static_cast<uint8_t>(*ticket.slot), ticket.name));
  }

  const bool lockstep = ticket.mode == ClientMode::kLockstep;
  peer.Send(WriteMessage(wire::CreateWelcomeDirect, lockstep, ticket.slot ? *ticket.slot : -1,
                         ticket.team ? *ticket.team : -1, stream_.ticks_per_update(),
                         &packs_.SimulationFor(ticket.mode), &packs_.art(), peer.protocol));
  if (phase_ == Phase::kEnded) SendResult(peer);
}

bool Host::SendPacks(Peer& peer, const wire::Want& want) {
  for (const uint64_t hash : HashesOf(*want.hashes())) {
    if (!peer.packs_sent.insert(hash).second) return false;
    SharedBytes message = packs_.Fetch(hash, peer.ticket.mode);
    if (!message) return false;
    peer.channels.SendBulk(std::move(message));
  }
  return true;
}

void Host::NoteProgress(Peer& peer, const wire::Progress& progress) {
  peer.stage = Peer::Stage::kPlaying;
  if (peer.ticket.mode == ClientMode::kStreamed) {
    const auto on_map = [](int32_t raw) { return Clamp({raw}, 0_fx, kMaxMapSize); };
    peer.streamed.camera = {{on_map(progress.camera_x()), on_map(progress.camera_y())},
                            Clamp({progress.camera_radius()}, 0_fx, Camera{}.radius)};
    return;
  }
  const int64_t behind = world_.tick() - Tick{progress.tick()};
  if (behind <= world_.pack().rate().Ticks(kSlowSeconds) ||
      std::exchange(peer.lockstep.told_slow, true))
    return;
  const std::string text =
      fmt::format("is {} ticks behind: it is too slow to simulate this match", behind);
  options_.log(true, fmt::format("{} {}", Who(peer), text));
  peer.Send(WriteMessage(wire::CreateNoticeDirect, fmt::format("this client {}", text).c_str()));
}

int Host::Kick(const std::string& name, std::optional<uint16_t> slot, const std::string& reason,
               NetTime now) {
  int kicked = 0;
  for (auto& [client, peer] : peers_) {
    if (!peer.IsAdmitted() || (slot ? peer.ticket.slot != slot : peer.ticket.name != name))
      continue;
    Disconnect(peer, reason, now);
    allocator_.Ban(peer.ticket.player);
    ++kicked;
  }
  return kicked;
}

void Host::Disconnect(Peer& peer, const std::string& reason, NetTime now) {
  if (peer.stage == Peer::Stage::kLeaving) return;
  options_.log(true, fmt::format("{} is sent away: {}", Who(peer), reason));
  if (peer.IsAdmitted()) ReleaseSlot(peer, /*dropped=*/false, now);
  peer.stage = Peer::Stage::kLeaving;
  peer.deadline = now + kLeavingTime;
  peer.Send(WriteMessage(wire::CreateFarewellDirect, reason.c_str()));
}

void Host::ReleaseSlot(Peer& peer, bool dropped, NetTime now) {
  if (!peer.ticket.slot) return;
  const auto slot = static_cast<uint8_t>(*peer.ticket.slot);
  players_[slot].peer = nullptr;
  allocator_.OnLeft(slot, dropped, now);
  // Only a slot's last join or leave before a tick is kept, so a long lobby builds no backlog.
  std::erase_if(next_commands_, [slot](const Command& command) { return command.slot == slot; });
  next_commands_.push_back(LeaveCommand(slot));
}

}  // namespace phalanx
