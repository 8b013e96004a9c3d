#include "sim/commander/deployment.h"

namespace phalanx {
namespace {

constexpr Fixed kLookAlongWay = 50_fx;
constexpr Fixed kRoomStep = 2_fx;
constexpr Fixed kWidestWing = 400_fx;
constexpr Fixed kGapBetweenSquads = 1_fx;
constexpr Fixed kGapBetweenLines = 3_fx;
constexpr Fixed kHeadingSmoothing = 0.1_fx;
constexpr Fixed kLastWheelDistance = 50_fx;
constexpr Fixed kNearestHalt = 15_fx;
constexpr Fixed kLongestHalt = 20_fx;  // Seconds, for the army to come up with its line.
// The metres that it would walk for a metre of height, and for a metre of frontage that it lacks.
constexpr Fixed kWalkForHeight = 8_fx;
constexpr Fixed kWalkForRoom = 1_fx;

Vec2 PointAlong(std::span<const Vec2> way, Fixed metres) {
  for (size_t i = 1; i < way.size(); ++i) {
    const Ray leg = Split(way[i] - way[i - 1]);
    if (metres < leg.length) return way[i - 1] + leg.direction * metres;
    metres -= leg.length;
  }
  return way.back();
}

// Towards the furthest point of the way that is in plain view.
Vec2 WayAhead(const Commander& commander) {
  const std::span<const Vec2> way = commander.way_to_enemy();
  Fixed metres = commander.context.terrain.is_open() ? kMaxMapSize : kLookAlongWay;
  while (metres > 5_fx && !commander.grid().CanWalk(way[0], PointAlong(way, metres)))
    metres -= 5_fx;
  const Vec2 ahead = Split(PointAlong(way, metres) - way[0]).direction;
  return ahead != Vec2{} ? ahead : Direction(commander.plan.facing);
}

// The metres of free ground from a point, up to `most`.
Fixed RoomTowards(const Commander& commander, Vec2 from, Vec2 way, Fixed most) {
  Fixed room;
  for (Vec2 at = from; room < most; room += kRoomStep, at += way * kRoomStep) {
    const Vec2 next = at + way * kRoomStep;
    if (next != commander.context.terrain.Confine(next) || !commander.grid().CanWalk(at, next))
      break;
  }
  return room;
}

// The stretch of a line's ground that is free, in metres to the right of its middle.
struct Frontage {
  Fixed left, right;
  Fixed width() const { return right - left; }
};

Frontage FrontageAt(const Commander& commander, Vec2 at, Vec2 ahead, Fixed half) {
  return {-RoomTowards(commander, at, -RightOf(ahead), half),
          RoomTowards(commander, at, RightOf(ahead), half)};
}

Vec2 BestGroundNear(const Commander& commander, Vec2 at, Vec2 ahead, Fixed radius, Fixed wanted) {
  const Terrain& terrain = commander.context.terrain;
  const auto worth = [&](Vec2 point) {
    return terrain.GroundAt(point) * kWalkForHeight - Length(point - at) +
           Min(FrontageAt(commander, point, ahead, wanted).width(), wanted) * kWalkForRoom;
  };
  Vec2 best = at;
  Fixed most = worth(at);
  for (int32_t i = 0; radius > 0_fx && i < 24; ++i) {
    const Vec2 point = at + ToWorld(Direction(Angle::FromRaw(i * Angle::kTurn / 8)), ahead) *
                                (radius * (i / 8 + 1) / 3);
    if (point != terrain.Confine(point) || !commander.grid().CanWalk(at, point)) continue;
    if (const Fixed value = worth(point); value > most) {
      best = point;
      most = value;
    }
  }
  return best;
}

// Lays squads out in lines, one behind another, and orders those that are free to their places.
class LineDrafter {
 public:
  LineDrafter(Commander& commander, Frontage frontage, Fixed pace)
      : commander_(commander),
        ahead_(Direction(commander.plan.facing)),
        frontage_(frontage),
        pace_(pace) {}

  // The squads keep their order from left to right, so that none has to cross another.
  void AddLines(Role role, int32_t ranks) {
    std::vector<Troop*> troops =
        Sorted(role, [&](const Troop& troop) { return -LocalOf(troop).x; });
    for (std::span<Troop*> rest = troops; !rest.empty();) {
      Fixed width = WidthOf(*rest[0], ranks);
      size_t count = 1;
      for (; count < rest.size() && width + WidthOf(*rest[count], ranks) <= frontage_.width();
           ++count)
        width += WidthOf(*rest[count], ranks);
      AddLine(rest.first(count), ranks, width);
      rest = rest.subspan(count);
    }
  }

  // Each goes to the nearer end of the front line, if there is room, and otherwise behind all.
  void AddWings(Role role, int32_t ranks) {
    const std::vector<Troop*> troops =
        Sorted(role, [&](const Troop& troop) { return Abs(LocalOf(troop).y); });
    for (Troop* troop : troops) {
      const Fixed width = WidthOf(*troop, ranks) + kGapBetweenLines;
      const bool fits_left = taken_.left - width >= frontage_.left;
      const bool fits_right = taken_.right + width <= frontage_.right;
      if (!fits_left && !fits_right) {
        AddLine({&troop, 1}, ranks, WidthOf(*troop, ranks));
      } else if (fits_right && (!fits_left || PrefersRight(*troop))) {
        Place(*troop, ranks, {-kWingSetBack, taken_.right + width / 2});
        taken_.right += width;
      } else {
        Place(*troop, ranks, {-kWingSetBack, taken_.left - width / 2});
        taken_.left -= width;
      }
    }
  }

 private:
  static constexpr Fixed kWingSetBack = 22_fx;

  // Where a squad is going, if that is a place in a line, and otherwise where it is.
  Vec2 LocalOf(const Troop& troop) const {
    const Squad& squad = commander_.SquadOf(troop);
    const SquadPlan& plan = commander_.context.plans.plans[troop.number];
    const Vec2 at = plan.sortie != Sortie::kNone           ? plan.post
                    : squad.order.kind == OrderKind::kMove ? squad.order.point
                                                           : squad.centre;
    return ToLocal(at - commander_.plan.line, ahead_);
  }

  // It keeps to its own side or, from the middle, goes to the side on which no ally stands.
  bool PrefersRight(const Troop& troop) const {
    if (const Fixed own = LocalOf(troop).y; Abs(own) > kWingSetBack) return own > 0_fx;
    const Squad& squad = commander_.SquadOf(troop);
    int64_t allies = 0;
    for (const Squad& other : commander_.context.squads.squads) {
      if (other.team == squad.team && other.slot != squad.slot)
        allies += int64_t{ToLocal(other.centre - commander_.plan.line, ahead_).y.raw} * other.alive;
    }
    return allies != 0 ? allies < 0 : taken_.left + taken_.right <= 0_fx;
  }

  static void SortBy(std::span<Troop*> troops, const auto& key) {
    const std::vector<Troop*> unsorted(troops.begin(), troops.end());
    std::vector<uint64_t> keys(troops.size());
    for (size_t i = 0; i < keys.size(); ++i)
      keys[i] = static_cast<uint64_t>(int64_t{key(*troops[i]).raw} - INT32_MIN) << 32 | i;
    std::sort(keys.begin(), keys.end());
    for (size_t i = 0; i < keys.size(); ++i) troops[i] = unsorted[keys[i] & UINT32_MAX];
  }

  std::vector<Troop*> Sorted(Role role, const auto& key) const {
    std::vector<Troop*> troops;
    for (Troop& troop : commander_.troops()) {
      if (troop.role == role) troops.push_back(&troop);
    }
    SortBy(troops, key);
    return troops;
  }

  Fixed SpacingOf(const Troop& troop) const {
    return Clamp(commander_.SquadOf(troop).spacing, 0.2_fx, 8_fx);
  }

  int32_t FilesOf(const Troop& troop, int32_t ranks) const {
    const int32_t most = std::max((frontage_.width() / SpacingOf(troop)).Whole() - 1, 4);
    const int32_t alive = commander_.SquadOf(troop).alive;
    return std::min(std::max((alive + ranks - 1) / ranks, std::min(alive, 6)), most);
  }

  Fixed WidthOf(const Troop& troop, int32_t ranks) const {
    return SpacingOf(troop) * FilesOf(troop, ranks) + kGapBetweenSquads;
  }

  // `front` is the middle of its front rank. Returns its depth.
  Fixed Place(Troop& troop, int32_t ranks, Vec2 front) const {
    const int32_t files = FilesOf(troop, ranks);
    const Fixed depth = SpacingOf(troop) * ((commander_.SquadOf(troop).alive + files - 1) / files);
    if (!troop.ordered) {
      commander_.Move(troop, commander_.plan.line + ToWorld(front - Vec2{depth / 2, {}}, ahead_),
                      commander_.plan.facing, static_cast<uint16_t>(files), pace_);
    }
    return depth;
  }

  void AddLine(std::span<Troop*> troops, int32_t ranks, Fixed width) {
    SortBy(troops, [&](const Troop& troop) { return LocalOf(troop).y; });
    Fixed edge = Max(Min(-width / 2, frontage_.right - width), frontage_.left);
    if (behind_ == 0_fx) taken_ = {edge, edge + width};
    Fixed depth;
    for (Troop* troop : troops) {
      depth = Max(depth, Place(*troop, ranks, {-behind_, edge + WidthOf(*troop, ranks) / 2}));
      edge += WidthOf(*troop, ranks);
    }
    behind_ = Min(behind_ + depth + kGapBetweenLines, kMaxMapSize);
  }

  Commander& commander_;
  Vec2 ahead_;
  Frontage frontage_;
  Fixed pace_;
  Frontage taken_;  // By the front line.
  Fixed behind_;    // From the front to the next line.
};

// Whether most of the army is near where it was sent.
bool HasComeUp(Commander& commander) {
  int32_t balance = 0;
  commander.ForEachFree(Role::kAll, [&](const Troop& troop) {
    const Squad& squad = commander.SquadOf(troop);
    const bool near = squad.order.kind == OrderKind::kMove &&
                      (squad.stage == Stage::kArrived || Within(squad.goal - squad.centre, 10_fx));
    balance += near ? squad.alive : -3 * squad.alive;
  });
  const Clock clock = commander.context.clock;
  return balance > 0 || clock.now - commander.plan.placed > clock.rate.Ticks(kLongestHalt);
}

}  // namespace

bool FormLine(Commander& commander, const LineOrder& order) {
  if (commander.way_to_enemy().empty()) return false;
  BattlePlan& plan = commander.plan;
  uint32_t foot = 0;
  for (const Troop& troop : commander.troops())
    foot += troop.role == Role::kFoot ? commander.SquadOf(troop).alive : 0;
  // A line more than a hundred times as long as it is deep would take too long to form.
  const int32_t ranks = std::max(order.ranks, static_cast<int32_t>(Sqrt(foot / 100)));
  Fixed wanted;
  Fixed slowest = kMaxSpeed;
  for (const Troop& troop : commander.troops()) {
    const Squad& squad = commander.SquadOf(troop);
    slowest = Min(slowest, commander.context.pack.units[squad.unit].speed);
    if (troop.role == Role::kFoot)
      wanted = Min(wanted + Min(squad.spacing, 3_fx) * (squad.alive / ranks), kWidestWing * 2);
  }

  const Fixed step =
      Min(order.advance, Min(LengthOf(commander.way_to_enemy()), kLongestRoute) - kNearestHalt);
  if (order.advance > 0_fx && step < kRoomStep) return false;
  const bool advances = plan.has_line && step > 0_fx && HasComeUp(commander);
  if (!plan.has_line || advances) {
    const Vec2 at = advances ? PointAlong(commander.way_to_enemy(), step) : plan.line;
    // What it goes aside for must not undo an advance.
    const Fixed radius = advances ? Min(order.high_ground, step / 2) : order.high_ground;
    commander.MoveLine(BestGroundNear(commander, at, WayAhead(commander), radius, wanted));
    if (commander.way_to_enemy().empty()) return false;
  }
  // A long line is slow to wheel, so it follows only a lasting change, and none at the last moment.
  const bool is_new = plan.placed == commander.context.clock.now;
  plan.heading += (WayAhead(commander) - plan.heading) * (is_new ? 1_fx : kHeadingSmoothing);
  const Angle facing = AngleOf(plan.heading);
  const int32_t turn = std::abs(TurnBetween(plan.facing, facing));
  const bool has_time = LengthOf(commander.way_to_enemy()) > kLastWheelDistance;
  if (is_new || turn > Angle::kTurn / (has_time ? 10 : 5)) plan.facing = facing;

  LineDrafter drafter(
      commander,
      FrontageAt(commander, plan.line, Direction(plan.facing), Min(wanted + 50_fx, kWidestWing)),
      order.advance > 0_fx ? slowest : 0_fx);
  drafter.AddLines(Role::kFoot, ranks);
  drafter.AddLines(Role::kShooters, ranks);
  drafter.AddLines(Role::kReserve, ranks * 2);
  drafter.AddWings(Role::kHorse, ranks);
  return true;
}

void KeepReserve(Commander& commander, Fixed share) {
  int64_t spare = 0;
  for (const Troop& troop : commander.troops())
    spare += troop.role == Role::kFoot ? int64_t{share.raw} * commander.SquadOf(troop).size : 0;
  for (auto troop = commander.troops().rbegin(); troop != commander.troops().rend(); ++troop) {
    const Squad& squad = commander.SquadOf(*troop);
    const int64_t size = int64_t{squad.size} * Fixed::kOne;
    if (troop->role != Role::kFoot || commander.context.pack.units[squad.unit].brace > 0_fx ||
        size > spare + size / 4)
      continue;
    troop->role = Role::kReserve;
    spare -= size;
  }
}

}  // namespace phalanx
