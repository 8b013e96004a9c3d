#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "builds/read_build.h"
#include "host/host.h"
#include "io/file.h"
#include "local/local_link.h"
#include "net/udp.h"
#include "replay/recorder.h"

namespace phalanx {

struct LocalHostOptions {
  ArtPacks art;  // Those that its store lacks are left out.
  uint32_t min_players = 0;
  bool waits_for_ready = false;
  std::string replay_path;  // To record the match to, if any.
  IfExists if_exists = IfExists::kRefuse;

  // With either of these two it serves other machines too, and drops a client that falls silent.
  std::optional<Address> listen;
  std::function<void(uint64_t peer, std::span<const uint8_t> datagram)> send_to_peer;
  std::optional<Address> public_address;  // By default, where it listens. A wildcard needs one.

  std::function<void(bool warning, const std::string&)> log = [](bool, const std::string&) {};
};

// A match inside a game's own process: a Host with its world, its recording and its transports. It
// starts no thread and reads no clock, as its caller says how much time has passed. The clients in
// the process share that time, so they keep pace at any speed. Only one thread may use it at once.
class LocalHost {
 public:
  // The world may be at any tick. The match opens in its lobby.
  static absl::StatusOr<std::unique_ptr<LocalHost>> Create(std::unique_ptr<World> world,
                                                           LocalHostOptions options);
  ~LocalHost();

  // Lets some time pass, making the ticks that fall due in it.
  void Run(NetTime elapsed);
  // Lets the time of exactly one tick pass. A lobby or a pause makes no tick in it.
  void Step();
  bool SetPaused(bool paused) { return host_->SetPaused(paused); }
  // Ends the match where it stands.
  void Stop();
  // Also disconnects the clients. Without it, they are told nothing and the replay has no result.
  void Close();

  // Queues for a client in this process.
  std::shared_ptr<LocalLink> MakeLink();
  // Takes a role for a client elsewhere, which needs the token.
  absl::StatusOr<JoinGrant> Admit(const JoinRequest& request);
  // Hands it a datagram that the game's own transport has brought.
  void ReceiveFromPeer(uint64_t peer, std::span<const uint8_t> datagram);

  // Writes a saved game: a replay that starts at the present tick, and has no others.
  absl::Status Save(const std::string& path, IfExists if_exists) const;

  const World& world() const { return *world_; }
  Phase phase() const { return host_->phase(); }
  uint32_t clients() const { return host_->counts().clients; }
  bool has_peers() const { return options_.send_to_peer != nullptr; }
  bool serves_others() const { return socket_ || has_peers(); }
  // 0 unless it listens.
  uint16_t port() const { return socket_ ? socket_->local_address().port : 0; }
  NetTime IdleTime() const { return host_->IdleTime(now()); }
  // Why the replay could not be written. The match goes on regardless.
  absl::Status recording_status() const {
    return finished_.value_or(recorder_ ? recorder_->status() : absl::OkStatus());
  }

 private:
  LocalHost(std::unique_ptr<World> world, LocalHostOptions options);
  absl::Status Open();
  RecorderOptions Recording() const;
  void Send(const Address& to, std::span<const uint8_t> datagram);
  void TurnAt(NetTime time);
  NetTime now() const { return exchange_->now; }

  const std::unique_ptr<World> world_;
  LocalHostOptions options_;
  const std::shared_ptr<LocalExchange> exchange_ = std::make_shared<LocalExchange>();
  std::vector<std::weak_ptr<LocalLink>> links_;
  Address public_address_;
  std::optional<UdpLoop> loop_;
  std::unique_ptr<UdpSocket> socket_;
  std::unique_ptr<Recorder> recorder_;
  std::optional<absl::Status> finished_;  // How the recording was closed.
  std::optional<Host> host_;
};

}  // namespace phalanx
