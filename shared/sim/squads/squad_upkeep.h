#pragma once

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"

namespace phalanx {

// Seconds between the times that a squad takes stock of its order.
constexpr Fixed kReviewPeriod = 0.5_fx;

inline bool Hunts(const Squad& squad) {
  return squad.order.kind == OrderKind::kAttack && !squad.order.has_point;
}
inline bool Travels(const Squad& squad) {
  return squad.order.kind == OrderKind::kAttack || squad.order.kind == OrderKind::kMove;
}

// Replaces a squad's orders, or adds to their end.
void GiveOrder(Squad& squad, const Order& order, bool queue);
void TakeNextOrder(Squad& squad);

// Brings a squad's count, centre and anchor up to date.
void MeasureSquad(const Agents& agents, const Bodies& bodies, const Column<FormationPlace>& places,
                  Squad& squad);
// Makes the spots where the members stand their places.
void StandFast(const Agents& agents, const Bodies& bodies, Column<FormationPlace>& places,
               Squad& squad);
// Where the living member nearest to the centre stands. The centre itself may be inside a house.
Vec2 CentralMemberPosition(const Agents& agents, const Bodies& bodies, const Squad& squad);

// Frees a squad's rows once its last body has gone.
void Disband(Agents& agents, Squad& squad);

extern const SystemFunction kMeasureSquads;

}  // namespace phalanx
