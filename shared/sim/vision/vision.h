#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/core/setup.h"
#include "sim/nav/terrain.h"
#include "sim/vision/fog_map.h"
#include "sim/vision/structure_shadows.h"
#include "sim/vision/viewsheds.h"

namespace phalanx {

class Registry;
class State;

// The fog of war, which it redraws five times a second, with the caches that redrawing needs.
class Vision : public FogMap {
 public:
  explicit Vision(const Setup& setup);
  void Declare(ColumnList& columns);

  const FogMap& map() const { return *this; }

  void Redraw(const State& state, uint32_t team);

  static void Register(Registry& registry);

 private:
  using View = Viewsheds::View;

  void ListObservers(const State& state, uint32_t team, uint32_t range);
  void Stamp(uint64_t* rows, Cell square, int32_t radius, const View& view,
             const View* unshadowed) const;
  void StartFromLookouts(const State& state, const Terrain& bare, uint32_t team);
  void FindConcealment(const Terrain& terrain);
  uint64_t ConcealedAround(Cell square) const;  // As a row of a View.

  int32_t longest_sight_ = 0;        // In squares, as are the next two.
  std::vector<uint8_t> sight_;       // By unit.
  std::vector<uint8_t> best_sight_;  // By square, while redrawing.
  std::vector<uint32_t> observed_;
  // By range, while redrawing: a square above a sight, for each run of agents that shares both.
  struct alignas(64) Observers {
    std::vector<uint32_t> keys;
  };
  std::vector<Observers> observers_;
  std::vector<View> discs_;  // By radius.

  std::vector<uint64_t> concealed_;  // Laid out as one team's bits; empty if no ground conceals.
  Viewsheds viewsheds_;
  StructureShadows shadows_;

  // What one team's structures see. It is drawn again only when a structure or a gate has changed.
  struct Lookouts {
    uint64_t version = 0;
    std::vector<uint8_t> gates;
    std::vector<uint64_t> seen;
  };
  std::vector<Lookouts> lookouts_;
};

// Whether a team sees the agent in a row: always its own, and everyone when there is no fog.
bool TeamSees(const State& state, uint32_t team, uint32_t agent);

extern const SystemFunction kRedrawFog;

}  // namespace phalanx
