// The tick, from top to bottom. Before it World::Advance applies the tick's commands, and after it
// hashes the state. A game's systems run at the end of their step. Those of Step::kSpawn are not
// part of the tick: they run on each range of new agents.

#include "sim/schedule.h"

#include "sim/ai/minds.h"
#include "sim/anim/animation.h"
#include "sim/anim/render_inputs.h"
#include "sim/combat/buffs.h"
#include "sim/combat/damage.h"
#include "sim/combat/damage_formula.h"
#include "sim/combat/effects.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/skills.h"
#include "sim/combat/vision.h"
#include "sim/combat/vitals.h"
#include "sim/legacy/countdown_cooldowns.h"
#include "sim/legacy/rounded_damage.h"
#include "sim/match/match.h"
#include "sim/match/squads.h"
#include "sim/matching/matching.h"
#include "sim/motion/contacts.h"
#include "sim/motion/movement.h"
#include "sim/motion/source_pool.h"
#include "sim/registry.h"
#include "sim/script/scripts.h"
#include "sim/space/spatial_index.h"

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

      {"scripts",     kScripts,    kRunScripts,                  kWorld, kAll},

      {"index",       kPerception, kFindIndexCells,              kWorld, kAll},
      {"index",       kPerception, kSortIndex,                   kWorld, kAll},
      {"index",       kPerception, kGatherIndex,                 kWorld, kAll},
      {"contacts",    kPerception, kDescribeCrowd,               kWorld, kAll},
      {"contacts",    kPerception, kGatherCrowd,                 kWorld, kAll},
      {"contacts",    kPerception, kFindContacts,                kWorld, kAll},
      {"squads",      kPerception, kMeasureSquads,               kWorld, kAll},
      {"squads",      kPerception, kFollowOrders,                kWorld, kAll},
      {"squads",      kPerception, kDressSquads,                 kWorld, kAll},
      {"vision",      kPerception, kRedrawFog,                   kWorld, kAll},

      {"trees",       kTrees,      kThink,                       kWorld, kAll},
      {"routes",      kTrees,      kFindWays,                    kWorld, kAll},
      {"trees",       kTrees,      kApplySharedChanges,          kWorld, kAll},

      {"skills",      kSkills,     kStartSkills,                 kHero,  kAll},
      {"skills",      kSkills,     kQueueSkills,                 kHero,  kAll},
      {"effects",     kSkills,     legacy::kApplyEffects,        kHero,  kOnly1},
      {"effects",     kSkills,     kApplyEffects,                kHero,  kFrom2},
      {"skills",      kSkills,     kRegenerate,                  kHero,  kAll},
      {"buffs",       kSkills,     kTickBuffs,                   kHero,  kAll},

      {"sources",     kMovement,   kApplySourceRequests,         kHero,  kAll},
      {"sources",     kMovement,   kFollowTargets,               kWorld, kAll},
      {"movement",    kMovement,   kMoveAgents,                  kHero,  kAll},
      {"buffs",       kMovement,   kFollowHosts,                 kWorld, kAll},

      {"animation",   kAnimation,  kAnimate,                     kHero,  kAll},
      {"matching",    kAnimation,  kPlayStrides,                 kHero,  kAll},
      {"matching",    kAnimation,  kSearchPoses,                 kHero,  kAll},
      {"animation",   kAnimation,  kFadeRenderInputs,            kHero,  kAll},

      {"skills",      kDamage,     kFollowNotifies,              kHero,  kAll},
      {"skills",      kDamage,     kFollowSourceEnds,            kHero,  kAll},
      {"projectiles", kDamage,     kLandProjectiles,             kWorld, kAll},
      {"effects",     kDamage,     legacy::kApplyEffects,        kHero,  kOnly1},
      {"effects",     kDamage,     kApplyEffects,                kHero,  kFrom2},
      {"projectiles", kDamage,     kLaunchProjectiles,           kWorld, kAll},
      {"damage",      kDamage,     legacy::kComputeDamage,       kWorld, kOnly1},
      {"damage",      kDamage,     kComputeDamage,               kWorld, kFrom2},
      {"damage",      kDamage,     kLandHits,                    kWorld, kAll},
      {"damage",      kDamage,     kApplyHeals,                  kHero,  kAll},
      {"damage",      kDamage,     kDie,                         kWorld, kAll},
      {"sources",     kDamage,     kApplySourceRequests,         kHero,  kAll},
      {"buffs",       kDamage,     kBreakTies,                   kWorld, kAll},
      {"buffs",       kDamage,     kUpdateBuffs,                 kHero,  kAll},
      {"damage",      kDamage,     kRemoveCorpses,               kWorld, kAll},
      {"match",       kDamage,     kRespawnHeroes,               kWorld, kAll},
      {"match",       kDamage,     kJudge,                       kWorld, kAll},
      {"scripts",     kDamage,     kWatchBattle,                 kWorld, kAll},

      {"trees",       kSpawn,      kClearMinds,                  kWorld, kAll},
      {"animation",   kSpawn,      kStartAnimating,              kWorld, kAll},
      {"matching",    kSpawn,      kStartMatching,               kWorld, kAll},
      {"animation",   kSpawn,      kStartDissolved,              kWorld, kAll},
      {"damage",      kSpawn,      kFillVitals,                  kWorld, kAll},
  };
  // clang-format on
  for (const System& system : schedule) registry.AddSystem(system);
}

}  // namespace phalanx
