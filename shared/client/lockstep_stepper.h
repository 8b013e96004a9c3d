#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/world.h"

namespace phalanx {

namespace wire {
struct Frame;
}

// One tick as a server made it: its commands, and the tick hash that they led to.
struct LockstepFrame {
  Tick tick;
  uint64_t hash = 0;
  std::vector<Command> commands;
};

// Nothing if the message is malformed.
std::optional<LockstepFrame> ReadLockstepFrame(const wire::Frame& message);

// Repeats a server's ticks in a world that its caller owns, for a lockstep client or a relay. It
// checks the hash after every tick, and stops on the first that differs until a snapshot comes.
class LockstepStepper {
 public:
  // Frames may come before the snapshot that they follow, and more than once.
  void Add(LockstepFrame frame);

  // Loads an uncompressed snapshot, which must have the tick hash that the server gave.
  [[nodiscard]] Failure Restore(World& world, std::span<const uint8_t> snapshot, uint64_t hash);

  // Whether it is in sync, and the frame of the world's next tick has come.
  bool CanAdvance(const World& world) const {
    return in_sync_ && frames_.contains(world.tick() + 1);
  }
  // Makes that tick and returns its commands. in_sync() then says whether the hashes agreed.
  std::vector<Command> Advance(World& world, TickObserver* observer = nullptr);

  // Forgets the frames and waits for a snapshot.
  void Suspend();

  bool in_sync() const { return in_sync_; }

 private:
  std::map<Tick, LockstepFrame> frames_;
  bool in_sync_ = false;
};

}  // namespace phalanx
