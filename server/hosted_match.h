#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "replay/recorder.h"
#include "server/requests.h"
#include "server/served_match.h"

namespace phalanx {

class Registry;

// A match at its origin: its world, its recording and its authority.
class HostedMatch final : public ServedMatch {
 public:
  // Bakes the plan or, with `resume`, reads the unfinished recording. It writes no file.
  static absl::StatusOr<std::unique_ptr<HostedMatch>> Load(MatchPlan plan,
                                                           const std::string& resume,
                                                           const Registry& registry,
                                                           Machine machine);
  ~HostedMatch() override { Close(); }

  // Starts the recording and the gateway, and gives the roster's tokens.
  absl::StatusOr<std::vector<Json>> Open(const Context& context, int number);

  NetTime NextWork() const override { return authority_->NextPeriod(); }
  void Stop() override { authority_->Stop(); }
  // Closes the replay too.
  absl::Status Finish() override;
  HttpResponse Control(const std::string& name) override;

  const World& world() const override { return *world_; }
  Phase phase() const override { return authority_->phase(); }
  HostCounts counts() const override { return authority_->counts(); }
  std::vector<PlayerRecord> players() const override { return authority_->players(); }
  const std::string& replay_path() const { return replay_path_; }

 private:
  absl::Status CheckRoster() const;
  absl::Status StartRecording(const Context& context, int number);
  void SetOriginOptions(const ServerOptions& server);
  bool MakeTick(NetTime now) override;
  void AnswerSnapshotWish() override { authority_->AnswerSnapshotWish(); }
  void WatchRecorder(NetTime now);

  MatchPlan plan_;
  std::unique_ptr<World> world_;
  ArtPacks art_;
  std::optional<Replay> unfinished_;  // From --resume, until the recording carries it on.
  std::string replay_path_;
  std::unique_ptr<Recorder> recorder_;
  Recorder::Health recorder_health_ = Recorder::Health::kWriting;
  std::optional<Authority> authority_;
};

}  // namespace phalanx
