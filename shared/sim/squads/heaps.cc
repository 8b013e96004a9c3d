#include "sim/squads/heaps.h"

namespace phalanx {
namespace {

// Of every `stride`th member, those who have a friend within so many radii.
uint32_t CountOverlapped(const SquadContext& context, const Squad& squad, uint32_t stride,
                         Fixed radii) {
  const Fixed distance = context.pack.units[squad.unit].radius * radii;
  uint32_t overlapped = 0;
  for (uint32_t row = squad.first; row < squad.members().last; row += stride) {
    const auto is_other = [&](const Neighbour& other) { return other.row != row; };
    if (context.agents.IsAlive(row) &&
        context.index.AnyWithin(context.bodies.position[row], distance, 1U << squad.team, is_other))
      ++overlapped;
  }
  return overlapped;
}

}  // namespace

bool IsHeaped(const SquadContext& context, const Squad& squad) {
  const uint32_t stride = squad.size / 8U + 1;
  return squad.alive >= 4 &&
         CountOverlapped(context, squad, stride, 1.25_fx) * stride * 2 > squad.alive;
}

bool HasSpreadOut(const SquadContext& context, const Squad& squad) {
  return CountOverlapped(context, squad, 1, 1.7_fx) == 0;
}

}  // namespace phalanx
