#include "sim/legacy/routes.h"

namespace phalanx::legacy {

void Routes::Update(const Terrain& terrain) {
  if (!graph_.Update(terrain)) return;
  entry_of_squad_.clear();
  for (Entry& entry : entries_) entry.users = 0;
}

bool Routes::Connects(const Terrain& terrain, Vec2 from, Vec2 to) const {
  return terrain.is_open() || graph_.RegionOf(terrain, terrain.CellAt(from)) ==
                                  graph_.RegionOf(terrain, terrain.CellAt(to));
}

Vec2 Routes::NearestReachable(const Terrain& terrain, Vec2 from, Vec2 goal) const {
  if (Connects(terrain, from, goal)) return terrain.Confine(goal);
  const uint32_t region = graph_.RegionOf(terrain, terrain.CellAt(from));
  return terrain.CentreOf(terrain.NearestCell(terrain.CellAt(goal), 1, [&](Cell cell) {
    return graph_.RegionOf(terrain, cell) == region;
  }));
}

const Routes::Entry* Routes::EntryOf(uint32_t squad, Cell goal) const {
  if (squad >= entry_of_squad_.size() || entry_of_squad_[squad] == kNone) return nullptr;
  const Entry& entry = entries_[entry_of_squad_[squad]];
  return entry.field.goal() == goal ? &entry : nullptr;
}

std::optional<Vec2> Routes::Lookup(const Terrain& terrain, uint32_t squad, Vec2 from,
                                   Vec2 goal) const {
  const Entry* entry = EntryOf(squad, terrain.CellAt(goal));
  return entry != nullptr ? entry->field.Waypoint(terrain, graph_, from) : std::nullopt;
}

Vec2 Routes::Find(const Terrain& terrain, uint32_t squad, Vec2 from, Vec2 goal) {
  const Cell cell = terrain.CellAt(goal);
  if (squad >= entry_of_squad_.size()) entry_of_squad_.resize(squad + 1, kNone);
  uint32_t& index = entry_of_squad_[squad];
  if (EntryOf(squad, cell) == nullptr) {
    if (index != kNone) --entries_[index].users;
    auto entry = std::find_if(entries_.begin(), entries_.end(), [cell](const Entry& other) {
      return other.users > 0 && other.field.goal() == cell;
    });
    if (entry == entries_.end()) {
      entry = std::find_if(entries_.begin(), entries_.end(),
                           [](const Entry& other) { return other.users == 0; });
      if (entry == entries_.end()) entry = entries_.emplace(entries_.end());
      entry->field.Reset(terrain, graph_, cell);
    }
    ++entry->users;
    index = static_cast<uint32_t>(entry - entries_.begin());
  }
  FlowField& field = entries_[index].field;
  field.Cover(terrain, graph_, from);
  return *field.Waypoint(terrain, graph_, from);
}

}  // namespace phalanx::legacy
