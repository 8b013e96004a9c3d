#include "host/authority.h"

#include <algorithm>
#include <utility>

#include "host/command_translation.h"
#include "replay/recorder.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

// Further behind than this, the schedule starts afresh rather than rush through the lost time.
constexpr NetTime kMaxCatchUp = std::chrono::seconds(1);
constexpr Fixed kRejoinSeconds = 5_fx;

}  // namespace

Authority::Authority(World& world, const HostOptions& options, TickLink& link, NetTime now)
    : world_(world),
      options_(options),
      link_(link),
      journal_(world, options, link, now),
      publisher_(world, options, link),
      first_period_(now),
      opened_(now) {
  for (const auto& [slot, history] : options.ledger.players)
    players_.emplace(slot, Player{history, std::nullopt, CommandQueue(history.orders), {}});
  AwaitPlayers();
  if (phase() != Phase::kLobby) publisher_.OnPhase(phase());
}

// A resumed world may list players whose connections ended with the previous process. Their heroes
// stand still for a while, and only then fight by themselves.
void Authority::AwaitPlayers() {
  const auto& seats = world_.Get<Match>().seats;
  for (uint32_t row = 0; row < seats.rows(); ++row) {
    if (!seats[row].joined) continue;
    const auto slot = static_cast<uint16_t>(row);
    awaited_.insert(slot);
    if (world_.pack().slots[slot].hero) next_commands_.push_back(InputCommand(slot, {}));
  }
  awaited_until_ = world_.tick() + world_.pack().rate().Ticks(kRejoinSeconds);
}

void Authority::TakeRequests() {
  for (const TickRequest& request : link_.TakeRequests())
    std::visit([this](const auto& one) { Take(one); }, request);
  journal_.Commit();
  SendReplies();
}

void Authority::SendReplies() {
  for (news::Reply& reply : replies_) link_.Tell(std::move(reply));
  replies_.clear();
}

// A client keeps its orders, to send them again after a crash, until it hears this.
void Authority::ConfirmOrders(const Player& player) {
  if (!player.connection || !player.orders) return;
  replies_.push_back({.connection = *player.connection,
                      .message = ShareBytes(WriteMessage(
                          wire::CreateCommitted, player.orders->session, player.orders->number)),
                      .since_protocol = 2});
}

void Authority::Take(const request::Join& join) {
  const Ticket& ticket = join.ticket;
  Player& player = players_[*ticket.slot];
  if (player.ticket.player != ticket.player || player.ticket.mode != ticket.mode) {
    player.commands = CommandQueue();
    player.orders.reset();
  }
  player.ticket = ticket;
  ++player.connections;
  player.connection = join.connection;
  player.input = {};
  player.protocol = join.protocol;
  awaited_.erase(*ticket.slot);
  journal_.changes().players[*ticket.slot] = static_cast<const PlayerHistory&>(player);
  ConfirmOrders(player);
  next_commands_.push_back(JoinCommand(*ticket.slot, ticket.name));
}

void Authority::Take(const request::Leave& leave) {
  const auto slot = leave.slot;
  players_[slot].connection.reset();
  // Only a slot's last join or leave before a tick is kept, so a long lobby builds no backlog.
  std::erase_if(next_commands_,
                [slot](const Command& command) { return command.player_slot() == slot; });
  next_commands_.push_back(LeaveCommand(slot));
}

// The orders of a player who is kicked while the match is paused must not run when it goes on.
void Authority::Take(const request::Amend& amend) {
  journal_.changes().Merge(amend.changes);
  if (amend.changes.banned.empty()) return;
  for (auto& [slot, player] : players_) {
    if (amend.changes.banned.contains(player.ticket.player))
      player.commands = CommandQueue(player.orders);
  }
}

void Authority::Take(const request::Orders& orders) {
  const std::optional<uint16_t> slot = orders.ticket.slot;
  const std::span<const Command> refused =
      slot ? players_[*slot].commands.Push(orders.session, orders.number, orders.commands)
           : orders.commands;
  for (const Command& command : refused) {
    QueueOrRefuse(orders.ticket, orders.connection, command,
                  slot ? Refusal::kTooMany : Refusal::kNotAllowed,
                  slot ? players_[*slot].OrderId(orders.number) : 0);
  }
}

void Authority::Take(const request::Input& input) {
  players_[input.slot].input.Push(input.run, world_.tick() + 1, world_.pack().rate());
}

NetTime Authority::NextPeriod() const {
  return first_period_ + NetTime(std::chrono::seconds(periods_)) / world_.pack().rate().per_second;
}

bool Authority::Advance(NetTime now) {
  // It is read first, so that every client that it counts has its Join among the requests.
  const GatewayStatus lobby =
      phase() == Phase::kLobby ? link_.status() : GatewayStatus{.demand = nullptr};
  TakeRequests();
  const NetTime lateness = now - NextPeriod();
  if (lateness < NetTime::zero()) return false;
  if (lateness > kMaxCatchUp || periods_ == 0) first_period_ += lateness;
  ++periods_;

  const auto is_over = [this] { return world_.ended() || world_.tick() >= options_.last_tick; };
  const bool all_here =
      lobby.loaded >= options_.min_players && (!options_.waits_for_ready || lobby.all_ready);
  if (phase() == Phase::kLobby && (all_here || now - opened_ >= options_.longest_lobby)) {
    Enter(Phase::kRunning, "the battle begins");
  }
  const bool ticking = phase() == Phase::kRunning && !is_over();
  if (ticking) {
    const int64_t behind =
        periods_ > 1 ? lateness * world_.pack().rate().per_second / std::chrono::seconds(1) : 0;
    counts_.late_ticks += behind > 0 ? 1 : 0;
    counts_.slipped_ticks += lateness > kMaxCatchUp ? behind : 0;
    MakeTick();
  }
  if (is_over()) Stop();
  publisher_.EndPeriod();
  return ticking;
}

void Authority::Enter(Phase phase, const char* words) {
  journal_.changes().phase = phase;
  journal_.Commit();
  options_.log(false, words);
  publisher_.OnPhase(phase);
}

bool Authority::SetPaused(bool paused) {
  if (phase() != (paused ? Phase::kRunning : Phase::kPaused)) return false;
  Enter(paused ? Phase::kPaused : Phase::kRunning, PauseNotice(paused));
  return true;
}

void Authority::Stop() {
  if (phase() != Phase::kEnded) Enter(Phase::kEnded, "the battle is over");
}

void Authority::NoteDraining() {
  journal_.changes().draining = true;
  journal_.Commit();
}

void Authority::MakeTick() {
  const TickRate rate = world_.pack().rate();
  if (world_.tick() >= awaited_until_) {
    for (const uint16_t slot : awaited_) next_commands_.push_back(LeaveCommand(slot));
    awaited_.clear();
  }
  for (auto& [slot, player] : players_) {
    player.queued_orders.clear();
    for (size_t i = 0; const Command& command : player.commands.Take(rate))
      ValidateCommand(player, command, player.OrderId(player.commands.taken_numbers()[i++]));
    if (std::exchange(player.orders, player.commands.mark()) != player.commands.mark()) {
      journal_.changes().players[slot] = static_cast<const PlayerHistory&>(player);
      ConfirmOrders(player);
    }
    if (!player.connection) continue;
    if (const std::optional<HeroInput> input = player.input.Take(world_.tick() + 1, rate)) {
      const Command command = InputCommand(static_cast<uint16_t>(slot), *input);
      QueueOrRefuse(player.ticket, player.connection, command, world_.Check(command));
    }
  }
  std::vector<Command> commands = std::exchange(next_commands_, {});
  scripts_.Advance(world_, commands, options_.observer);
  if (world_.pack().rules() > 1) ReportLateRefusals(commands);
  if (options_.observer != nullptr) options_.observer->Starting("journal");
  counts_.commands += commands.size();
  journal_.CommitTick(commands);
  SendReplies();
  publisher_.OnTick(commands);
}

// A command that was valid by itself can be refused in the tick, after another has spent the same
// gold.
void Authority::ReportLateRefusals(std::span<const Command> commands) {
  for (const auto [index, refusal] : world_.refused()) {
    const auto player = players_.find(commands[index].player_slot());
    if (player == players_.end() || !player->second.connection) continue;
    const auto is_its_order = [&](const Command& command) {
      const CommandType* type = world_.registry().FindCommand(command.code);
      return type != nullptr && !type->host_only && command.player_slot() == player->first;
    };
    // Its orders' commands come in the order that they were queued, and its input after them.
    const std::vector<uint32_t>& orders = player->second.queued_orders;
    const auto earlier =
        static_cast<size_t>(std::ranges::count_if(commands.first(index), is_its_order));
    const bool is_order = is_its_order(commands[index]) &&
                          !Is(commands[index], CommandCode::kInput) && earlier < orders.size();
    replies_.push_back({*player->second.connection,
                        ShareBytes(WriteMessage(wire::CreateRefused, commands[index].code, refusal,
                                                is_order ? orders[earlier] : 0))});
  }
}

void Authority::ValidateCommand(Player& player, const Command& command, uint32_t order) {
  const CommandType* type = world_.registry().FindCommand(command.code);
  std::vector<Command> parts = {command};
  Refusal refusal = Refusal::kNone;
  if (type == nullptr) {
    refusal = Refusal::kUnknownCommand;
  } else if (type->host_only || Is(command, CommandCode::kInput)) {
    refusal = Refusal::kNotAllowed;
  } else if (command.player_slot() != player.ticket.slot) {
    refusal = Refusal::kNotYours;
  } else if (player.ticket.mode == ClientMode::kStreamed) {
    const AliasTable& aliases = *link_.aliases(ViewTeamOf(world_.pack(), player.ticket));
    refusal = TranslateCommand(world_, aliases, player.ticket, command, parts);
  }
  for (const Command& part : parts) {
    if (refusal == Refusal::kNone) refusal = world_.Check(part);
  }
  if (refusal != Refusal::kNone) parts = {command};
  for (const Command& part : parts)
    QueueOrRefuse(player.ticket, player.connection, part, refusal, order);
  if (refusal == Refusal::kNone)
    player.queued_orders.insert(player.queued_orders.end(), parts.size(), order);
}

// Queues the command for the next tick or, given a refusal, reports it to the journal and to the
// client if that is connected.
void Authority::QueueOrRefuse(const Ticket& ticket, std::optional<ConnectionId> connection,
                              const Command& command, Refusal refusal, uint32_t order) {
  if (ticket.slot && !Is(command, CommandCode::kInput)) {
    Player& player = players_[*ticket.slot];
    ++(refusal == Refusal::kNone ? player.accepted : player.refused);
  }
  if (refusal == Refusal::kNone) {
    next_commands_.push_back(command);
    return;
  }
  ++counts_.refused;
  if (connection) {
    replies_.push_back(
        {*connection, ShareBytes(WriteMessage(wire::CreateRefused, command.code, refusal, order))});
  }
  if (options_.journal != nullptr) options_.journal->Refused(command, ticket.name, refusal);
}

std::vector<PlayerRecord> Authority::players() const {
  std::vector<PlayerRecord> records;
  records.reserve(players_.size());
  for (const auto& [slot, player] : players_)
    records.push_back({player, player.connection.has_value()});
  return records;
}

HostCounts Authority::counts() const {
  HostCounts counts = link_.status().counts;
  counts.commands = counts_.commands;
  counts.refused = counts_.refused;
  counts.late_ticks = counts_.late_ticks;
  counts.slipped_ticks = counts_.slipped_ticks;
  return counts;
}

}  // namespace phalanx
