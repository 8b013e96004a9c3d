// The tick, from top to bottom. Before it World::Advance applies the tick's commands, and after it
// hashes the state. A game's systems run at the end of their step. Those of Step::kSpawn are not
// part of the tick: they run on each range of new agents.

#include "sim/schedule.h"

#include "sim/ai/think.h"
#include "sim/animation/animation.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/buffs.h"
#include "sim/combat/census.h"
#include "sim/combat/closing_ranks.h"
#include "sim/combat/combos.h"
#include "sim/combat/cooldowns.h"
#include "sim/combat/damage.h"
#include "sim/combat/damage_formula.h"
#include "sim/combat/direction.h"
#include "sim/combat/effects.h"
#include "sim/combat/jitter.h"
#include "sim/combat/morale.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/skill_orders.h"
#include "sim/combat/skills.h"
#include "sim/combat/structure_damage.h"
#include "sim/combat/towers.h"
#include "sim/combat/vitals.h"
#include "sim/commander/commanders.h"
#include "sim/core/registry.h"
#include "sim/crowd/contacts.h"
#include "sim/crowd/ground_speed.h"
#include "sim/crowd/movement.h"
#include "sim/economy/actions.h"
#include "sim/economy/upgrades.h"
#include "sim/legacy/countdown_cooldowns.h"
#include "sim/legacy/flow_field_think.h"
#include "sim/legacy/last_alive.h"
#include "sim/legacy/morale.h"
#include "sim/legacy/parallel_orders.h"
#include "sim/legacy/rounded_damage.h"
#include "sim/legacy/squad_orders.h"
#include "sim/match/aim_facing.h"
#include "sim/match/army_morale.h"
#include "sim/match/construction.h"
#include "sim/match/spawn.h"
#include "sim/match/victory.h"
#include "sim/root_motion/source_points.h"
#include "sim/root_motion/source_pool.h"
#include "sim/script/scripts.h"
#include "sim/script/troops.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/detours.h"
#include "sim/squads/new_plans.h"
#include "sim/squads/passing.h"
#include "sim/squads/squad_orders.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/vision/vision.h"

namespace phalanx {

void AddSchedule(Registry& registry) {
  using enum Step;
  constexpr Scope kWorld = Scope::kWorld;
  constexpr Scope kHero = Scope::kHero;  // A client runs it too, to predict its hero.
  constexpr RulesRange kAll;
  constexpr RulesRange kOnly1 = UntilRules(1);
  constexpr RulesRange kFrom2 = SinceRules(2);

  // clang-format off
  const System schedule[] = {
      {"skills",      kTimers,     legacy::kCountDownCooldowns,  kHero,  kOnly1},
      {"skills",      kTimers,     kForgetPastCooldowns,         kHero,  kFrom2},
      {"structures",  kTimers,     kRaiseStructures,             kWorld, kFrom2},
      {"actions",     kTimers,     kPayIncome,                   kWorld, kFrom2},
      {"actions",     kTimers,     kFinishActions,               kWorld, kFrom2},
      {"actions",     kTimers,     kUpgradeRecruits,             kWorld, kFrom2},

      {"scripts",     kScripts,    kForgetGroups,                kWorld, kFrom2},
      {"scripts",     kScripts,    kInheritGroups,               kWorld, kFrom2},
      {"scripts",     kScripts,    kRunScripts,                  kWorld, kAll},

      {"index",       kPerception, kFindIndexCells,              kWorld, kAll},
      {"index",       kPerception, kSortIndex,                   kWorld, kAll},
      {"index",       kPerception, kGatherIndex,                 kWorld, kAll},
      {"index",       kPerception, kUpdateTeamPyramid,           kWorld, kAll},
      {"contacts",    kPerception, kBuildContactBodies,          kWorld, kAll},
      {"contacts",    kPerception, kAdjustContactBodies,         kWorld, kFrom2},
      {"contacts",    kPerception, kFindLargestBody,             kWorld, kFrom2},
      {"contacts",    kPerception, kFindContacts,                kWorld, kAll},
      {"squads",      kPerception, kMeasureSquads,               kWorld, kAll},
      {"squads",      kPerception, kTakeCensus,                  kWorld, kFrom2},
      {"structures",  kPerception, kGuardGates,                  kWorld, kFrom2},
      {"commanders",  kPerception, kRunCommanders,               kWorld, kFrom2},
      {"squads",      kPerception, legacy::kFollowOrders,        kWorld, kOnly1},
      {"squads",      kPerception, legacy::kReformSquads,        kWorld, kOnly1},
      {"squads",      kPerception, kFollowOrders,                kWorld, kFrom2},
      {"vision",      kPerception, kRedrawFog,                   kWorld, kAll},
      {"skills",      kPerception, kFollowSkillOrders,           kWorld, kFrom2},

      {"trees",       kTrees,      legacy::kThink,               kWorld, kOnly1},
      {"routes",      kTrees,      legacy::kResolveRoutes,       kWorld, kOnly1},
      {"trees",       kTrees,      kThink,                       kWorld, kFrom2},
      {"routes",      kTrees,      kPlanDetours,                 kWorld, kFrom2},
      {"trees",       kTrees,      kApplySharedChanges,          kWorld, kAll},

      {"skills",      kSkills,     kStartSkills,                 kHero,  kAll},
      {"skills",      kSkills,     kJitterCooldowns,             kWorld, kFrom2},
      {"skills",      kSkills,     kAdvanceCombos,               kHero,  kFrom2},
      {"skills",      kSkills,     kQueueSkills,                 kHero,  kAll},
      {"structures",  kSkills,     kUseStructureSkills,          kWorld, kFrom2},
      {"structures",  kSkills,     kStrikeStructures,            kWorld, kFrom2},
      {"effects",     kSkills,     legacy::kApplyEffects,        kHero,  kOnly1},
      {"effects",     kSkills,     kApplyEffects,                kHero,  kFrom2},
      {"skills",      kSkills,     kRegenerate,                  kHero,  kAll},
      {"buffs",       kSkills,     kTickBuffs,                   kHero,  kAll},

      {"sources",     kMovement,   kApplySourceRequests,         kHero,  kAll},
      {"sources",     kMovement,   kAssignSourcePoints,          kHero,  kFrom2},
      {"sources",     kMovement,   kFollowTargets,               kWorld, kAll},
      {"movement",    kMovement,   kFaceAims,                    kHero,  kFrom2},
      {"movement",    kMovement,   kMeasureGroundSpeeds,         kHero,  kFrom2},
      {"movement",    kMovement,   kMoveAgents,                  kHero,  kAll},
      {"buffs",       kMovement,   kFollowHosts,                 kWorld, kAll},

      {"animation",   kAnimation,  kAnimate,                     kHero,  kAll},
      {"matching",    kAnimation,  kAdvanceClips,                kHero,  kAll},
      {"matching",    kAnimation,  kSuspendMatching,             kHero,  kFrom2},
      {"matching",    kAnimation,  kSearchPoses,                 kHero,  kAll},
      {"animation",   kAnimation,  kFadeRenderInputs,            kHero,  kAll},

      {"skills",      kDamage,     kFollowNotifies,              kHero,  kAll},
      {"skills",      kDamage,     kFollowSourceEnds,            kHero,  kAll},
      {"projectiles", kDamage,     kLandProjectiles,             kWorld, kAll},
      {"effects",     kDamage,     kMeetShieldsAndSpears,        kWorld, kFrom2},
      {"structures",  kDamage,     kStrikeStructures,            kWorld, kFrom2},
      {"effects",     kDamage,     legacy::kApplyEffects,        kHero,  kOnly1},
      {"effects",     kDamage,     kApplyEffects,                kHero,  kFrom2},
      {"projectiles", kDamage,     kLaunchProjectiles,           kWorld, kAll},
      {"damage",      kDamage,     legacy::kComputeDamage,       kWorld, kOnly1},
      {"damage",      kDamage,     kComputeDamage,               kWorld, kFrom2},
      {"damage",      kDamage,     kSortHits,                    kWorld, kAll},
      {"damage",      kDamage,     kLandHits,                    kWorld, kAll},
      {"damage",      kDamage,     kTallyHits,                   kWorld, kAll},
      {"damage",      kDamage,     kApplyHeals,                  kHero,  kAll},
      {"damage",      kDamage,     kDie,                         kWorld, kAll},
      {"damage",      kDamage,     legacy::kShakeSquads,         kWorld, kOnly1},
      {"morale",      kDamage,     kShakeSquads,                 kWorld, kFrom2},
      {"squads",      kDamage,     kCloseRanks,                  kWorld, kFrom2},
      {"morale",      kDamage,     kUpdateMorale,                kWorld, kFrom2},
      {"morale",      kDamage,     kBreakArmies,                 kWorld, kFrom2},
      {"morale",      kDamage,     kLeaveTheField,               kWorld, kFrom2},
      {"sources",     kDamage,     kApplySourceRequests,         kHero,  kAll},
      {"buffs",       kDamage,     kBreakAttachments,            kWorld, kAll},
      {"buffs",       kDamage,     kUpdateBuffs,                 kHero,  kAll},
      {"damage",      kDamage,     kRemoveCorpses,               kWorld, kAll},
      {"actions",     kDamage,     kDropLostActions,             kWorld, kFrom2},
      {"match",       kDamage,     kRespawnHeroes,               kWorld, kAll},
      {"match",       kDamage,     legacy::kCheckVictory,        kWorld, kOnly1},
      {"match",       kDamage,     kCheckVictory,                kWorld, kFrom2},
      {"scripts",     kDamage,     kFireTriggers,                kWorld, kAll},

      {"scripts",     kLast,       kFireGameTriggers,            kWorld, kFrom2},

      {"routes",      kSpawn,      legacy::kPrepareRoutes,       kWorld, kOnly1},
      {"squads",      kSpawn,      kStartSquadPlans,             kWorld, kFrom2},
      {"squads",      kSpawn,      kStartConditions,             kWorld, kFrom2},
      {"trees",       kSpawn,      kClearTreeMemory,             kWorld, kAll},
      {"skills",      kSpawn,      kPrepareCooldowns,            kWorld, kFrom2},
      {"animation",   kSpawn,      kStartAnimating,              kWorld, kAll},
      {"matching",    kSpawn,      kStartMatching,               kWorld, kAll},
      {"animation",   kSpawn,      kStartDissolved,              kWorld, kAll},
      {"damage",      kSpawn,      kFillVitals,                  kWorld, kAll},
      {"actions",     kSpawn,      kNoteRecruits,                kWorld, kFrom2},
  };
  // clang-format on
  for (const System& system : schedule) registry.AddSystem(system);
}

}  // namespace phalanx
