#include "sim/script/markers.h"

#include <algorithm>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/core/state.h"

namespace phalanx {

void Markers::Declare(ColumnList& columns) {
  columns.Add("markers", all, Rows::kAny, Audience::kNobody, SinceRules(2));
}

void FollowMarkers(State& state) {
  constexpr Fixed kMostError = 0.3_fx;  // Metres.
  const Clock clock = state.clock();
  const Agents& agents = state.Get<Agents>();
  const Bodies& bodies = state.Get<Bodies>();
  Column<ScriptMarker>& markers = state.Get<Markers>().all;
  std::erase_if(markers, [&](const ScriptMarker& marker) {
    return marker.ends <= clock.now || (marker.agent && !agents.IsAlive(marker.agent));
  });
  for (ScriptMarker& marker : markers) {
    if (!marker.agent) continue;
    const uint32_t row = marker.agent.index();
    const int64_t ticks =
        std::clamp<int64_t>(clock.now - marker.sampled, 0, clock.rate.Ticks(kReckonedSeconds));
    const Vec3 shown =
        Reckon(marker.at, marker.velocity, Fixed::Ratio(ticks, clock.rate.per_second));
    if (LengthSquared(bodies.At(row) - shown) <= Square(kMostError)) continue;
    marker.at = bodies.At(row);
    marker.velocity = ClampLength(bodies.velocity[row], kMaxSpeed / 2);
    marker.sampled = clock.now;
  }
}

}  // namespace phalanx
