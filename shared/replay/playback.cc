#include "replay/playback.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/content/pack.h"
#include "sim/core/pack_check.h"

namespace phalanx {
namespace {

absl::Status CompareHash(const Replay& replay, Tick tick, const World& world,
                         std::string_view what) {
  if (world.tick() == tick && world.tick_hash() == replay.HashAt(tick)) return absl::OkStatus();
  return CheckFailed(
      fmt::format("{}: at tick {} {} has hash {:016x}, and the recording says {:016x}",
                  replay.file.path(), tick.count, what, world.tick_hash(), replay.HashAt(tick)));
}

absl::Status Restore(const Replay& replay, Tick tick, std::span<const uint8_t> snapshot,
                     World& world) {
  if (const Failure failure = world.Restore(snapshot)) {
    return CheckFailed(fmt::format("{}: at tick {} {}", replay.file.path(), tick.count, *failure));
  }
  return CompareHash(replay, tick, world, "the keyframe");
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Pack>> PackOf(const Replay& replay, const Registry& registry) {
  auto pack = std::make_shared<Pack>();
  if (const Failure failure = LoadPack(replay.start.pack, registry, *pack)) {
    return BadInput(replay.file.path() + ": " + *failure);
  }
  const Settings& settings = pack->settings[0];
  if (settings.rules != replay.start.rules || settings.tick_rate != replay.start.tick_rate) {
    return CheckFailed(replay.file.path() +
                       ": the header and the pack disagree on the rules or the tick rate");
  }
  return pack;
}

absl::Status Rewind(const Replay& replay, const ChunkPlace* keyframe, World& world) {
  if (keyframe != nullptr) {
    PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> snapshot, replay.ReadKeyframe(*keyframe));
    return Restore(replay, keyframe->tick, snapshot, world);
  }
  if (replay.start.tick == Tick{}) return CompareHash(replay, Tick{}, world, "the battle");
  return Restore(replay, replay.start.tick, replay.start.snapshot, world);
}

absl::Status PlayTick(const Replay& replay, World& world) {
  const Tick tick = world.tick() + 1;
  world.Advance(replay.at(tick).commands);
  return CompareHash(replay, tick, world, "the battle");
}

absl::StatusOr<std::unique_ptr<World>> SeekTo(const Replay& replay, Tick tick,
                                              const Registry& registry, Machine machine) {
  if (tick > replay.last_tick()) PHALANX_RETURN_IF_ERROR(replay.CheckUndamaged());
  if (tick < replay.start.tick || tick > replay.last_tick()) {
    return BadInput(fmt::format("{}: has ticks {} to {}, and not {}", replay.file.path(),
                                replay.start.tick.count, replay.last_tick().count, tick.count));
  }
  PHALANX_ASSIGN_OR_RETURN(auto pack, PackOf(replay, registry));
  auto world = std::make_unique<World>(std::move(pack), registry, replay.start.seed, machine);
  const auto after = std::ranges::upper_bound(replay.keyframes, tick, {}, &ChunkPlace::tick);
  const ChunkPlace* keyframe = after == replay.keyframes.begin() ? nullptr : &*std::prev(after);
  PHALANX_RETURN_IF_ERROR(Rewind(replay, keyframe, *world));
  while (world->tick() < tick) PHALANX_RETURN_IF_ERROR(PlayTick(replay, *world));
  return world;
}

}  // namespace phalanx
