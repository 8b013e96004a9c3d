#pragma once

#include <cstdint>

#include "sim/agents/agents.h"
#include "sim/core/setup.h"

namespace phalanx {

class Registry;

enum class Delivery : uint8_t {
  kAimed,  // It can be dodged.
  kArea,
  kDose,  // Of a buff: it is taken as it is, and causes no flinch.
};

// The event of damage. The attacker's attribute and charge are already in it.
struct Blow {
  Author by;
  uint32_t victim;
  Fixed damage;
  Delivery delivery = Delivery::kAimed;
};

// The event of a blow that was not dodged, with what is left of its damage, in 65536ths.
struct Hit {
  Blow blow;
  int64_t damage;
};

// The event of a blow's doing harm. It is posted only where a script may be listening.
struct Wound {
  Author by;
  uint32_t victim;
  Fixed damage;
};

// The event of healing. It comes after the tick's blows, and too late for those whom they kill.
struct Heal {
  uint32_t agent;
  Fixed health;
};

void RegisterDamage(Registry& registry);

extern const SystemFunction kLandHits;
extern const SystemFunction kApplyHeals;

}  // namespace phalanx
