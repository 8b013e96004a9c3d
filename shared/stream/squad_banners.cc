#include "stream/squad_banners.h"

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/core/state.h"
#include "sim/vision/vision.h"
#include "stream/squad_summary.h"

namespace phalanx {
namespace {

// Leaves in an enemy's banner only what the team can see. Its count is then 0 if that is nobody.
void KeepWhatIsSeen(const State& state, const Squad& squad, uint8_t team, SquadBanner& banner) {
  const auto& agents = state.Get<Agents>();
  const auto& bodies = state.Get<Bodies>();
  const auto& vision = state.Get<Vision>();
  int64_t sum_x = 0;
  int64_t sum_y = 0;
  Vec2 ahead;
  banner.count = 0;
  for (const uint32_t row : squad.members()) {
    if (!agents.IsAlive(row) || !vision.Sees(team, bodies.position[row])) continue;
    ++banner.count;
    sum_x += bodies.position[row].x.raw;
    sum_y += bodies.position[row].y.raw;
    ahead += CoarseDirection(bodies.yaw[row]);
  }
  if (banner.count == 0) return;
  banner.centre = {Fixed::FromRaw(sum_x / banner.count), Fixed::FromRaw(sum_y / banner.count)};
  banner.status.facing = AngleOf(ahead);
  banner.status.order = ShownOrder::kUnknown;
  banner.status.stance = ShownStance::kUnknown;
}

}  // namespace

std::vector<SquadBanner> CollectBanners(const State& state, std::optional<uint8_t> team) {
  const auto& squads = state.Get<Squads>().squads;
  std::vector<SquadBanner> banners;
  for (uint32_t index = 0; index < squads.rows(); ++index) {
    const Squad& squad = squads[index];
    if (squad.alive == 0 || squad.is_hero) continue;
    SquadBanner banner{.id = index,
                       .unit = squad.unit.index,
                       .count = squad.alive,
                       .centre = squad.centre,
                       .status = StatusOf(state, index)};
    if (team && squad.team != *team) KeepWhatIsSeen(state, squad, *team, banner);
    if (banner.count > 0) banners.push_back(banner);
  }
  return banners;
}

std::vector<SquadBanner> BannersFor(const State& state, std::optional<uint16_t> slot,
                                    std::optional<uint8_t> team) {
  std::vector<SquadBanner> banners = CollectBanners(state, team);
  for (SquadBanner& banner : banners) {
    if (IsSquadOf(state.Get<Squads>().squads[banner.id], slot, team))
      banner.squad = static_cast<uint16_t>(banner.id);
  }
  return banners;
}

}  // namespace phalanx
