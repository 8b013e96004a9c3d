#include "sim/combat/census.h"

#include "sim/agents/rows.h"
#include "sim/agents/squad_plans.h"
#include "sim/combat/vitals.h"
#include "sim/content/arms.h"
#include "sim/core/system.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/vision/sightings.h"

namespace phalanx {
namespace {

constexpr uint32_t kSquadsPerCensusPiece = 8;
constexpr int32_t kFreeWheelFactor = 12;  // A squad out of melee turns this many times as fast.
constexpr Fixed kSlowestMarch = 0.4_fx;   // Of top speed.
// With this share of its members fighting, a squad tires at the full rate.
constexpr Fixed kFullEffortShare = 0.1_fx;
constexpr Fixed kRestingRate = 0.7_fx;

// Sums over a squad's living members.
struct Census {
  int32_t alive = 0;
  int32_t in_melee = 0;
  int32_t armed = 0;
  Vec2 fighting_way;  // Of unit vectors.
  std::array<int64_t, 2> velocity{};
  std::array<int64_t, 2> spread{};  // Distances from the centre, ahead and across.

  Vec2 mean_velocity() const {
    return {Fixed::FromRaw(velocity[0] / alive), Fixed::FromRaw(velocity[1] / alive)};
  }
};

Census CountMembers(const Pack& pack, const Agents& agents, const Bodies& bodies,
                    const Intents& intents, const Vitals& vitals, const Squad& squad, Angle front) {
  const Unit& unit = pack.units[squad.unit];
  const Skill* ranged = RangedSkillOf(pack, unit);
  const Vec2 ahead = CoarseDirection(front);
  Census census;
  for (const uint32_t row : squad.members()) {
    if (!agents.IsAlive(row)) continue;
    ++census.alive;
    const Vec2 offset = ToLocal(bodies.position[row] - squad.centre, ahead);
    census.spread = {census.spread[0] + Abs(offset.x).raw, census.spread[1] + Abs(offset.y).raw};
    census.velocity = {census.velocity[0] + bodies.velocity[row].x.raw,
                       census.velocity[1] + bodies.velocity[row].y.raw};
    if (ranged != nullptr && !IsOutOfAmmunition(unit, *ranged, vitals.resource[row]))
      ++census.armed;
    if (intents.stance[row] != Stance::kFighting) continue;
    ++census.in_melee;
    census.fighting_way += CoarseDirection(intents.yaw[row]);
  }
  return census;
}

// A squad in melee turns to where most of its fight is, and not at all if that is on both sides.
void TurnFront(const TacticsSettings& settings, const Census& census, const Squad& squad,
               bool marching, SquadCondition& condition) {
  Angle wanted = marching ? AngleOf(census.mean_velocity()) : squad.facing;
  Fixed rate = settings.wheel_rate * kFreeWheelFactor;
  if (condition.in_melee && squad.order.kind != OrderKind::kHold) {
    if (Within(census.fighting_way, Fixed::FromInt(census.in_melee) / 2)) return;
    wanted = AngleOf(census.fighting_way);
    rate = settings.wheel_rate;
  }
  condition.front = TurnTowards(condition.front, wanted, (rate * kReviewPeriod).raw / 360);
}

void Tire(const TacticsSettings& settings, const Unit& unit, const Census& census, bool marching,
          SquadCondition& condition) {
  if (unit.stamina == 0_fx) return;
  Fixed effort = Min(1_fx, Fixed::Ratio(census.in_melee, census.alive) / kFullEffortShare);
  if (marching) effort = Max(effort, settings.running_effort);
  if (condition.in_press) effort = Max(effort, settings.press_effort);
  if (!marching && !condition.in_melee && !condition.in_press) effort = -kRestingRate;
  condition.fatigue =
      Clamp(condition.fatigue + effort * kReviewPeriod / Max(unit.stamina, 1_fx), 0_fx, 1_fx);
}

void UpdateCondition(const Pack& pack, const Census& census, const Squad& squad,
                     const SquadPlan& plan, SquadCondition& condition) {
  const TacticsSettings& settings = pack.settings[0].tactics;
  const Unit& unit = pack.units[squad.unit];
  // Twice the mean distance from the middle is a block's half size, and strays barely move it.
  const auto half_size = [&](int64_t sum) {
    return static_cast<uint8_t>(std::min<int64_t>(sum * 2 / census.alive / Fixed::kOne + 1, 255));
  };
  condition.half_depth = half_size(census.spread[0]);
  condition.half_width = half_size(census.spread[1]);
  condition.in_melee = census.in_melee * 50 > census.alive;
  condition.shoots = census.armed * 4 > census.alive;
  const bool marching = !Within(census.mean_velocity(), unit.speed * kSlowestMarch + 0.1_fx);
  TurnFront(settings, census, squad, marching && plan.order.manoeuvre != Manoeuvre::kFallBack,
            condition);
  Tire(settings, unit, census, marching, condition);
}

void TakeCensus(const Pack& pack, const Machine& machine, Clock clock, const SpatialIndex& index,
                const Vision& vision, const Agents& agents, const Bodies& bodies,
                const Intents& intents, const Vitals& vitals, const Squads& squads,
                const SquadPlans& plans, SquadTactics& tactics, Sightings& sightings) {
  const uint32_t count = squads.squads.rows();
  machine.ForEach((count + kSquadsPerCensusPiece - 1) / kSquadsPerCensusPiece, [&](uint32_t piece) {
    const uint32_t first = piece * kSquadsPerCensusPiece;
    for (uint32_t number = first; number < std::min(count, first + kSquadsPerCensusPiece);
         ++number) {
      if (clock.now.count > 1 && !clock.Every(kReviewPeriod, clock.TurnOf(number))) continue;
      const Squad& squad = squads.squads[number];
      SquadCondition& condition = tactics.squads[number];
      const Census census =
          CountMembers(pack, agents, bodies, intents, vitals, squad, condition.front);
      if (census.alive > 0) UpdateCondition(pack, census, squad, plans.plans[number], condition);
      sightings.Observe(vision, index, agents, bodies, number, squad, condition);
    }
  });
  for (uint32_t team = 0; sightings.has_fog() && team < pack.teams.rows(); ++team) {
    if (clock.now.count <= 1 || clock.Every(1_fx, team)) sightings.MarkSectorsInSight(vision, team);
  }
}

// A buff that transforms an agent runs this too, and must leave its squad's condition alone.
void StartConditions(const Pack& pack, Clock clock, AgentRange spawned, const Agents& agents,
                     const Squads& squads, SquadTactics& tactics, Sightings& sightings) {
  tactics.squads.resize(squads.squads.size());
  sightings.Resize(squads.squads.rows());
  if (!IsNewSquad(agents, squads, spawned, clock.now)) return;
  const Ref<Squad> ref = agents.squad[spawned.first];
  const Squad& squad = squads.squads[ref];
  tactics.squads[ref.index] = {.front = squad.facing,
                               .shoots = RangedSkillOf(pack, pack.units[squad.unit]) != nullptr};
}

}  // namespace

const SystemFunction kTakeCensus = SystemFunction::Of<&TakeCensus>();
const SystemFunction kStartConditions = SystemFunction::Of<&StartConditions>();

}  // namespace phalanx
