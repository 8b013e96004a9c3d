#include "tools/squad_trace.h"

#include <fmt/format.h>

#include <map>
#include <vector>

#include "bake/read/as_double.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squad_plans.h"
#include "sim/agents/squad_tactics.h"
#include "sim/content/pack.h"

namespace phalanx {
namespace {

std::string PointText(Vec2 point) {
  return fmt::format("({:.1f}, {:.1f})", AsDouble(point.x), AsDouble(point.y));
}

// Rules 1 has no plans, and there `plan` is an empty one.
struct TracedSquad {
  const State& state;
  const Squad& squad;
  const SquadPlan& plan;
  const SquadPlans* plans;
};

std::string OrderText(const Order& order, const OrderDetail& detail) {
  if (order.has_formation) return fmt::format("formation {}", NameOf(order.formation));
  std::string text(detail.manoeuvre == Manoeuvre::kPlain ? NameOf(order.kind)
                                                         : NameOf(detail.manoeuvre));
  if (order.has_point) {
    text += " to " + PointText(order.point);
  } else if (order.kind == OrderKind::kAttack) {
    text += order.enemy ? fmt::format(" agent {}", order.enemy.raw) : " the nearest enemy";
  }
  if (detail.manoeuvre == Manoeuvre::kPatrol) text += " and back to " + PointText(detail.home);
  if (order.has_facing && detail.manoeuvre != Manoeuvre::kFallBack)
    text += fmt::format(", facing {:.0f}", AsDouble(order.facing.Degrees()));
  if (detail.pace != 0_fx) text += fmt::format(", in step at {:.1f} m/s", AsDouble(detail.pace));
  return text;
}

std::string QueueText(const TracedSquad& traced) {
  std::vector<std::string> orders(traced.squad.queued);
  for (size_t i = 0; i < orders.size(); ++i)
    orders[i] = OrderText(traced.squad.queue[i], traced.plan.queue[i]);
  return orders.empty() ? "empty" : fmt::format("{}", fmt::join(orders, "; then "));
}

std::string GoalText(const TracedSquad& traced) {
  const Squad& squad = traced.squad;
  std::string text = fmt::format("{}, facing {:.0f}, in {}", PointText(squad.goal),
                                 AsDouble(squad.facing.Degrees()), NameOf(squad.formation));
  if (squad.formation == Formation::kLine || squad.formation == Formation::kLoose)
    text += fmt::format(" {} abreast", squad.width);
  if (traced.plan.target != SquadPlan::kNoTarget)
    text += fmt::format(", hunting squad {}", traced.plan.target);
  if (traced.plan.cut_short) text += ", cut short";
  return text;
}

std::string RouteText(const TracedSquad& traced) {
  if (traced.plans == nullptr) return traced.squad.direct ? "straight" : "by flow field";
  if (traced.plan.stations == 0) return "straight";
  std::string text = fmt::format("{} stations, for a squad {:.1f} m wide", traced.plan.stations,
                                 2 * AsDouble(traced.plan.half_width));
  for (const Station& station : traced.plans->RouteOf(traced.plan)) {
    text += fmt::format("\n{:22}{:<18}{:>6.1f} m wide {:>7.1f} m from the end", "",
                        PointText(station.PointAt(0_fx)), 2 * AsDouble(station.half_width),
                        AsDouble(station.remaining));
  }
  return text;
}

std::string StageText(const TracedSquad& traced) {
  const Squad& squad = traced.squad;
  if (squad.routing) return "routing";
  if (squad.stage == Stage::kArrived) return "standing";
  if (squad.stage == Stage::kWaiting)
    return traced.plan.rerouting ? "waiting for a new route" : "waiting for planning";
  // The plan's measure follows the route, and is kept up only while there is one.
  if (traced.plan.stations > 0) {
    return fmt::format("marching, {:.1f} m to go by its route", AsDouble(traced.plan.remaining));
  }
  return fmt::format("marching, {:.1f} m from its goal",
                     AsDouble(Length(squad.goal - squad.centre)));
}

// Counts the members by what they are doing. One member may count under several heads.
std::map<std::string_view, uint32_t> CountMembers(const TracedSquad& traced) {
  std::map<std::string_view, uint32_t> counts;
  for (const uint32_t row : traced.squad.members()) {
    if (!traced.state.Get<Agents>().IsAlive(row)) continue;
    const Stance stance = traced.state.Get<Intents>().stance[row];
    if (stance == Stance::kMoving) ++counts["moving"];
    if (stance == Stance::kFighting) ++counts["fighting"];
    if (stance == Stance::kShooting) ++counts["shooting"];
    if (stance == Stance::kQueuing) ++counts["queuing"];
    if (traced.plans == nullptr) continue;
    const Wayfinding wayfinding = traced.plans->members[row].wayfinding;
    if (wayfinding == Wayfinding::kDetour || wayfinding == Wayfinding::kDeadEnd)
      ++counts["on detours"];
    if (wayfinding == Wayfinding::kCutOff) ++counts["cut off"];
    if (wayfinding == Wayfinding::kSkirting) ++counts["skirting others"];
  }
  if (traced.plan.held_up > 0) counts["held up"] = traced.plan.held_up;
  return counts;
}

std::string ProgressText(const TracedSquad& traced) {
  std::string text = StageText(traced);
  if (traced.plan.cut_short) text += "; its goal is cut short, as there is no way further";
  text += fmt::format("; {} alive at {}", traced.squad.alive, PointText(traced.squad.centre));
  for (const auto& [what, count] : CountMembers(traced))
    text += fmt::format(", {} {}", count, what);
  return text;
}

// Rules 1 has no `condition`.
std::string MoraleText(const Squad& squad, const SquadCondition* condition) {
  std::string text = fmt::format("{:.0f}", AsDouble(squad.morale));
  if (squad.routing) text += ", routing";
  if (condition == nullptr) return text;
  if (condition->shattered) text += " for good";
  if (condition->is_flanked()) text += ", flanked";
  if (condition->under_fire) text += ", under fire";
  text += fmt::format("; fatigue {:.0f}%", 100 * AsDouble(condition->fatigue));
  if (condition->routs > 0) text += fmt::format("; routs {}", condition->routs);
  return text;
}

}  // namespace

std::string SquadTrace::Describe(const State& state) {
  const Column<Squad>& squads = state.Get<Squads>().squads;
  if (number_ >= squads.rows() || ended_) return "";
  const Pack& pack = state.pack();
  const Squad& squad = squads[number_];
  const SquadPlans* plans = pack.rules() >= 2 ? &state.Get<SquadPlans>() : nullptr;
  const SquadPlan plan = plans != nullptr ? plans->plans[number_] : SquadPlan{};
  const TracedSquad traced{state, squad, plan, plans};
  const Clock clock = state.clock();

  std::string lines;
  const auto print = [&](std::string_view topic, const std::string& text) {
    lines += fmt::format("tick {:<6} {:<8} {}\n", clock.now.count, topic, text);
  };
  const auto print_change = [&](std::string_view topic, std::string& last, std::string text) {
    if (text == last) return;
    print(topic, text);
    last = std::move(text);
  };
  const bool is_first = !std::exchange(begun_, true);
  if (is_first) {
    lines = fmt::format("squad {}: {} {} of {}, under rules {}\n", number_, squad.alive,
                        pack.Read(pack.units[squad.unit].name),
                        pack.Read(pack.slots[squad.slot].name), pack.rules());
  }
  if (squad.alive == 0) {
    ended_ = true;
    print("progress", "it has no members left");
    return lines;
  }

  const bool is_due = is_first || clock.now.count % clock.rate.per_second == 0;
  print_change("order", order_, OrderText(squad.order, plan.order));
  print_change("queue", queue_, QueueText(traced));
  const SquadCondition* condition =
      pack.rules() >= 2 ? &state.Get<SquadTactics>().squads[number_] : nullptr;
  if (condition != nullptr) print_change("stance", stance_, std::string(NameOf(condition->stance)));
  if (std::exchange(routing_, squad.routing) != squad.routing || is_due)
    print_change("morale", morale_, MoraleText(squad, condition));
  // Until a squad has been planned for, its goal and route are those of the order before.
  if (squad.stage != Stage::kWaiting) {
    // A hunter's goal follows the enemy, and would fill the page.
    const bool hunts = squad.order.kind == OrderKind::kAttack && !squad.order.has_point;
    const std::string route = squad.stage == Stage::kMarching ? RouteText(traced) : route_;
    if (!hunts || is_due || route != route_) print_change("goal", goal_, GoalText(traced));
    print_change("route", route_, route);
  }
  if (is_due) print("progress", ProgressText(traced));
  return lines;
}

}  // namespace phalanx
