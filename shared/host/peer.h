#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "host/team_stream.h"
#include "net/repair_queue.h"

namespace phalanx {

// A deferred future counts as ready: get() does the work.
inline bool IsReady(const std::shared_future<SharedBytes>& message) {
  return message.wait_for(NetTime::zero()) != std::future_status::timeout;
}

// All that a gateway keeps for one connection.
struct Peer {
  enum class Stage : uint8_t {
    kGreeting,  // Its Hello has not come yet.
    kLoading,
    kPlaying,
    kLeaving,  // It has been sent the reason, and is disconnected once it acks that.
  };

  bool IsAdmitted() const { return stage == Stage::kLoading || stage == Stage::kPlaying; }
  bool Is(ClientMode mode) const { return IsAdmitted() && ticket.mode == mode; }
  // Whether over 1 MiB of reliable messages is waiting for this peer's acks.
  bool IsBacklogged() const { return channels.reliable_backlog() > size_t{1} << 20; }
  bool IsWatcher() const { return !ticket.slot && !ticket.standby; }
  void Send(std::vector<uint8_t> message) { channels.SendReliable(ShareBytes(std::move(message))); }
  // Whether it is a watcher whose acks and messages can wait for its next update.
  bool IsQuiet() const {
    return stage == Stage::kPlaying && ticket.mode == ClientMode::kStreamed && !ticket.slot &&
           protocol >= 2 && channels.bulk_backlog() == 0;
  }

  ConnectionId id;
  Ticket ticket;
  uint64_t issued = 0;  // When its token was, in microseconds of Unix time.
  Stage stage = Stage::kGreeting;
  uint32_t protocol = 0;  // The agreed one, once it is admitted.
  NetTime deadline{};     // For greeting, and for leaving.
  Channels channels{ChannelLimits{}};
  NetTime flushed{};
  NetTime heard{};  // When its last payload came.
  std::set<uint64_t> packs_sent;
  uint64_t roster_version = 0;  // That it has been sent, with the delivery mark of that message.
  int64_t roster_mark = 0;

  struct {
    bool wants_snapshot = true;
    bool subscribed = false;  // It is sent each tick.
    bool told_slow = false;
    NetTime next_snapshot{};                   // The earliest that it may have another.
    std::shared_future<SharedBytes> snapshot;  // While it is being compressed.
  } lockstep;

  struct Diagnosis {
    enum class Stage : uint8_t { kNone, kWaiting, kAsked };

    Stage stage = Stage::kNone;
    Tick tick;
    int count = 0;                             // Diagnoses so far on this connection.
    std::shared_future<SharedBytes> evidence;  // While it is being rebuilt.
  } diagnosis;

  struct {
    std::shared_ptr<StreamSession> session;
    bool has_begun = false;
    std::vector<StreamAck> acks;  // Under protocol 1: those since the last update.
    RepairQueue repairs;          // Under protocol 2.
    // Delivery marks of the last Columns, SquadReport and Stage messages. Each must arrive before
    // the next of its kind is sent.
    int64_t column_mark = 0;
    int64_t report_mark = 0;
    int64_t stage_mark = 0;
    uint64_t stage_digest = 0;     // Of the last Stage.
    std::optional<Camera> camera;  // None until the client has said where it looks.
  } streamed;
};

}  // namespace phalanx
