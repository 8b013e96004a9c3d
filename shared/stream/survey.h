#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/content/pack.h"
#include "sim/core/state.h"
#include "stream/sighting.h"

// What a streamed client may learn of a battle's agents and squads.

namespace phalanx {

// The ground that some client is looking at or near, in squares of 32 m.
class WatchedGround {
 public:
  void Add(Vec2 centre, Fixed radius);
  bool Has(Vec2 point) const {
    return rows_[(point.y.raw >> kShift) % kSquares][(point.x.raw >> kShift) % kSquares];
  }

 private:
  static constexpr int kShift = 21;
  static constexpr uint32_t kSquares = 256;
  static constexpr Fixed kMargin = 48_fx;  // The widest region, so that none in view is cut.

  std::array<std::bitset<kSquares>, kSquares> rows_{};
};

// The agents that a team sees or, with no team, all of them.
// With `watched`, it leaves out all but heroes elsewhere.
std::vector<Sighting> Survey(const State& state, std::optional<uint8_t> team,
                             const WatchedGround* watched = nullptr);

// A slot's hero as CaptureHero gives it, or no bytes if it has none in the world.
std::vector<uint8_t> HeroOf(const State& state, uint16_t slot);

struct SquadSummary {
  uint16_t index = 0;  // As commands name it.
  uint16_t unit = 0;
  uint16_t alive = 0;
  Vec2 centre;
  bool is_hero = false;
  bool fighting = false;
};

// The living squads of a slot; with no slot, those of a team; with neither, all.
std::vector<SquadSummary> SummariseSquads(const State& state, std::optional<uint16_t> slot,
                                          std::optional<uint8_t> team);

// Those squads, living or not, in order. A streamed client names a squad by its place in this
// list, because its true number counts the squads of others.
std::vector<uint16_t> SquadsOf(const State& state, std::optional<uint16_t> slot,
                               std::optional<uint8_t> team);

}  // namespace phalanx
