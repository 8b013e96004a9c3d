#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "host/overload_governor.h"
#include "host/peer.h"

namespace phalanx {

// The gateway's side of streaming. It gives each capture to its team's TeamStream, with what it
// knows of the team's clients, and puts the messages that come back on their connections. A team
// has one update under way at a time. With no fog, all clients share one stream.
class StreamFeed {
 public:
  StreamFeed(const World& world, const HostOptions& options, TickLink& link);
  ~StreamFeed();

  int ticks_per_update() const { return basis_.ticks_per_update; }

  // Starts the updates that have captures, and delivers those that are made. It returns the peers
  // that it has given messages to. With a thread for streams it delivers only to some at a time, so
  // that the gateway can read its socket in between.
  std::vector<Peer*> Serve(std::span<Peer* const> watching,
                           const std::function<Peer*(ConnectionId)>& find, bool is_running,
                           NetTime now);
  bool is_delivering() const { return is_delivering_; }

  const StreamCounts& counts() const { return counts_; }

 private:
  struct Team {
    std::unique_ptr<TeamStream> stream;  // Made by the first update.
    UpdateNumber last_update = 0;

    // The update that is under way. Until `made` is ready, only its maker may touch it.
    std::unique_ptr<StreamCapture> capture;
    std::vector<StreamTask> tasks;
    std::future<void> made;
    size_t delivered = 0;
    NetTime started{};
  };

  void Start(ViewTeam view_team, Team& team, std::span<Peer* const> watching, NetTime now);
  StreamTask TaskFor(Peer& peer, bool reports, NetTime now);
  void Deliver(StreamTask& task, Peer& peer, NetTime now);

  const TeamStream::Basis basis_;
  TickLink& link_;
  OverloadGovernor governor_;
  std::map<ViewTeam, Team> teams_;
  bool is_delivering_ = false;
  StreamCounts counts_;
};

}  // namespace phalanx
