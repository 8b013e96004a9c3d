#include "sim/squads/squad_upkeep.h"

#include <algorithm>

#include "sim/core/system.h"
#include "state/wide.h"

namespace phalanx {
namespace {

constexpr uint32_t kSquadsPerPiece = 8;

void MeasureSquads(const Machine& machine, Clock clock, const Agents& agents, const Bodies& bodies,
                   Squads& squads) {
  const uint32_t count = squads.squads.rows();
  machine.ForEach((count + kSquadsPerPiece - 1) / kSquadsPerPiece, [&](uint32_t piece) {
    for (uint32_t i = piece * kSquadsPerPiece; i < std::min(count, (piece + 1) * kSquadsPerPiece);
         ++i) {
      Squad& squad = squads.squads[i];
      // Only a formation on the move steers by its anchor from tick to tick.
      const bool steering = squad.stage != Stage::kArrived && !squad.fighting;
      if (steering || clock.Every(kReviewPeriod, clock.TurnOf(i)))
        MeasureSquad(agents, bodies, squads.place, squad);
    }
  });
}

void FindCentreAndAnchor(const Agents& agents, const Bodies& bodies,
                         const Column<FormationPlace>& places, Squad& squad) {
  int32_t alive = 0;
  int64_t x = 0;
  int64_t y = 0;
  int32_t ahead = 0;
  int32_t right = 0;
  for (size_t row = squad.first; row < size_t{squad.first} + squad.size; ++row) {
    const int32_t mask = agents.life[row] == Life::kAlive ? -1 : 0;
    alive -= mask;
    x += static_cast<uint32_t>(bodies.position[row].x.raw & mask);
    y += static_cast<uint32_t>(bodies.position[row].y.raw & mask);
    ahead += places[row].ahead & mask;
    right += places[row].right & mask;
  }
  squad.alive = static_cast<uint16_t>(alive);
  if (alive == 0) return;
  squad.centre = {Fixed::FromRaw(x / alive), Fixed::FromRaw(y / alive)};
  const Vec2 mean_place{Fixed::Ratio(ahead, alive * 16), Fixed::Ratio(right, alive * 16)};
  squad.anchor = squad.centre - ToWorld(mean_place, Direction(squad.facing));
}

}  // namespace

void GiveOrder(Squad& squad, const Order& order, bool queue) {
  if (queue) {
    if (squad.queued < Squad::kQueue) squad.queue[squad.queued++] = order;
    return;
  }
  if (order.has_formation) {
    squad.formation = order.formation;
    squad.reshaping = true;
  } else {
    squad.order = order;
    squad.queue = {};
    squad.queued = 0;
  }
  squad.stage = Stage::kWaiting;
  squad.due = Tick::Never();
}

void TakeNextOrder(Squad& squad) {
  const Order next = squad.queue[0];
  std::array<Order, Squad::kQueue> rest{};
  std::copy(squad.queue.begin() + 1, squad.queue.end(), rest.begin());
  const auto queued = static_cast<uint8_t>(squad.queued - 1);
  GiveOrder(squad, next, false);
  squad.queue = rest;
  squad.queued = queued;
}

void MeasureSquad(const Agents& agents, const Bodies& bodies, const Column<FormationPlace>& places,
                  Squad& squad) {
  kWidest<&FindCentreAndAnchor>(agents, bodies, places, squad);
}

void StandFast(const Agents& agents, const Bodies& bodies, Column<FormationPlace>& places,
               Squad& squad) {
  MeasureSquad(agents, bodies, places, squad);
  squad.goal = squad.anchor = squad.centre;
  squad.stage = Stage::kArrived;
  const Vec2 ahead = Direction(squad.facing);
  for (const uint32_t row : squad.members()) {
    if (agents.IsAlive(row))
      places[row] = FormationPlace::From(ToLocal(bodies.position[row] - squad.goal, ahead));
  }
}

Vec2 CentralMemberPosition(const Agents& agents, const Bodies& bodies, const Squad& squad) {
  Vec2 best = squad.centre;
  int64_t least = INT64_MAX;
  for (const uint32_t row : squad.members()) {
    const int64_t distance = LengthSquared(bodies.position[row] - squad.centre);
    if (!agents.IsAlive(row) || distance >= least) continue;
    best = bodies.position[row];
    least = distance;
  }
  return best;
}

void Disband(Agents& agents, Squad& squad) {
  const auto first = agents.life.begin() + squad.first;
  if (squad.is_hero || std::count(first, first + squad.size, Life::kAbsent) != squad.size) return;
  for (const uint32_t row : squad.members()) agents.squad[row] = {};
  squad.size = 0;
}

const SystemFunction kMeasureSquads = SystemFunction::Of<&MeasureSquads>();

}  // namespace phalanx
