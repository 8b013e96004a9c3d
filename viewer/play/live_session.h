#pragma once

#include "viewer/play/session.h"
#include "viewer/play/uplink.h"

namespace phalanx::viewer {

// A match in progress, through nothing but the client library's public interface.
class LiveSession final : public Session {
 public:
  LiveSession(const Registry& registry, std::unique_ptr<Uplink> uplink, Machine machine);
  ~LiveSession() override { client_.Close(SteadyUnixTime()); }

  absl::Status Update(double seconds) override;
  const Scene& Build(const SceneCamera& lens) override {
    return builder_.Build(client_, SteadyUnixTime(), lens);
  }
  const Presentation& Present() override {
    return presenter_.Update(*scene().pack, client_.script_display(), client_.DrawnTime());
  }
  std::vector<InspectedPart> Inspect(uint32_t id) override;
  const Art& art() const override { return client_.art(); }

  void Skip() override;
  void Order(const Command& command) override { client_.Order(command); }
  void Steer(const HeroInput& input) override { client_.Steer(input); }
  std::vector<Vec3> PreviewSkill(uint32_t skill, Vec2 aim) override {
    return client_.PreviewSkill(skill, aim);
  }
  void Look(const Camera& camera) override { client_.Look(camera); }
  void Say(const ChatLine& line) override {
    if (!client_.Say(line)) Notify("Chat is not available");
  }
  void SetReady(bool ready) override { client_.SetReady(ready); }
  const Roster* roster() const override {
    return client_.role().protocol >= 2 ? &client_.roster() : nullptr;
  }
  const World* world() const override {
    return client_.role().lockstep ? client_.world() : nullptr;
  }

 private:
  ClientOptions MakeClientOptions(Machine machine);
  void Report(double seconds);

  std::unique_ptr<Uplink> uplink_;
  Client client_;
};

}  // namespace phalanx::viewer
