#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "math/angle.h"
#include "scene/scene.h"

namespace phalanx {

class Client;
class State;

struct HeroStatus {
  Float3 position{};
  Angle yaw;
  uint16_t unit = 0;
  float health = 0;
  float resource = 0;
  std::array<float, kSkillSlots> cooldown{};  // Seconds left.
  bool steered = false;
};

HeroStatus ReadHero(const State& state, uint32_t row);

// The client's own hero, at its predicted position. Nothing unless it is alive.
std::optional<HeroStatus> ReadHero(const Client& client);

}  // namespace phalanx
