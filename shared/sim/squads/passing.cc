#include "sim/squads/passing.h"

#include <algorithm>

#include "sim/agents/bodies.h"
#include "sim/agents/squad_plans.h"
#include "sim/content/pack.h"
#include "sim/core/system.h"
#include "sim/crowd/contacts.h"
#include "sim/nav/terrain.h"

namespace phalanx {
namespace {

// Those who fall back face the enemy, but hold others up by the way that they walk.
void ReverseBodies(const Squad& squad, const Intents& intents, Contacts& contacts) {
  for (const uint32_t row : squad.members()) {
    if (intents.stance[row] != Stance::kMoving) continue;
    const Vec2 way = Split(intents.velocity[row]).direction;
    contacts.bodies[row].ahead_x = static_cast<int16_t>(way.x.raw / 4);
    contacts.bodies[row].ahead_y = static_cast<int16_t>(way.y.raw / 4);
  }
}

// Friends who meet in a passage with room for only one would stand for ever. So those within it
// turn sideways, and have right of way over those who press at its mouth.
void SqueezeBodies(const Squad& squad, Fixed radius, const Terrain& terrain, const Bodies& bodies,
                   Contacts& contacts) {
  for (const uint32_t row : squad.members()) {
    const Vec2 at = bodies.position[row];
    const auto is_hemmed_in = [&](Vec2 side) {
      return !terrain.IsClear(at, terrain.Confine(at + side)) &&
             !terrain.IsClear(at, terrain.Confine(at - side));
    };
    const Vec2 side = RightOf(contacts.HeadingOf(row)) * (radius * 2.5_fx);
    if (!contacts.IsMoving(row) || !is_hemmed_in(side)) continue;
    ContactBody& body = contacts.bodies[row];
    body.radius = static_cast<int16_t>(body.radius / 2);
    body.log_mass = static_cast<int16_t>(body.log_mass + 2 * kLogMassPerDoubling);
  }
}

void AdjustContactBodies(const Pack& pack, const Terrain& terrain, const Squads& squads,
                         const SquadPlans& plans, const Bodies& bodies, const Intents& intents,
                         Contacts& contacts) {
  for (uint32_t number = 0; number < plans.plans.rows(); ++number) {
    const Squad& squad = squads.squads[number];
    const SquadPlan& plan = plans.plans[number];
    if (plan.order.manoeuvre == Manoeuvre::kFallBack) ReverseBodies(squad, intents, contacts);
    if (!plan.keeps_right() || squad.fighting || squad.is_hero) continue;
    const Fixed radius = pack.units[squad.unit].radius;
    const auto is_one_lane = [&](const Station& station) {
      return station.room_left + station.room_right < radius;
    };
    if (std::ranges::any_of(plans.RouteOf(plan), is_one_lane))
      SqueezeBodies(squad, radius, terrain, bodies, contacts);
  }
}

}  // namespace

const SystemFunction kAdjustContactBodies = SystemFunction::Of<&AdjustContactBodies>();

}  // namespace phalanx
