#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "stream/region_map.h"
#include "stream/world_capture.h"

// A streamed client knows nothing of groups, so it is told which of the agents in its team's sight
// a timeline hides. It still gets them, as its player may skip the timeline.

namespace phalanx {

namespace wire {
struct HiddenAgents;
}

// For each squad, whether it is in one of the groups that a timeline hides.
std::vector<bool> SquadsHiddenBy(const State& state, const Timeline& timeline);

// The same for each playing timeline that hides a group.
using HiddenSquads = std::map<Ref<Timeline>, std::vector<bool>>;
HiddenSquads HiddenSquadsOf(const State& state);

// A HiddenAgents message for each of those timelines.
using HiddenMessages = std::map<Ref<Timeline>, std::vector<uint8_t>>;
HiddenMessages WriteHiddenAgents(const HiddenSquads& hidden, const WorldCapture& world,
                                 const RegionMap& view);

// A streamed client's copy. It outlasts a timeline, since the client draws a moment behind.
class HiddenAliases {
 public:
  void Read(const wire::HiddenAgents& message);
  bool Hides(Ref<Timeline> timeline, uint32_t alias) const;

 private:
  std::map<Ref<Timeline>, std::vector<uint8_t>> bits_;
};

}  // namespace phalanx
