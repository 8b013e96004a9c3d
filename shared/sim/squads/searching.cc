#include "sim/squads/searching.h"

namespace phalanx {
namespace {

constexpr Fixed kArrivedWithin = 10_fx;
// A fixed preference of up to this many metres, different for each squad, makes an army fan out.
constexpr uint32_t kFanningMetres = 64;
constexpr int kMostSectorsTried = 8;

std::optional<uint32_t> BestSector(const SquadContext& context, uint32_t number, Vec2 from,
                                   Vec2 middle) {
  const uint32_t team = context.squads.squads[number].team;
  std::optional<uint32_t> best;
  int32_t least = INT32_MAX;
  for (uint32_t sector = 0; sector < context.sightings.sectors(); ++sector) {
    if (context.sightings.IsSearched(team, sector)) continue;
    const Vec2 probe = context.sightings.ProbeOf(team, sector);
    const auto fanning =
        static_cast<int32_t>(Mix(uint64_t{number} << 32 | sector) % kFanningMetres);
    const int32_t cost =
        Length(probe - from).Whole() + Length(probe - middle).Whole() * 2 + fanning;
    if (cost >= least) continue;
    best = sector;
    least = cost;
  }
  context.navigation.work += context.sightings.sectors() * 2;
  return best;
}

}  // namespace

std::optional<Vec2> NextPlaceToSearch(const SquadContext& context, uint32_t number, Vec2 from,
                                      bool continues) {
  const Squad& squad = context.squads.squads[number];
  Sightings& sightings = context.sightings;
  if (context.pack.teams.size() < 2) return std::nullopt;
  if (continues) {
    const uint32_t sector = sightings.SectorAt(squad.goal);
    if (Within(squad.goal - from, kArrivedWithin)) sightings.MarkSearched(squad.team, sector);
    if (!sightings.IsSearched(squad.team, sector)) return squad.goal;
  }

  const WalkGrid grid = context.GridOf(squad);
  const Fixed radius = context.pack.units[squad.unit].radius;
  const Vec2 start =
      context.terrain.NearestFree(NearestEnemyStart(context.pack, squad.team, from), radius);
  // A start behind shut gates counts too: the squad waits there, as near as it can get.
  if (sightings.IsFirstSearch(squad.team) &&
      !sightings.IsSearched(squad.team, sightings.SectorAt(start)))
    return start;

  const Vec2 middle = (start + StartOf(context.pack, squad.slot.index).value_or(start)) / 2;
  for (int tried = 0; tried < kMostSectorsTried; ++tried) {
    const std::optional<uint32_t> sector = BestSector(context, number, from, middle);
    if (!sector) {
      sightings.SearchAgain(squad.team);
      break;
    }
    const Vec2 probe = context.terrain.NearestFree(sightings.ProbeOf(squad.team, *sector), radius);
    if (sightings.SectorAt(probe) == *sector && context.navigation.Connects(grid, from, probe))
      return probe;
    sightings.MarkSearched(squad.team, *sector);
  }
  return std::nullopt;
}

}  // namespace phalanx
