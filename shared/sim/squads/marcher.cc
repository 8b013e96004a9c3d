#include "sim/squads/marcher.h"

#include "sim/spatial/spatial_index.h"
#include "sim/squads/route_planning.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx {
namespace {

constexpr Fixed kLookAhead = 8_fx;  // Metres that a member checks for walls.
// In which it means to close the gap to its place in a moving formation.
constexpr Fixed kCatchUpSeconds = 1.5_fx;
// A squad's pace, as a share of top speed. The rest is for those who must catch up.
constexpr Fixed kCruisingShare = 0.9_fx;
constexpr Fixed kInPlace = 0.15_fx;
// How far one who has arrived lets itself be moved before it walks back.
constexpr Fixed kSlack = 0.6_fx;
constexpr Fixed kFightingSlack = 1.8_fx;  // The same in a fight, in places.
constexpr Fixed kJostlingWithin = 8_fx;
constexpr Fixed kStraggling = 4_fx;    // From its place in a squad that waits.
constexpr Fixed kCornerRadius = 5_fx;  // Within which a detour is planned further.
constexpr Fixed kRejoinDistance = 15_fx;
constexpr int32_t kLaneDrift = 100;  // In a second of full pressure.
constexpr uint8_t kPatienceTenths = 10;

}  // namespace

struct Marcher::Member {
  uint32_t row;
  const Unit& unit;
  const Squad& squad;
  const SquadPlan& plan;
  MemberProgress& progress;
  WalkGrid grid;
  Vec2 here;
  Fixed speed;  // Its unit's, less what fatigue takes.

  bool is_backing() const { return plan.order.manoeuvre == Manoeuvre::kFallBack && !squad.routing; }
  Fixed lane() const {
    const Fixed own = progress.lane_share();
    return plan.keeps_right() ? Max(0.6_fx + own * 0.4_fx, 0.2_fx) : own;
  }
  Fixed top_speed() const { return is_backing() ? speed * unit.back_speed : speed; }
  Fixed pace() const {
    const Fixed own = plan.order.pace != 0_fx ? Min(plan.order.pace, speed) : speed;
    const Fixed share = squad.alive > 1 || plan.order.pace != 0_fx ? kCruisingShare : 1_fx;
    return is_backing() ? own * share * unit.back_speed : own * share;
  }
  // Slowing in time to stop on the spot, though it decides only now and then.
  Vec2 Arriving(Vec2 gap, Fixed most) const {
    const Ray way = Split(gap);
    return way.direction * Min(most, Min(way.length, 1000_fx) / (unit.think + 0.3_fx));
  }
};

Marcher::Member Marcher::MemberAt(uint32_t row, const Unit& unit) const {
  const uint16_t squad = parts_.agents.squad[row].index;
  const Fixed tiredness = parts_.tactics.squads[squad].tiredness();
  return {row,
          unit,
          parts_.squads.squads[squad],
          parts_.plans.plans[squad],
          parts_.plans.members[row],
          {parts_.terrain, unit, parts_.agents.team[row]},
          parts_.bodies.position[row],
          unit.speed * Lerp(1_fx, parts_.tired_speed, tiredness)};
}

bool Marcher::March(uint32_t row, const Unit& unit) const {
  Member member = MemberAt(row, unit);
  const Squad& squad = member.squad;
  MemberProgress& progress = member.progress;
  const bool to_fight = squad.order.kind == OrderKind::kAttack && !squad.routing;
  if (member.plan.reserve_rank > 0) {
    parts_.intents.Stand(row, parts_.intents.yaw[row], Stance::kIdle);
    // Stragglers still come up with the rest.
    const Vec2 gap = squad.anchor - member.here +
                     ToWorld(parts_.squads.place[row].offset(), CoarseDirection(squad.facing));
    if (!Within(gap, kStraggling) && member.grid.CanWalk(member.here, member.here + gap))
      Advance(member, member.Arriving(gap, member.top_speed()), true);
    return false;
  }
  if (SetOutEarly(member)) return false;
  if (member.plan.spreading) {
    Halt(member);
    if (HasNeighbourWithin(member, unit.radius * 1.7_fx))
      parts_.intents.Go(row, Split(member.here - squad.centre).direction * (unit.speed / 2));
    return true;
  }
  const std::span<const Station> route = parts_.plans.RouteOf(member.plan);
  if (!route.empty()) {
    FindStation(member, route);
    if (progress.station < route.size() - 1) {
      const std::optional<Vec2> velocity = CorridorVelocity(member, route);
      if (velocity) {
        Advance(member, *velocity, to_fight);
        return false;
      }
      // It may have been carried past the station, so it rejoins well on, and never turns back for
      // it.
      const Fixed rejoin_at = route[progress.station].remaining - kRejoinDistance;
      while (!progress.is_astray() && progress.station + 2U < route.size() &&
             route[progress.station].remaining > rejoin_at)
        ++progress.station;
      return TakeDetour(member, route[progress.station].spine);
    }
  }

  const Vec2 place = PlaceOf(member);
  const Vec2 gap = place - member.here;
  const bool resting = parts_.intents.stance[row] == Stance::kIdle &&
                       (squad.stage != Stage::kMarching || squad.fighting);
  // The ranks behind a fight stand still until there is a whole place to step into.
  const Fixed slack = squad.fighting && to_fight ? squad.spacing * kFightingSlack : kSlack;
  if (Within(gap, resting ? slack : kInPlace)) {
    Halt(member);
    return true;
  }
  if (!Sees(member, place)) return TakeDetour(member, place);
  if (to_fight && squad.fighting && WouldJostle(member, gap)) {
    parts_.intents.Stand(row, parts_.intents.yaw[row], Stance::kIdle);
    return false;
  }
  if (!to_fight && ShouldSettle(member, gap)) {
    parts_.squads.place[row] =
        FormationPlace::From(ToLocal(member.here - squad.goal, Direction(squad.facing)));
    Halt(member);
    return true;
  }
  Advance(member, FormationVelocity(member, gap), to_fight);
  return false;
}

// After a mass order a squad may wait a second or two for its route. It heads for its goal
// meanwhile.
bool Marcher::SetOutEarly(Member& member) const {
  const Squad& squad = member.squad;
  if (squad.stage != Stage::kWaiting || member.plan.rerouting || !Travels(squad) ||
      !squad.order.has_point)
    return false;
  const Ray way = Split(squad.order.point - squad.centre);
  const Vec2 velocity = way.direction * member.pace();
  if (way.length < kRejoinDistance || !member.grid.CanWalk(member.here, member.here + velocity))
    return false;
  Advance(member, velocity, false);
  return true;
}

void Marcher::Close(uint32_t row, const Unit& unit, Vec2 gap) const {
  Member member = MemberAt(row, unit);
  Advance(member, Split(gap).direction * member.speed, true);
}

bool Marcher::IsInGap(uint32_t row) const {
  const SquadPlan& plan = parts_.plans.plans[parts_.agents.squad[row].index];
  const size_t next = parts_.plans.members[row].station;
  if (next >= plan.stations) return false;
  const size_t first = next - std::min<size_t>(next, 3);
  return std::ranges::any_of(
      parts_.plans.RouteOf(plan).subspan(first, next + 1 - first), [&](const Station& station) {
        return plan.IsNarrow(station) &&
               Within(station.spine - parts_.bodies.position[row], kLookAhead);
      });
}

void Marcher::Halt(const Member& member) const {
  member.progress.stalled = 0;
  if (member.progress.wayfinding != Wayfinding::kCutOff)
    member.progress.wayfinding = Wayfinding::kWithSquad;
  parts_.intents.Stand(member.row, member.squad.facing, Stance::kIdle);
}

// A member that is on its way looks only a little ahead. One that is astray must see the whole way,
// or it would walk back into the same dead end.
bool Marcher::Sees(Member& member, Vec2 point) const {
  if (parts_.terrain.is_open()) return true;
  if (!member.progress.is_astray())
    return member.grid.CanWalk(member.here,
                               member.here + ClampLength(point - member.here, kLookAhead));
  if (!member.grid.CanWalk(member.here, point)) return false;
  member.progress.wayfinding = Wayfinding::kWithSquad;
  return true;
}

// Joins a new route at the nearest leg that is in sight, and moves on from each station that it has
// passed.
void Marcher::FindStation(Member& member, std::span<const Station> route) const {
  MemberProgress& progress = member.progress;
  const Fixed lane = member.lane();
  if (progress.station >= route.size()) {
    size_t nearest = 0;
    for (size_t i = 1; i < route.size(); ++i) {
      if (LengthSquared(route[i].PointAt(lane) - member.here) <
          LengthSquared(route[nearest].PointAt(lane) - member.here))
        nearest = i;
    }
    const auto joins_at = [&](size_t i) {
      return member.grid.CanWalk(member.here, route[i].PointAt(lane)) ||
             member.grid.CanWalk(member.here, route[i].spine);
    };
    const bool first_leg =
        Dot(route[0].spine - member.here, route[0].ahead()) > 0_fx && joins_at(0);
    const bool by_nearest =
        !first_leg || (Within(route[nearest].spine - member.here, member.plan.extent + 4_fx) &&
                       joins_at(nearest));
    progress.station = static_cast<uint16_t>(by_nearest ? nearest : 0);
  }

  const Fixed stride = member.unit.speed * member.unit.think;
  for (int hops = 0; hops < 4 && progress.station + 1U < route.size(); ++hops) {
    const Station& station = route[progress.station];
    const Vec2 gap = station.PointAt(lane) - member.here;
    const bool has_passed = Dot(gap, station.ahead()) < stride + station.half_width / 4;
    // From the station itself it goes on whatever it sees, if need be by a detour.
    const Fixed reach = stride + member.unit.radius + 0.2_fx;
    const bool is_at =
        Within(gap, reach) || (has_passed && Within(station.spine - member.here, reach));
    const Vec2 next = route[progress.station + 1].PointAt(lane);
    const auto sees_next = [&] {
      return progress.is_astray() || !Within(gap, member.plan.half_width + 4_fx)
                 ? member.grid.CanWalk(member.here, next)
                 : Sees(member, next);
    };
    if (!is_at && !((has_passed || progress.is_astray()) && sees_next())) break;
    ++progress.station;
    if (progress.is_astray()) progress.wayfinding = Wayfinding::kWithSquad;
  }

  // A place that lies back along the corridor is taken on the way, and not after going to its end.
  const Fixed near = member.plan.extent + 2_fx;
  if (progress.station + 1U < route.size() && route[progress.station].remaining < near &&
      Within(member.squad.goal - member.here, near) &&
      member.grid.CanWalk(member.here, PlaceOf(member))) {
    progress.station = static_cast<uint16_t>(route.size() - 1);
  }
}

// Nothing if the member has lost sight of the corridor.
std::optional<Vec2> Marcher::CorridorVelocity(Member& member,
                                              std::span<const Station> route) const {
  MemberProgress& progress = member.progress;
  const Station& station = route[progress.station];
  Vec2 aim = station.PointAt(member.lane());

  // In a crowd it lets its lane drift the way that it is pressed, so that lanes stop crossing and
  // the stream spreads over the room that there is.
  const Contact& contact = parts_.contacts.of_agent[member.row];
  const bool jostled = (contact.block_x | contact.block_y) != 0;
  if (jostled) {
    const Fixed pressure =
        Clamp(Dot(contact.block(), RightOf(Split(aim - member.here).direction)), -1_fx, 1_fx);
    const Fixed offset = station.shift + station.half_width * progress.lane_share();
    if (pressure < 0_fx ? offset > -station.room_left : offset < station.room_right) {
      const int32_t drift = (pressure * member.unit.think * kLaneDrift).Whole();
      progress.lane = static_cast<int8_t>(std::clamp(progress.lane + drift, -127, 127));
    }
  }

  if (!Sees(member, aim)) {
    // It falls back on the band's middle, and then on the shortest path.
    aim = station.PointAt({});
    if (Within(aim - member.here, 2_fx) || !Sees(member, aim)) aim = station.spine;
    if (!Sees(member, aim)) return std::nullopt;
  }

  // One who has strayed into the oncoming stream's half gets back before it goes on.
  if (member.plan.keeps_right() && progress.station > 0 &&
      station.half_width < member.plan.half_width && station.half_width > member.unit.radius) {
    const Vec2 middle = station.PointAt({});
    const Vec2 ahead = Split(middle - route[progress.station - 1].PointAt({})).direction;
    const Vec2 onward = Split(aim - member.here).direction;
    const Vec2 back = (onward / 4 + RightOf(onward)) * (member.top_speed() / 2);
    const Fixed right = Dot(member.here - middle, RightOf(ahead));
    if (Dot(ahead, onward) > 0.5_fx && right < member.unit.radius * 0.75_fx &&
        right > -member.plan.half_width && MeetsOncomingFriend(member, ahead, kLookAhead / 2) &&
        member.grid.CanWalk(member.here, member.here + back / 2)) {
      return back;
    }
  }

  // In a squeeze the squad must string out, so it keeps its ranks only at full width.
  const SquadPlan& plan = member.plan;
  Fixed speed = plan.order.pace != 0_fx || member.is_backing()
                    ? Min(member.pace() / kCruisingShare, member.top_speed())
                    : member.top_speed();
  if (!jostled && member.squad.alive > 1 && station.half_width * 5 > plan.half_width * 4 &&
      !member.squad.fighting && plan.held_up * 8 < member.squad.alive) {
    const Fixed middle =
        plan.remaining - Scale(plan.speed,
                               std::clamp<int64_t>(parts_.clock.now - plan.measured, 0, 1000),
                               parts_.clock.rate.per_second);
    const Fixed lag =
        Clamp(RemainingOf(route, progress, member.here) - middle + Fixed::Ratio(progress.lead, 2),
              -100_fx, 100_fx);
    speed = Clamp(member.pace() + lag / (kCatchUpSeconds * 2), member.pace() * 0.75_fx,
                  member.top_speed());
  }
  return Split(aim - member.here).direction * speed;
}

// Those who hunt or rout have no formation fitted to the ground, so a place beyond a wall is drawn
// in to the goal.
Vec2 Marcher::PlaceOf(const Member& member) const {
  const Vec2 goal = member.squad.goal;
  const Vec2 offset =
      ToWorld(parts_.squads.place[member.row].offset(), Direction(member.squad.facing));
  if (!(Hunts(member.squad) || member.squad.routing) || parts_.terrain.is_open())
    return parts_.terrain.Confine(goal + offset, member.grid.half_width());
  for (const int32_t share : {1, 2, 4}) {
    const Vec2 place = parts_.terrain.Confine(goal + offset / share, member.grid.half_width());
    if (member.grid.CanWalk(goal, place)) return place;
  }
  return goal;
}

Vec2 Marcher::FormationVelocity(const Member& member, Vec2 gap) const {
  const Squad& squad = member.squad;
  const Fixed top_speed = member.top_speed();
  if (squad.fighting || squad.routing || squad.stage == Stage::kArrived)
    return member.Arriving(gap, top_speed);
  const Vec2 squad_gap = squad.goal - squad.anchor;
  if (!squad.direct || squad.alive == 1 || Within(squad_gap, top_speed))
    return member.Arriving(gap, Within(squad_gap, top_speed) ? top_speed : member.pace());

  // How far it is from its place in the moving formation, along the squad's way and across it.
  const Vec2 way = Split(squad_gap).direction;
  Vec2 lag = ToLocal(gap - squad_gap, way);
  // In a crowd it goes with the stream: shoving sideways or hanging back would hold everyone up.
  const Contact& contact = parts_.contacts.of_agent[member.row];
  if (Dot(contact.block() + contact.push() * 20, RightOf(way)) * (lag.y < 0_fx ? 1 : -1) > 0.05_fx)
    lag.y = {};
  if ((contact.push_x | contact.push_y) != 0) lag.x = Max(lag.x, 0_fx);
  const Vec2 correction =
      Within(lag, kInPlace) ? Vec2{} : ClampSpeed(lag, 100_fx) * (1_fx / kCatchUpSeconds);
  const Fixed pace = member.pace();
  const Vec2 wanted{Clamp(pace + correction.x, pace / 2, top_speed),
                    Clamp(correction.y, -pace * 0.7_fx, pace * 0.7_fx)};
  const Vec2 velocity = ClampLength(ToWorld(wanted, way), top_speed);
  const bool overshoots = Dot(gap, way) < pace;
  if (overshoots || !member.grid.CanWalk(member.here, member.here + velocity))
    return member.Arriving(gap, pace);
  return velocity;
}

// Returns whether the member has got as near as it can.
bool Marcher::TakeDetour(Member& member, Vec2 destination) const {
  MemberProgress& progress = member.progress;
  const Vec2 gap = progress.point() - member.here;
  if (progress.wayfinding == Wayfinding::kDeadEnd &&
      (Within(gap, 0.5_fx) || (progress.stalled >= kPatienceTenths && Within(gap, 20_fx))))
    progress.wayfinding = Wayfinding::kCutOff;
  if (progress.wayfinding == Wayfinding::kCutOff) {
    parts_.detours.Post({member.row, destination});
    Halt(member);
    return true;
  }

  const bool has_path =
      progress.is_astray() && parts_.terrain.IsClear(member.here, progress.point());
  const bool at_corner = progress.wayfinding == Wayfinding::kDetour && Within(gap, kCornerRadius);
  if (!has_path || at_corner || progress.stalled >= kPatienceTenths)
    parts_.detours.Post({member.row, destination});
  if (!has_path) {
    // It has a path by its next thought, and meanwhile slides along whatever is in the way.
    progress.SetPoint(member.here);
    progress.wayfinding = Wayfinding::kDetour;
    Advance(member, member.Arriving(destination - member.here, member.top_speed() / 3), false);
    return false;
  }
  const Vec2 velocity =
      at_corner ? Split(gap).direction * Min(member.top_speed(), Length(gap) / member.unit.think)
                : member.Arriving(gap, member.top_speed());
  Advance(member, velocity, member.squad.order.kind == OrderKind::kAttack && !member.squad.routing);
  return false;
}

bool Marcher::HasNeighbourWithin(const Member& member, Fixed distance) const {
  const auto is_other = [&](const Neighbour& other) { return other.row != member.row; };
  return parts_.index.AnyWithin(member.here, distance, UINT32_MAX, is_other);
}

// Whether a step towards its place would only push into a friend who stands there, behind a fight.
bool Marcher::WouldJostle(const Member& member, Vec2 gap) const {
  if (!Within(gap, kJostlingWithin)) return false;
  const Fixed radius = member.unit.radius;
  const auto stands_there = [&](const Neighbour& other) {
    return other.row != member.row && Within(parts_.bodies.velocity[other.row], 1_fx);
  };
  return parts_.index.AnyWithin(member.here + Split(gap).direction * (radius * 2), radius * 1.5_fx,
                                1U << member.squad.team, stands_there);
}

// A member makes do with where it is if it is stuck near its place, or if another stands there for
// good.
bool Marcher::ShouldSettle(const Member& member, Vec2 gap) const {
  if (member.squad.stage != Stage::kArrived || member.squad.fighting) return false;
  if (member.progress.stalled >= 3 * kPatienceTenths && Within(gap, 10_fx))
    return !HasNeighbourWithin(member, member.unit.radius * 1.7_fx);
  if (!Within(gap, 3_fx)) return false;
  const Vec2 place = member.here + gap;
  const auto stays_there = [&](const Neighbour& other) {
    if (other.row == member.row || parts_.contacts.IsMoving(other.row)) return false;
    return !parts_.contacts.StandsFirm(other.row) &&
           Within(parts_.bodies.velocity[other.row], 0.1_fx);
  };
  return parts_.index.AnyWithin(place, member.unit.radius * 1.1_fx, UINT32_MAX, stays_there) &&
         !HasNeighbourWithin(member, member.unit.radius * 1.9_fx);
}

// Whether an enemy, or a friend who stands firm, is a step away in a direction.
bool Marcher::IsBarred(const Member& member, Vec2 way) const {
  const Fixed radius = member.unit.radius;
  const Vec2 step = member.here + way * (radius + 0.6_fx);
  const auto bars = [&](const Neighbour& other) {
    return other.row != member.row &&
           (other.team != member.squad.team || parts_.contacts.StandsFirm(other.row));
  };
  return parts_.index.AnyWithin(step, radius + 0.3_fx, UINT32_MAX, bars);
}

bool Marcher::MeetsOncomingFriend(const Member& member, Vec2 way, Fixed reach) const {
  const auto comes_towards = [&](const Neighbour& other) {
    return other.row != member.row && parts_.contacts.IsMoving(other.row) &&
           Dot(parts_.contacts.HeadingOf(other.row), way) < -0.5_fx;
  };
  return parts_.index.AnyWithin(member.here + way * 0.8_fx, member.unit.radius + reach,
                                1U << member.squad.team, comes_towards);
}

void Marcher::Advance(Member& member, Vec2 velocity, bool to_fight) const {
  MemberProgress& progress = member.progress;
  Intents& intents = parts_.intents;
  const uint32_t row = member.row;
  const bool was_queuing = intents.stance[row] == Stance::kQueuing;
  const auto go = [&](Vec2 wanted) {
    intents.Go(row, wanted);
    if (member.is_backing()) intents.yaw[row] = member.squad.facing;
  };

  const Vec2 actual = parts_.bodies.velocity[row];
  const int64_t headway =
      int64_t{actual.x.raw} * velocity.x.raw + int64_t{actual.y.raw} * velocity.y.raw;
  const int32_t tenths = std::max(1, (member.unit.think * 10 + 0.5_fx).Whole());
  const bool is_slow = headway * 4 < LengthSquared(velocity);
  progress.stalled = static_cast<uint8_t>(
      std::clamp(is_slow ? progress.stalled + tenths
                         : std::min<int32_t>(progress.stalled, 2 * kPatienceTenths) - 2 * tenths,
                 0, 255));

  const Contact& contact = parts_.contacts.of_agent[row];
  const bool skirting = progress.wayfinding == Wayfinding::kSkirting;
  if (!skirting && (contact.block_x | contact.block_y) == 0) return go(velocity);

  const Ray way = Split(velocity);
  const bool blocked = Dot(contact.block(), way.direction) < -0.6_fx;
  if (progress.stalled >= kPatienceTenths / 2 && !was_queuing &&
      MeetsOncomingFriend(member, way.direction, 0.5_fx)) {
    const Vec2 aside = RightOf(way.direction) + way.direction / 2;
    if (member.grid.CanWalk(member.here, member.here + aside * (member.unit.radius * 1.5_fx)))
      return go(aside * (way.length * 0.8_fx));
  }
  const auto queue = [&] { intents.Stand(row, AngleOf(velocity), Stance::kQueuing); };
  const uint8_t flanks =
      to_fight ? member.plan.open_flanks : SquadPlan::kLeftOpen | SquadPlan::kRightOpen;
  if (to_fight && blocked && flanks == 0 && !skirting) {
    // Behind a friend who is walking, it only has to slow down.
    return was_queuing || IsBarred(member, way.direction) ? queue() : go(velocity);
  }
  if (!skirting && (!blocked || (!to_fight && progress.stalled < kPatienceTenths)))
    return go(velocity);
  if (skirting) progress.wayfinding = Wayfinding::kWithSquad;
  if (!IsBarred(member, way.direction)) return go(velocity);

  // It tries the side of the formation that it is on, and each side in turn if it gets nowhere.
  const int32_t own_side = parts_.squads.place[row].right + progress.lane >= 0 ? 1 : -1;
  const int32_t first_side = !to_fight && progress.stalled >= 200 ? -own_side : own_side;
  for (const int32_t side : {first_side, -first_side}) {
    if ((flanks & (side < 0 ? SquadPlan::kLeftOpen : SquadPlan::kRightOpen)) == 0 ||
        progress.stalled < kPatienceTenths)
      continue;
    const Vec2 aside = RightOf(way.direction) * side;
    if (!member.grid.CanWalk(member.here, member.here + aside * (member.unit.radius + 1_fx)))
      continue;
    if (IsBarred(member, aside)) break;
    if (!progress.is_astray()) progress.wayfinding = Wayfinding::kSkirting;
    return go(aside * Min(member.top_speed() * 0.7_fx, way.length));
  }
  to_fight ? queue() : go(velocity);
}

}  // namespace phalanx
