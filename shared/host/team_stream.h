#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "host/tick_link.h"
#include "stream/chain_sender.h"
#include "stream/column_log.h"
#include "stream/known_structures.h"
#include "stream/shot_collector.h"
#include "stream/squad_members.h"
#include "stream/squad_report.h"
#include "stream/stream_sender.h"

namespace phalanx {

// What the maker of a stream keeps for one client. The first three members never change, so any
// thread may read them.
struct StreamSession {
  Observer observer;
  uint32_t protocol = kProtocolVersion;
  EventSubscription events;

  std::unique_ptr<StreamSender> baselines;  // Under protocol 1.
  ChainSender chains;                       // Under protocol 2.
  uint64_t column_cursor = 0;
  uint64_t structure_cursor = 0;
  std::vector<uint8_t> economy;  // The last SlotEconomy message that it was sent.
  HiddenMessages hidden;         // Likewise.
  size_t event_debt = 0;         // The bytes of events sent beyond the budget so far.
  uint32_t reports = 0;
  bool has_begun = false;
};

struct StreamMessage {
  enum class Kind : uint8_t {
    kUnreliable,
    kRepaired,  // Unreliable, and sent again until it is acked.
    kReliable,
    kColumns,  // These two are reliable, and each must arrive before the next of its kind is made.
    kReport,
  };

  Kind kind = Kind::kUnreliable;
  SharedBytes bytes;
};

// One client's part in an update: what the gateway knows of it, and what is to be sent to it.
struct StreamTask {
  ConnectionId connection;
  std::shared_ptr<StreamSession> session;
  Camera camera;
  std::vector<StreamAck> acks;  // Under protocol 1.
  bool restarts = false;        // Under protocol 2: repair has been given up.
  bool is_silent = false;       // Under protocol 2: it gets no regions until it is heard again.
  bool takes_columns = true;
  bool takes_report = false;
  size_t reliable_backlog = 0;

  std::vector<StreamMessage> messages;
};

// Makes the updates of one team's stream from captures, for all of the team's clients. It touches
// neither the world nor a connection, so it can run on any thread.
class TeamStream {
 public:
  // What every team's stream is built from. The registry must outlive the streams.
  struct Basis {
    Basis(const World& world, const HostOptions& options);

    std::shared_ptr<const Pack> pack;
    const Registry& registry;
    int ticks_per_update;
    size_t bytes_per_update;
    ColumnLog columns;
    StreamThreads threads;
  };

  TeamStream(const Basis& basis, ViewTeam team, std::shared_ptr<AliasTable> aliases);

  // Fills in the tasks' messages. Distant regions are checked once in `coarse_stride` updates.
  void MakeUpdate(const StreamCapture& capture, std::span<StreamTask> tasks,
                  uint32_t coarse_stride = 1);

 private:
  // What one piece of work uses, besides its predictor.
  struct Worker {
    ChainSender::Scratch scratch;
    std::vector<uint32_t> shots;
  };

  void Serve(const StreamCapture& capture, StreamTask& task, uint32_t piece);
  // These four return the bytes that they added.
  size_t AddColumns(StreamTask& task) const;
  size_t AddHiddenAgents(StreamTask& task) const;
  size_t AddEvents(const EventLog& events, StreamTask& task) const;
  size_t AddShotMessages(std::span<const uint32_t> chosen, StreamTask& task) const;
  void AddStructuresAndEconomy(const StreamCapture& capture, StreamTask& task) const;
  void AddHero(const StreamCapture& capture, StreamTask& task) const;
  void AddSquads(const WorldCapture& world, StreamTask& task);
  void Starting(std::string_view work) const;

  const ViewTeam team_;
  const size_t bytes_per_update_;
  const StreamThreads threads_;
  std::deque<TrackPredictor> predictors_;  // By piece, as is the next.
  std::vector<Worker> workers_;

  TeamView view_;
  DeltaChains chains_{view_};
  ColumnLog columns_;
  StructureMemory structures_;
  ShotCollector shot_collector_;
  ShotList shots_;         // Of this update.
  HiddenMessages hidden_;  // Likewise.
  SquadMemberLog members_;
  // By the clients' own team, because an enemy's orders are hidden even with no fog.
  std::map<std::optional<uint8_t>, TeamBanners> banners_;
};

}  // namespace phalanx
