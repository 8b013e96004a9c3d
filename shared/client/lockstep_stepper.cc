#include "client/lockstep_stepper.h"

#include <iterator>
#include <utility>

#include "stream/messages.h"

namespace phalanx {

std::optional<LockstepFrame> ReadLockstepFrame(const wire::Frame& message) {
  LockstepFrame frame{{message.tick()}, message.hash()};
  std::span<const uint8_t> encoded = BytesOf(message.commands());
  if (!encoded.empty() && !DecodeCommands(encoded, frame.commands)) return std::nullopt;
  return frame;
}

void LockstepStepper::Add(LockstepFrame frame) {
  const Tick tick = frame.tick;
  frames_[tick] = std::move(frame);
}

Failure LockstepStepper::Restore(World& world, std::span<const uint8_t> snapshot, uint64_t hash) {
  Failure failure = world.Restore(snapshot);
  if (!failure && world.tick_hash() != hash)
    failure = "the snapshot has a different hash here than on the server";
  in_sync_ = !failure;
  return failure;
}

std::vector<Command> LockstepStepper::Advance(World& world, TickObserver* observer) {
  const auto next = frames_.find(world.tick() + 1);
  std::vector<Command> commands = std::move(next->second.commands);
  in_sync_ = world.Advance(commands, observer) == next->second.hash;
  frames_.erase(frames_.begin(), std::next(next));
  return commands;
}

void LockstepStepper::Suspend() {
  frames_.clear();
  in_sync_ = false;
}

}  // namespace phalanx
