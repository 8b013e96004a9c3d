#pragma once

#include <memory>
#include <vector>

#include "sim/content/pack.h"
#include "sim/world.h"
#include "tests/fuzz/targets/input.h"

// Inputs build on the golden battles of rules 1. Those never change, so a finding keeps its
// meaning.

namespace phalanx::fuzz {

const Registry& Standard();

struct Battle {
  // Any number names one of its moments.
  const Bytes& Snapshot(size_t moment) const { return snapshots[moment % snapshots.size()]; }
  std::unique_ptr<World> At(size_t moment) const;

  std::shared_ptr<const Pack> pack;
  uint64_t seed = 0;
  std::vector<Bytes> snapshots;
};

enum BattleNumber : uint8_t { kMission, kKeep, kClash, kDrill, kBattles };
const Battle& GoldenBattle(size_t number);  // Any number names one.

// Plays on with restless players, and reads the world as a stream and a renderer do.
void Exercise(World& world, int ticks);

// Plays a checked pack from its start, unless it is too large to be quick. Whatever state it comes
// to must load again. Null if it was not played.
std::unique_ptr<World> TryOut(Pack pack, int ticks);

}  // namespace phalanx::fuzz
