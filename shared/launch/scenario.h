#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "assets/art.h"
#include "assets/pack_store.h"
#include "builds/read_build.h"
#include "io/status.h"
#include "launch/scenario_choice.h"
#include "sim/content/pack.h"

namespace phalanx {

class Registry;

// Fails if a choice that names a built pack also changes what only its source could.
absl::Status CheckUnchanged(const ScenarioChoice& choice);

// Those packs, in the cache to which the baker writes.
ArtPacks ArtInCache(std::vector<uint64_t> hashes);

// Gives a pack that has passed CheckPack. Art is baked only if it is asked for.
absl::StatusOr<std::shared_ptr<const Pack>> LoadScenario(const ScenarioChoice& choice,
                                                         const Registry& registry,
                                                         ArtPacks* art = nullptr);

}  // namespace phalanx
