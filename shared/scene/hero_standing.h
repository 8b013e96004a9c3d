#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "math/angle.h"
#include "scene/scene.h"

namespace phalanx {

class Client;
class State;

struct HeroStanding {
  Float3 position{};
  Angle yaw;
  uint16_t unit = 0;
  float health = 0;
  float resource = 0;
  std::array<float, kSkillSlots> cooldown{};  // Seconds left.
  bool steered = false;
};

HeroStanding ReadHero(const State& state, uint32_t row);

// A client's own, where it is predicted to be. Nothing unless it is alive.
std::optional<HeroStanding> ReadHero(const Client& client);

}  // namespace phalanx
