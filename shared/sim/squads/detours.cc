#include "sim/squads/detours.h"

#include <vector>

#include "sim/core/system.h"
#include "sim/squads/squad_context.h"

namespace phalanx {
namespace {

constexpr Fixed kSharingRadius = 5_fx;

// A path's first corner, which serves the members round the one who asked for it too.
struct SharedCorner {
  Ref<Squad> squad;
  Vec2 from, destination, corner;
};

void PlanDetours(const Pack& pack, const Terrain& terrain, Clock clock, const Agents& agents,
                 const Bodies& bodies, const Events<DetourRequest>& requests,
                 Navigation& navigation, SquadPlans& plans) {
  const uint32_t budget = kPlanningWorkPerSecond / 2 / static_cast<uint32_t>(clock.rate.per_second);
  navigation.work = 0;
  SharedCorner last;
  const auto serve = [&](const DetourRequest& request) {
    const WalkGrid grid(terrain, pack.units[agents.unit[request.agent]]);
    const Vec2 here = bodies.position[request.agent];
    MemberProgress& progress = plans.members[request.agent];
    const bool shares =
        last.squad == agents.squad[request.agent] && Within(here - last.from, kSharingRadius) &&
        Within(request.destination - last.destination, kSharingRadius) &&
        !Within(last.corner - here, kSharingRadius) && grid.CanWalk(here, last.corner);
    if (shares) {
      progress.SetPoint(last.corner);
      progress.wayfinding = Wayfinding::kDetour;
      return;
    }
    if (navigation.work >= budget) return;

    const bool connects = navigation.Connects(grid, here, request.destination);
    if (!connects && progress.wayfinding == Wayfinding::kCutOff) return;
    const Vec2 end = connects ? request.destination
                              : navigation.NearestReachable(grid, here, request.destination);
    const std::span<const Vec2> path = navigation.FindPath(grid, here, end);
    // A corner that it has all but reached leads nowhere, if it can see the next.
    size_t next = 1;
    while (next + 1 < path.size() && Within(path[next] - here, 1.5_fx) &&
           grid.CanWalk(here, path[next + 1]))
      ++next;
    progress.SetPoint(terrain.Confine(path[next]));
    progress.wayfinding =
        !connects && next + 1 == path.size() ? Wayfinding::kDeadEnd : Wayfinding::kDetour;
    if (next + 1 < path.size())
      last = {agents.squad[request.agent], here, request.destination, path[next]};
  };
  // The first to be served changes, so that the budget never starves the same agents.
  const uint32_t first = static_cast<uint32_t>(Mix(clock.now.count)) % std::max(agents.rows(), 1U);
  for (const bool later_rows : {true, false}) {
    requests.ForEach([&](const DetourRequest& request) {
      if ((request.agent >= first) == later_rows) serve(request);
    });
  }
}

}  // namespace

const SystemFunction kPlanDetours = SystemFunction::Of<&PlanDetours>();

}  // namespace phalanx
