#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "client/lockstep_stepper.h"
#include "sim/world.h"
#include "state/diff.h"

namespace phalanx {

// A lockstep client's copy of the battle. After a desync it keeps the world that went wrong for the
// diagnosis, and a snapshot repairs it in a new one.
class Replica {
 public:
  enum class Outcome : uint8_t { kWaiting, kAdvanced, kDesync };

  void AddFrame(LockstepFrame frame) { stepper_.Add(std::move(frame)); }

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

  bool in_sync() const { return stepper_.in_sync(); }
  bool has_work() const { return world_ && stepper_.CanAdvance(*world_); }
  // Null before the first snapshot.
  const World* world() const { return world_.get(); }

 private:
  std::shared_ptr<World> world_;
  std::shared_ptr<const World> desynced_;  // The first desynced world that is not diagnosed yet.
  LockstepStepper stepper_;
};

}  // namespace phalanx
