#include "sim/squads/squad_progress.h"

#include "sim/squads/route_planning.h"

namespace phalanx {

SquadProgress MeasureProgress(const SquadContext& context, uint32_t number) {
  const Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  const std::span<const Station> route = context.plans.RouteOf(plan);
  const Vec2 ahead = Direction(squad.facing);
  SquadProgress progress;
  int64_t total = 0;
  for (const uint32_t row : squad.members()) {
    const MemberProgress& member = context.plans.members[row];
    if (!context.agents.IsAlive(row) || member.wayfinding == Wayfinding::kCutOff) continue;
    const Vec2 at = context.bodies.position[row];
    const bool in_corridor = member.station + 1U < route.size();
    const bool unplaced = !route.empty() && member.station == MemberProgress::kUnplaced;
    const Fixed gap =
        in_corridor ? Max(RemainingOf(route, member, at) + Fixed::Ratio(member.lead, 2), 0_fx)
                    : Length(squad.goal + ToWorld(context.squads.place[row].offset(), ahead) - at);
    ++(in_corridor || unplaced ? progress.in_corridor : progress.on_last_leg);
    total += gap.raw;
    progress.worst_gap = Max(progress.worst_gap, gap);
  }
  progress.mean_gap =
      Max(Fixed::FromRaw(total / std::max(progress.in_corridor + progress.on_last_leg, 1U)), 0_fx);

  const Clock clock = context.clock;
  const int64_t ticks = std::max<int64_t>(clock.now - plan.measured, 1);
  plan.speed = Clamp(
      Scale(Clamp(plan.remaining - progress.mean_gap, 0_fx, 100_fx), clock.rate.per_second, ticks),
      0_fx, context.pack.units[squad.unit].speed);
  plan.remaining = Min(progress.mean_gap, kLongestRoute * 2);
  plan.measured = clock.now;
  return progress;
}

}  // namespace phalanx
