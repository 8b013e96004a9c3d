#pragma once

#include "sim/agents/squads.h"

namespace phalanx {

class Registry;
class Terrain;
struct Agents;
struct Bodies;

// Replaces a squad's orders, or adds to their end.
void GiveOrder(Squad& squad, const Order& order, bool queue);

// The mean of the centres of living squads. Sent to one point, they keep their places round it.
class SquadMiddle {
 public:
  void Add(const Squad& squad);

  // The order as it is for one of those that were added.
  Order ShareOf(Order order, const Squad& squad, const Terrain& terrain) const;

  bool empty() const { return living_ == 0; }

 private:
  int64_t x_ = 0;
  int64_t y_ = 0;
  int64_t living_ = 0;
};

// Makes the spots where the members stand their places.
void StandFast(const Agents& agents, const Bodies& bodies, Column<FormationPlace>& places,
               Squad& squad);

extern const SystemFunction kMeasureSquads;
extern const SystemFunction kFollowOrders;
extern const SystemFunction kReformSquads;

void RegisterSquads(Registry& registry);

}  // namespace phalanx
