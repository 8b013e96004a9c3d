#include "bake/scenario/scaling.h"

#include <fmt/core.h>

#include <algorithm>

namespace phalanx {
namespace {

// A count to be scaled, and the least that it may become.
struct Share {
  uint64_t count = 0;
  uint64_t least = 0;
};

// Makes the counts add up to `total` in the same proportions, by largest remainder.
void Apportion(uint64_t total, std::vector<Share>& shares) {
  uint64_t before = 0;
  for (const Share& share : shares) before += share.count;
  if (before == 0) return;
  std::vector<std::pair<uint64_t, Share*>> remainders;
  uint64_t given = 0;
  for (Share& share : shares) {
    const uint64_t exact = share.count * total;
    remainders.emplace_back(exact / before < share.least ? 0 : exact % before, &share);
    share.count = std::max(exact / before, share.least);
    given += share.count;
  }
  std::ranges::sort(remainders, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : a.second < b.second;  // Ties go to the earlier.
  });
  for (size_t i = 0; given < total; ++i, ++given) ++remainders[i].second->count;
  const auto spare = [](const Share& share) { return share.count - share.least; };
  for (; given > total; --given) --std::ranges::max_element(shares, {}, spare)->count;
}

// Agents are apportioned to teams first and then to their armies, so that rounding leaves equal
// teams equal.
void ApportionAgents(uint64_t total, Pack& pack) {
  std::vector<Share> teams(pack.teams.size());
  std::vector<std::vector<Share>> armies(teams.size());
  for (const Army& army : pack.armies) {
    teams[army.team.index].count += army.count;
    ++teams[army.team.index].least;
    armies[army.team.index].push_back({army.count, 1});
  }
  Apportion(total, teams);
  for (size_t team = 0; team < teams.size(); ++team) Apportion(teams[team].count, armies[team]);
  std::vector<size_t> next(teams.size());
  for (Army& army : pack.armies) {
    army.count = static_cast<uint32_t>(armies[army.team.index][next[army.team.index]++].count);
  }
}

Fixed Stretched(Fixed length, Fixed scale) {
  return Fixed::FromRaw(
      std::min<int64_t>(int64_t{length.raw} * scale.raw / Fixed::kOne, kMaxMapSize.raw));
}

void Stretch(Vec2& point, Fixed scale) {
  point = {Stretched(point.x, scale), Stretched(point.y, scale)};
}

}  // namespace

std::optional<Fixed> ScaleArmies(uint32_t agents, Pack& pack, Diagnostics& diagnostics) {
  const uint64_t heroes = std::ranges::count_if(
      pack.slots, [](const Slot& slot) { return static_cast<bool>(slot.hero); });
  uint32_t& reserve = pack.settings[0].reserve;
  const uint64_t before = pack.AgentsAtStart() - heroes;
  if (before == 0 || agents < heroes + pack.armies.size()) {
    diagnostics.Error(
        Place(fmt::format("--agents {}", agents)),
        before == 0 ? "the scenario has no army to scale"
                    : fmt::format("the scenario needs at least {}, one for each army and hero",
                                  heroes + pack.armies.size()));
    return std::nullopt;
  }
  const uint64_t after = agents - heroes;
  const Fixed scale = Fixed::FromRaw(Sqrt((after << 32) / before));
  ApportionAgents(after, pack);
  reserve =
      static_cast<uint32_t>(std::min<uint64_t>(reserve * after / before, kMaxAgents - agents));
  for (Army& army : pack.armies) {
    Stretch(army.at, scale);
    Stretch(army.target, scale);
    if (army.columns == 0) continue;
    const int64_t columns = (int64_t{army.columns} * scale.raw + Fixed::kOne / 2) / Fixed::kOne;
    army.columns = static_cast<uint32_t>(std::clamp<int64_t>(columns, 1, kMaxAgents));
  }
  for (Slot& slot : pack.slots) Stretch(slot.at, scale);
  for (Gate& gate : pack.gates) {
    Stretch(gate.from, scale);
    Stretch(gate.to, scale);
  }

  return scale;
}

}  // namespace phalanx
