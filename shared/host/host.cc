#include "host/host.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "host/script_display_feed.h"
#include "replay/recorder.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "state/hash_bytes.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

// Further behind than this, the schedule starts afresh rather than rush through the lost time.
constexpr NetTime kMaxCatchUp = seconds(1);
// After the end, the host lingers at least this long for streams, and at most that long for
// transfers.
constexpr NetTime kLeastLinger = seconds(1);
constexpr NetTime kMostLinger = seconds(10);

}  // namespace

SlotAllocator::Options AllocatorOptionsOf(const World& world, const HostOptions& options) {
  const Pack& pack = world.pack();
  // Matches with one seed differ in their files, and a resumed one keeps its own.
  const std::string journal = std::filesystem::path(options.journal_path).filename().string();
  SlotAllocator::Options allocator{
      .token_key = options.token_key,
      .public_addresses = options.public_addresses,
      .fog = pack.settings[0].fog,
      .match_id = world.Get<Match>().status[0].seed ^ HashBytes(AsBytes(journal)),
      .timeout_seconds = options.timeout_seconds};
  for (const Slot& slot : pack.slots) {
    allocator.slots.push_back(
        {std::string(pack.Read(slot.name)), static_cast<uint8_t>(slot.team.index)});
  }
  return allocator;
}

std::string_view NameOf(Phase phase) {
  return std::array{"lobby", "running", "paused", "ended"}[static_cast<size_t>(phase)];
}

Host::Host(World& world, HostOptions options, DatagramSink send, NetTime now)
    : world_(world),
      options_(std::move(options)),
      packs_(world.pack(), options_.art, options_.art_store),
      allocator_(AllocatorOptionsOf(world, options_)),
      netcode_({kProtocolId, options_.token_key, options_.public_addresses}, std::move(send), *this,
               options_.tokens_since.value_or(now)),
      lockstep_(world, options_.background),
      stream_(world, options_.updates_per_second, options_.stream_bytes_per_second),
      diagnosis_(options_.journal_path, world.registry(), options_.background),
      first_period_(now),
      opened_(now) {
  // A resumed world may list players whose connections ended with the previous process.
  const auto& seats = world.Get<Match>().seats;
  for (uint32_t slot = 0; slot < seats.rows(); ++slot) {
    if (!seats[slot].joined) continue;
    next_commands_.push_back(LeaveCommand(static_cast<uint8_t>(slot)));
    allocator_.KeepForRejoin(static_cast<uint16_t>(slot), now);
  }
  // A resumed match skips the lobby, so that a player who never returns cannot hold up the others.
  if (world.tick() != Tick{}) phase_ = Phase::kRunning;
}

Drop Host::Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now) {
  return netcode_.Receive(from, datagram, now);
}

NetTime Host::NextPeriod() const {
  return first_period_ + NetTime(seconds(periods_)) / world_.pack().rate().per_second;
}

bool Host::Advance(NetTime now) {
  const NetTime lateness = now - NextPeriod();
  if (lateness < NetTime::zero()) return false;
  if (lateness > kMaxCatchUp || periods_ == 0) first_period_ += lateness;
  ++periods_;

  const auto loaded = [this](const auto& entry) {
    return entry.second.stage == Peer::Stage::kPlaying &&
           allocator_.IsAwaited(entry.second.ticket.player);
  };
  const auto is_over = [this] { return world_.ended() || world_.tick() >= options_.last_tick; };
  if (phase_ == Phase::kLobby && (std::ranges::count_if(peers_, loaded) >= options_.min_players ||
                                  now - opened_ >= options_.longest_lobby)) {
    phase_ = Phase::kRunning;
    options_.log(false, "the battle begins");
  }
  const bool ticking = phase_ == Phase::kRunning && !is_over();
  if (ticking) {
    const int64_t behind =
        periods_ > 1 ? lateness * world_.pack().rate().per_second / seconds(1) : 0;
    counts_.late_ticks += behind > 0 ? 1 : 0;
    counts_.slipped_ticks += lateness > kMaxCatchUp ? behind : 0;
    MakeTick();
  }
  if (is_over()) Stop(now);
  Starting("streams");
  UpdateStreams();
  Starting({});
  return ticking;
}

void Host::Starting(std::string_view work) const {
  if (options_.observer != nullptr) options_.observer->Starting(work);
}

bool Host::SetPaused(bool paused) {
  if (phase_ != (paused ? Phase::kRunning : Phase::kPaused)) return false;
  phase_ = paused ? Phase::kPaused : Phase::kRunning;
  const char* news = paused ? "the match is paused" : "the match goes on";
  options_.log(false, news);
  for (auto& [client, peer] : peers_) {
    if (peer.IsAdmitted()) peer.Send(WriteMessage(wire::CreateNoticeDirect, news));
  }
  return true;
}

void Host::MakeTick() {
  const TickRate rate = world_.pack().rate();
  for (auto& [slot, player] : players_) {
    for (const Command& command : player.commands.Take(rate)) ValidateCommand(player, command);
    if (player.peer == nullptr) continue;
    if (const std::optional<HeroInput> input = player.peer->input.Take(world_.tick() + 1, rate)) {
      const Command command = InputCommand(static_cast<uint8_t>(slot), *input);
      QueueOrRefuse(player.ticket, player.peer, command, world_.Check(command));
    }
  }
  std::vector<Command> commands = std::exchange(next_commands_, {});
  scripts_.Advance(world_, commands, options_.observer);
  Starting("journal");
  counts_.commands += commands.size();
  if (options_.journal != nullptr) options_.journal->Record(commands, world_);

  const SharedBytes frame = lockstep_.OnTick(commands);
  for (auto& [client, peer] : peers_) {
    if (peer.IsAdmitted() && peer.lockstep.subscribed) peer.channels.SendReliable(frame);
  }
}

void Host::ValidateCommand(const Player& player, const Command& command) {
  const CommandType* type = world_.registry().FindCommand(command.code);
  std::vector<Command> parts = {command};
  Refusal refusal = Refusal::kNone;
  if (type == nullptr) {
    refusal = Refusal::kUnknownCommand;
  } else if (type->host_only || Is(command, CommandCode::kInput)) {
    refusal = Refusal::kNotAllowed;
  } else if (command.slot != player.ticket.slot) {
    refusal = Refusal::kNotYours;
  } else if (player.ticket.mode == ClientMode::kStreamed) {
    refusal = stream_.Translate(player.ticket, command, parts);
  }
  for (const Command& part : parts) {
    if (refusal == Refusal::kNone) refusal = world_.Check(part);
  }
  if (refusal != Refusal::kNone) parts = {command};
  for (const Command& part : parts) QueueOrRefuse(player.ticket, player.peer, part, refusal);
}

// Queues the command for the next tick or, given a refusal, reports it to the journal and to the
// client if that is connected.
void Host::QueueOrRefuse(const Ticket& ticket, Peer* peer, const Command& command,
                         Refusal refusal) {
  if (ticket.slot && !Is(command, CommandCode::kInput)) {
    Player& player = players_[*ticket.slot];
    ++(refusal == Refusal::kNone ? player.accepted : player.refused);
  }
  if (refusal == Refusal::kNone) {
    next_commands_.push_back(command);
    return;
  }
  ++counts_.refused;
  if (peer != nullptr) peer->Send(WriteMessage(wire::CreateRefused, command.code, refusal));
  if (options_.journal != nullptr) options_.journal->Refused(command, ticket.name, refusal);
}

void Host::UpdateStreams() {
  std::vector<Peer*> watching;
  for (auto& [client, peer] : peers_) {
    SendScriptDisplay(world_, peer, /*urgent=*/false);
    if (peer.Is(ClientMode::kStreamed) && peer.streamed.camera) watching.push_back(&peer);
  }
  stream_.Update(periods_, watching);
}

void Host::Flush(NetTime now) {
  for (auto next = peers_.begin(); next != peers_.end();) {
    auto& [index, peer] = *next;
    const uint32_t client = index;
    if (peer.Is(ClientMode::kLockstep)) {
      lockstep_.Serve(peer, now);
      diagnosis_.Serve(peer);
    }
    if (peer.IsBacklogged()) {
      Disconnect(peer, "the connection cannot keep up with the match", now);
    }
    peer.channels.Flush(
        now, [&](std::span<const uint8_t> payload) { netcode_.Send(client, payload, now); });

    const bool has_heard =
        peer.stage == Peer::Stage::kLeaving && peer.channels.reliable_backlog() == 0;
    if (has_heard || (!peer.IsAdmitted() && now >= peer.deadline)) {
      netcode_.Disconnect(client, now);
      next = peers_.erase(next);
    } else {
      ++next;
    }
  }
  netcode_.Update(now);
}

void Host::Stop(NetTime now) {
  if (std::exchange(phase_, Phase::kEnded) == Phase::kEnded) return;
  ended_ = now;
  options_.log(false, "the battle is over");
  for (auto& [client, peer] : peers_) {
    if (peer.IsAdmitted()) SendResult(peer);
  }
}

void Host::SendResult(Peer& peer) const {
  const Ref<Team> winner = world_.Get<Match>().status[0].winner;
  SendScriptDisplay(world_, peer, /*urgent=*/true);
  peer.Send(WriteMessage(wire::CreateResult, world_.tick().count, winner ? winner.index : -1));
}

bool Host::IsFinished(NetTime now) const {
  if (phase_ != Phase::kEnded) return false;
  if (peers_.empty() || now - ended_ >= kMostLinger) return true;
  return now - ended_ >= kLeastLinger && std::ranges::all_of(peers_, [](const auto& entry) {
           const Peer& peer = entry.second;
           return peer.stage == Peer::Stage::kPlaying && !peer.lockstep.snapshot.valid() &&
                  peer.channels.reliable_backlog() + peer.channels.bulk_backlog() == 0;
         });
}

void Host::DisconnectAll(NetTime now) {
  for (const auto& [client, peer] : peers_) netcode_.Disconnect(client, now);
  players_.clear();
  peers_.clear();
}

NetTime Host::IdleTime(NetTime now) const {
  const bool pacing = std::ranges::any_of(
      peers_, [](const auto& entry) { return entry.second.channels.bulk_backlog() > 0; });
  return std::clamp<NetTime>(NextPeriod() - now, NetTime::zero(), milliseconds(pacing ? 1 : 10));
}

std::vector<PlayerRecord> Host::players() const {
  std::vector<PlayerRecord> records;
  records.reserve(players_.size());
  for (const auto& [slot, player] : players_) {
    records.push_back(player);
    records.back().connected = player.peer != nullptr;
  }
  return records;
}

HostCounts Host::counts() const {
  HostCounts counts = counts_;
  counts.clients = static_cast<uint32_t>(peers_.size());
  return counts;
}

}  // namespace phalanx
