#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "stream/bits.h"
#include "stream/sighting.h"

namespace phalanx {

// What one team sees, as regions of tracks, shared by all of the team's streamed clients.
//
// A region is a group of neighbours and travels with them, so an army on the march crosses no
// borders and costs nothing while it keeps its pace. An agent that strays is seated anew. Tracks
// are kept up, and deltas encoded, only when a client asks, and then once for all who ask.
class TeamView {
 public:
  struct Bounds {
    Vec2 low, high;

    Vec2 GapTo(Vec2 point) const {
      return Vec2{Clamp(point.x, low.x, high.x), Clamp(point.y, low.y, high.y)} - point;
    }
  };

  // The playbook must outlive the view.
  explicit TeamView(const Playbook& playbook) : playbook_(playbook) {}

  // Begins the next update. Each agent appears at most once.
  void Update(Tick tick, std::vector<Sighting> sightings);

  StreamMoment now() const { return now_; }
  uint32_t region_count() const { return static_cast<uint32_t>(regions_.size()); }
  const std::vector<Sighting>& sightings() const { return sightings_; }
  bool IsEmpty(uint32_t region) const { return regions_[region].occupied == 0; }
  // By region, side by side, as each client looks through them all.
  std::span<const Bounds> bounds() const { return bounds_; }

  // The region's tracks at this update. It is the same object for as long as none changes.
  const SharedRegion& State(uint32_t id, Precision precision);
  // The encoded difference between two of the region's states. It lasts until the next update.
  const BitWriter& Delta(uint32_t region, const SharedRegion& baseline, const SharedRegion& state);

  // The agent that has this alias, if it is in sight.
  AgentId Resolve(uint32_t alias) const;
  // The other way; 0 if the agent is not in sight.
  uint32_t AliasOf(AgentId id) const;
  // The same, as a record names an agent.
  AgentId NameOf(AgentId id) const { return AliasOf(id) != 0 ? AgentId{AliasOf(id)} : AgentId{}; }

 private:
  // What the view remembers of the agent in one row of the world.
  struct Memory {
    AgentId id;
    uint16_t unit = 0;
    uint8_t team = 0;
    bool seated = false;
    uint32_t alias = 0;
    uint32_t sighting = 0;  // Its place in sightings_, if `seen` is now.
    UpdateNumber seen = 0;
    Vec2 position;
    Vec2 before;
  };
  struct EncodedDelta {
    SharedRegion baseline;
    SharedRegion state;
    BitWriter bits;
  };
  struct Region {
    uint32_t occupied = 0;  // A bit for each seat.
    std::array<uint32_t, RegionState::kSeats> rows{};
    uint8_t team = 0;
    Vec2 middle;
    Bounds bounds;
    std::array<SharedRegion, 2> states{EmptyRegion(), EmptyRegion()};  // By precision.
    std::array<UpdateNumber, 2> followed{};
    std::array<SharedRegion, 2> before;  // At the last update, if they were followed then.
    std::vector<std::unique_ptr<EncodedDelta>> deltas;
  };

  void Remember(uint32_t sighting);
  void ReleaseSeats(Region& region);
  void SeatNewcomers();
  uint32_t OpenRegion(const Sighting& first);

  const Playbook& playbook_;
  StreamMoment now_;
  std::vector<Sighting> sightings_;
  std::vector<Memory> memory_;
  std::deque<Region> regions_;
  std::vector<Bounds> bounds_;
  std::vector<uint32_t> empty_regions_;
  uint32_t next_alias_ = 1;
  std::unordered_map<uint32_t, uint32_t> row_by_alias_;
};

}  // namespace phalanx
