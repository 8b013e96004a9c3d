#pragma once

#include <optional>
#include <vector>

#include "c_api/event_list.h"
#include "scene/scene_builder.h"

namespace phalanx::c_api {

// What a feed borrows from its client, which outlives it.
struct FeedContext {
  const phalanx_options& options;  // Its strings last only while the feed is made.
  const Registry& registry;
  Machine machine;
  EventList& events;
};

// Where a client's battle comes from: a match or a replay.
class Feed {
 public:
  virtual ~Feed() = default;

  virtual void Poll() = 0;
  virtual void Close() {}
  // All but `error`.
  virtual phalanx_standing Standing() const = 0;
  virtual const std::string& error() const = 0;
  // Null until the battle can be read. All that follows needs one.
  virtual const Pack* pack() const = 0;

  virtual const Art& art() const = 0;
  // Null for a streamed client.
  virtual const World* world() const = 0;
  virtual Observer observer() const = 0;
  virtual TickTime DrawnTime() const = 0;
  virtual ScriptDisplay script_display() const = 0;
  virtual std::vector<SquadSummary> Squads() const = 0;
  virtual std::vector<SquadBanner> Banners() const = 0;
  virtual SlotEconomy economy() const = 0;
  virtual Tick respawn_due() const = 0;
  // Nothing until it has shown the match's last tick.
  virtual std::optional<MatchResult> result() const = 0;

  virtual const Scene& Build(SceneBuilder& builder, const SceneCamera& lens) = 0;
  virtual std::optional<AgentMotion> MotionOf(const SceneBuilder& builder, uint32_t id) const = 0;
};

inline uint32_t IndexOrNone(std::optional<uint16_t> index) { return index ? *index : PHALANX_NONE; }

}  // namespace phalanx::c_api
