#pragma once

#include <array>
#include <cstdint>

#include "sim/content/pack.h"

namespace phalanx {

class Registry;

class ColumnList;
class State;

struct PlayingTimeline {
  Tick start;
  Ref<Timeline> timeline;
  bool held = false;  // It has ended, and keeps its last frame.
  bool voted = false;
  std::array<uint8_t, 32> skips{};  // A bit for each of the first 256 player slots.

  void Describe(auto& f) const {
    f("start", start);
    f("timeline", timeline).Required();
    f("held", held);
    f("voted", voted);
    f("skips", skips);
  }
};

// A vote to skip a timeline, from a player slot that has no bit in PlayingTimeline::skips.
struct SkipVote {
  Ref<Timeline> timeline;
  Ref<Slot> slot;

  bool operator==(const SkipVote&) const = default;
  void Describe(auto& f) const {
    f("timeline", timeline).Required();
    f("slot", slot).Required();
  }
};

// The clocks of the timelines. Signals and actors are played here, and the other tracks by clients.
struct Timelines {
  Column<PlayingTimeline> playing;  // Oldest first.
  Column<SkipVote> votes;
  Column<Ref<Timeline>> prepared;  // Those that the script has announced, and not yet played.

  void Declare(ColumnList& columns);
  static void Register(Registry& registry);
};

// Tells clients that a timeline is coming, so that they load its assets.
void PrepareTimeline(State& state, Ref<Timeline> timeline);

// Starts a timeline, or restarts it if it is playing.
void PlayTimeline(State& state, Ref<Timeline> timeline);

// Stops a timeline without starting its `next`.
void StopTimeline(State& state, Ref<Timeline> timeline);

void AdvanceTimelines(State& state);

}  // namespace phalanx
