#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "stream/agent_sample.h"
#include "stream/alias_table.h"

namespace phalanx {

// The agents that one team sees, grouped into regions and named by aliases. All of the team's
// streamed clients share it.
//
// A region is a group of up to 32 neighbours and moves with them, so a marching army crosses no
// borders and costs no bits while it keeps its velocity. An agent that strays is moved to another
// region.
class RegionMap {
 public:
  struct Bounds {
    Vec2 low, high;

    Vec2 GapTo(Vec2 point) const {
      return Vec2{Clamp(point.x, low.x, high.x), Clamp(point.y, low.y, high.y)} - point;
    }
  };

  explicit RegionMap(std::shared_ptr<AliasTable> aliases = std::make_shared<AliasTable>())
      : aliases_(std::move(aliases)) {}

  // Begins the update that is `elapsed` after the last: more than 1 if some were skipped. Each
  // agent appears at most once.
  void Update(Tick tick, std::vector<AgentSample> samples, UpdateNumber elapsed = 1);
  // Gives up the samples, so that the next update's can use their memory.
  std::vector<AgentSample> TakeSamples() { return std::move(samples_); }

  StreamMoment now() const { return now_; }
  uint32_t region_count() const { return static_cast<uint32_t>(regions_.size()); }
  const std::vector<AgentSample>& samples() const { return samples_; }
  // A bit for each of the region's entries that has an agent.
  uint32_t Occupied(uint32_t region) const { return regions_[region].occupied; }
  bool IsEmpty(uint32_t region) const { return Occupied(region) == 0; }
  std::span<const Bounds> bounds() const { return bounds_; }

  // Calls `visit(entry, alias, sample, before)` for each agent of a region. `before` is where the
  // agent was one update ago.
  void ForEachMember(uint32_t region, const auto& visit) const {
    const Region& own = regions_[region];
    for (uint32_t rest = own.occupied; rest != 0; rest &= rest - 1) {
      const int entry = std::countr_zero(rest);
      visit(entry, own.aliases[entry], samples_[own.samples[entry]],
            records_[own.rows[entry]].before);
    }
  }
  // Starts loading the samples that ForEachMember will visit, which lie scattered.
  [[gnu::always_inline]] void Prefetch(uint32_t region) const {
    const Region& own = regions_[region];
    for (uint32_t rest = own.occupied; rest != 0; rest &= rest - 1)
      __builtin_prefetch(&samples_[own.samples[std::countr_zero(rest)]]);
  }

  // The agent that has this alias, if it is in sight.
  AgentId Resolve(uint32_t alias) const { return aliases_->Resolve(alias); }
  // The agent's alias, or 0 if it is not in sight.
  uint32_t AliasOf(AgentId id) const {
    if (!id || id.index() >= records_.size()) return 0;
    const AgentRecord& record = records_[id.index()];
    return record.id == id && record.seen == now_.update ? record.alias : 0;
  }
  // The alias as an AgentId, for a record that is sent to clients; none if the agent is not in
  // sight.
  AgentId NameOf(AgentId id) const { return AliasOf(id) != 0 ? AgentId{AliasOf(id)} : AgentId{}; }

 private:
  // What the map remembers of the agent in one row of the world.
  struct AgentRecord {
    AgentId id;
    uint16_t unit = 0;
    uint8_t team = 0;
    bool in_region = false;
    uint32_t alias = 0;
    uint32_t sample = 0;  // Its place in samples_, if `seen` is now.
    UpdateNumber seen = 0;
    Vec2 position;
    Vec2 before;
  };
  struct Region {
    uint32_t occupied = 0;
    uint8_t team = 0;
    Vec2 middle;
    // By entry.
    std::array<uint32_t, RegionState::kEntries> rows{};
    std::array<uint32_t, RegionState::kEntries> aliases{};
    std::array<uint32_t, RegionState::kEntries> samples{};
  };

  void Remember(uint32_t sample, UpdateNumber elapsed);
  void ReleaseEntries(uint32_t id);
  void AssignRegions();
  uint32_t OpenRegion(const AgentSample& first);

  StreamMoment now_;
  std::vector<AgentSample> samples_;
  std::vector<AgentRecord> records_;
  std::vector<Region> regions_;
  std::vector<Bounds> bounds_;  // By region.
  std::vector<uint32_t> empty_regions_;
  std::vector<uint32_t> unassigned_;  // The samples that are in no region, during an update.
  uint32_t next_alias_ = 1;
  std::shared_ptr<AliasTable> aliases_;
  std::vector<AliasTable::Change> alias_changes_;
};

}  // namespace phalanx
