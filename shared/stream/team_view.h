#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "stream/agent_sample.h"
#include "stream/bits.h"

namespace phalanx {

// What one team sees, as regions of tracks, shared by all of the team's streamed clients.
//
// A region is a group of up to 32 neighbours and moves with them, so a marching army crosses no
// borders and costs no bits while it keeps its velocity. An agent that strays is moved to another
// region. Tracks are updated, and deltas encoded, only when a client needs them, and then only
// once.
class TeamView {
 public:
  struct Bounds {
    Vec2 low, high;

    Vec2 GapTo(Vec2 point) const {
      return Vec2{Clamp(point.x, low.x, high.x), Clamp(point.y, low.y, high.y)} - point;
    }
  };

  // The predictor must outlive the view.
  explicit TeamView(const TrackPredictor& predictor) : predictor_(predictor) {}

  // Begins the next update. Each agent appears at most once.
  void Update(Tick tick, std::vector<AgentSample> samples);

  StreamMoment now() const { return now_; }
  uint32_t region_count() const { return static_cast<uint32_t>(regions_.size()); }
  const std::vector<AgentSample>& samples() const { return samples_; }
  bool IsEmpty(uint32_t region) const { return regions_[region].occupied == 0; }
  // The bounding box of each region, stored contiguously, as each client scans them all.
  std::span<const Bounds> bounds() const { return bounds_; }

  // The region's tracks at this update. It is the same object for as long as none changes.
  const SharedRegion& State(uint32_t id, Precision precision);
  // The encoded difference between two of the region's states. It lasts until the next update.
  const BitWriter& Delta(uint32_t region, const SharedRegion& baseline, const SharedRegion& state);

  // The agent that has this alias, if it is in sight.
  AgentId Resolve(uint32_t alias) const;
  // The agent's alias, or 0 if it is not in sight.
  uint32_t AliasOf(AgentId id) const;
  // The alias as an AgentId, for a record that is sent to clients; none if the agent is not in
  // sight.
  AgentId NameOf(AgentId id) const { return AliasOf(id) != 0 ? AgentId{AliasOf(id)} : AgentId{}; }

 private:
  // What the view remembers of the agent in one row of the world.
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
  struct EncodedDelta {
    SharedRegion baseline;
    SharedRegion state;
    BitWriter bits;
  };
  struct Region {
    uint32_t occupied = 0;  // A bit for each entry.
    std::array<uint32_t, RegionState::kEntries> rows{};
    uint8_t team = 0;
    Vec2 middle;
    Bounds bounds;
    std::array<SharedRegion, 2> states{EmptyRegion(), EmptyRegion()};  // By precision.
    std::array<UpdateNumber, 2> updated{};
    // The states at the last update, if they were computed then.
    std::array<SharedRegion, 2> before;
    std::vector<std::unique_ptr<EncodedDelta>> deltas;
  };

  void Remember(uint32_t sample);
  void ReleaseEntries(Region& region);
  void AssignRegions();
  uint32_t OpenRegion(const AgentSample& first);

  const TrackPredictor& predictor_;
  StreamMoment now_;
  std::vector<AgentSample> samples_;
  std::vector<AgentRecord> records_;
  std::deque<Region> regions_;
  std::vector<Bounds> bounds_;
  std::vector<uint32_t> empty_regions_;
  uint32_t next_alias_ = 1;
  std::unordered_map<uint32_t, uint32_t> row_by_alias_;
};

}  // namespace phalanx
