#pragma once

namespace phalanx {

struct PackCheck;

// Checks that each skill's effects can reach someone, and that what they wait for will come.
void CheckSkills(PackCheck& check);

}  // namespace phalanx
