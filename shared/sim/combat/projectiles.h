#pragma once

#include <cstdint>

#include "sim/agents/agents.h"
#include "sim/core/setup.h"

namespace phalanx {

class Registry;
class Terrain;
struct Pack;
struct Rules;

// A projectile. Its whole flight is computed at the launch, so it costs nothing until it lands, and
// is sent to a client only once.
struct Projectile {
  Tick lands;  // On the ground, or earlier against a wall or a hill.
  Tick launched;
  Vec3 from;
  Vec3 velocity;  // At the launch.
  Vec2 end;
  Author by;
  Ref<ProjectileDef> def;
  uint8_t team = 0;
  bool stopped = false;  // It meets a wall or a hill, and so hits nobody.

  Vec3 After(Fixed seconds, Fixed gravity) const {
    return from + velocity * seconds - WithZ({}, gravity * seconds * seconds / 2);
  }

  void Describe(auto& f) const {
    f("lands", lands);
    f("launched", launched);
    f("from", from);
    f("velocity", velocity);
    f("end", end).Range(0_fx, kMaxMapSize);
    f("by", by);
    f("def", def).Required();
    f("team", team).Range(0, kMaxTeams - 1);
    f("stopped", stopped);
  }
};

// Event: a request to launch a projectile.
struct Launch {
  Author by;
  Ref<ProjectileDef> def;
  AgentId target;  // The shot leads it.
  Vec2 aim;
};

// An agent or a structure that launches a projectile.
struct Shooter {
  Vec3 feet;
  uint8_t team;
  Fixed dexterity;
  uint32_t dice_key;
  Vec2 target_velocity;
};

// Works out a projectile's whole flight.
Projectile Shoot(const Pack& pack, const Rules& rules, const Terrain& terrain, Clock clock,
                 const Launch& launch, const Shooter& shooter);

struct Projectiles {
  Column<Projectile> in_flight;  // In the order of their launches.

  void Declare(ColumnList& columns);
  Failure Check(const State& state) const;
  static void Register(Registry& registry);
};

extern const SystemFunction kLandProjectiles;
extern const SystemFunction kLaunchProjectiles;

}  // namespace phalanx
