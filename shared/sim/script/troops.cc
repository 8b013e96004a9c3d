#include "sim/script/troops.h"

#include "sim/animation/montage.h"
#include "sim/combat/skills.h"
#include "sim/nav/terrain.h"
#include "sim/root_motion/source_pool.h"
#include "sim/squads/orders.h"

namespace phalanx {

bool Troops::Includes(const Squad& squad, uint32_t number) const {
  switch (who_.type) {
    case ScriptType::kTeam:
      return squad.team == who_.bits;
    case ScriptType::kPlayer:
      return squad.slot.index == who_.bits;
    case ScriptType::kGroup:
      return scripts_.GroupOf(number).index == who_.bits;
    default:
      return agents_.IsAlive(agent()) && agents_.squad[agent().index()].index == number;
  }
}

void Troops::Give(const Order& order, bool queue, bool gather) {
  SquadMiddle middle;
  ForEachSquad([&](const Squad& squad) { middle.Add(squad); });
  if (middle.empty()) return;
  const Terrain& terrain = state_.Get<Terrain>();
  Order gathering = order;
  if (order.has_point) gathering.point = terrain.Confine(order.point);
  ForEachSquad([&](Squad& squad) {
    if (squad.alive == 0) return;
    GiveOrder(squad, gather ? gathering : middle.ShareOf(order, squad, terrain), queue);
    work_ += 64;
  });
}

void Troops::Push(Ref<SourceDef> source, Vec2 aim, bool away) {
  const Vec3 point = WithZ(aim, state_.Get<Terrain>().GroundAt(aim));
  Events<SourceRequest>& requests = state_.Get<Events<SourceRequest>>();
  ForEach([&](uint32_t row) { requests.Post({row, source, point, {}, away}); });
}

void Troops::Animate(Category category, Fixed rate) {
  const AnimationSets& sets = state_.Get<AnimationSets>();
  Animations& animations = state_.Get<Animations>();
  Skills& skills = state_.Get<Skills>();
  Agents& agents = state_.Get<Agents>();
  const Tick now = state_.clock().now;
  ForEach([&](uint32_t row) {
    // A skill ends with its montage, so it cannot outlast being replaced.
    if (PlayMontage(sets.Of(agents.unit[row]), now, row, {category, kNoSlot, rate}, animations))
      skills.Cancel(row, agents);
  });
}

}  // namespace phalanx
