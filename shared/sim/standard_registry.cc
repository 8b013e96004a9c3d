#include "sim/agents.h"
#include "sim/ai/minds.h"
#include "sim/anim/animation.h"
#include "sim/anim/render_inputs.h"
#include "sim/combat/buffs.h"
#include "sim/combat/damage.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/skills.h"
#include "sim/combat/vision.h"
#include "sim/combat/vitals.h"
#include "sim/legacy/countdown_cooldowns.h"
#include "sim/match/commands.h"
#include "sim/match/match.h"
#include "sim/match/squads.h"
#include "sim/matching/matching.h"
#include "sim/motion/movement.h"
#include "sim/registry.h"
#include "sim/schedule.h"
#include "sim/script/scripts.h"
#include "sim/space/spatial_index.h"
#include "sim/standard_events.h"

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
  Squads::Register(registry);
  Vision::Register(registry);
  Minds::Register(registry);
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
  Match::Register(registry);
  RegisterSquadCommands(registry);
  RegisterPlayerCommands(registry);
  RegisterScripts(registry);
  PublishStandardEvents(registry);
  AddSchedule(registry);
  registry.EndBuiltIns();
  return registry;
}

}  // namespace phalanx
