#include "sim/combat/closing_ranks.h"

#include <utility>

#include "sim/agents/squad_tactics.h"
#include "sim/combat/vitals.h"
#include "sim/core/system.h"

namespace phalanx {
namespace {

constexpr size_t kDeepestFile = 32;

// Towards the side of the formation on which the threat is, in the formation's own frame.
Vec2 ThreatenedSide(const Squad& squad, const SquadCondition& condition) {
  const Vec2 offset = ToLocal(condition.threat - squad.centre, Direction(squad.facing));
  if (Abs(offset.y / condition.half_width) > Abs(offset.x / condition.half_depth))
    return {{}, offset.y < 0_fx ? -1_fx : 1_fx};
  return {offset.x < 0_fx ? -1_fx : 1_fx, {}};
}

void CloseRanks(const Agents& agents, const Events<Death>& deaths, const SquadTactics& tactics,
                Squads& squads) {
  deaths.ForEach([&](const Death& death) {
    const uint32_t fallen = death.victim.index();
    const Squad& squad = squads.squads[agents.squad[fallen]];
    const SquadCondition& condition = tactics.squads[agents.squad[fallen].index];
    if (squad.stage != Stage::kArrived || squad.routing || !condition.in_melee) return;

    const Vec2 side = ThreatenedSide(squad, condition);
    FormationPlace gap = squads.place[fallen];
    std::array<uint64_t, kDeepestFile> file;  // Distances behind the gap, each with its row.
    size_t count = 0;
    for (const uint32_t row : squad.members()) {
      const Vec2 offset = ToLocal(gap.offset() - squads.place[row].offset(), side);
      if (count < file.size() && agents.IsAlive(row) && offset.x > 0_fx &&
          Abs(offset.y) < squad.spacing / 2)
        file[count++] = static_cast<uint64_t>(offset.x.raw) << 32 | row;
    }
    std::sort(file.data(), file.data() + count);
    for (const uint64_t key : std::span(file).first(count))
      std::swap(gap, squads.place[key & UINT32_MAX]);
  });
}

}  // namespace

const SystemFunction kCloseRanks = SystemFunction::Of<&CloseRanks>();

}  // namespace phalanx
