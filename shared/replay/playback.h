#pragma once

#include <memory>

#include "replay/replay.h"
#include "sim/world.h"

namespace phalanx {

// The replay's own pack, checked.
absl::StatusOr<std::shared_ptr<const Pack>> PackOf(const Replay& replay, const Registry& registry);

// The world at a tick of the replay, reached from the last keyframe before it. Every tick on the
// way is compared with its recorded hash; a difference is CheckFailed.
absl::StatusOr<std::unique_ptr<World>> SeekTo(const Replay& replay, Tick tick,
                                              const Registry& registry, Machine machine = {});

// Puts a new world of the replay's pack and seed at a keyframe, or at the start if there is none.
absl::Status Rewind(const Replay& replay, const ChunkPlace* keyframe, World& world);

// Plays the world's next tick from the replay, and compares the hash.
absl::Status PlayTick(const Replay& replay, World& world);

}  // namespace phalanx
