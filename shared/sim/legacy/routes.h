#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/legacy/flow_field.h"

namespace phalanx::legacy {

// A cache of flow fields, shared by the squads with the same goal. None of it is state: after a
// restore it fills again and gives the same answers.
class Routes {
 public:
  // Call on each tick before the rest, as gates may have changed.
  void Update(const Terrain& terrain);

  // `goal` if a route leads there from `from`, and otherwise the nearest point to which one does.
  Vec2 NearestReachable(const Terrain& terrain, Vec2 from, Vec2 goal) const;
  bool Connects(const Terrain& terrain, Vec2 from, Vec2 to) const;

  // Where to head for next, if that is known already. Safe to call from many threads.
  std::optional<Vec2> Lookup(const Terrain& terrain, uint32_t squad, Vec2 from, Vec2 goal) const;

  // The same, building whatever is missing.
  Vec2 Find(const Terrain& terrain, uint32_t squad, Vec2 from, Vec2 goal);

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Entry {
    FlowField field;
    uint32_t users = 0;
  };

  const Entry* EntryOf(uint32_t squad, Cell goal) const;

  PortalGraph graph_;
  std::vector<Entry> entries_;  // At most one for each squad.
  std::vector<uint32_t> entry_of_squad_;
};

}  // namespace phalanx::legacy
