#pragma once

#include <memory>
#include <optional>
#include <string>

#include "join/token_fetcher.h"
#include "relay/follower.h"
#include "server/served_match.h"

namespace phalanx {

// A match at a relay: its connection to the upstream, and the world that follows it.
class RelayedMatch final : public ServedMatch {
 public:
  // The upstream's socket belongs to `loop`, which the tick's thread polls. All the arguments must
  // outlive the match.
  RelayedMatch(const ServerOptions& server, const ServerKeys& keys, const Registry& registry,
               std::optional<uint32_t> rules, Machine machine, UdpLoop& loop);
  ~RelayedMatch() override;

  // Call it often until it gives true: the match has loaded, and its first tick is due. It fails
  // only if trying again would not help.
  absl::StatusOr<bool> Load();
  void Open(const Context& context);

  NetTime NextWork() const override { return follower_.NextWork(); }
  void Stop() override { is_stopped_ = true; }
  bool is_abandoned() const override;
  absl::Status Finish() override;
  HttpResponse Control(const std::string& name) override;

  const World& world() const override { return *follower_.world(); }
  Phase phase() const override { return follower_.phase(); }
  HostCounts counts() const override;
  UpstreamHealth health() const;

 private:
  std::optional<std::vector<uint8_t>> NextToken();
  absl::Status fault() const;
  bool MakeTick(NetTime now) override;
  void AnswerSnapshotWish() override { follower_.AnswerSnapshotWish(); }

  UdpLoop& loop_;
  TokenFetcher tokens_;
  std::unique_ptr<UdpSocket> socket_;
  Follower follower_;
  std::string logged_error_;  // The last, so that a wait for the upstream is logged once.
  absl::Status refusal_;
  bool is_stopped_ = false;
};

}  // namespace phalanx
