#include "sim/motion/contacts.h"

#include <array>
#include <bit>

#include "sim/motion/bodies.h"
#include "sim/pack/pack.h"
#include "sim/registry.h"
#include "sim/space/spatial_index.h"

namespace phalanx {
namespace {

// Agents slow down across this gap, and so come to rest before they overlap and need pushing.
constexpr Fixed kSkin = 0.125_fx;
// The share of an overlap that one tick removes. All of it would overshoot between two neighbours.
constexpr Fixed kStiffness = 0.75_fx;
constexpr int32_t kBracedWeight = 4;

Vec2 Heading(const Neighbour& agent) { return kCoarseDirections[agent.heading]; }

int64_t Weight(const Neighbour& agent, const Unit& unit) {
  return int64_t{unit.mass.raw} * (agent.stance == Stance::kFighting ? kBracedWeight : 1);
}

// Adds what `other` does to `self`.
void Touch(const Pack& pack, const Neighbour& self, const Neighbour& other, Contact& contact) {
  const Unit& own = pack.units[self.unit];
  const Unit& theirs = pack.units[other.unit];
  const bool enemy = self.team != other.team;
  // Friends who meet head on turn their shoulders, so that two crowds can cross in a gap.
  const bool passing = !enemy && self.stance == Stance::kMoving &&
                       other.stance == Stance::kMoving &&
                       static_cast<uint8_t>(self.heading - other.heading + 80) > 160;
  const Fixed reach = passing ? (own.radius + theirs.radius) / 2 : own.radius + theirs.radius;
  const Vec2 offset = self.position - other.position;
  if (!Within(offset, reach + kSkin)) return;

  Ray away = Split(offset);
  if (away.length == 0_fx) {  // On the same spot: part along a line that both of them agree on.
    const Vec2 line = Direction(Angle::FromRaw(static_cast<int64_t>(Mix(self.row ^ other.row))));
    away.direction = self.row < other.row ? line : -line;
  }
  if (enemy) contact.enemy = other.row;
  if (self.steered != 0 && !(enemy && own.blocked_by_enemies)) return;

  const Fixed overlap = reach - away.length;
  if (overlap > 0_fx) {
    const int64_t weight = Weight(other, theirs);
    const Fixed share =
        other.steered != 0 ? 1_fx : Fixed::Ratio(weight, weight + Weight(self, own));
    const Vec2 way = passing ? away.direction + RightOf(Heading(self)) / 2 : away.direction;
    contact.push += way * (overlap * share * kStiffness);
  }

  // An agent waits only for a friend who has its back to it, so two never wait for each other.
  const bool stands_firm = enemy || (other.stance != Stance::kIdle && !passing &&
                                     Dot(Heading(other), away.direction) < 0_fx);
  if (stands_firm && Dot(Heading(self), away.direction) < 0_fx &&
      (own.mass < theirs.mass * 2 || other.stance == Stance::kFighting)) {
    const Vec2 block = away.direction * Min(1_fx, (overlap + kSkin) / kSkin) / 256;
    contact.block_x = static_cast<int16_t>(contact.block_x + block.x.raw);
    contact.block_y = static_cast<int16_t>(contact.block_y + block.y.raw);
  }
}

// Here the range is one of places in the index, whose agents are each in exactly one range.
void FindContacts(const Pack& pack, const Machine& machine, AgentRange range,
                  const SpatialIndex& index, Contacts& contacts) {
  const std::span<const Neighbour> sorted = index.sorted();
  const NearColumns near = index.near_columns();
  std::array<NearTest, 512> tests;
  size_t count = 0;

  const auto resolve = [&] {
    KeepNear(near, ToNear(kSkin + 0.01_fx), std::span(tests).first(count), machine.simd);
    size_t kept = 0;
    for (size_t i = 0; i < count; ++i) {
      tests[kept] = tests[i];
      kept += tests[i].bits != 0 ? 1 : 0;
    }
    for (const NearTest& test : std::span(tests).first(kept)) {
      const Neighbour& self = sorted[test.self];
      for (uint32_t bits = test.bits; bits != 0; bits &= bits - 1) {
        Touch(pack, self, sorted[test.first + std::countr_zero(bits)], contacts.of_agent[self.row]);
      }
    }
    count = 0;
  };
  const auto add_test = [&](uint32_t self, uint32_t first, uint32_t length) {
    const uint32_t own_bit = 1U << std::min(self - first, kNearWidth);
    tests[count++] = {self, first, ((1U << length) - 1) & ~own_bit};
  };

  const auto last = std::min(range.last, static_cast<uint32_t>(sorted.size()));
  for (uint32_t self = range.first; self < last; ++self) {
    const Vec2 at = sorted[self].position;
    const Fixed reach = Fixed{(near.radius[self] + 1) * 16} + index.largest_radius() + kSkin;
    const int32_t west = index.ColumnAt(at.x - reach);
    const int32_t east = index.ColumnAt(at.x + reach);
    const int32_t north = index.StripAt(at.y + reach);
    for (int32_t strip = index.StripAt(at.y - reach); strip <= north; ++strip) {
      SpatialIndex::Run run = index.RunOf(strip, west, east);
      if (run.last - run.first > SpatialIndex::kLongestRun) [[unlikely]] {
        constexpr uint32_t kHalf = SpatialIndex::kLongestRun / 2;
        run.first = std::clamp(self, run.first + kHalf, run.last - kHalf) - kHalf;
        run.last = run.first + SpatialIndex::kLongestRun;
      }
      for (; run.last - run.first > kNearWidth; run.first += kNearWidth) {
        add_test(self, run.first, kNearWidth);
      }
      add_test(self, run.first, run.last - run.first);
    }
    if (count > tests.size() - 32) resolve();  // One agent adds at most 3 for each of 6 strips.
  }
  resolve();
}

}  // namespace

void Contacts::Register(Registry& registry) {
  registry.AddPart<Contacts>();
  registry.AddSystem<&FindContacts>("contacts", Step::kPerception);
}

}  // namespace phalanx
