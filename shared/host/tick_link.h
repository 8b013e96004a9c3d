#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "host/host_options.h"
#include "net/fragments.h"
#include "stream/event_log.h"
#include "stream/hidden_agents.h"
#include "stream/input_codec.h"
#include "stream/match_result.h"
#include "stream/script_display.h"
#include "stream/world_capture.h"

namespace phalanx {

// The team whose view a stream has, or none for the one that sees everything.
using ViewTeam = std::optional<uint8_t>;
ViewTeam ViewTeamOf(const Pack& pack, const Ticket& ticket);

// Names a connection. Netcode's index alone would also name the next one to take its place.
struct ConnectionId {
  uint32_t client = 0;
  uint64_t serial = 0;
};

// What the gateway asks of the tick.
namespace request {
struct Join {
  ConnectionId connection;
  Ticket ticket;
  uint32_t protocol = 1;
};
struct Leave {
  uint16_t slot = 0;
};
struct Orders {
  ConnectionId connection;
  Ticket ticket;
  uint64_t session = 0;
  uint32_t number = 0;
  std::vector<Command> commands;
};
struct Input {
  uint16_t slot = 0;
  InputRun run;
};
struct Amend {
  Ledger changes;
};
// A standby has connected, and needs the journal so far.
struct Handover {
  ConnectionId connection;
};
}  // namespace request
using TickRequest = std::variant<request::Join, request::Leave, request::Orders, request::Input,
                                 request::Amend, request::Handover>;

// What the tick tells the gateway.
namespace news {
struct TickMade {
  Tick tick;
  SharedBytes frame;
};
// A tick's period has passed, whether or not the match is running.
struct PeriodEnded {};
struct SnapshotTaken {
  std::shared_future<SharedBytes> message;
};
// A relay's world has been repaired, so the next frame does not follow from the last.
struct WorldReplaced {
  Tick tick;
};
struct Reply {
  ConnectionId connection;
  SharedBytes message;
  uint32_t since_protocol = 1;
};
struct PhaseChanged {
  Phase phase = Phase::kLobby;
  MatchResult result;  // Once it has ended.
};
struct BoardChanged {
  ScriptBoard board;
};
}  // namespace news
using TickNews =
    std::variant<news::TickMade, news::PeriodEnded, news::SnapshotTaken, news::WorldReplaced,
                 news::Reply, news::PhaseChanged, news::BoardChanged>;

// What the tick has for standbys. Each write to the journal has the next sequence number.
namespace replication {
struct Entry {
  uint64_t sequence = 0;
  SharedBytes message;
};
// The whole journal, up to that sequence number.
struct Handover {
  ConnectionId connection;
  uint64_t sequence = 0;
  std::shared_future<SharedBytes> message;
};
}  // namespace replication
using Replication = std::variant<replication::Entry, replication::Handover>;

// What the clients of one team's stream need captured.
struct TeamDemand {
  EventSubscription events;
  std::vector<uint16_t> slots;  // Of its players.
};
using StreamDemand = std::map<ViewTeam, TeamDemand>;

// All that one update of a team's stream is made from.
struct StreamCapture {
  struct Hero {
    AgentId id;
    std::vector<uint8_t> state;
    Tick respawn = Tick::Never();
  };

  WorldCapture world;
  int64_t period = 0;
  UpdateNumber update = 0;
  EventLog events;                                     // Since the last update that was made.
  std::map<uint16_t, Hero> heroes;                     // By player slot.
  std::map<uint16_t, std::vector<uint8_t>> economies;  // SlotEconomy messages, by slot.
  HiddenSquads hidden;
};

struct GatewayStatus {
  HostCounts counts;       // Those that are about connections and streams.
  uint32_t loaded = 0;     // The clients that count towards ending the lobby.
  bool all_ready = false;  // A player is connected, and each has said that it is ready.
  bool finished = false;
  std::shared_ptr<const StreamDemand> demand = std::make_shared<StreamDemand>();
};

// Everything that passes between the thread that makes ticks and the one that serves clients. Each
// call holds the lock only to move a few pointers, so neither thread waits for the other's work.
//
// It also does the output commit. While the gateway holds it, news and captures wait here until the
// journal entries that came before them are released.
class TickLink {
 public:
  // `wake` is called when there is something new for the gateway, from any thread.
  explicit TickLink(std::function<void()> wake = [] {});

  const std::function<void()>& wake() const { return wake_; }
  const std::shared_ptr<AliasTable>& aliases(ViewTeam team) const {
    return aliases_[team.value_or(kMaxTeams)];
  }

  // For the gateway.
  void Ask(TickRequest request);
  void AskForSnapshot() { wants_snapshot_ = true; }
  void SetStatus(GatewayStatus status);
  std::vector<TickNews> TakeNews();
  std::unique_ptr<StreamCapture> TakeCapture(ViewTeam team);
  void Recycle(std::unique_ptr<StreamCapture> capture);
  std::vector<Replication> TakeReplication();
  // Holds back what follows any later entry. Returns the sequence number of the last one so far.
  uint64_t Hold();
  // Lets go of what waits only for entries up to `sequence`. kAll ends the hold.
  void Release(uint64_t sequence);
  static constexpr uint64_t kAll = UINT64_MAX;

  // For the tick.
  void Tell(TickNews item);
  void Replicate(Replication item);
  bool IsReleased(uint64_t sequence) const;
  // A capture that the gateway has not taken yet is replaced, so a slow stream skips updates and
  // builds no backlog. Only its events are kept.
  void Offer(ViewTeam team, std::unique_ptr<StreamCapture> capture);
  std::unique_ptr<StreamCapture> TakeSpare();  // Null if there is none.
  std::vector<TickRequest> TakeRequests();
  bool TakeSnapshotRequest() { return wants_snapshot_.exchange(false); }
  GatewayStatus status() const;

 private:
  struct HeldNews {
    uint64_t sequence;
    TickNews item;
  };
  struct HeldCapture {
    uint64_t sequence;
    ViewTeam team;
    std::unique_ptr<StreamCapture> capture;
  };

  void PlaceReleasedCaptures();

  const std::function<void()> wake_;
  std::array<std::shared_ptr<AliasTable>, kMaxTeams + 1> aliases_;
  std::atomic<bool> wants_snapshot_ = false;

  mutable std::mutex mutex_;
  std::vector<TickRequest> requests_;
  std::deque<HeldNews> news_;
  std::vector<Replication> replication_;
  uint64_t sequence_ = 0;  // Of the last entry.
  uint64_t released_ = kAll;
  std::deque<HeldCapture> held_captures_;
  GatewayStatus status_;
  std::map<ViewTeam, std::unique_ptr<StreamCapture>> captures_;
  std::vector<std::unique_ptr<StreamCapture>> spares_;
};

}  // namespace phalanx
