#include "sim/squads/place_matching.h"

#include "sim/squads/route_planning.h"

namespace phalanx {
namespace {

// One who is still in the corridor counts as standing in line behind its last bend, so the first
// out take the furthest places.
Vec2 PositionForMatching(const SquadContext& context, std::span<const Station> route,
                         uint32_t row) {
  const MemberProgress& progress = context.plans.members[row];
  const Vec2 at = context.bodies.position[row];
  if (route.size() < 2 || progress.station >= route.size() - 1) return at;
  const Station& bend = route[route.size() - 2];
  const Fixed behind = Clamp(RemainingOf(route, progress, at) - bend.remaining, 0_fx, 1000_fx);
  return bend.PointAt(progress.lane_share()) - route.back().ahead() * behind;
}

void MatchSquad(const SquadContext& context, uint32_t number, MatchingScratch& scratch) {
  const Squad& squad = context.squads.squads[number];
  const std::span<const Station> route = context.plans.RouteOf(context.plans.plans[number]);
  const Vec2 ahead = Direction(squad.facing);
  scratch.points.clear();
  scratch.places.clear();
  for (const uint32_t row : squad.members()) {
    if (!context.agents.IsAlive(row)) continue;
    scratch.points.push_back(ToLocal(PositionForMatching(context, route, row) - squad.goal, ahead));
    scratch.places.push_back(context.squads.place[row].offset());
  }
  const std::span<const uint16_t> matches = scratch.matcher.Match(scratch.points, scratch.places);
  for (size_t i = 0; const uint32_t row : squad.members()) {
    if (context.agents.IsAlive(row))
      context.squads.place[row] = FormationPlace::From(scratch.places[matches[i++]]);
  }
}

}  // namespace

void RematchPlaces(const SquadContext& context, uint32_t number) {
  std::vector<uint32_t>& unmatched = context.scratch.unmatched;
  context.navigation.work += kWorkPerMatchedMember * context.squads.squads[number].alive;
  // A squad's planning is done all at once, so its requests come together.
  if (unmatched.empty() || unmatched.back() != number) unmatched.push_back(number);
}

void MatchPlaces(const SquadContext& context, const Machine& machine) {
  PlanningScratch& scratch = context.scratch;
  const size_t count = scratch.unmatched.size();
  const size_t pieces = std::min(count, machine.threads != nullptr ? scratch.matching.size() : 1);
  machine.ForEach(static_cast<uint32_t>(pieces), [&](uint32_t piece) {
    for (size_t i = piece; i < count; i += pieces)
      MatchSquad(context, scratch.unmatched[i], scratch.matching[piece]);
  });
  scratch.unmatched.clear();
}

}  // namespace phalanx
