#pragma once

#include <cstdint>

#include "sim/agents/agents.h"
#include "sim/core/event_batches.h"
#include "sim/core/setup.h"

namespace phalanx {

class SpatialIndex;
class Terrain;
struct Blow;
struct Bodies;
struct BuffRequest;
struct Buffs;
struct Heal;
struct Launch;
struct SourceRequest;

// Event: a skill's or a projectile's effect is due to be applied.
struct Impact {
  Author by;
  Ref<Skill> skill;  // None for a projectile's.
  Ref<Effect> effect;
  AgentId target;
  Vec2 aim;
  Fixed momentum;  // From 0 to 1.
  uint32_t team = 0;
  uint32_t caster = 0;  // Its row, for a skill's.
  Vec2 shot_from;       // For a projectile's.
};

// How an attribute's points and a charge raise an effect's damage or healing.
using BoostFormula = Fixed (*)(Fixed base, Fixed points, Fixed charge);

using ImpactBatches = EventBatches<Impact, Blow, Heal, Launch, BuffRequest, SourceRequest>;

// What effects read.
struct EffectContext {
  BoostFormula boost;
  const Pack& pack;
  const Terrain& terrain;
  const SpatialIndex& index;
  const Agents& agents;
  const Bodies& bodies;
  const Buffs& buffs;
};

// What effects post.
struct EffectOutboxes {
  Outbox<Blow> blows;
  Outbox<Heal> heals;
  Outbox<Launch> launches;
  Outbox<BuffRequest> buff_requests;
  Outbox<SourceRequest> sources;
};

// Finds who receives each impact, and posts the blows, buffs and root-motion sources that follow.
// The impacts are then gone.
void ApplyImpacts(const EffectContext& context, const Machine& machine, Events<Impact>& impacts,
                  ImpactBatches& batches, const EffectOutboxes& posted);

// The same as a system, for one rules version's formula.
template <BoostFormula kBoost>
void ApplyEffects(const Pack& pack, const Machine& machine, const Terrain& terrain,
                  const SpatialIndex& index, const Agents& agents, const Bodies& bodies,
                  const Buffs& buffs, Events<Impact>& impacts, ImpactBatches& batches,
                  Outbox<Blow> blows, Outbox<Heal> heals, Outbox<Launch> launches,
                  Outbox<BuffRequest> buff_requests, Outbox<SourceRequest> sources) {
  ApplyImpacts({kBoost, pack, terrain, index, agents, bodies, buffs}, machine, impacts, batches,
               {blows, heals, launches, buff_requests, sources});
}

void RegisterEffects(Registry& registry);

extern const SystemFunction kApplyEffects;

}  // namespace phalanx
