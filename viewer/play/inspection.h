#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "state/handles.h"

namespace phalanx {
class World;
struct Pack;
struct PoseSketch;
struct SeenAgent;
}  // namespace phalanx

namespace phalanx::viewer {

struct InspectedPart {
  const char* title;
  std::vector<std::pair<std::string, std::string>> lines;  // Labels and values.
};

// All that a world knows of one agent, in words.
class Inspector {
 public:
  // Keeps the traces of the tick, as an agent thinks and searches on only a few.
  void AfterTick(const World& world);
  // Nothing once the agent is gone.
  std::vector<InspectedPart> Describe(const World& world, AgentId id);

  // The agent's latest pose search, to draw. Null if it has made none.
  const PoseSketch* sketch() const { return sketch_.get(); }

 private:
  AgentId watched_;
  InspectedPart thought_{"Tree trace"};
  InspectedPart search_{"Motion matching"};
  std::shared_ptr<const PoseSketch> sketch_;
};

// The little that a stream tells of one.
std::vector<InspectedPart> DescribeSeen(const Pack& pack, std::span<const SeenAgent> agents,
                                        uint32_t alias);

}  // namespace phalanx::viewer
