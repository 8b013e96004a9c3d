#include "sim/match/match.h"

#include <bit>

#include "sim/match/spawn.h"
#include "sim/pack/pack.h"
#include "sim/registry.h"
#include "sim/space/spatial_index.h"

namespace phalanx {
namespace {

void RespawnHeroes(State& state, Clock clock, Match& match) {
  for (uint32_t slot = 0; slot < match.seats.rows(); ++slot) {
    if (match.seats[slot].respawn_due > clock.now) continue;
    match.seats[slot].respawn_due = Tick::Never();
    if (!match.seats[slot].surrendered) SpawnHero(state, Ref<Slot>::At(slot));
  }
}

// A team is in the battle while it has someone alive and a slot that has not surrendered.
void Judge(const Pack& pack, Clock clock, Match& match) {
  MatchStatus& status = match.status[0];
  for (const uint32_t alive : match.alive) status.agent_ticks += alive;
  if (status.ending != Ending::kNone) return;
  uint32_t standing = 0;
  for (uint32_t slot = 0; slot < pack.slots.rows(); ++slot) {
    const uint32_t team = pack.slots[slot].team.index;
    if (!match.seats[slot].surrendered && match.alive[team] > 0) standing |= 1U << team;
  }
  const bool judged = pack.settings[0].last_team_wins;
  if (judged && status.teams_at_start > 1 && std::popcount(standing) == 1) {
    status.ending = Ending::kLastTeam;
    status.winner = Ref<Team>::At(std::countr_zero(standing));
  } else if (judged && status.teams_at_start > 0 && standing == 0) {
    status.ending = Ending::kNobodyLeft;
  } else if (clock.now.count >=
             static_cast<uint32_t>(pack.settings[0].time_limit * clock.rate.per_second)) {
    status.ending = Ending::kTimeLimit;
  }
}

}  // namespace

Match::Match(const Setup& setup)
    : status(1),
      seats(setup.pack.slots.size()),
      alive(setup.pack.teams.size()),
      tallies(setup.pack.slots.size() * setup.pack.units.size()) {}

void Match::Declare(ColumnList& columns) {
  columns.Add("match", status, Rows::kFixed);
  columns.Add("seats", seats, Rows::kFixed);
  columns.Add("alive", alive, Rows::kFixed);
  columns.Add("tallies", tallies, Rows::kFixed);
}

void Match::Register(Registry& registry) {
  registry.AddPart<Match>();
  registry.AddEvent<Presence>();
  registry.AddEvent<Spawned>();
  registry.AddEvent<Despawned>();
}

Fixed EngagedShare(const State& state) {
  const Pack& pack = state.pack();
  const SpatialIndex& index = state.Get<SpatialIndex>();
  int64_t engaged = 0;
  for (const Neighbour& agent : index.sorted()) {
    const Unit& unit = pack.units[agent.unit];
    if (!unit.skills[0]) continue;
    const Fixed reach = pack.skills[unit.skills[0]].range + unit.radius;
    const auto in_reach = [&](const Neighbour& other) {
      return Within(other.position - agent.position, reach + pack.units[other.unit].radius);
    };
    if (index.Nearest(agent.position, reach + index.largest_radius(), EnemiesOf(agent.team),
                      in_reach) != nullptr) {
      ++engaged;
    }
  }
  return Fixed::Ratio(engaged, std::max<int64_t>(1, std::ssize(index.sorted())));
}

const SystemFunction kRespawnHeroes = SystemFunction::Of<&RespawnHeroes>();
const SystemFunction kJudge = SystemFunction::Of<&Judge>();

}  // namespace phalanx
