#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "sim/world.h"
#include "state/diff.h"

namespace phalanx {

// A lockstep client's copy of the battle. It checks the server's hash after every tick, and stops
// on the first that differs until a snapshot repairs it.
class Replica {
 public:
  enum class Outcome : uint8_t { kWaiting, kAdvanced, kDesync };

  // Frames may come before the snapshot that they follow, and more than once.
  void AddFrame(Tick tick, uint64_t hash, std::vector<Command> commands);

  [[nodiscard]] Failure Restore(const std::shared_ptr<const Pack>& pack, const Registry& registry,
                                Machine machine, std::span<const uint8_t> snapshot, uint64_t hash);

  // Makes the next tick, if its frame has come.
  Outcome Advance();

  // Compares the world that desynced at `tick` (left) with the server's snapshot of that tick. The
  // desynced world is kept until this is called, even if a snapshot has repaired the replica first.
  std::vector<Difference> DiffWithServer(Tick tick, std::span<const uint8_t> snapshot,
                                         Machine machine);

  // Forgets the frames and waits for a snapshot. The world stays, to be drawn meanwhile.
  void Suspend();

  // Traces the agent in a row from the next tick on. It changes no result.
  void Trace(uint32_t row);

  bool in_sync() const { return in_sync_; }
  bool has_work() const { return in_sync_ && frames_.contains(world_->tick() + 1); }
  // Null before the first snapshot.
  const World* world() const { return world_.get(); }

 private:
  struct Frame {
    uint64_t hash = 0;
    std::vector<Command> commands;
  };

  std::shared_ptr<World> world_;
  std::shared_ptr<const World> desynced_;  // The first desynced world that is not diagnosed yet.
  std::map<Tick, Frame> frames_;
  bool in_sync_ = false;
};

}  // namespace phalanx
