#pragma once

#include <cstdint>

#include "sim/agents/agents.h"
#include "sim/core/setup.h"

namespace phalanx {

class Registry;
enum class Arc : uint8_t;

/// How a blow is dealt.
enum class Delivery : uint8_t {
  kAimed,  // It can be dodged.
  kArea,
  kDose,  // A buff's periodic damage: it has no modifiers, and causes no flinch.
};

/// How a blow has reached its victim.
enum class Reach : uint8_t { kNowhere, kByHand, kFromAfar };

/// Event: damage before the victim's defences, no later than Step::kAnimation. The attacker's
/// attribute and charge are already in it.
struct Blow {
  Author by;
  uint32_t victim;
  Fixed damage;
  Delivery delivery = Delivery::kAimed;
  Reach reach = Reach::kNowhere;
  Vec2 from;  // Unless it comes from nowhere.
};

// Event: a blow that was not dodged, with its final damage in 65536ths.
struct Hit {
  Blow blow;
  int64_t damage;
  Arc arc{};  // The side of its victim that a blow by hand has struck, from rules 2.
};

// Event: a blow has taken health. It is posted only where a script may be listening.
struct Wound {
  Author by;
  uint32_t victim;
  Fixed damage;
};

/// Event: healing, no later than Step::kAnimation. It applies after the tick's blows, and cannot
/// save an agent that they kill.
struct Heal {
  uint32_t agent;
  Fixed health;
};

void RegisterDamage(Registry& registry);

extern const SystemFunction kSortHits;
extern const SystemFunction kLandHits;
extern const SystemFunction kTallyHits;
extern const SystemFunction kApplyHeals;

}  // namespace phalanx
