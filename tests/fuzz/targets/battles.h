#pragma once

#include <array>
#include <memory>
#include <vector>

#include "sim/content/pack.h"
#include "sim/world.h"
#include "tests/fuzz/targets/input.h"

// Inputs build on the golden battles of released rules. Those never change, so a finding keeps its
// meaning.

namespace phalanx::fuzz {

const Registry& Standard();

struct Battle {
  // Any number names one of its moments, which are spread over the battle.
  const Bytes& Snapshot(size_t moment) const { return snapshots[moment % snapshots.size()]; }
  std::unique_ptr<World> At(size_t moment) const;

  std::shared_ptr<const Pack> pack;
  uint64_t seed = 0;
  std::vector<Bytes> snapshots;
};

enum BattleNumber : uint8_t {
  // Under rules 1.
  kMission,
  kKeep,
  kClash,
  kDrill,
  // Under rules 2.
  kFort,
  kWords,
  kTactics,
  kManoeuvres,
  kAcrobats,
  kCombos,
  kStrides,
  kTables,
  kPageant,
  kNodes,
  kSwitches,
  kKeep2,
  kBattles
};
const Battle& GoldenBattle(size_t number);  // Any number names one.

// Those whose columns and tables are the fullest come first.
inline constexpr std::array kBattlesForExtremes = {kFort,       kTactics, kClash,    kWords,
                                                   kManoeuvres, kStrides, kAcrobats, kCombos,
                                                   kTables,     kPageant, kNodes,    kKeep};

// One byte names a battle, as GoldenBattle takes it, and one of its moments.
constexpr uint8_t BattleChoice(size_t battle, size_t moment) {
  return static_cast<uint8_t>(battle + moment * kBattles);
}
constexpr size_t MomentOf(uint8_t choice) { return choice / kBattles; }

// Plays on with restless players, and reads the world as a stream and a renderer do.
void Exercise(World& world, int ticks);

// Plays a checked pack from its start, unless it is too large to be quick. Whatever state it comes
// to must load again. Null if it was not played.
std::unique_ptr<World> TryOut(Pack pack, int ticks);

}  // namespace phalanx::fuzz
