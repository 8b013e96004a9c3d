#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/core/public_event.h"
#include "stream/audience.h"
#include "stream/stream_sender.h"

// The events that a client has asked to hear. A lockstep client takes them from its own world, and
// a streamed one is sent them reliably.

namespace phalanx {

class Registry;

namespace wire {
struct Events;
}

// The types that a client listens for, in its own order. Null where the registry has no such name.
using EventChoice = std::vector<const PublicEventType*>;
EventChoice ChooseEvents(const Registry& registry, std::span<const std::string> names);

struct HeardEvent {
  const PublicEventType* type = nullptr;
  Tick tick;
  Vec3 at;  // Of its agent.
  // It names agents as the client's commands do, and as none if the client does not see them.
  std::array<uint8_t, PublicEventType::kMaxBytes> record{};

  AgentId agent() const { return {static_cast<uint32_t>(type->fields[0].Read(record.data()))}; }
};

// Those of the tick just made that an onlooker may know of.
std::vector<HeardEvent> HearEvents(const State& state, const EventChoice& choice,
                                   Onlooker onlooker);

// The server's side: the events in one team's sight since its last update.
class EventLog {
 public:
  // Call it after each tick, with the types that anyone listens for.
  void Note(const State& state, const EventChoice& choice, std::optional<uint8_t> eyes);
  void Clear() { entries_.clear(); }

  // A message of about `budget` bytes at most, or no bytes if there is nothing to tell. The types
  // that come first in the choice are the last to be left out.
  std::vector<uint8_t> Write(const TeamView& view, const EventChoice& choice, Onlooker onlooker,
                             const Camera& camera, size_t budget) const;

 private:
  struct Entry {
    HeardEvent event;
    Allegiance allegiance;
  };

  Tick noted_ = Tick::Never();
  std::vector<Entry> entries_;
};

// Appends a message's events, in the order of their ticks. False if it is malformed.
[[nodiscard]] bool ReadEvents(const wire::Events& message, const EventChoice& choice,
                              std::vector<HeardEvent>& events);

}  // namespace phalanx
