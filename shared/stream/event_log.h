#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/core/public_event.h"
#include "stream/audience.h"
#include "stream/camera.h"
#include "stream/region_map.h"

// The public events that a client subscribes to. A lockstep client reads them from its own world,
// and a streamed one is sent them reliably.

namespace phalanx {

class Registry;

namespace wire {
struct Events;
}

// The types that a client listens for, in its own order. Null where the registry has no such name.
using EventSubscription = std::vector<const PublicEventType*>;
EventSubscription SubscribeTo(const Registry& registry, std::span<const std::string> names);

struct ReceivedEvent {
  const PublicEventType* type = nullptr;
  Tick tick;
  Vec3 at;  // The position of the event's agent.
  // It names agents as the client's commands do, and as none if the client does not see them.
  std::array<uint8_t, PublicEventType::kMaxBytes> record{};

  AgentId agent() const { return {static_cast<uint32_t>(type->fields[0].Read(record.data()))}; }
};

// The events of the last tick that an observer may receive.
std::vector<ReceivedEvent> VisibleEvents(const State& state, const EventSubscription& subscription,
                                         Observer observer);

// The server's side: the events in one team's sight since its last update.
class EventLog {
 public:
  // Call it after each tick, with the types that anyone listens for.
  void Note(const State& state, const EventSubscription& subscription,
            std::optional<uint8_t> view_team);
  void Clear() { entries_.clear(); }
  // Moves the events to the end of another log. One that is far behind keeps only what it has.
  void MoveTo(EventLog& other);

  // Returns a message of at most about `budget` bytes, or no bytes if there are no events. The
  // types that come first in the subscription are the last to be dropped.
  std::vector<uint8_t> Write(const RegionMap& view, const EventSubscription& subscription,
                             Observer observer, const Camera& camera, size_t budget) const;

 private:
  struct Entry {
    ReceivedEvent event;
    Ownership ownership;
  };

  Tick noted_ = Tick::Never();
  std::vector<Entry> entries_;
};

// Appends a message's events, in the order of their ticks. False if it is malformed.
[[nodiscard]] bool ReadEvents(const wire::Events& message, const EventSubscription& subscription,
                              std::vector<ReceivedEvent>& events);

}  // namespace phalanx
