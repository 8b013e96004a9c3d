#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/hosted_match.h"
#include "server/match_files.h"
#include "server/relayed_match.h"
#include "server/server_process.h"

namespace phalanx {

class Registry;

// The life cycle of a server's matches: it loads one, plays it, closes it, and with --repeat goes
// on to the next. It belongs to the tick's thread.
class MatchRunner {
 public:
  // The process and the registry must outlive it.
  MatchRunner(ServerProcess& process, const Registry& registry, ServerRole role)
      : process_(process), options_(process.options()), registry_(registry), role_(role) {}
  ~MatchRunner();

  // Bakes the command line's scenario, or reads the journal to resume. It makes no file.
  absl::Status LoadFirst();
  // Starts that match, once the process listens. `listening_since` is when it began to.
  absl::Status OpenFirst(NetTime listening_since);
  // Does what is due: a tick, closing the match, or loading the next.
  void Step(NetTime now);
  // Tells the routes, the metrics and Agones how the server stands. With `loading`, the next report
  // may be long in coming.
  void Publish(bool loading = false);

  absl::StatusOr<std::unique_ptr<HostedMatch>> Bake(MatchPlan plan);
  // There must be no match. Gives the roster's tokens.
  absl::StatusOr<std::vector<Json>> Open(std::unique_ptr<HostedMatch> match);
  // Makes a standby that has a journal the origin. A failure ends the server.
  absl::Status Promote();
  void Drain();
  void Stop();

  ServerRole role() const { return role_; }
  // Null between matches.
  ServedMatch* match() { return match_.get(); }
  // The match that follows an upstream, even while it loads; or null.
  const RelayedMatch* relayed() const { return relayed_; }
  // Whether the present match is over, and its result can be read.
  bool has_result() const { return ended_.has_value(); }
  bool is_leaving() const { return draining_ || stopping_; }
  bool is_done() const { return done_; }
  // The first failure of any recording, or of following a match.
  const absl::Status& status() const { return status_; }

 private:
  void OpenScenario();
  absl::Status FollowUpstream();
  absl::Status ResumeAsOrigin();
  void SetMatch(std::unique_ptr<ServedMatch> match);
  void Play();
  void WithdrawFromRoutes();
  void CloseMatch();
  void EndIfFailed(const absl::Status& status);

  ServerProcess& process_;
  const ServerOptions& options_;
  const Registry& registry_;
  ServerRole role_;
  std::optional<uint32_t> relay_rules_;
  RecordingStart recordings_;

  std::unique_ptr<HostedMatch> first_;  // Between LoadFirst and OpenFirst.
  bool first_is_resumed_ = false;
  std::unique_ptr<RelayedMatch> loading_;  // A relay's match, until it has something to show.
  std::unique_ptr<ServedMatch> match_;
  RelayedMatch* relayed_ = nullptr;  // Whichever of those two follows an upstream.
  std::optional<TokenFetcher> retired_fetcher_;

  int matches_ = 0;
  NetTime idle_since_{};
  NetTime next_load_{};
  std::optional<NetTime> ended_;
  NetTime linger_{};
  bool draining_ = false;
  bool stopping_ = false;
  bool done_ = false;
  absl::Status status_;
};

}  // namespace phalanx
