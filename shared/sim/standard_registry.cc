#include "sim/standard_registry.h"

#include "sim/agents/agents.h"
#include "sim/agents/rows.h"
#include "sim/agents/squads.h"
#include "sim/ai/think.h"
#include "sim/animation/animation.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/buffs.h"
#include "sim/combat/damage.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/crowd/movement.h"
#include "sim/legacy/countdown_cooldowns.h"
#include "sim/match/player_commands.h"
#include "sim/schedule.h"
#include "sim/script/scripts.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/orders.h"
#include "sim/squads/squad_commands.h"
#include "sim/standard_events.h"
#include "sim/vision/vision.h"

namespace phalanx {

// The order of the parts is the order of their columns, which the hash covers, so a released
// version's parts keep their order. A snapshot's checks run in it too, and each may rely on those
// before it.
Registry StandardRegistry() {
  Registry registry;
  registry.AddRules({.version = 2});
  registry.AddPart<Agents>(Scope::kHero);
  SpatialIndex::Register(registry);
  RegisterMovement(registry);
  RegisterSquads(registry);
  Vision::Register(registry);
  RegisterTrees(registry);
  Animations::Register(registry);
  Matching::Register(registry);
  RenderInputs::Register(registry);
  Skills::Register(registry);
  registry.AddPart<legacy::CountdownCooldowns, Cooldowns>(Scope::kHero, UntilRules(1));
  registry.AddPart<ReadyTicks, Cooldowns>(Scope::kHero, SinceRules(2));
  registry.AddPart<SkillQueue>(Scope::kHero);
  Projectiles::Register(registry);
  Vitals::Register(registry);
  RegisterDamage(registry);
  Buffs::Register(registry);
  registry.AddPart<Match>();
  registry.AddEvent<Presence>();
  registry.AddEvent<Spawned>();
  registry.AddEvent<Despawned>();
  RegisterSquadCommands(registry);
  RegisterPlayerCommands(registry);
  RegisterScripts(registry);
  PublishStandardEvents(registry);
  AddSchedule(registry);
  registry.EndBuiltIns();
  return registry;
}

}  // namespace phalanx
