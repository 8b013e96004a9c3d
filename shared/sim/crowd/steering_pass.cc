// Most of a battle stands still. So the agents who move are packed into lines, each step of the
// arithmetic is done for a whole vector of them at once, and the results are written back.

#include "sim/crowd/steering_pass.h"

#include <bit>

#include "math/lanewise.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/core/selection.h"
#include "sim/crowd/contacts.h"
#include "sim/crowd/ground_speed.h"
#include "sim/nav/walk_grid.h"
#include "state/wide.h"

namespace phalanx {
namespace {

constexpr size_t kMostMovers = 256;  // In a group, which is then small enough for the first cache.
constexpr size_t kMoversInVector = 16;

// A group's values, as they are copied from and to the columns.
struct Movers {
  using Pair = std::array<int32_t, 2>;

  size_t size;  // Rounded up to whole vectors, so that no loop ends one agent at a time.
  alignas(64) std::array<Pair, kMostMovers> position, velocity, wanted, contact;
};

// What the steps hand on to each other. clang vectorises only if it is an object of its own.
struct MoverLines {
  using Line = std::array<int32_t, kMostMovers>;

  alignas(64) Line velocity_x, velocity_y, push_x, push_y, block_x, block_y;
  Line near_wall;  // In the sign bit.
  Line needs_full_step;
};

[[gnu::always_inline]] inline void TurnAll(int32_t steps, size_t size, const Angle* wanted,
                                           Angle* __restrict yaws) {
  const auto most = static_cast<int16_t>(std::min<int32_t>(steps, INT16_MAX));
  const auto least = static_cast<int16_t>(std::max<int32_t>(-steps, INT16_MIN));
  for (size_t i = 0; i < size; ++i) {
    const auto turn = static_cast<int16_t>(wanted[i].raw - yaws[i].raw);
    yaws[i].raw = static_cast<uint16_t>(yaws[i].raw + std::min(std::max(turn, least), most));
  }
}

Vec2 WantedVelocityOf(const SteeringParts& parts, const Bodies& bodies, uint32_t row) {
  if (bodies.airborne[row] != 0) return bodies.velocity[row];
  if ((parts.agents.status[row] & (status::kRooted | status::kBusy)) != 0) return {};
  Vec2 wanted = parts.intents.velocity[row];
  for (const int8_t percent : {parts.intents.haste[row], parts.ground.percent[row]}) {
    if (percent != 0) wanted = ClampSpeed(wanted * Fixed::Ratio(100 + percent, 100), kMaxSpeed);
  }
  return wanted;
}

[[gnu::always_inline]] inline void UnpackContacts(const Movers& movers, MoverLines& lines) {
  for (size_t i = 0, size = movers.size; i < size; ++i) {
    const int32_t push = movers.contact[i][0];
    const int32_t block = movers.contact[i][1];
    lines.push_x[i] = (push << 16 >> 16) * Contact{1}.push().x.raw;
    lines.push_y[i] = (push >> 16) * Contact{1}.push().x.raw;
    lines.block_x[i] = (block << 16 >> 16) * Contact{0, 0, 1}.block().x.raw;
    lines.block_y[i] = (block >> 16) * Contact{0, 0, 1}.block().x.raw;
  }
}

// `gain` is the most that a velocity may change.
[[gnu::always_inline]] inline void GainAll(Fixed gain, const Movers& movers, MoverLines& lines) {
  for (size_t i = 0, size = movers.size; i < size; ++i) {
    const int32_t x = movers.wanted[i][0] - movers.velocity[i][0];
    const int32_t y = movers.wanted[i][1] - movers.velocity[i][1];
    const RoughRay change = SplitRoughly({{x}, {y}});
    const Vec2 step = Along(gain, change.way);
    lines.velocity_x[i] = movers.velocity[i][0] + (change.length.raw <= gain.raw ? x : step.x.raw);
    lines.velocity_y[i] = movers.velocity[i][1] + (change.length.raw <= gain.raw ? y : step.y.raw);
  }
}

[[gnu::always_inline]] inline void YieldAll(Fixed top_speed, const Movers& movers,
                                            MoverLines& lines) {
  for (size_t i = 0, size = movers.size; i < size; ++i) {
    const RoughRay block = SplitRoughly({{lines.block_x[i]}, {lines.block_y[i]}});
    const Vec2 velocity{{lines.velocity_x[i]}, {lines.velocity_y[i]}};
    const Fixed allowed = Along(top_speed, std::max(Fixed::kOne - block.length.raw, 0) >> 2);
    const Fixed excess{std::max((-Dot(velocity, block.way) - allowed).raw, 0)};
    const Vec2 slowed = ClampSpeed(velocity + Along(excess, block.way), kMaxSpeed);
    lines.velocity_x[i] = slowed.x.raw;
    lines.velocity_y[i] = slowed.y.raw;
  }
}

// What a step must keep to, for it to need no test against the ground.
struct PlainStep {
  uint32_t inverse_rate;
  int32_t longest;       // On each axis, as is the next.
  int32_t longest_push;  // It needs no limiting.
  Vec2 far;

  PlainStep(const Terrain& terrain, TickRate rate)
      : inverse_rate(static_cast<uint32_t>((uint64_t{1} << 35) / rate.per_second + 1)),
        longest(!terrain.is_level() ? -1
                : terrain.is_open() ? kMaxMapSize.raw
                                    : terrain.cell_size().raw / 2),
        longest_push((kFastestPush / rate.per_second).raw * 11 / 16),
        far(terrain.size() - Vec2{kMaxRadius, kMaxRadius}) {}

  // The same as dividing by the tick rate, for any speed up to kMaxSpeed.
  int32_t ShareOf(Fixed speed) const {
    const uint64_t product = uint64_t{static_cast<uint32_t>(Magnitude(speed.raw))} * inverse_rate;
    return WithSignOf(speed.raw, static_cast<int32_t>(static_cast<uint32_t>(product >> 32) >> 3));
  }
};

[[gnu::always_inline]] inline void FindWalls(const Terrain& terrain, int32_t least_clearance,
                                             const Movers& movers, MoverLines& lines) {
  if (terrain.is_open()) return lines.near_wall.fill(0);
  MoverLines::Line columns;
  MoverLines::Line rows;
  for (size_t i = 0, size = movers.size; i < size; ++i) {
    const Cell cell = terrain.CellAt({{movers.position[i][0]}, {movers.position[i][1]}});
    columns[i] = cell.x;
    rows[i] = cell.y;
  }
  for (size_t i = 0, size = movers.size; i < size; ++i)
    lines.near_wall[i] = terrain.ClearanceOf({columns[i], rows[i]}) - least_clearance;
}

[[gnu::always_inline]] inline void WalkAll(const PlainStep plain, Movers& movers,
                                           MoverLines& lines) {
  for (size_t i = 0, size = movers.size; i < size; ++i) {
    Movers::Pair& position = movers.position[i];
    const Vec2 push{{lines.push_x[i]}, {lines.push_y[i]}};
    const Vec2 velocity{{lines.velocity_x[i]}, {lines.velocity_y[i]}};
    const int32_t step_x = plain.ShareOf(velocity.x) + push.x.raw;
    const int32_t step_y = plain.ShareOf(velocity.y) + push.y.raw;
    const int32_t x = position[0] + step_x;
    const int32_t y = position[1] + step_y;
    const int32_t beyond =  // In the sign bit.
        (std::min(x, y) - kMaxRadius.raw) | (plain.far.x.raw - x) | (plain.far.y.raw - y) |
        (plain.longest_push - std::max(Magnitude(push.x.raw), Magnitude(push.y.raw))) |
        (plain.longest - std::max(Magnitude(step_x), Magnitude(step_y))) | lines.near_wall[i];
    const int32_t moves = velocity.x.raw | velocity.y.raw | push.x.raw | push.y.raw;
    const int32_t full = (lines.needs_full_step[i] | (moves & beyond >> 31)) != 0 ? 1 : 0;
    lines.needs_full_step[i] = full;
    movers.velocity[i][0] = velocity.x.raw;
    movers.velocity[i][1] = velocity.y.raw;
    position[0] += step_x & (full - 1);
    position[1] += step_y & (full - 1);
  }
}

void SteerRun(const SteeringParts& parts, const Unit& unit, AgentRange run, Bodies& bodies,
              FullSteps& full_steps) {
  const TickRate rate = parts.rate;
  TurnAll(unit.turn_rate.raw / (360 * rate.per_second), run.last - run.first,
          &parts.intents.yaw[run.first], &bodies.yaw[run.first]);

  Vec2* positions = bodies.position.data();
  Vec2* velocities = bodies.velocity.data();
  const Vec2* wanted = parts.intents.velocity.data();
  const Contact* contacts = parts.contacts.of_agent.data();
  const Selection moving(run, [&](size_t row) {
    return std::bit_cast<uint64_t>(velocities[row]) | std::bit_cast<uint64_t>(wanted[row]) |
           (std::bit_cast<uint64_t>(contacts[row]) & UINT32_MAX);
  });
  if (moving.size() == 0) return;

  const Terrain& terrain = parts.terrain;
  const PlainStep plain(terrain, rate);
  const int32_t span = WalkGrid(terrain, unit).span();
  const int32_t least_clearance = span == 1 ? 2 : span + 3;
  std::array<uint8_t, AgentRange::kSize> unusual;  // Those who do not simply want their intent.
  for (size_t row = run.first, base = row / AgentRange::kSize * AgentRange::kSize; row < run.last;
       ++row) {
    unusual[row - base] = static_cast<uint8_t>(
        (parts.agents.status[row] & (status::kRooted | status::kBusy)) | bodies.airborne[row] |
        parts.intents.haste[row] | parts.ground.percent[row]);
  }
  using Pair = Movers::Pair;
  Movers movers;
  MoverLines lines;
  for (size_t first = 0; first < moving.size(); first += kMostMovers) {
    const std::span rows(moving.begin() + first, std::min(moving.size() - first, kMostMovers));
    movers.size = (rows.size() + kMoversInVector - 1) / kMoversInVector * kMoversInVector;
    for (size_t i = 0, size = movers.size; i < size; ++i) {
      const uint32_t row = rows[std::min(i, rows.size() - 1)];
      movers.position[i] = std::bit_cast<Pair>(positions[row]);
      movers.velocity[i] = std::bit_cast<Pair>(velocities[row]);
      movers.wanted[i] = std::bit_cast<Pair>(wanted[row]);
      movers.contact[i] = std::bit_cast<Pair>(contacts[row]);
      lines.needs_full_step[i] = full_steps[row % AgentRange::kSize];
      if (unusual[row % AgentRange::kSize] != 0) [[unlikely]] {
        movers.wanted[i] = std::bit_cast<Pair>(WantedVelocityOf(parts, bodies, row));
      }
    }
    FindWalls(terrain, least_clearance, movers, lines);
    UnpackContacts(movers, lines);
    GainAll(unit.acceleration / rate.per_second, movers, lines);
    YieldAll(unit.speed, movers, lines);
    WalkAll(plain, movers, lines);
    for (size_t i = 0; i < rows.size(); ++i) {
      const uint32_t row = rows[i];
      positions[row] = std::bit_cast<Vec2>(movers.position[i]);
      velocities[row] = std::bit_cast<Vec2>(movers.velocity[i]);
      full_steps[row % AgentRange::kSize] = static_cast<uint8_t>(lines.needs_full_step[i]);
    }
  }
}

}  // namespace

void SteerAgents(const SteeringParts& parts, const Unit& unit, AgentRange run, Bodies& bodies,
                 FullSteps& full_steps) {
  kWidest<&SteerRun>(parts, unit, run, bodies, full_steps);
}

}  // namespace phalanx
