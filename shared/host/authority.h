#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "host/command_queue.h"
#include "host/input_queue.h"
#include "host/match_journal.h"
#include "host/publisher.h"
#include "lua/script_host.h"

namespace phalanx {

struct PlayerRecord : PlayerHistory {
  bool connected = false;
};

// What makes a match's ticks at its origin: it keeps the schedule, validates players' commands,
// advances the world and writes the journal. It knows no connection, and hears of clients only
// through the link.
class Authority {
 public:
  // All three must outlive it, and only it may advance the world.
  Authority(World& world, const HostOptions& options, TickLink& link, NetTime now);

  // Takes in what clients have asked for. Advance does so too. Any change to who may play is in the
  // journal when it returns.
  void TakeRequests();
  // Makes the next tick if its time has come, and says whether it did.
  bool Advance(NetTime now);
  bool AnswerSnapshotRequest() { return publisher_.AnswerSnapshotRequest(); }

  // Holds a running match, or lets a paused one go on. False in any other phase.
  bool SetPaused(bool paused);
  // Ends the match where it stands.
  void Stop();
  // Notes in the journal that the server takes no new players.
  void NoteDraining();

  // When Advance next has work.
  NetTime NextPeriod() const;
  Phase phase() const { return *journal_.ledger().phase; }
  const MatchJournal& journal() const { return journal_; }
  // With the gateway's counts as it last reported them.
  HostCounts counts() const;
  std::vector<PlayerRecord> players() const;

 private:
  // A slot's commands outlast its connection, so that none is lost to a reconnect.
  struct Player : PlayerHistory {
    std::optional<ConnectionId> connection;
    CommandQueue commands;
    InputQueue input;
    uint32_t protocol = 1;
    std::vector<uint32_t> queued_orders;  // One for each of its orders' commands in the next tick.

    // How Refused names the Orders message of that number.
    uint32_t OrderId(uint32_t number) const { return protocol >= 2 ? number + 1 : 0; }
  };

  void Take(const request::Join& join);
  void Take(const request::Leave& leave);
  void Take(const request::Orders& orders);
  void Take(const request::Input& input);
  void Take(const request::Amend& amend);
  void Take(const request::Handover& handover) { journal_.HandOver(handover.connection); }
  void AwaitPlayers();
  void ConfirmOrders(const Player& player);
  void SendReplies();
  void Enter(Phase phase, const char* words);
  void MakeTick();
  void ReportLateRefusals(std::span<const Command> commands);
  void ValidateCommand(Player& player, const Command& command, uint32_t order);
  void QueueOrRefuse(const Ticket& ticket, std::optional<ConnectionId> connection,
                     const Command& command, Refusal refusal, uint32_t order = 0);

  World& world_;
  const HostOptions& options_;
  TickLink& link_;
  MatchJournal journal_;
  Publisher publisher_;
  ScriptHost scripts_{options_.log};
  std::map<uint16_t, Player> players_;  // By slot, which is also the order of their commands.

  // The slots whose players were connected to an earlier process and have not come back yet.
  std::set<uint16_t> awaited_;
  Tick awaited_until_;
  std::vector<news::Reply> replies_;  // They wait for the commit of what they tell of.

  // It counts tick periods in every phase. While the match runs, each period makes a tick.
  NetTime first_period_;
  int64_t periods_ = 0;
  NetTime opened_;
  std::vector<Command> next_commands_;
  HostCounts counts_;
};

}  // namespace phalanx
