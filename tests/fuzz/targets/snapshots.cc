// The first byte names a battle and a moment of it, and edits to its state follow.

#include <map>

#include "tests/fuzz/targets/battles.h"
#include "tests/fuzz/targets/column_edits.h"
#include "tests/fuzz/targets/targets.h"

namespace phalanx::fuzz {
namespace {

// Building a world costs more than all the rest, so each battle keeps one to make the edits in.
Bytes EditedSnapshot(uint8_t choice, View edits) {
  static std::map<const Battle*, std::unique_ptr<World>> worlds;
  const Battle& battle = GoldenBattle(choice);
  std::unique_ptr<World>& world = worlds[&battle];
  // An earlier edit may have resized a column whose size is fixed.
  if (!world || LoadColumns(battle.Snapshot(MomentOf(choice)), kSnapshotFormat,
                            world->mutable_state().columns())) {
    world = battle.At(MomentOf(choice));
  }
  return EditAndSave(edits, world->mutable_state().columns(), kSnapshotFormat);
}

}  // namespace

bool FeedSnapshot(View input) {
  const auto [kind, edits] = SoleRecord(input);
  const Battle& battle = GoldenBattle(kind);
  const Bytes snapshot = EditedSnapshot(kind, edits);
  World world(battle.pack, Standard(), battle.seed);
  const uint64_t before = world.hash();
  if (world.Restore(snapshot)) {
    Require(world.hash() == before, "a refused snapshot changed the world");
    return false;
  }
  Exercise(world, 5);
  return true;
}

std::vector<Bytes> SnapshotSeeds() {
  std::vector<Bytes> seeds;
  seeds.reserve(kBattles);
  for (uint8_t battle = 0; battle < kBattles; ++battle)
    seeds.push_back(SoleInput(BattleChoice(battle, 3), IdleEdit()));
  return seeds;
}

std::vector<Bytes> SnapshotExtremes() {
  ExtremeEdits edits;
  for (const BattleNumber battle : kBattlesForExtremes)
    edits.Add(BattleChoice(battle, 3), GoldenBattle(battle).At(3)->columns());
  return edits.inputs;
}

}  // namespace phalanx::fuzz
