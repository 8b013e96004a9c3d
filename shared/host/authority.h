#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "host/command_queue.h"
#include "host/publisher.h"
#include "lua/script_host.h"

namespace phalanx {

// The last player who had a slot.
struct PlayerRecord {
  Ticket ticket;
  bool connected = false;
  uint32_t connections = 0;
  uint64_t accepted = 0;  // Commands, besides hero input.
  uint64_t refused = 0;
};

// What makes a match's ticks at its origin: it keeps the schedule, validates players' commands,
// advances the world and writes the journal. It knows no connection, and hears of clients only
// through the link.
class Authority {
 public:
  // All three must outlive it, and only it may advance the world.
  Authority(World& world, const HostOptions& options, TickLink& link, NetTime now);

  // Takes in what clients have asked for. Advance does so too.
  void TakeRequests();
  // Makes the next tick if its time has come, and says whether it did.
  bool Advance(NetTime now);
  bool AnswerSnapshotWish() { return publisher_.AnswerSnapshotWish(); }

  // Holds a running match, or lets a paused one go on. False in any other phase.
  bool SetPaused(bool paused);
  // Ends the match where it stands.
  void Stop();

  // When Advance next has work.
  NetTime NextPeriod() const;
  Phase phase() const { return phase_; }
  // With the gateway's counts as it last reported them.
  HostCounts counts() const;
  std::vector<PlayerRecord> players() const;

 private:
  // A slot's commands outlast its connection, so that none is lost to a reconnect.
  struct Player : PlayerRecord {
    std::optional<ConnectionId> connection;
    CommandQueue commands;
    InputQueue input;
  };

  void Take(const request::Join& join);
  void Take(const request::Leave& leave);
  void Take(const request::Orders& orders);
  void Take(const request::Input& input);
  void Enter(Phase phase, const char* words);
  void MakeTick();
  void ValidateCommand(const Player& player, const Command& command);
  void QueueOrRefuse(const Ticket& ticket, std::optional<ConnectionId> connection,
                     const Command& command, Refusal refusal);

  World& world_;
  const HostOptions& options_;
  TickLink& link_;
  Publisher publisher_;
  ScriptHost scripts_{options_.log};
  std::map<uint16_t, Player> players_;  // By slot, which is also the order of their commands.

  Phase phase_ = Phase::kLobby;
  // It counts tick periods in every phase. While the match runs, each period makes a tick.
  NetTime first_period_;
  int64_t periods_ = 0;
  NetTime opened_;
  std::vector<Command> next_commands_;
  HostCounts counts_;
};

}  // namespace phalanx
