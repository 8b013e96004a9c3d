// Sources that give a speed. Each integrates it exactly, so the tick rate does not change how far
// the agent goes.

#include <algorithm>

#include "sim/core/pack_check.h"
#include "sim/root_motion/sources/source_types.h"

namespace phalanx {
namespace {

constexpr int64_t kQ24 = int64_t{1} << 24;

// The strength curve's integral up to a time within the duration, in Q24 seconds.
int64_t Impulse(const SourceView& view, int64_t time) {
  const int64_t rate = view.pack.rate().per_second;
  const std::span<const CurveKey> curve = view.pack.curve_keys[view.def.strength_curve];
  if (curve.empty()) return time * 256 / rate;
  const int64_t area = Area(curve, Fixed::Ratio(time, view.source.duration)) / 256;
  return area * (view.source.duration / rate) / Fixed::kOne;
}

// How far a speed carries between two times. Both ends are rounded and not the difference, so the
// errors of successive ticks cancel. Past its duration an endless force keeps its last strength.
Fixed Distance(const SourceView& view, Fixed speed, int64_t from, int64_t to) {
  const int64_t duration = view.source.duration;
  int64_t raw = speed.raw * Impulse(view, std::min(to, duration)) / kQ24 -
                speed.raw * Impulse(view, std::min(from, duration)) / kQ24;
  if (to > duration) {
    const Fixed last = speed * Evaluate(view.pack.curve_keys[view.def.strength_curve], 1_fx, 1_fx);
    const int64_t second = view.pack.rate().SubTicks(1_fx);
    const int64_t begin = std::max<int64_t>(from - duration, 0) % second;
    const int64_t end = begin + to - std::max(from, duration);
    raw += last.raw * end / second - last.raw * begin / second;
  }
  return Fixed::FromRaw(raw);
}

Vec3 PushConstantly(const SourceView& view, Vec3 /*position*/, Angle /*yaw*/, int64_t from,
                    int64_t to) {
  const Vec3 velocity = ToWorld(view.def.velocity, view.source.heading);
  return {Distance(view, velocity.x, from, to), Distance(view, velocity.y, from, to),
          velocity.z == 0_fx ? 0_fx : Distance(view, velocity.z, from, to)};
}

// Rounds to the nearest, halves away from zero. Many small steps that were each cut short would add
// up.
Fixed Times(Fixed a, Fixed b) {
  const int64_t product = int64_t{a.raw} * b.raw;
  return Fixed::FromRaw((product + (product < 0 ? -Fixed::kOne : Fixed::kOne) / 2) / Fixed::kOne);
}

// The speed depends on the distance, which the speed changes. So this takes midpoint steps of at
// most 1/120 s at any tick rate.
Vec3 PushRadially(const SourceView& view, Vec3 position, Angle /*yaw*/, int64_t from, int64_t to) {
  const SourceDef& def = view.def;
  const std::span<const CurveKey> falloff = view.pack.curve_keys[def.distance_curve];
  const bool fixed = def.direction != Vec3{};
  const int64_t pieces = falloff.empty() ? 1 : (kMaxTickRate - 1) / view.pack.rate().per_second + 1;

  Vec3 offset = position - view.source.aim;
  if (def.flat) offset.z = {};
  const Ray level = Split(offset.xy());
  const Ray slope = Split({level.length, offset.z});
  Vec3 way = WithZ(level.direction * slope.direction.x, slope.direction.y);
  if (slope.length == 0_fx) way = WithZ(view.source.heading);
  if (fixed) way = Scale(def.direction, Fixed::kOne, std::max(1, ExactLength(def.direction).raw));

  const auto distance = [&](Fixed moved) {
    if (!fixed) return slope.length + moved;
    const Vec3 at = offset + way * moved;
    return Length({Length(at.xy()), def.flat ? 0_fx : at.z});
  };
  const auto factor = [&](Fixed moved) {
    return Evaluate(falloff, Min(distance(moved), def.radius) / def.radius, 1_fx);
  };
  Fixed moved;
  for (int64_t piece = 0; piece < pieces && distance(moved) < def.radius; ++piece) {
    const Fixed full = Distance(view, def.strength, from + (to - from) * piece / pieces,
                                from + (to - from) * (piece + 1) / pieces);
    moved += Times(full, factor(moved + full * factor(moved) / 2));
    if (!fixed) moved = Clamp(moved, -slope.length, def.radius - slope.length);
  }
  return {Times(way.x, moved), Times(way.y, moved), Times(way.z, moved)};
}

void CheckForce(PackCheck& check, const SourceDef& def) {
  check.Require(def.time_curve.count == 0, check.pack.sources, def, "time_curve",
                "has no meaning for a force; use `strength_curve`");
}

}  // namespace

constinit const SourceType kConstantForce{
    .name = "constant_force", .push = PushConstantly, .endless = true, .check = CheckForce};

constinit const SourceType kRadialForce{.name = "radial_force",
                                        .push = PushRadially,
                                        .follows = true,
                                        .endless = true,
                                        .check = CheckForce,
                                        .radial = true};

}  // namespace phalanx
