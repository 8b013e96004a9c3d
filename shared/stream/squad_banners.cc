#include "stream/squad_banners.h"

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/core/state.h"
#include "sim/vision/vision.h"
#include "stream/world_capture.h"

namespace phalanx {
namespace {

// The columns, by row, from which a banner is made.
struct BannerColumns {
  std::span<const Life> life;
  std::span<const Vec2> position;
  std::span<const Angle> yaw;
  const FogMap& fog;
};

// Leaves in an enemy's banner only what the team can see. Its count is then 0 if that is nobody.
void KeepWhatIsSeen(const BannerColumns& columns, AgentRange members, uint8_t team,
                    SquadBanner& banner) {
  int64_t sum_x = 0;
  int64_t sum_y = 0;
  Vec2 ahead;
  banner.count = 0;
  for (const uint32_t row : members) {
    if (columns.life[row] != Life::kAlive || !columns.fog.Sees(team, columns.position[row]))
      continue;
    ++banner.count;
    sum_x += columns.position[row].x.raw;
    sum_y += columns.position[row].y.raw;
    ahead += CoarseDirection(columns.yaw[row]);
  }
  if (banner.count == 0) return;
  banner.centre = {Fixed::FromRaw(sum_x / banner.count), Fixed::FromRaw(sum_y / banner.count)};
  banner.status.facing = AngleOf(ahead);
  banner.status.order = ShownOrder::kUnknown;
  banner.status.stance = ShownStance::kUnknown;
}

std::vector<SquadBanner> BannersOf(std::span<const ListedSquad> squads,
                                   const BannerColumns& columns, std::optional<uint8_t> team) {
  std::vector<SquadBanner> banners;
  for (const auto& [squad, slot, members] : squads) {
    if (squad.alive == 0 || squad.is_hero) continue;
    SquadBanner banner{.id = squad.index,
                       .unit = squad.unit,
                       .count = squad.alive,
                       .centre = squad.centre,
                       .status = squad.status};
    if (team && squad.status.team != *team) KeepWhatIsSeen(columns, members, *team, banner);
    if (banner.count > 0) banners.push_back(banner);
  }
  return banners;
}

}  // namespace

std::vector<SquadBanner> CollectBanners(const State& state, std::optional<uint8_t> team) {
  const auto& bodies = state.Get<Bodies>();
  return BannersOf(ListSquads(state),
                   {state.Get<Agents>().life, bodies.position, bodies.yaw, state.Get<Vision>()},
                   team);
}

std::vector<SquadBanner> CollectBanners(const WorldCapture& world, std::optional<uint8_t> team) {
  return BannersOf(world.squads, {world.life, world.position, world.yaw, world.fog}, team);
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
