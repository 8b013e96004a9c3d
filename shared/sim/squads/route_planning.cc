#include "sim/squads/route_planning.h"

#include "sim/squads/closing.h"
#include "sim/squads/place_matching.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/squads/traffic.h"

namespace phalanx {
namespace {

void DrawShape(const SquadContext& context, Squad& squad) {
  MeasureSquad(context.agents, context.bodies, context.squads.place, squad);
  FormationShape& shape = context.scratch.shape;
  shape.Draw(squad, context.pack.units[squad.unit].radius);
  context.scratch.places.clear();
  for (const Cell point : shape.points()) context.scratch.places.push_back(shape.OffsetOf(point));
}

// Gives each member the lane and the lead of a place in scratch.places.
void DealLanes(const SquadContext& context, uint32_t number, const auto& local_position) {
  const Squad& squad = context.squads.squads[number];
  const Fixed half_width = context.plans.plans[number].half_width;
  PlanningScratch& scratch = context.scratch;
  scratch.points.clear();
  for (const uint32_t row : squad.members()) {
    if (context.agents.IsAlive(row)) scratch.points.push_back(local_position(row));
  }
  scratch.places.resize(scratch.points.size());
  const std::span<const uint16_t> matches = scratch.matcher.Match(scratch.points, scratch.places);
  context.navigation.work += kWorkPerMatchedMember * static_cast<uint32_t>(matches.size());
  for (size_t i = 0; const uint32_t row : squad.members()) {
    if (!context.agents.IsAlive(row)) continue;
    const Vec2 place = scratch.places[matches[i++]];
    MemberProgress& progress = context.plans.members[row];
    const Fixed lane =
        half_width > 0_fx ? Clamp(place.y, -half_width, half_width) / half_width : 0_fx;
    progress.lane = static_cast<int8_t>((lane * MemberProgress::kFullLane).Whole());
    progress.lead = static_cast<int8_t>(std::clamp((place.x * 2).Whole(), -127, 127));
  }
}

}  // namespace

Fixed RemainingOf(std::span<const Station> route, const MemberProgress& progress, Vec2 position) {
  const Station& next = route[std::min<size_t>(progress.station, route.size() - 1)];
  const Vec2 gap = next.PointAt(progress.lane_share()) - position;
  return next.remaining + (Dot(gap, next.ahead()) < 0_fx ? -Length(gap) : Length(gap));
}

Vec2 RouteOrigin(const SquadContext& context, const Squad& squad, Vec2 point) {
  if (context.terrain.is_open()) return squad.centre;
  const WalkGrid grid = context.GridOf(squad);
  Vec2 best = CentralMemberPosition(context.agents, context.bodies, squad);
  if (context.navigation.Connects(grid, best, point) || !grid.NodeNear(point)) return best;
  int64_t least = INT64_MAX;
  for (const uint32_t row : squad.members()) {
    const Vec2 at = context.bodies.position[row];
    if (!context.agents.IsAlive(row) || LengthSquared(at - squad.centre) >= least ||
        !context.navigation.Connects(grid, at, point))
      continue;
    best = at;
    least = LengthSquared(at - squad.centre);
  }
  return best;
}

Vec2 ReachableGoal(const SquadContext& context, uint32_t number, Vec2 from, Vec2 point) {
  Navigation& navigation = context.navigation;
  const WalkGrid grid = context.GridOf(context.squads.squads[number]);
  SquadPlan& plan = context.plans.plans[number];
  plan.cut_short = !navigation.Connects(grid, from, point);
  const Vec2 goal = navigation.NearestReachable(grid, from, point);
  if (!plan.order.has_rally || plan.diverted || context.terrain.is_open()) return goal;

  const Vec2 rally = navigation.NearestReachable(grid, from, plan.order.rally);
  const Ray way = Split(goal - rally);
  if (grid.CanWalk(rally, goal) ||
      LengthOf(navigation.FindPath(grid, rally, goal)) < way.length * 1.4_fx + 8_fx)
    return goal;
  Fixed clear;
  for (Fixed step = way.length / 2; step > 0.5_fx; step = step / 2) {
    if (grid.CanWalk(rally, rally + way.direction * (clear + step))) clear += step;
  }
  return navigation.NearestReachable(grid, from,
                                     rally + way.direction * Max(clear - 2_fx, clear / 2));
}

void PlanPlaces(const SquadContext& context, uint32_t number, bool stays) {
  Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  PlanningScratch& scratch = context.scratch;
  DrawShape(context, squad);
  if (!Hunts(squad) && !(context.terrain.is_open() && !stays)) {
    const WalkGrid grid = context.GridOf(squad);
    const PlaceFitter::Site site{grid,          context.agents, context.squads,
                                 context.plans, number,         stays};
    // One agent alone needs no lattice, unless its spot is taken.
    const Vec2 wanted = squad.goal;
    const std::span<const Vec2> fitted =
        scratch.fitter.Fit(site, scratch.shape, squad.facing, squad.goal, context.navigation.work);
    if (squad.alive > 1 || squad.goal != wanted)
      scratch.places.assign(fitted.begin(), fitted.end());
  }
  if (Hunts(squad) && context.tactics.squads[number].in_melee)
    WrapRoundEnemy(context, number, scratch.places);
  plan.claims_ground = stays;
  plan.extent = {};
  for (const Vec2 place : scratch.places)
    plan.extent = Max(plan.extent, Abs(place.x) + Abs(place.y));
  plan.extent = Min(plan.extent, 4000_fx);
  scratch.places.resize(squad.alive);
  for (size_t i = 0; const uint32_t row : squad.members()) {
    if (context.agents.IsAlive(row))
      context.squads.place[row] = FormationPlace::From(scratch.places[i++]);
  }
  MeasureSquad(context.agents, context.bodies, context.squads.place, squad);
  RematchPlaces(context, number);
}

void PlanRoute(const SquadContext& context, uint32_t number, Vec2 from) {
  Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  PlanningScratch& scratch = context.scratch;
  std::span<const Station> route;
  std::span<const Vec2> path;
  if (!context.terrain.is_featureless()) {
    const WalkGrid grid = context.GridOf(squad);
    DrawShape(context, squad);
    plan.half_width = scratch.shape.half_width();
    FindCongestion(context, number, from);
    path = context.navigation.FindPath(grid, from, squad.goal, scratch.congestion);
    route = scratch.corridors.Build(grid, path, plan.half_width, context.navigation.work);
  }
  context.plans.SetRoute(plan, route);
  squad.direct = route.empty();
  plan.planned = plan.measured = context.clock.now;
  plan.remaining = path.empty() ? Length(squad.goal - from) : LengthOf(path);
  plan.speed = {};
  FindGap(route, plan);
  NoteOncomingSquads(context, number);
  for (const uint32_t row : squad.members()) {
    MemberProgress& progress = context.plans.members[row];
    progress.station = route.empty() ? 0 : MemberProgress::kUnplaced;
    if (progress.wayfinding == Wayfinding::kCutOff || progress.wayfinding == Wayfinding::kDeadEnd)
      progress.wayfinding = Wayfinding::kWithSquad;
  }
  if (route.empty()) return;

  const Vec2 ahead = Split(path[1] - path[0]).direction;
  DealLanes(context, number,
            [&](uint32_t row) { return ToLocal(context.bodies.position[row] - from, ahead); });
}

void RematchLanes(const SquadContext& context, uint32_t number) {
  const std::span<const Station> route = context.plans.RouteOf(context.plans.plans[number]);
  DrawShape(context, context.squads.squads[number]);
  DealLanes(context, number, [&](uint32_t row) {
    const MemberProgress& progress = context.plans.members[row];
    const Fixed remaining = RemainingOf(route, progress, context.bodies.position[row]);
    return Vec2{-Clamp(remaining, 0_fx, kLongestRoute), progress.lane_share()};
  });
}

}  // namespace phalanx
