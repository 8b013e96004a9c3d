#pragma once

namespace phalanx {

class Registry;

// Adds the commands to squads.
void RegisterSquadCommands(Registry& registry);

}  // namespace phalanx
