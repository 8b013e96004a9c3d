#pragma once

#include <memory>
#include <string>

#include "c_api/feed.h"
#include "c_api/frame_clock.h"
#include "c_api/transport.h"

namespace phalanx::c_api {

// A match that is being played: a Client, with its transport, its clock and its source of tokens.
class MatchFeed final : public Feed {
 public:
  // With a link, the host is in this process, and the link is all three.
  MatchFeed(const FeedContext& context, std::shared_ptr<LocalLink> link);

  void GiveToken(std::vector<uint8_t> token);
  // Fails the client.
  void GiveUp(std::string cause);
  Client& client() { return client_; }

  void Poll() override;
  void Close() override { client_.Close(now()); }
  phalanx_standing Standing() const override;
  const std::string& error() const override {
    return own_error_.empty() ? client_.error() : own_error_;
  }
  const Pack* pack() const override;

  const Art& art() const override { return client_.art(); }
  const World* world() const override {
    return client_.role().lockstep ? client_.world() : nullptr;
  }
  Observer observer() const override { return {client_.role().slot, client_.role().team}; }
  TickTime DrawnTime() const override { return client_.DrawnTime(); }
  ScriptDisplay script_display() const override { return client_.script_display(); }
  std::vector<SquadSummary> Squads() const override { return client_.Squads(); }
  std::vector<SquadBanner> Banners() const override { return client_.Banners(); }
  SlotEconomy economy() const override { return client_.economy(); }
  Tick respawn_due() const override { return client_.respawn_due(); }
  std::optional<MatchResult> result() const override {
    return client_.state() == ClientState::kFinished ? client_.result() : std::nullopt;
  }

  const Scene& Build(SceneBuilder& builder, const SceneCamera& lens) override {
    return builder.Build(client_, now(), lens);
  }
  std::optional<AgentMotion> MotionOf(const SceneBuilder& builder, uint32_t id) const override {
    return builder.MotionOf(client_, id);
  }

 private:
  ClientOptions MakeClientOptions();
  void ConnectEvents(ClientOptions& wiring);
  std::optional<std::vector<uint8_t>> AskForToken();
  std::optional<std::vector<uint8_t>> NextToken();
  void LogChanges();
  NetTime now() const;

  const FeedContext context_;
  const std::shared_ptr<LocalLink> link_;
  const std::unique_ptr<Transport> transport_;
  FrameClock clock_;
  std::optional<std::vector<uint8_t>> given_token_;
  bool has_asked_for_token_ = false;
  std::string own_error_;
  bool has_played_ = false;
  std::optional<uint32_t> logged_state_;
  Client client_;
};

}  // namespace phalanx::c_api
