#include "sim/legacy/parallel_orders.h"

#include "sim/core/system.h"
#include "sim/legacy/routes.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx::legacy {
namespace {

void PrepareRoutes(const Terrain& terrain, Routes& routes) { routes.Update(terrain); }

}  // namespace

void ParallelOrders::Give(State& state, std::span<const uint32_t> squads,
                          const GroupOrder& group) const {
  Column<Squad>& all = state.Get<Squads>().squads;
  int64_t x = 0;
  int64_t y = 0;
  for (const uint32_t number : squads) {
    x += all[number].centre.x.raw;
    y += all[number].centre.y.raw;
  }
  const Vec2 middle{Fixed::FromRaw(x / std::ssize(squads)), Fixed::FromRaw(y / std::ssize(squads))};
  for (const uint32_t number : squads) {
    Order order = group.order;
    const Vec2 offset = group.gather ? Vec2{} : all[number].centre - middle;
    if (order.has_point) order.point = state.Get<Terrain>().Confine(order.point + offset);
    GiveOrder(all[number], order, group.queue);
  }
}

void ParallelOrders::GiveFirst(State& state, uint32_t squad, const Order& order,
                               Vec2 /*army_target*/) const {
  GiveOrder(state.Get<Squads>().squads[squad], order, false);
}

const SystemFunction kPrepareRoutes = SystemFunction::Of<&PrepareRoutes>();

}  // namespace phalanx::legacy
