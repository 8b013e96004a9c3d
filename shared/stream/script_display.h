#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "math/tick.h"
#include "sim/script/scripts.h"
#include "state/handles.h"
#include "stream/audience.h"

namespace phalanx {

namespace wire {
struct Stage;
}

// A message or an objective: either a key of the language tables, with the arguments for its {0},
// {1} and so on, or plain text. Placeholders within the arguments or the text must not be expanded.
struct DisplayLine {
  uint32_t number = 0;  // It rises through a match, so it tells a new line from one seen before.
  bool objective = false;
  Tick shown;
  Tick ends;
  std::string key;
  std::vector<std::string> arguments;
  std::string text;
  std::optional<MessagePortrait> portrait;

  bool operator==(const DisplayLine&) const = default;
};

struct DisplayTimeline {
  Ref<Timeline> timeline;
  Tick start;

  bool operator==(const DisplayTimeline&) const = default;
};

// A ScriptMarker, as its addressees know it.
struct DisplayMarker {
  uint32_t id = 0;
  Vec3 at;
  Vec2 velocity;
  Tick sampled;
  Tick ends;
  bool on_agent = false;

  bool operator==(const DisplayMarker&) const = default;
};

// The messages, timelines and markers that a script is showing to one observer, oldest first.
// On the wire it is a Stage message.
struct ScriptDisplay {
  Tick tick;  // The lists have held since this tick, at the latest.
  std::vector<DisplayLine> lines;
  std::vector<DisplayTimeline> timelines;
  std::vector<DisplayMarker> markers;
  std::vector<Ref<Timeline>> prepared;
};

ScriptDisplay ScriptDisplayOf(const State& state, Observer viewer = {});

// A copy of what a script shows to anybody, from which another thread makes each observer's
// display.
class ScriptBoard {
 public:
  ScriptBoard() = default;
  explicit ScriptBoard(const State& state);

  // A number that changes when a board of this state would; zero while it would be empty.
  static uint64_t DigestOf(const State& state);

  ScriptDisplay DisplayFor(Observer viewer, Tick now) const;
  // A number that changes when the observer's display does; zero while that is empty.
  uint64_t DigestFor(Observer viewer) const;

 private:
  struct Entry {
    DisplayLine line;
    Observer addressee;  // A player slot, or else a team, or else everybody.
  };

  std::vector<Entry> entries_;
  std::vector<std::pair<DisplayMarker, Observer>> markers_;
  std::vector<DisplayTimeline> timelines_;
  std::vector<Ref<Timeline>> prepared_;
};

std::vector<uint8_t> WriteScriptDisplay(const ScriptDisplay& display);
ScriptDisplay ReadScriptDisplay(const wire::Stage& stage);

}  // namespace phalanx
