// The first byte names a battle and a moment of it, and edits to its state follow.

#include "tests/fuzz/targets/battles.h"
#include "tests/fuzz/targets/column_edits.h"
#include "tests/fuzz/targets/targets.h"

namespace phalanx::fuzz {

bool FeedSnapshot(View input) {
  const auto [kind, edits] = SoleRecord(input);
  const Battle& battle = GoldenBattle(kind);
  const Bytes snapshot =
      EditAndSave(edits, battle.At(MomentOf(kind))->mutable_state().columns(), kSnapshotFormat);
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
  for (uint8_t battle = 0; battle < kBattles; ++battle)
    seeds.push_back(SoleInput(BattleChoice(battle, 3), IdleEdit(0)));
  for (const BattleNumber battle : {kMission, kFort}) {
    const size_t columns = GoldenBattle(battle).At(0)->columns().size();
    for (size_t column = 0; column < columns; ++column) {
      seeds.push_back(
          SoleInput(BattleChoice(battle, column % 8), IdleEdit(static_cast<uint8_t>(column))));
    }
  }
  return seeds;
}

}  // namespace phalanx::fuzz
