#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "math/vector.h"
#include "stream/squad_status.h"

namespace phalanx {

struct WorldCapture;

// What a client knows of any squad that its team sees. A hero has no banner.
struct SquadBanner {
  static constexpr uint16_t kNotOwn = UINT16_MAX;

  uint32_t id = 0;           // The same for as long as the squad stays in sight.
  uint16_t squad = kNotOwn;  // As commands name it, if it is among the client's SquadSummaries.
  uint16_t unit = 0;
  uint16_t count = 0;  // Of the living members that the team sees,
  Vec2 centre;         // and the mean of their places.
  SquadStatus status;
};

// The banners that a team sees or, with no team, all of them. An enemy's count, centre and facing
// come from only those of its members that are in sight. Each id is the squad's true number, which
// a streamed client must not learn. It costs one pass over the enemies' rows.
std::vector<SquadBanner> CollectBanners(const State& state, std::optional<uint8_t> team);
std::vector<SquadBanner> CollectBanners(const WorldCapture& world, std::optional<uint8_t> team);

// The same, with `squad` set for those that SummariseSquads gives for this player slot and team.
std::vector<SquadBanner> BannersFor(const State& state, std::optional<uint16_t> slot,
                                    std::optional<uint8_t> team);

}  // namespace phalanx
