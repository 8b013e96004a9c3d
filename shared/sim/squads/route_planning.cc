#include "sim/squads/route_planning.h"

#include "sim/squads/squad_upkeep.h"

namespace phalanx {
namespace {

// Agents a second through each metre of a gap, as they do here. It turns a queue into a wait.
constexpr int32_t kFlowPerMetre = 2;
constexpr Fixed kWalkingSpeed = 3_fx;
constexpr Fixed kHeldGapWait = 200_fx;
constexpr Fixed kShortestWait = 6_fx;  // As metres of walking; a shorter one is ignored.

// The narrowest gap of a route, unless the squad has left it behind.
const Station* GapAhead(const SquadPlans& plans, const SquadPlan& plan) {
  if (!plan.has_gap || plan.gap >= plan.stations) return nullptr;
  const Station& gap = plans.RouteOf(plan)[plan.gap];
  return gap.remaining < plan.remaining + plan.extent ? &gap : nullptr;
}

void FindGap(std::span<const Station> route, SquadPlan& plan) {
  plan.has_gap = false;
  for (size_t i = 0; i < route.size(); ++i) {
    if (route[i].half_width >=
        (plan.has_gap ? route[plan.gap].half_width - 0.5_fx : plan.half_width))
      continue;
    plan.gap = static_cast<uint16_t>(i);
    plan.has_gap = true;
  }
}

// Two squads that will meet head on in a gap both keep to their right, and so pass in two streams.
void NoteOncomingSquads(const SquadContext& context, uint32_t number) {
  SquadPlan& own = context.plans.plans[number];
  own.expects_oncoming = false;
  for (uint32_t other = 0; own.has_gap && other < context.plans.plans.rows(); ++other) {
    SquadPlan& plan = context.plans.plans[other];
    const Station* gap = GapAhead(context.plans, plan);
    if (gap == nullptr || other == number ||
        context.squads.squads[other].team != context.squads.squads[number].team)
      continue;
    context.navigation.work += own.stations / 4;
    for (const Station& station : context.plans.RouteOf(own)) {
      if (Dot(station.right, gap->right) < -0.3_fx && station.half_width < own.half_width &&
          Within(station.spine - gap->spine, station.half_width + gap->half_width + 6_fx)) {
        own.expects_oncoming = plan.expects_oncoming = true;
      }
    }
  }
}

// Each friendly squad adds its wait to the first of its route's narrowest gaps, and one that fights
// in a corridor blocks it. Only those ahead in the queue count, so two squads never both give way.
void FindCongestion(const SquadContext& context, uint32_t number, Vec2 from) {
  context.scratch.congestion.clear();
  const Column<Squad>& squads = context.squads.squads;
  context.navigation.work += squads.rows() / 3;
  if (IsStoppedByEnemy(context, number)) {
    const Station* gap = GapAhead(context.plans, context.plans.plans[number]);
    context.scratch.congestion.push_back({gap->spine, kHeldGapWait});
  }
  for (uint32_t other = 0; other < squads.rows(); ++other) {
    const Squad& squad = squads[other];
    const SquadPlan& plan = context.plans.plans[other];
    if (other == number || squad.team != squads[number].team || squad.stage == Stage::kArrived ||
        squad.alive < 8)
      continue;
    if (plan.held_up * 3 > squad.alive && (squad.fighting || plan.reserve_rank == 1))
      context.scratch.congestion.push_back({squad.centre, Fixed::Ratio(plan.held_up, 3)});
    const Station* gap = GapAhead(context.plans, plan);
    if (gap == nullptr ||
        LengthSquared(gap->spine - squad.centre) > Square(Length(gap->spine - from) + 10_fx))
      continue;
    const auto wait_at = [&](Fixed half_width) {
      return Fixed::FromInt(squad.alive) / ((half_width * 2 + 1_fx) * kFlowPerMetre) *
             kWalkingSpeed;
    };
    const Fixed wait = wait_at(gap->half_width) - wait_at(plan.half_width) / 2;
    if (wait > kShortestWait) context.scratch.congestion.push_back({gap->spine, wait});
  }
}

// Matches the living members, as they stand in a frame, with scratch.places.
void MatchMembers(const SquadContext& context, const Squad& squad, const auto& local_position,
                  const auto& assign) {
  PlanningScratch& scratch = context.scratch;
  scratch.points.clear();
  for (const uint32_t row : squad.members()) {
    if (context.agents.IsAlive(row)) scratch.points.push_back(local_position(row));
  }
  scratch.places.resize(scratch.points.size());
  const std::span<const uint16_t> matches = scratch.matcher.Match(scratch.points, scratch.places);
  context.navigation.work += 14 * static_cast<uint32_t>(matches.size());
  for (size_t i = 0; const uint32_t row : squad.members()) {
    if (context.agents.IsAlive(row)) assign(row, scratch.places[matches[i++]]);
  }
}

void DrawShape(const SquadContext& context, Squad& squad) {
  MeasureSquad(context.agents, context.bodies, context.squads.place, squad);
  FormationShape& shape = context.scratch.shape;
  shape.Draw(squad, context.pack.units[squad.unit].radius);
  context.scratch.places.clear();
  for (const Cell point : shape.points()) context.scratch.places.push_back(shape.OffsetOf(point));
}

// Gives each member the lane and the lead of a place in scratch.places.
void DealLanes(const SquadContext& context, uint32_t number, const auto& local_position) {
  const Fixed half_width = context.plans.plans[number].half_width;
  MatchMembers(
      context, context.squads.squads[number], local_position, [&](uint32_t row, Vec2 place) {
        MemberProgress& progress = context.plans.members[row];
        const Fixed lane =
            half_width > 0_fx ? Clamp(place.y, -half_width, half_width) / half_width : 0_fx;
        progress.lane = static_cast<int8_t>((lane * MemberProgress::kFullLane).Whole());
        progress.lead = static_cast<int8_t>(std::clamp((place.x * 2).Whole(), -127, 127));
      });
}

// One who is still in the corridor counts as standing in line behind its last bend, so the first
// out take the furthest places.
void MatchPlaces(const SquadContext& context, uint32_t number) {
  Squad& squad = context.squads.squads[number];
  const std::span<const Station> route = context.plans.RouteOf(context.plans.plans[number]);
  const Vec2 ahead = Direction(squad.facing);
  const auto local_position = [&](uint32_t row) {
    const MemberProgress& progress = context.plans.members[row];
    Vec2 at = context.bodies.position[row];
    if (route.size() > 1 && progress.station < route.size() - 1) {
      const Station& bend = route[route.size() - 2];
      const Fixed behind = Clamp(RemainingOf(route, progress, at) - bend.remaining, 0_fx, 1000_fx);
      at = bend.PointAt(progress.lane_share()) - route.back().ahead() * behind;
    }
    return ToLocal(at - squad.goal, ahead);
  };
  MatchMembers(context, squad, local_position, [&](uint32_t row, Vec2 place) {
    context.squads.place[row] = FormationPlace::From(place);
  });
  MeasureSquad(context.agents, context.bodies, context.squads.place, squad);
}

}  // namespace

Fixed RemainingOf(std::span<const Station> route, const MemberProgress& progress, Vec2 position) {
  const Station& next = route[std::min<size_t>(progress.station, route.size() - 1)];
  const Vec2 gap = next.PointAt(progress.lane_share()) - position;
  return next.remaining + (Dot(gap, next.ahead()) < 0_fx ? -Length(gap) : Length(gap));
}

bool StraddlesGap(const SquadContext& context, uint32_t number) {
  const SquadPlan& plan = context.plans.plans[number];
  std::vector<uint16_t>& stations = context.scratch.stations;
  stations.clear();
  for (const uint32_t row : context.squads.squads[number].members()) {
    const uint16_t station = context.plans.members[row].station;
    if (context.agents.IsAlive(row) && station < plan.stations) stations.push_back(station);
  }
  if (stations.empty()) return false;
  std::sort(stations.begin(), stations.end());
  const size_t rear = stations[stations.size() / 8];
  const size_t van = stations[stations.size() * 7 / 8];
  return std::ranges::any_of(context.plans.RouteOf(plan).subspan(rear, van - rear),
                             [&](const Station& station) { return plan.IsNarrow(station); });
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

bool IsStoppedByEnemy(const SquadContext& context, uint32_t number) {
  const Squad& squad = context.squads.squads[number];
  const SquadPlan& plan = context.plans.plans[number];
  const Station* gap = GapAhead(context.plans, plan);
  return gap != nullptr && plan.held_up > 0 && squad.order.kind == OrderKind::kMove &&
         context.index.Nearest(gap->spine, gap->half_width + 10_fx, EnemiesOf(squad.team),
                               [](const Neighbour& /*other*/) { return true; }) != nullptr;
}

bool MeetsOncomingFriends(const SquadContext& context, const Intents& intents, uint32_t number) {
  const Squad& squad = context.squads.squads[number];
  const SquadPlan& plan = context.plans.plans[number];
  const Station* gap = nullptr;
  for (const Station& station : context.plans.RouteOf(plan)) {
    if (plan.IsNarrow(station) && (gap == nullptr || LengthSquared(station.spine - squad.centre) <
                                                         LengthSquared(gap->spine - squad.centre)))
      gap = &station;
  }
  if (gap == nullptr) return false;
  uint32_t oncoming = 0;
  context.index.ForEachWithin(gap->spine, gap->half_width + 3_fx, [&](const Neighbour& other) {
    const bool opposes = Dot(Split(intents.velocity[other.row]).direction, gap->ahead()) < -0.8_fx;
    oncoming += other.team == squad.team && opposes ? 1 : 0;
  });
  return oncoming >= (plan.meets_oncoming ? 1U : 3U);
}

Vec2 BackFromGap(const SquadContext& context, uint32_t number, Vec2 from) {
  const Station* gap = GapAhead(context.plans, context.plans.plans[number]);
  if (gap == nullptr) return from;
  const Terrain& terrain = context.terrain;
  const auto tile_of = [&](Vec2 point) {
    const Cell cell = terrain.CellAt(point);
    return Cell{cell.x / NavTile::kSide, cell.y / NavTile::kSide};
  };
  const Vec2 step = Split(from - gap->spine).direction * terrain.cell_size();
  Vec2 back = from;
  for (int steps = 0; steps < NavTile::kSide && tile_of(back) == tile_of(gap->spine); ++steps)
    back = terrain.Confine(back + step);
  return context.GridOf(context.squads.squads[number]).CanWalkFreely(from, back) ? back : from;
}

Vec2 ReachableGoal(const SquadContext& context, uint32_t number, Vec2 from, Vec2 point) {
  Navigation& navigation = context.navigation;
  const WalkGrid grid = context.GridOf(context.squads.squads[number]);
  SquadPlan& plan = context.plans.plans[number];
  plan.cut_short = !navigation.Connects(grid, from, point);
  const Vec2 goal = navigation.NearestReachable(grid, from, point);
  if (!plan.order.has_rally || context.terrain.is_open()) return goal;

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
  plan.claims_ground = stays;
  plan.extent = {};
  for (const Vec2 place : scratch.places)
    plan.extent = Max(plan.extent, Abs(place.x) + Abs(place.y));
  plan.extent = Min(plan.extent, 4000_fx);
  MatchPlaces(context, number);
}

void RematchPlaces(const SquadContext& context, uint32_t number) {
  context.scratch.places.clear();
  for (const uint32_t row : context.squads.squads[number].members()) {
    if (context.agents.IsAlive(row))
      context.scratch.places.push_back(context.squads.place[row].offset());
  }
  MatchPlaces(context, number);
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
