#pragma once

#include <cstdint>

#include "sim/content/pack.h"

namespace phalanx {

class ColumnList;
class State;

// Points players at a place or an agent. One that follows an agent is dead-reckoned: it changes
// only when the agent strays from `at` and `velocity`, so clients seldom need to hear of it again.
struct ScriptMarker {
  Vec3 at;
  Vec2 velocity;  // m/s.
  Tick sampled;   // When it was at `at`.
  Tick ends;
  AgentId agent;    // None for a place.
  uint32_t id = 0;  // The script's own number for it.
  Ref<Team> team;   // With neither, it is for everyone.
  Ref<Slot> slot;

  void Describe(auto& f) const {
    f("at", at).Range(-kMaxMapSize, kMaxMapSize);
    f("velocity", velocity).Range(-kMaxSpeed, kMaxSpeed);
    f("sampled", sampled);
    f("ends", ends);
    f("agent", agent);
    f("id", id);
    f("team", team);
    f("slot", slot);
  }
};

// The markers that a script is showing, oldest first.
struct Markers {
  static constexpr size_t kMost = 64;

  Column<ScriptMarker> all;

  void Declare(ColumnList& columns);
};

// Where something that was at `at` is some seconds later. It goes on for at most kReckonedSeconds.
inline constexpr Fixed kReckonedSeconds = 5_fx;
inline Vec3 Reckon(Vec3 at, Vec2 velocity, Fixed seconds) {
  return at + WithZ(velocity * Clamp(seconds, 0_fx, kReckonedSeconds), 0_fx);
}

// Drops the markers whose time is up or whose agent is dead, and corrects those that have strayed.
void FollowMarkers(State& state);

}  // namespace phalanx
