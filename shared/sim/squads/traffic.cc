#include "sim/squads/traffic.h"

#include <algorithm>

namespace phalanx {
namespace {

// Agents a second through each metre of a gap, as they do here. It turns a queue into a wait.
constexpr int32_t kFlowPerMetre = 2;
constexpr Fixed kWalkingSpeed = 3_fx;
constexpr Fixed kHeldGapWait = 300_fx;
constexpr Fixed kLongestQueue = 80_fx;
constexpr Fixed kShortestWait = 6_fx;  // As metres of walking; a shorter one is ignored.

// The narrowest gap of a route, unless the squad has left it behind.
const Station* GapAhead(const SquadPlans& plans, const SquadPlan& plan) {
  if (!plan.has_gap || plan.gap >= plan.stations) return nullptr;
  const Station& gap = plans.RouteOf(plan)[plan.gap];
  return gap.remaining < plan.remaining + plan.extent ? &gap : nullptr;
}

}  // namespace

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

bool IsNearNarrowGap(const SquadContext& context, uint32_t number) {
  const SquadPlan& plan = context.plans.plans[number];
  const Vec2 centre = context.squads.squads[number].centre;
  return std::ranges::any_of(context.plans.RouteOf(plan), [&](const Station& station) {
    return plan.IsNarrow(station) && station.remaining < plan.remaining + plan.extent &&
           Within(station.spine - centre, kLongestQueue);
  });
}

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
    // A gap in which friends are fighting lets nobody through until they have won.
    if (squad.fighting && plan.held_up * 2 > squad.alive && plan.IsNarrow(*gap) &&
        !squads[number].fighting)
      context.scratch.congestion.push_back({gap->spine, kHeldGapWait});
    if (wait > kShortestWait) context.scratch.congestion.push_back({gap->spine, wait});
  }
}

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

}  // namespace phalanx
