#pragma once

#include <optional>
#include <span>

#include "sim/agents/squad_plans.h"

namespace phalanx {

// An order to a selection of squads.
struct GroupOrder {
  Order order;
  bool queue = false;
  // Every squad goes to the point itself, and they do not keep their arrangement.
  bool gather = false;
  Manoeuvre manoeuvre = Manoeuvre::kPlain;
  std::optional<Vec2> line_end;  // For `form`: the line runs from the order's point to this one.
};

// Turns an order to a selection into one for each of its squads. Each rules version has its own
// way.
class GroupOrders {
 public:
  virtual ~GroupOrders() = default;

  // `squads` are the numbers of living squads, and there is at least one.
  virtual void Give(State& state, std::span<const uint32_t> squads,
                    const GroupOrder& group) const = 0;
  // Gives a new squad its part of its army's order. `army_target` is where the army's centre goes.
  virtual void GiveFirst(State& state, uint32_t squad, const Order& order,
                         Vec2 army_target) const = 0;
};

// Moves a selection as a body: it keeps its arrangement, turns as one, and goes at a common pace.
class BodyOrders final : public GroupOrders {
 public:
  void Give(State& state, std::span<const uint32_t> squads, const GroupOrder& group) const override;
  void GiveFirst(State& state, uint32_t squad, const Order& order, Vec2 army_target) const override;
};

// As GiveOrder and TakeNextOrder, keeping the order's detail in step.
void GivePlannedOrder(Squad& squad, SquadPlan& plan, const Order& order, const OrderDetail& detail,
                      bool queue);
void TakeNextPlannedOrder(Squad& squad, SquadPlan& plan);

// Has a squad plan its way again, unless it is waiting to already.
void Reroute(Squad& squad, SquadPlan& plan);

}  // namespace phalanx
