#include "sim/agents.h"
#include "sim/ai/minds.h"
#include "sim/anim/animation.h"
#include "sim/anim/render_inputs.h"
#include "sim/combat/skills.h"
#include "sim/combat/vision.h"
#include "sim/combat/vitals.h"
#include "sim/match/commands.h"
#include "sim/match/match.h"
#include "sim/match/squads.h"
#include "sim/matching/matching.h"
#include "sim/motion/movement.h"
#include "sim/registry.h"
#include "sim/script/scripts.h"
#include "sim/space/spatial_index.h"
#include "sim/standard_events.h"

namespace phalanx {

// Within a step, systems run in this order. So do the checks of a snapshot, each of which may rely
// on those before it.
Registry StandardRegistry() {
  Registry registry;
  registry.AddPart<Agents>(Scope::kHero);
  SpatialIndex::Register(registry);
  RegisterMovement(registry);
  Squads::Register(registry);
  Vision::Register(registry);
  Minds::Register(registry);
  Animations::Register(registry);
  Matching::Register(registry);
  RenderInputs::Register(registry);
  Skills::Register(registry);
  Vitals::Register(registry);
  Match::Register(registry);
  RegisterSquadCommands(registry);
  RegisterPlayerCommands(registry);
  RegisterScripts(registry);
  PublishStandardEvents(registry);
  return registry;
}

}  // namespace phalanx
