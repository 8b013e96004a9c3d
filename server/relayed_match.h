#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/resumed_match.h"
#include "join/token_fetcher.h"
#include "relay/follower.h"
#include "relay/standby_journal.h"
#include "server/served_match.h"

namespace phalanx {

// A match at a relay or a standby: its connection to the upstream, and the world that follows it.
class RelayedMatch final : public ServedMatch {
 public:
  // The upstream's socket belongs to `loop`, which the tick's thread polls. All the arguments must
  // outlive the match. Only a standby has a journal.
  RelayedMatch(const ServerOptions& server, const ServerKeys& keys, const Registry& registry,
               std::optional<uint32_t> rules, Machine machine, UdpLoop& loop,
               std::unique_ptr<StandbyJournal> journal);
  ~RelayedMatch() override;

  // Call it often until it gives true: the match has loaded, and its first tick is due. It fails
  // only if trying again would not help.
  absl::StatusOr<bool> Load();
  void Open(const Context& context);
  // Ends a standby's following, closes its journal, and gives what the new origin can use. Only the
  // destructor may follow.
  Promotion Promote();
  // Destroying a fetcher waits for its request, and looking up a lost origin's name can take many
  // seconds. So a promoted server keeps this.
  TokenFetcher ReleaseFetcher() { return std::move(tokens_); }

  NetTime NextWork() const override { return follower_.NextWork(); }
  void Stop() override { is_stopped_ = true; }
  bool is_abandoned() const override;
  absl::Status Finish() override;
  HttpResponse Control(const std::string& name) override;

  const World& world() const override { return *follower_.world(); }
  Phase phase() const override { return follower_.phase(); }
  HostCounts counts() const override;
  UpstreamHealth health() const;
  // For a standby: whether it has a journal to take over, and whether that has all that clients
  // saw.
  bool has_journal() const { return journal_ && journal_->has_match(); }
  bool is_in_sync() const;

 private:
  std::optional<std::vector<uint8_t>> NextToken();
  absl::Status fault() const;
  void ReportStandbyFault();
  bool MakeTick(NetTime now) override;
  void AnswerSnapshotRequest() override { follower_.AnswerSnapshotRequest(); }

  UdpLoop& loop_;
  TokenFetcher tokens_;
  std::unique_ptr<UdpSocket> socket_;
  std::unique_ptr<StandbyJournal> journal_;
  Follower follower_;
  std::string logged_error_;  // The last, so that a wait for the upstream is logged once.
  absl::Status refusal_;
  bool has_logged_fault_ = false;
  bool is_stopped_ = false;
};

}  // namespace phalanx
