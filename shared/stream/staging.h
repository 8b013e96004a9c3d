#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "math/tick.h"
#include "state/handles.h"
#include "stream/audience.h"

namespace phalanx {

class State;
struct Timeline;

namespace wire {
struct Stage;
}

// A message or an objective: either a key of the language tables, with the arguments for its {0},
// {1} and so on, or plain text. Neither arguments nor text are to be searched for marks.
struct StageLine {
  uint32_t number = 0;  // It rises through a match, so it tells a new line from one seen before.
  bool objective = false;
  Tick shown;
  Tick ends;
  std::string key;
  std::vector<std::string> arguments;
  std::string text;

  bool operator==(const StageLine&) const = default;
};

struct StageTimeline {
  Ref<Timeline> timeline;
  Tick start;

  bool operator==(const StageTimeline&) const = default;
};

// What a script is showing to one viewer. Both lists are oldest first.
struct Staging {
  Tick tick;  // It has been so since this tick, at the latest.
  std::vector<StageLine> lines;
  std::vector<StageTimeline> timelines;
};

Staging StagingOf(const State& state, Onlooker viewer = {});

// A number that changes when the lines or the timelines do; zero while there are none.
uint64_t StagingDigest(const State& state, Onlooker viewer);

std::vector<uint8_t> WriteStaging(const Staging& staging);
Staging ReadStaging(const wire::Stage& stage);

}  // namespace phalanx
