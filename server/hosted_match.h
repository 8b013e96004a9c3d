#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/host.h"
#include "host/keys.h"
#include "replay/recorder.h"
#include "server/metrics.h"
#include "server/requests.h"

namespace phalanx {

class Registry;

// One match of a server: its world, its recording and its host.
class HostedMatch {
 public:
  // What a match borrows from the server process.
  struct Context {
    const ServerOptions& options;
    const ServerKeys& keys;
    const std::vector<Address>& public_addresses;
    Metrics& metrics;
    DatagramSink send;
    NetTime idle_since;  // An older token was meant for an earlier match.
  };

  // Bakes the plan or, with `resume`, reads the unfinished recording. It writes no file.
  static absl::StatusOr<std::unique_ptr<HostedMatch>> Load(MatchPlan plan,
                                                           const std::string& resume,
                                                           const Registry& registry,
                                                           Machine machine);

  // Starts the recording and the host, and gives the roster's tokens.
  absl::StatusOr<std::vector<Json>> Open(const Context& context, int number);

  // Makes a tick if one is due, and sends what there is to send.
  void Advance();

  // Closes the replay and prints how the match went. Call it once the host's phase is the end.
  absl::Status Finish();

  const World& world() const { return *world_; }
  Host& host() { return *host_; }
  Recorder& recorder() { return *recorder_; }
  const std::string& id() const { return plan_.id; }
  const std::string& replay_path() const { return replay_path_; }

 private:
  absl::Status CheckRoster() const;
  absl::Status StartRecording(const Context& context, int number);
  HostOptions MakeHostOptions(const Context& context);
  void WatchRecorder(NetTime now);

  MatchPlan plan_;
  std::unique_ptr<World> world_;
  ArtPacks art_;
  std::optional<Replay> unfinished_;  // From --resume, until the recording carries it on.
  std::string replay_path_;
  std::unique_ptr<Recorder> recorder_;
  Recorder::Health recorder_health_ = Recorder::Health::kWriting;
  std::optional<Host> host_;
  Metrics* metrics_ = nullptr;
  bool prints_json_ = false;
  std::vector<double> tick_milliseconds_;
};

}  // namespace phalanx
