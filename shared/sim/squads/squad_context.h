#pragma once

#include <array>
#include <vector>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squad_plans.h"
#include "sim/content/pack.h"
#include "sim/core/rules.h"
#include "sim/nav/corridor.h"
#include "sim/nav/navigation.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/place_fitter.h"
#include "sim/vision/sightings.h"

namespace phalanx {

// The work that planning may do in a second, in Navigation's units of about 10 ns. It is counted
// and not timed, as it decides the tick on which a squad sets off.
constexpr uint32_t kPlanningWorkPerSecond = 5'400'000;

constexpr uint32_t kWorkPerMatchedMember = 14;

// What one thread needs to match a squad's members with places.
struct alignas(64) MatchingScratch {
  PlaceMatcher matcher;
  std::vector<Vec2> points, places;
};

// Scratch memory for planning, kept so that a steady tick allocates nothing.
struct PlanningScratch {
  FormationShape shape;
  PlaceFitter fitter;
  PlaceMatcher matcher;
  CorridorBuilder corridors;
  std::vector<Vec2> points, places;
  std::vector<uint16_t> stations;
  std::vector<Congestion> congestion;
  std::vector<uint32_t> hunters;    // By squad: the agents who are hunting it hand to hand.
  std::vector<uint32_t> unmatched;  // The squads that wait for MatchPlaces.
  std::array<MatchingScratch, 32> matching;
};

class Structures;

// What planning for squads reads and writes.
struct SquadContext {
  const Pack& pack;
  const Terrain& terrain;
  const SpatialIndex& index;
  const Agents& agents;
  const Bodies& bodies;
  Clock clock;
  Navigation& navigation;
  Squads& squads;
  SquadPlans& plans;
  PlanningScratch& scratch;
  const Vision& vision;
  Sightings& sightings;
  SquadTactics& tactics;
  const Rules& rules;
  const Structures& structures;

  WalkGrid GridOf(const Squad& squad) const {
    return {terrain, pack.units[squad.unit], squad.team};
  }

  // What a squad's team knows of another squad, by its number. Any number is safe.
  Sighting SightingOf(const Squad& observer, uint32_t other) const {
    return other < squads.squads.size()
               ? sightings.Of(observer.team, other, squads.squads[other], tactics.squads[other])
               : Sighting{};
  }

  const Neighbour* NearestSeenEnemy(const Squad& squad, Vec2 from, Fixed radius) const {
    return index.Nearest(from, radius, EnemiesOf(squad.team), [&](const Neighbour& other) {
      return vision.Sees(squad.team, other.position);
    });
  }
};

}  // namespace phalanx
