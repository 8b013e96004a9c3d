#include "tests/sim/tactics/field.h"

#include "program/threads.h"

namespace phalanx {

double DamageBy(const Battle& battle, uint32_t team) {
  const Pack& pack = battle.pack();
  double damage = 0;
  for (size_t row = 0; const Tally& tally : battle.Get<Match>().tallies) {
    if (pack.slots[row++ / pack.units.size()].team.index == team)
      damage += static_cast<double>(tally.damage) / Fixed::kOne;
  }
  return damage;
}

double DamageIn(const Pack& pack, double seconds, uint32_t team) {
  Battle battle(pack);
  battle.Run(seconds);
  return DamageBy(battle, team);
}

Results PlaySeeds(const Pack& pack, uint32_t seeds) {
  std::vector<Results> each(seeds);
  const Threads threads(AvailableCores());
  Machine{&threads}.ForEach(seeds, [&](uint32_t seed) {
    Battle battle(pack, seed + 1);
    const uint32_t before = AliveOf(battle, kRed);
    battle.RunUntil([&] { return battle.ended(); }, 900);
    each[seed] = {WinnerOf(battle) == kRed ? 1 : 0, WinnerOf(battle) == kBlue ? 1 : 0,
                  static_cast<double>(before - AliveOf(battle, kRed))};
  });
  Results all;
  for (const Results& one : each) {
    all = {all.red_wins + one.red_wins, all.blue_wins + one.blue_wins,
           all.red_losses + one.red_losses / seeds};
  }
  return all;
}

std::vector<Vec2> PositionsOf(const Battle& battle, uint32_t team) {
  std::vector<Vec2> positions;
  for (uint32_t row = 0; row < battle.rows(); ++row) {
    if (battle.IsAlive(row) && battle.Get<Agents>().team[row] == team)
      positions.push_back(battle.At(row).xy());
  }
  return positions;
}

}  // namespace phalanx
