#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/host.h"
#include "host/resumed_match.h"
#include "launch/keys.h"
#include "relay/follower.h"
#include "relay/standby_journal.h"
#include "tests/host/simulation/cluster_network.h"
#include "tests/host/simulation/simulated_drive.h"

namespace phalanx {

// A machine that runs a server, as an origin, a relay or a standby, through any number of
// processes. It is put together as the server program is, but for HTTP, sockets and threads.
class SimulatedServer {
 public:
  using TokenSource = std::function<std::optional<std::vector<uint8_t>>()>;

  // The network and the keys must outlive it.
  SimulatedServer(ClusterNetwork& network, const LinkConditions& link, const ServerKeys& keys,
                  std::string journal_path);
  ~SimulatedServer() { Kill(); }

  // Each of these starts a process.
  void HostMatch(std::shared_ptr<const Pack> pack, uint64_t seed, HostOptions terms);
  void Resume() { Resume(std::nullopt); }
  void RunRelay(TokenSource tokens, NetTime delay);
  void RunStandby(TokenSource tokens);

  void Promote();
  void Kill();
  void Step();
  // Closes the journal of a match that has ended.
  absl::Status Finish();

  // What POST /v1/join gives. Unavailable if no server answers.
  absl::StatusOr<JoinGrant> Join(const JoinRequest& request);

  bool is_running() const { return (host_ || follower_) && !drive.is_writer_dead(); }
  bool can_answer() const { return is_running() && network_.IsReachable(node); }
  Host* host() { return host_.get(); }
  const Follower* follower() const { return follower_.get(); }
  // These two are an origin's.
  const World& world() const { return *world_; }
  const Recorder& recorder() const { return *recorder_; }
  // The last tick that a power cut cannot take.
  Tick synced_tick() const { return synced_tick_; }

  ClusterNetwork::Node& node;
  SimulatedDrive drive;

 private:
  void Resume(std::optional<Promotion> promotion);
  void StartHost(HostOptions options);
  void Follow(UpstreamOptions&& options);
  void StepFollower();
  void Receive(const Address& from, std::span<const uint8_t> bytes);
  DatagramSink Sender();
  HostOptions WithSharedOptions(HostOptions options) const;
  RecorderOptions Recording();

  ClusterNetwork& network_;
  const ServerKeys& keys_;
  NetTime next_sync_{};
  Tick synced_tick_;

  std::unique_ptr<World> world_;
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<Host> host_;

  std::unique_ptr<StandbyJournal> copy_;
  HostOptions relay_options_;
  std::unique_ptr<TickLink> link_;
  std::unique_ptr<Follower> follower_;
  std::unique_ptr<Gateway> gateway_;
};

}  // namespace phalanx
