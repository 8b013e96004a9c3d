#include "client/replica.h"

#include <utility>

#include "sim/ai/think.h"
#include "sim/animation/motion_matching/pose_choice.h"
#include "stream/messages.h"

namespace phalanx {

Failure Replica::Restore(const std::shared_ptr<const Pack>& pack, const Registry& registry,
                         Machine machine, std::span<const uint8_t> snapshot, uint64_t hash) {
  // The seed is part of the state, so the snapshot brings it.
  if (!world_ || world_ == desynced_ || world_->shared_pack() != pack)
    world_ = std::make_shared<World>(pack, registry, 0, machine);
  return stepper_.Restore(*world_, snapshot, hash);
}

Replica::Outcome Replica::Advance() {
  if (!has_work()) return Outcome::kWaiting;
  stepper_.Advance(*world_);
  if (in_sync()) return Outcome::kAdvanced;
  if (!desynced_) desynced_ = world_;
  return Outcome::kDesync;
}

std::vector<Difference> Replica::DiffWithServer(Tick tick, std::span<const uint8_t> snapshot,
                                                Machine machine) {
  const std::shared_ptr<const World> suspect = std::exchange(desynced_, nullptr);
  if (!suspect || snapshot.empty()) return {};
  World truth(suspect->shared_pack(), suspect->registry(), 0, machine);
  if (truth.Restore(snapshot) || truth.tick() != tick) return {};
  return Diff(suspect->columns(), truth.columns(), kMostDifferences);
}

void Replica::Trace(uint32_t row) {
  if (!world_) return;
  world_->mutable_state().Get<TreeTrace>().watched = row;
  world_->mutable_state().Get<PoseTrace>().watched = row;
}

void Replica::Suspend() {
  desynced_.reset();
  stepper_.Suspend();
}

}  // namespace phalanx
