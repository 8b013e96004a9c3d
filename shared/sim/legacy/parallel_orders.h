#pragma once

#include "sim/squads/group_orders.h"

namespace phalanx::legacy {

// Under rules 1 squads that are sent to one point all move by the same offset, each at its own
// speed.
class ParallelOrders final : public GroupOrders {
 public:
  void Give(State& state, std::span<const uint32_t> squads, const GroupOrder& group) const override;
  void GiveFirst(State& state, uint32_t squad, const Order& order, Vec2 army_target) const override;
};

extern const SystemFunction kPrepareRoutes;

}  // namespace phalanx::legacy
