#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "autoplay/watcher_camera.h"
#include "client/client.h"
#include "sim/match/player_commands.h"

namespace phalanx {

// A computer player: it orders squads, steers a hero, dashes and casts. It knows only what its
// client shows, has its own random generator, and acts only through commands.
class AutoPlayer {
 public:
  AutoPlayer(uint64_t seed, Fixed view_radius, WatcherCamera camera = {})
      : random_(seed), view_radius_(view_radius), camera_(camera) {}

  // Call it as often as Client::Update.
  void Play(Client& client, NetTime now);

 private:
  struct Enemy {
    AgentId id;  // As this client's commands name it.
    Vec2 position;
  };

  static std::optional<Enemy> NearestEnemy(const Client& client, Vec2 from);
  void OrderSquad(Client& client, const SquadSummary& squad);
  void SteerHero(Client& client, const SquadSummary& hero);
  uint32_t Pick(size_t count) { return static_cast<uint32_t>(random_() % count); }

  std::mt19937_64 random_;
  Fixed view_radius_;
  WatcherCamera camera_;
  NetTime next_thought_{};
};

}  // namespace phalanx
