#include "sim/legacy/formation.h"

#include <algorithm>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/nav/terrain.h"

namespace phalanx::legacy {
namespace {

constexpr uint32_t kColumnWidth = 4;
// Seconds in which a member means to close the gap to its place in a moving formation.
constexpr Fixed kDressingTime = 1.5_fx;
// The squad's pace, as a share of top speed. The rest is for those who must catch up.
constexpr Fixed kCruise = 0.9_fx;
constexpr Fixed kLongShot = 120_fx;
constexpr Fixed kParted = 3_fx;
constexpr Fixed kCloseEnough = 0.15_fx;
// How far one who has arrived lets itself be moved before it walks back.
constexpr Fixed kLeash = 1.5_fx;

uint32_t RankWidth(const Squad& squad, uint32_t rank, uint32_t alive) {
  if (squad.formation == Formation::kWedge) return 2 * rank + 1;
  if (squad.formation == Formation::kColumn) return kColumnWidth;
  // A line that has lost most of its depth closes up.
  return std::min<uint32_t>(squad.width, squad.size <= 2 * squad.width ? alive : (alive + 1) / 2);
}

// Sorts as the value does, and by member among equals.
uint64_t SortKey(Fixed value, uint64_t member) {
  return static_cast<uint64_t>(int64_t{value.raw} - INT32_MIN) << 16 | (member & UINT16_MAX);
}

}  // namespace

void AssignFormationPlaces(const Agents& agents, const Bodies& bodies, const Squad& squad,
                           Column<FormationPlace>& places) {
  const Vec2 ahead = Direction(squad.facing);
  const Fixed spacing = squad.formation == Formation::kLoose ? squad.spacing * 2 : squad.spacing;
  const auto local = [&](uint64_t key) {
    return ToLocal(bodies.position[squad.first + (key & UINT16_MAX)] - squad.centre, ahead);
  };
  std::array<uint64_t, kMaxSquadSize> keys;
  uint32_t alive = 0;
  for (uint32_t member = 0; member < squad.size; ++member) {
    if (agents.IsAlive(squad.first + member)) keys[alive++] = SortKey(-local(member).x, member);
  }
  if (alive == 0) return;
  std::sort(keys.begin(), keys.begin() + alive);

  int64_t depth = 0;  // Ranks summed over members, so that the origin is the formation's middle.
  for (uint32_t rank = 0, done = 0; done < alive; done += RankWidth(squad, rank++, alive)) {
    depth += int64_t{rank} * std::min(RankWidth(squad, rank, alive), alive - done);
  }
  for (uint32_t rank = 0, done = 0; done < alive; done += RankWidth(squad, rank++, alive)) {
    const std::span<uint64_t> abreast(&keys[done],
                                      std::min(RankWidth(squad, rank, alive), alive - done));
    for (uint64_t& key : abreast) key = SortKey(local(key).y, key);
    std::sort(abreast.begin(), abreast.end());
    const Fixed forward = Scale(spacing, depth - int64_t{rank} * alive, alive);
    for (int64_t file = 0; const uint64_t key : abreast) {
      const Fixed right = Scale(spacing, 2 * file++ + 1 - std::ssize(abreast), 2);
      places[squad.first + (key & UINT16_MAX)] = FormationPlace::From({forward, right});
    }
  }
}

std::optional<Vec2> MarchVelocity(const Terrain& terrain, const Squad& squad, Vec2 position,
                                  FormationPlace place, Fixed top_speed, Fixed think_seconds) {
  const Vec2 offset = ToWorld(place.offset(), Direction(squad.facing));
  const Vec2 destination = terrain.Confine(squad.goal + offset, 0.5_fx);
  const Vec2 gap = destination - position;
  if (Within(gap, squad.stage == Stage::kMarching ? kCloseEnough : kLeash)) return Vec2{};
  // Far from its place, a member has little hope of a straight way that its squad does not have.
  if (!squad.direct && !Within(gap, kLongShot)) return std::nullopt;
  if (!terrain.IsClear(position, destination)) {
    // If its place is in a wall or beyond one, anywhere as near to the goal will do.
    const bool near =
        squad.stage == Stage::kArrived && Within(position - squad.goal, Length(offset) + kLeash);
    if (near && terrain.IsClear(position, squad.goal) && !terrain.IsClear(squad.goal, destination))
      return Vec2{};
    return std::nullopt;
  }

  // Slowing in time to stop on the spot, though it decides only now and then.
  const Ray way = Split(gap);
  const Fixed speed = Min(top_speed, way.length / (think_seconds + 0.3_fx));
  const Ray squad_way = Split(squad.goal - squad.anchor);
  const bool in_formation = squad.direct && !squad.fighting && squad.stage == Stage::kMarching &&
                            squad.alive > 1 && squad_way.length > top_speed;
  if (!in_formation) return way.direction * speed;

  const Vec2 lag = squad.anchor + offset - position;
  // Among walls, one who is far out of place has been parted from the rest, and does not wait.
  const bool parted = !terrain.is_open() && !Within(lag, kParted);
  if (parted || !terrain.IsClear(position, position + lag + squad_way.direction * top_speed))
    return way.direction * speed;
  const Vec2 dressing = Within(lag, kCloseEnough)
                            ? Vec2{}
                            : ClampLength(lag * (1_fx / kDressingTime), top_speed * 0.75_fx);
  return ClampLength(squad_way.direction * (top_speed * kCruise) + dressing, top_speed);
}

}  // namespace phalanx::legacy
