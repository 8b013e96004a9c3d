#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/resumed_match.h"
#include "replay/recorder.h"
#include "server/requests.h"
#include "server/served_match.h"

namespace phalanx {

class Registry;

// A match at its origin: its world, its recording and its authority.
class HostedMatch final : public ServedMatch {
 public:
  // Neither writes a file. The second gives null if there is no unfinished match at `path`.
  static absl::StatusOr<std::unique_ptr<HostedMatch>> Bake(MatchPlan plan, const Registry& registry,
                                                           Machine machine);
  static absl::StatusOr<std::unique_ptr<HostedMatch>> Resume(
      const std::string& path, MatchPlan plan, const Registry& registry, Machine machine,
      std::optional<Promotion> promotion = {});
  ~HostedMatch() override { Close(); }

  // Starts the recording and the gateway, and gives the roster's tokens.
  absl::StatusOr<std::vector<Json>> Open(const Context& context, int number);

  NetTime NextWork() const override { return authority_->NextPeriod(); }
  void Stop() override { authority_->Stop(); }
  bool is_abandoned() const override { return is_superseded(); }
  // Closes the replay too, unless the match goes on elsewhere.
  absl::Status Finish() override;
  uint64_t Commit() override;
  bool IsCheckpointing() override { return !recorder_->CatchUp(); }
  void NoteDraining() override { authority_->NoteDraining(); }
  HttpResponse Control(const std::string& name) override;

  const World& world() const override { return *world_; }
  Phase phase() const override { return authority_->phase(); }
  HostCounts counts() const override { return authority_->counts(); }
  std::vector<PlayerRecord> players() const override { return authority_->players(); }
  const std::string& replay_path() const { return replay_path_; }
  bool is_draining() const { return authority_->journal().ledger().draining; }

 private:
  absl::Status CheckRoster() const;
  absl::Status StartRecording(const Context& context, int number);
  void SetTerms(const ServerOptions& server);
  void SetOriginOptions();
  bool MakeTick(NetTime now) override;
  void AnswerSnapshotRequest() override { authority_->AnswerSnapshotRequest(); }
  void WatchRecorder(NetTime now);

  MatchPlan plan_;
  std::unique_ptr<World> world_;
  ArtPacks art_;
  std::optional<ResumedMatch> resumed_;  // Until Open has carried it on.
  std::string replay_path_;
  std::unique_ptr<Recorder> recorder_;
  Recorder::Health recorder_health_ = Recorder::Health::kWriting;
  std::optional<Authority> authority_;
};

}  // namespace phalanx
