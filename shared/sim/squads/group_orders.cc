#include "sim/squads/group_orders.h"

#include <vector>

#include "sim/content/pack.h"
#include "sim/core/state.h"
#include "sim/nav/terrain.h"
#include "sim/squads/line_layout.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx {
namespace {

// A move no longer than this, or than half the selection's width, is made with no turn.
constexpr Fixed kLongestSideStep = 8_fx;
constexpr Fixed kWidestSideStep = 30_fx;
// In a wheel the inner squads go slower, but at no less than this share of the common pace.
constexpr Fixed kSlowestShare = 0.6_fx;

// Where a squad will stand and face as it takes up the order.
struct Footing {
  Vec2 at;
  Angle facing;
};

Footing FootingOf(const Squad& squad, bool queue) {
  Footing footing{squad.centre, squad.facing};
  for (uint32_t i = 0; queue && i <= squad.queued; ++i) {
    const Order& order = i == 0 ? squad.order : squad.queue[i - 1];
    if (order.has_point) footing = {order.point, order.has_facing ? order.facing : footing.facing};
  }
  return footing;
}

// The selection as one body.
struct Frame {
  Vec2 middle;
  Vec2 ahead;
  Fixed half_width;
  Fixed radius;    // To the furthest squad.
  Fixed frontage;  // Of all the squads side by side.
};

Frame FrameOf(const Column<Squad>& all, std::span<const uint32_t> squads, bool queue) {
  std::array<int64_t, 4> sums{};
  int64_t alive = 0;
  for (const uint32_t number : squads) {
    const auto [at, facing] = FootingOf(all[number], queue);
    sums[0] += at.x.raw;
    sums[1] += at.y.raw;
    sums[2] += int64_t{Direction(facing).x.raw} * all[number].alive;
    sums[3] += int64_t{Direction(facing).y.raw} * all[number].alive;
    alive += all[number].alive;
  }
  Frame frame{
      {Fixed::FromRaw(sums[0] / std::ssize(squads)), Fixed::FromRaw(sums[1] / std::ssize(squads))},
      Direction(AngleOf({Fixed::FromRaw(sums[2] / alive), Fixed::FromRaw(sums[3] / alive)}))};
  for (const uint32_t number : squads) {
    const Squad& squad = all[number];
    const Fixed across = Abs(ToLocal(FootingOf(squad, queue).at - frame.middle, frame.ahead).y);
    const Fixed own = squad.spacing * std::min<int32_t>({squad.width, squad.alive, 500}) / 2;
    frame.half_width = Max(frame.half_width, across + own);
    frame.radius = Max(frame.radius, Length(FootingOf(squad, queue).at - frame.middle));
    frame.frontage = Min(frame.frontage + own * 2, kMaxMapSize);
  }
  return frame;
}

// Each squad's order and detail, but for the pace.
void ShareOut(const Column<Squad>& all, const Terrain& terrain, std::span<const uint32_t> squads,
              const GroupOrder& group, std::span<Order> orders, std::span<OrderDetail> details) {
  const Vec2 point = terrain.Confine(group.order.point);
  if (group.line_end) {
    const std::vector<LinePlace> line = LayOutLine(all, squads, point, *group.line_end);
    for (size_t i = 0; i < squads.size(); ++i) {
      orders[i].point = terrain.Confine(line[i].centre);
      orders[i].facing = line[i].facing;
      orders[i].has_facing = true;
      details[i].width = line[i].width;
    }
    return;
  }

  const Frame frame = FrameOf(all, squads, group.queue);
  const Vec2 way = point - frame.middle;
  const bool turns = group.order.has_facing ||
                     (group.manoeuvre != Manoeuvre::kFallBack &&
                      !Within(way, Clamp(frame.half_width, kLongestSideStep, kWidestSideStep)));
  const Angle facing = group.order.has_facing ? group.order.facing : AngleOf(way);
  const Vec2 ahead = turns ? Direction(facing) : frame.ahead;
  // In an about-turn the wings stay on their own sides of the field, or they would have to cross.
  const int32_t mirror = Dot(ahead, frame.ahead) < -0.7_fx ? -1 : 1;
  // A point in the midst of squads that are scattered calls them together.
  const bool gathers = group.gather || (frame.radius > frame.frontage + kWidestSideStep &&
                                        Within(way, frame.radius));
  for (size_t i = 0; i < squads.size(); ++i) {
    const Footing footing = FootingOf(all[squads[i]], group.queue);
    const Vec2 place = ToLocal(footing.at - frame.middle, frame.ahead);
    const Vec2 offset =
        turns ? ToWorld(Vec2{place.x, place.y * mirror}, ahead) : footing.at - frame.middle;
    orders[i].point = gathers ? point : terrain.Confine(point + offset);
    orders[i].facing = turns ? facing : footing.facing;
    orders[i].has_facing = true;
    details[i].rally = point;
    details[i].has_rally = orders[i].point != point;
    details[i].home = footing.at;
  }
}

}  // namespace

void GivePlannedOrder(Squad& squad, SquadPlan& plan, const Order& order, const OrderDetail& detail,
                      bool queue) {
  if (queue) {
    if (squad.queued < Squad::kQueue) plan.queue[squad.queued] = detail;
  } else {
    plan.rerouting = plan.claims_ground = false;
    if (!order.has_formation) {
      plan.order = detail;
      plan.queue = {};
      plan.target = plan.focus = SquadPlan::kNoTarget;
      plan.searching = plan.diverted = false;
      plan.sortie = Sortie::kNone;
    }
  }
  GiveOrder(squad, order, queue);
}

void TakeNextPlannedOrder(Squad& squad, SquadPlan& plan) {
  if (!squad.queue[0].has_formation) {
    plan.order = plan.queue[0];
    plan.focus = SquadPlan::kNoTarget;
    plan.searching = plan.diverted = false;
    plan.sortie = Sortie::kNone;
  }
  std::shift_left(plan.queue.begin(), plan.queue.end(), 1);
  plan.queue.back() = {};
  plan.rerouting = plan.claims_ground = false;
  TakeNextOrder(squad);
}

void Reroute(Squad& squad, SquadPlan& plan) {
  if (squad.stage == Stage::kWaiting) return;
  squad.stage = Stage::kWaiting;
  plan.rerouting = true;
}

void BodyOrders::Give(State& state, std::span<const uint32_t> squads,
                      const GroupOrder& group) const {
  Column<Squad>& all = state.Get<Squads>().squads;
  std::vector<Order> orders(squads.size(), group.order);
  std::vector<OrderDetail> details(squads.size(), {.manoeuvre = group.manoeuvre});
  if (group.order.has_point) ShareOut(all, state.Get<Terrain>(), squads, group, orders, details);

  const auto distance_of = [&](size_t i) {
    return orders[i].has_point
               ? Length(orders[i].point - FootingOf(all[squads[i]], group.queue).at) + 1_fx
               : 1_fx;
  };
  Fixed slowest = kMaxSpeed;
  Fixed furthest;
  for (size_t i = 0; i < squads.size(); ++i) {
    const Fixed speed = state.pack().units[all[squads[i]].unit].speed;
    if (speed > 0_fx) slowest = Min(slowest, speed);
    furthest = Max(furthest, distance_of(i));
  }
  for (size_t i = 0; i < squads.size(); ++i) {
    if (squads.size() > 1 && !group.gather)
      details[i].pace = slowest * Max(kSlowestShare, distance_of(i) / furthest);
    GivePlannedOrder(all[squads[i]], state.Get<SquadPlans>().plans[squads[i]], orders[i],
                     details[i], group.queue);
  }
}

void BodyOrders::GiveFirst(State& state, uint32_t squad, const Order& order,
                           Vec2 army_target) const {
  OrderDetail detail;
  if (order.has_point)
    detail = {.rally = state.Get<Terrain>().Confine(army_target), .has_rally = true};
  GivePlannedOrder(state.Get<Squads>().squads[squad], state.Get<SquadPlans>().plans[squad], order,
                   detail, false);
}

}  // namespace phalanx
