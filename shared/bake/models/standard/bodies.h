#pragma once

#include "bake/models/standard/lathe.h"

// The meshes of the standard characters. Each has an outline of its own from above: a round shield,
// a brimmed hat and a pike, a hood and a bow, a horse, a pointed hat, wings, a cape.

namespace phalanx::standard {

void MakeSwordsman(Lathe& lathe);
void MakeSpearman(Lathe& lathe);
void MakeArcher(Lathe& lathe);
void MakeCavalry(Lathe& lathe);
void MakeMage(Lathe& lathe);
void MakeFamiliar(Lathe& lathe);
void MakeHero(Lathe& lathe);

}  // namespace phalanx::standard
