#include "sim/crowd/steering_pass.h"

#include "math/lanewise.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/core/selection.h"
#include "sim/crowd/contacts.h"
#include "sim/crowd/ground_speed.h"
#include "state/wide.h"

// Each pass lines up those who need it, so that the arithmetic is done for eight of them at once.

namespace phalanx {
namespace {

using Line = std::array<int32_t, AgentRange::kSize + 8>;

// Whole groups of eight, so that no loop ends one agent at a time. The spare places are zeroed.
size_t RoundUp(size_t count, std::initializer_list<Line*> lines) {
  for (Line* line : lines) std::fill_n(&(*line)[count], 8, 0);
  return (count + 7) / 8 * 8;
}

void TurnAll(int32_t steps, size_t size, const Angle* wanted, Angle* __restrict yaws) {
  const auto most = static_cast<int16_t>(std::min<int32_t>(steps, INT16_MAX));
  const auto least = static_cast<int16_t>(std::max<int32_t>(-steps, INT16_MIN));
  for (size_t i = 0; i < size; ++i) {
    const auto turn = static_cast<int16_t>(wanted[i].raw - yaws[i].raw);
    yaws[i].raw = static_cast<uint16_t>(yaws[i].raw + std::min(std::max(turn, least), most));
  }
}

// `gain` is the most that a velocity may change.
void GainAll(Fixed gain, AgentRange run, const Agents& agents, const Intents& intents,
             const int8_t* ground, Bodies& bodies) {
  Vec2* velocities = bodies.velocity.data();
  const auto wanted_of = [&](size_t row) {
    const int32_t free = (agents.status[row] & (status::kRooted | status::kBusy)) == 0 ? -1 : 0;
    return Vec2{{intents.velocity[row].x.raw & free}, {intents.velocity[row].y.raw & free}};
  };
  const Selection gaining(run, [&](size_t row) {
    const Vec2 wanted = wanted_of(row);
    return ((wanted.x.raw ^ velocities[row].x.raw) | (wanted.y.raw ^ velocities[row].y.raw) |
            intents.haste[row] | ground[row]) &
           (bodies.airborne[row] == 0 ? -1 : 0);
  });
  Line x;
  Line y;
  size_t count = 0;
  for (const uint32_t row : gaining) {
    Vec2 wanted = wanted_of(row);
    if (intents.haste[row] != 0) [[unlikely]] {
      wanted = ClampSpeed(wanted * Fixed::Ratio(100 + intents.haste[row], 100), kMaxSpeed);
    }
    if (ground[row] != 0) [[unlikely]] {
      wanted = ClampSpeed(wanted * Fixed::Ratio(100 + ground[row], 100), kMaxSpeed);
    }
    x[count] = (wanted.x - velocities[row].x).raw;
    y[count++] = (wanted.y - velocities[row].y).raw;
  }
  for (size_t i = 0, size = RoundUp(count, {&x, &y}); i < size; ++i) {
    const RoughRay change = SplitRoughly({{x[i]}, {y[i]}});
    const Vec2 step = Along(gain, change.way);
    x[i] = change.length.raw <= gain.raw ? x[i] : step.x.raw;
    y[i] = change.length.raw <= gain.raw ? y[i] : step.y.raw;
  }
  for (size_t i = 0; const uint32_t row : gaining) {
    velocities[row] += Vec2{{x[i]}, {y[i]}};
    ++i;
  }
}

void YieldAll(Fixed top_speed, AgentRange run, const Contacts& contacts, Bodies& bodies) {
  Vec2* velocities = bodies.velocity.data();
  const Contact* felt = contacts.of_agent.data();
  const Selection blocked(run, [&](size_t row) {
    return (felt[row].block_x | felt[row].block_y) &
           ((velocities[row].x.raw | velocities[row].y.raw) != 0 ? -1 : 0);
  });
  Line x;
  Line y;
  Line block_x;
  Line block_y;
  size_t count = 0;
  for (const uint32_t row : blocked) {
    x[count] = velocities[row].x.raw;
    y[count] = velocities[row].y.raw;
    block_x[count] = felt[row].block().x.raw;
    block_y[count++] = felt[row].block().y.raw;
  }
  for (size_t i = 0, size = RoundUp(count, {&x, &y, &block_x, &block_y}); i < size; ++i) {
    const RoughRay block = SplitRoughly({{block_x[i]}, {block_y[i]}});
    const Vec2 velocity{{x[i]}, {y[i]}};
    const Fixed allowed = Along(top_speed, std::max(Fixed::kOne - block.length.raw, 0) >> 2);
    const Fixed excess{std::max((-Dot(velocity, block.way) - allowed).raw, 0)};
    const Vec2 slowed = ClampSpeed(velocity + Along(excess, block.way), kMaxSpeed);
    x[i] = slowed.x.raw;
    y[i] = slowed.y.raw;
  }
  for (size_t i = 0; const uint32_t row : blocked) {
    velocities[row] = {{x[i]}, {y[i]}};
    ++i;
  }
}

}  // namespace

PHALANX_WIDE void SteerAgents(const Unit& unit, TickRate rate, AgentRange run, const Agents& agents,
                              const Intents& intents, const Contacts& contacts,
                              const GroundSpeeds& ground, Bodies& bodies) {
  TurnAll(unit.turn_rate.raw / (360 * rate.per_second), run.last - run.first,
          &intents.yaw[run.first], &bodies.yaw[run.first]);
  GainAll(unit.acceleration / rate.per_second, run, agents, intents, ground.percent.data(), bodies);
  YieldAll(unit.speed, run, contacts, bodies);
}

}  // namespace phalanx
