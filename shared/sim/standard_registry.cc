#include "sim/standard_registry.h"

#include "sim/agents/agents.h"
#include "sim/agents/rows.h"
#include "sim/agents/squads.h"
#include "sim/ai/think.h"
#include "sim/animation/animation.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/buffs.h"
#include "sim/combat/combos.h"
#include "sim/combat/damage.h"
#include "sim/combat/effects.h"
#include "sim/combat/morale.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/skill_orders.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/commander/commanders.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/crowd/movement.h"
#include "sim/economy/actions.h"
#include "sim/legacy/countdown_cooldowns.h"
#include "sim/legacy/flow_field_think.h"
#include "sim/legacy/narrow_bodies.h"
#include "sim/legacy/nearest_target.h"
#include "sim/legacy/overlapping_manners.h"
#include "sim/legacy/parallel_orders.h"
#include "sim/legacy/routes.h"
#include "sim/legacy/squad_orders.h"
#include "sim/legacy/walking_nodes.h"
#include "sim/match/player_commands.h"
#include "sim/schedule.h"
#include "sim/script/scripts.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/detours.h"
#include "sim/squads/group_orders.h"
#include "sim/squads/split_and_merge.h"
#include "sim/squads/squad_commands.h"
#include "sim/squads/squad_context.h"
#include "sim/standard_events.h"
#include "sim/structures/structures.h"
#include "sim/vision/vision.h"

namespace phalanx {
namespace {

void AddRoutesOfRules1(Registry& registry) {
  constexpr RulesRange kRules = UntilRules(1);
  registry.AddPart<legacy::ParallelOrders, GroupOrders>(Scope::kWorld, kRules);
  registry.AddPart<legacy::Routes>(Scope::kWorld, kRules);
  registry.AddPart<legacy::ReformQueue>(Scope::kWorld, kRules);
  registry.AddEvent<legacy::RouteRequest>(kRules);
  for (const NodeType& type : legacy::WalkingNodes()) registry.AddNodeType(type);
  registry.AddNodeType(legacy::NearestTargetNode());
}

void AddSquadPlanning(Registry& registry) {
  constexpr RulesRange kRules = SinceRules(2);
  registry.AddPart<BodyOrders, GroupOrders>(Scope::kWorld, kRules);
  registry.AddPart<SquadPlans>(Scope::kWorld, kRules);
  registry.AddPart<Navigation>(Scope::kWorld, kRules);
  registry.AddPart<PlanningScratch>(Scope::kWorld, kRules);
  registry.AddEvent<DetourRequest>(kRules);
  registry.AddEvent<SquadSplit>(kRules);
  registry.AddEvent<SquadNumberReused>(kRules);
}

void AddTactics(Registry& registry) {
  constexpr RulesRange kRules = SinceRules(2);
  registry.AddPart<SquadTactics>(Scope::kWorld, kRules);
  registry.AddPart<Sightings>(Scope::kWorld, kRules);
  registry.AddEvent<SquadRouted>(kRules);
  registry.AddEvent<SquadRallied>(kRules);
  RegisterMorale(registry);
  RegisterCommanders(registry);
}

}  // namespace

// The order of the parts is the order of their columns, which the hash covers, so a released
// version's parts keep their order. A snapshot's checks run in it too, and each may rely on those
// before it.
Registry StandardRegistry() {
  Registry registry;
  registry.AddRules({.version = 2,
                     .packs_rows = true,
                     .chains_transformations = true,
                     .hash_period = 16,
                     .longest_crossfade_wait = UINT8_MAX});
  registry.AddPart<Agents>(Scope::kHero);
  SpatialIndex::Register(registry);
  RegisterMovement(registry);
  registry.AddPart<legacy::NarrowBodies, WallCollision>(Scope::kHero, UntilRules(1));
  registry.AddPart<SolidWalls, WallCollision>(Scope::kHero, SinceRules(2));
  registry.AddPart<legacy::OverlappingManners, CrowdManners>(Scope::kWorld, UntilRules(1));
  registry.AddPart<CrowdManners>(Scope::kWorld, SinceRules(2));
  registry.AddPart<Squads>();
  AddRoutesOfRules1(registry);
  AddSquadPlanning(registry);
  AddTactics(registry);
  RegisterStructures(registry);
  Vision::Register(registry);
  RegisterTrees(registry);
  Animations::Register(registry);
  Matching::Register(registry);
  RenderInputs::Register(registry);
  Skills::Register(registry);
  registry.AddPart<legacy::CountdownCooldowns, Cooldowns>(Scope::kHero, UntilRules(1));
  registry.AddPart<ReadyTicks, Cooldowns>(Scope::kHero, SinceRules(2));
  registry.AddPart<SkillQueue>(Scope::kHero);
  Combos::Register(registry);
  RegisterEffects(registry);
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
  RegisterSkillOrders(registry);
  RegisterActions(registry);
  RegisterScripts(registry);
  PublishStandardEvents(registry);
  AddSchedule(registry);
  registry.EndBuiltIns();
  return registry;
}

}  // namespace phalanx
