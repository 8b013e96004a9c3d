#include "sim/crowd/contact_kernel.h"

#include <algorithm>
#include <array>
#include <bit>

#include "sim/core/selection.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/crowd/contact_kernel.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#ifndef PHALANX_CONTACT_KERNEL_PORTABLE
#define PHALANX_CONTACT_KERNEL_PORTABLE
namespace phalanx {
namespace {

// Equals each give way by 3/8 of their overlap. Half would overshoot between two neighbours.
constexpr int16_t kEvenShare = 12288;
constexpr int16_t kLeastShare = 1000;
constexpr int16_t kOpposed = -3072;  // The cosine of 112 degrees, in Q13.
constexpr int16_t kSqueezed = 400;   // The overlap at which anyone stops pressing: 10 cm.
constexpr int16_t kDeepest = 1023;   // In 512ths of a square metre: more would overflow.

constexpr int16_t kMoverAndRanks = ContactBody::kMoving | ContactBody::kOpensRanks;

constexpr int Wrap(int value) { return static_cast<int16_t>(value); }
constexpr int Saturate(int value) { return std::clamp<int>(value, INT16_MIN, INT16_MAX); }
constexpr int Mul(int a, int b) { return (a * b + 16384) >> 15; }

// What `other` does to `self`; true if it is on the same spot. This is the specification of the
// kernel.
bool AddContact(const ContactBody& self, const ContactBody& other, Brushing brushing,
                ContactSums& sums) {
  const int tags = self.tag ^ other.tag;
  const bool enemy = (tags & ContactBody::kTeamBits) != 0;
  const int dx = Wrap(self.spot.x - other.spot.x);
  const int dy = Wrap(self.spot.y - other.spot.y);
  const int square = Saturate(Mul(dx, dx) + Mul(dy, dy));
  if ((self.tag & ContactBody::kEnemiesOnly) != 0 && !enemy) return false;

  // Friends turn their shoulders to pass head on, or to go through ranks that stand.
  const bool head_on =
      (self.tag & other.tag & ContactBody::kMoving) != 0 &&
      Mul(self.ahead_x, other.ahead_x) + Mul(self.ahead_y, other.ahead_y) < kOpposed;
  const bool through_ranks = (tags & kMoverAndRanks) == kMoverAndRanks;
  const bool passing = !enemy && (head_on || through_ranks);
  const int radii = self.radius + other.radius;
  const int reach = (passing ? Mul(radii & ~1, brushing.share) : radii) + kContactMargin;

  // Near contact, reach - distance is about (reach^2 - distance^2) / (2 reach), and the direction
  // is about the offset / reach. The larger body's diameter stands in for the reach.
  const int inverse = std::min(self.inverse, other.inverse);
  const int depth = Mul(std::clamp<int>(Mul(reach, reach) - square, 0, kDeepest) << 5, inverse);
  const int away_x = Wrap(Mul(dx, inverse) << 5);
  const int away_y = Wrap(Mul(dy, inverse) << 5);

  // That direction shrinks as the two close in, and the boost makes up for it.
  const int overlap = std::max(depth - kContactMargin, 0);
  const int boost = 8192 + (Mul(overlap, inverse) << 6);
  const int share =
      std::clamp<int>(other.log_mass - self.log_mass, kLeastShare - kEvenShare, kEvenShare) +
      kEvenShare;
  const int force = Mul(Mul(overlap, share), boost) << 3;
  sums.push_x = static_cast<int16_t>(sums.push_x + Mul(force, away_x));
  sums.push_y = static_cast<int16_t>(sums.push_y + Mul(force, away_y));

  // Short of being squeezed, an agent waits only for a friend who has its back to it, so two never
  // wait for each other. It waits for nobody of less than half its weight.
  const auto faces_away = [&](const ContactBody& agent) {
    return Mul(agent.ahead_x, away_x) + Mul(agent.ahead_y, away_y) < 0;
  };
  if (faces_away(self) && share > kEvenShare - kLogMassPerDoubling) {
    const bool holds_up = faces_away(other) && (other.tag & ContactBody::kUnderWay) == 0;
    const bool firm = enemy || holds_up || (overlap > kSqueezed && !passing);
    const int strength = firm      ? std::min<int>(depth, kContactMargin)
                         : passing ? Mul(depth, brushing.resistance)
                                   : 0;
    sums.block_x = static_cast<int16_t>(sums.block_x + Mul(strength, away_x));
    sums.block_y = static_cast<int16_t>(sums.block_y + Mul(strength, away_y));
  }
  return square == 0;
}

// Calls `visit(strip, run)` on the runs of the index that hold everyone whom an agent may touch.
HWY_INLINE void ForEachRunNear(const ContactBatch& batch, uint32_t self, const auto& visit) {
  const Vec2 at = batch.sorted[self].position;
  const Fixed reach = Fixed{batch.reaches[self].radius * 16} + batch.margin;
  const int32_t west = batch.cells.ColumnAt(at.x - reach);
  const int32_t east = batch.cells.ColumnAt(at.x + reach);
  const int32_t north = batch.cells.StripAt(at.y + reach);
  for (int32_t strip = batch.cells.StripAt(at.y - reach); strip <= north; ++strip) {
    SpatialIndex::Run run = batch.cells.RunOf(strip, west, east);
    if (run.last - run.first > SpatialIndex::kLongestRun) [[unlikely]] {
      constexpr uint32_t kHalf = SpatialIndex::kLongestRun / 2;
      run.first = std::clamp(self, run.first + kHalf, run.last - kHalf) - kHalf;
      run.last = run.first + 2 * kHalf;
    }
    visit(strip, run);
  }
}

uint64_t SumContactsPortably(const ContactBatch& batch) {
  uint64_t on_the_spot = 0;
  for (size_t query = 0; query < batch.selves.size(); ++query) {
    const ContactBody& self = batch.bodies[batch.selves[query]];
    ForEachRunNear(batch, batch.selves[query], [&](int32_t strip, SpatialIndex::Run run) {
      for (uint32_t place = run.first; place < run.last; ++place) {
        const ContactBody& other = batch.bodies[place];
        const int64_t dx = Wrap(self.spot.x - other.spot.x);
        const int64_t dy = Wrap(self.spot.y - other.spot.y);
        const int64_t reach = self.radius + other.radius + kContactMargin;
        if (&other != &self && batch.reaches[place].strip == strip &&
            dx * dx + dy * dy < reach * reach &&
            AddContact(self, other, batch.brushing, batch.sums[query]))
          on_the_spot |= uint64_t{1} << query;
      }
    });
  }
  return on_the_spot;
}

}  // namespace
}  // namespace phalanx
#endif

HWY_BEFORE_NAMESPACE();
namespace phalanx::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

uint64_t SumContactsInLanes(const ContactBatch& batch) { return SumContactsPortably(batch); }

#else

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<int16_t, 16>;
using WideTag = hn::Repartition<int32_t, Tag>;
using Lanes = hn::Vec<Tag>;
constexpr uint32_t kLanes = hn::MaxLanes(Tag());

// A pair is its query, above the place of the other agent.
constexpr int kQueryShift = 24;
constexpr uint32_t kPlaceBits = (1U << kQueryShift) - 1;

HWY_INLINE Lanes Splat(int value) { return hn::Set(Tag(), static_cast<int16_t>(value)); }
HWY_INLINE Lanes Times(Lanes a, Lanes b) { return hn::MulFixedPoint15(a, b); }
HWY_INLINE Lanes DotOf(Lanes ax, Lanes ay, Lanes bx, Lanes by) {
  return hn::Add(Times(ax, bx), Times(ay, by));
}
HWY_INLINE Lanes LoadLanes(const void* from) {
  return hn::LoadU(Tag(), static_cast<const int16_t*>(from));
}
HWY_INLINE Lanes SplatBoth(auto two) {
  return hn::BitCast(Tag(), hn::Set(WideTag(), std::bit_cast<int32_t>(two)));
}

// The squares of each two lanes, summed. Only (-8 m, -8 m) wraps, and AddContact ignores that.
HWY_INLINE auto SquaresOf(Lanes twos) {
  const WideTag wide;
  auto rest = hn::Zero(wide);
  const auto sums = hn::ReorderWidenMulAccumulate(wide, twos, twos, hn::Zero(wide), rest);
  return hn::RearrangeToOddPlusEven(sums, rest);
}

// Lists the pairs that are in reach of each other, and returns their end.
HWY_INLINE int32_t* FindPairs(const ContactBatch batch, int32_t* pairs) {
  const WideTag wide;
  constexpr uint32_t kWide = kLanes / 2;
  for (uint32_t query = 0; query < batch.selves.size(); ++query) {
    const uint32_t self = batch.selves[query];
    const Lanes spot = SplatBoth(batch.spots[self]);
    const auto own = static_cast<uint16_t>(-batch.reaches[self].radius - kContactMargin);
    ForEachRunNear(batch, self, [&](int32_t strip, SpatialIndex::Run run) HWY_ATTR {
      const Lanes zero_reach = SplatBoth(strip << 16 | own);
      size_t first = run.first;
      do {
        // Everyone in the run but the agent itself.
        const uint32_t lanes = ((1U << std::min<size_t>(run.last - first, 31)) - 1) &
                               ~(1U << std::min<size_t>(self - first, 31));
        auto place = hn::Set(wide, static_cast<int32_t>(query << kQueryShift | first));
        for (size_t lane = 0; lane < ContactBatch::kLanes; lane += kWide) {
          const Lanes reach = hn::Sub(LoadLanes(batch.reaches + first + lane), zero_reach);
          const auto in_strip =
              hn::Eq(hn::ShiftRight<16>(hn::BitCast(wide, reach)), hn::Zero(wide));
          const Lanes gap = hn::Sub(LoadLanes(batch.spots + first + lane), spot);
          std::array<uint8_t, 8> bits{};
          hn::StoreMaskBits(wide, hn::And(in_strip, hn::Lt(SquaresOf(gap), SquaresOf(reach))),
                            bits.data());
          const uint32_t touching = bits[0] & (lanes >> lane);
          const auto found = hn::LoadU(hn::Rebind<uint16_t, WideTag>(), kSetBits[touching].data());
          hn::StoreU(hn::Add(hn::PromoteTo(wide, found), place), wide, pairs);
          pairs += hwy::PopCount(touching);
          place = hn::Add(place, hn::Set(wide, kWide));
        }
        first += ContactBatch::kLanes;
      } while (first < run.last);
    });
  }
  return pairs;
}

// A ContactBody in each lane.
struct BodyLanes {
  Lanes x, y, radius, inverse, log_mass, tag, ahead_x, ahead_y;
};

template <class Unit>
HWY_INLINE void Zip(Lanes& a, Lanes& b) {
  const hn::Repartition<Unit, Tag> units;
  const auto left = hn::BitCast(units, a);
  const auto right = hn::BitCast(units, b);
  a = hn::BitCast(Tag(), hn::InterleaveLower(units, left, right));
  b = hn::BitCast(Tag(), hn::InterleaveUpper(units, left, right));
}

template <class D>
HWY_INLINE hn::Vec<D> LoadBodies(D d, const ContactBody* low, const ContactBody* high) {
  const hn::Full128<int16_t> one;
  if constexpr (hn::MaxLanes(D()) == 8) {
    return hn::Load(one, &low->spot.x);
  } else {
    return hn::Combine(d, hn::Load(one, &high->spot.x), hn::Load(one, &low->spot.x));
  }
}

// A body is eight numbers, so this turns eight by eight squares about their diagonals.
HWY_INLINE BodyLanes Transpose(const std::array<const ContactBody*, kLanes>& bodies) {
  const auto row = [&](size_t i)
                       HWY_ATTR { return LoadBodies(Tag(), bodies[i], bodies[(i + 8) % kLanes]); };
  Lanes a = row(0), b = row(1), c = row(2), d = row(3);  // NOLINT(readability-isolate-declaration)
  Lanes e = row(4), f = row(5), g = row(6), h = row(7);  // NOLINT(readability-isolate-declaration)
  Zip<int16_t>(a, b), Zip<int16_t>(c, d), Zip<int16_t>(e, f), Zip<int16_t>(g, h);
  Zip<int32_t>(a, c), Zip<int32_t>(b, d), Zip<int32_t>(e, g), Zip<int32_t>(f, h);
  Zip<int64_t>(a, e), Zip<int64_t>(c, g), Zip<int64_t>(b, f), Zip<int64_t>(d, h);
  return {a, e, c, g, b, f, d, h};
}

// The pair that each lane takes. Interleaving keeps to 128-bit halves, and this order undoes that,
// so the sums come out in the order of the pairs.
constexpr size_t PairOfLane(size_t lane) {
  return lane % 8 / 2 * (kLanes / 4) + lane / 8 * 2 + lane % 2;
}

// AddContact, line for line. Returns a bit for each lane whose two are on the same spot.
HWY_INLINE uint32_t WeighPairs(const BodyLanes& self, const BodyLanes& other, Brushing brushing,
                               ContactSums* sums) {
  const Tag d;
  const Lanes zero = hn::Zero(d);
  const auto is_friend =
      hn::Eq(hn::And(hn::Xor(self.tag, other.tag), Splat(ContactBody::kTeamBits)), zero);
  const Lanes dx = hn::Sub(self.x, other.x);
  const Lanes dy = hn::Sub(self.y, other.y);
  const auto ignored = hn::And(is_friend, hn::TestBit(self.tag, Splat(ContactBody::kEnemiesOnly)));
  const Lanes square =
      hn::IfThenElse(ignored, Splat(INT16_MAX), hn::SaturatedAdd(Times(dx, dx), Times(dy, dy)));

  const auto head_on = hn::And(
      hn::TestBit(hn::And(self.tag, other.tag), Splat(ContactBody::kMoving)),
      hn::Lt(DotOf(self.ahead_x, self.ahead_y, other.ahead_x, other.ahead_y), Splat(kOpposed)));
  const auto through_ranks =
      hn::Eq(hn::And(hn::Xor(self.tag, other.tag), Splat(kMoverAndRanks)), Splat(kMoverAndRanks));
  const auto passing = hn::And(is_friend, hn::Or(head_on, through_ranks));
  const Lanes radii = hn::Add(self.radius, other.radius);
  const Lanes reach = hn::Add(
      hn::IfThenElse(passing, Times(hn::And(radii, Splat(~1)), Splat(brushing.share)), radii),
      Splat(kContactMargin));

  const Lanes inverse = hn::Min(self.inverse, other.inverse);
  const Lanes slack = hn::Clamp(hn::Sub(Times(reach, reach), square), zero, Splat(kDeepest));
  const Lanes depth = Times(hn::ShiftLeft<5>(slack), inverse);
  const Lanes away_x = hn::ShiftLeft<5>(Times(dx, inverse));
  const Lanes away_y = hn::ShiftLeft<5>(Times(dy, inverse));

  const Lanes overlap = hn::Max(hn::Sub(depth, Splat(kContactMargin)), zero);
  const Lanes boost = hn::Add(Splat(8192), hn::ShiftLeft<6>(Times(overlap, inverse)));
  const Lanes heavier = hn::SaturatedSub(other.log_mass, self.log_mass);
  const Lanes share = hn::Add(
      hn::Clamp(heavier, Splat(kLeastShare - kEvenShare), Splat(kEvenShare)), Splat(kEvenShare));
  const Lanes force = hn::ShiftLeft<3>(Times(Times(overlap, share), boost));

  const auto squeezed = hn::AndNot(passing, hn::Gt(overlap, Splat(kSqueezed)));
  const auto holds_up =
      hn::AndNot(hn::TestBit(other.tag, Splat(ContactBody::kUnderWay)),
                 hn::Lt(DotOf(other.ahead_x, other.ahead_y, away_x, away_y), zero));
  const auto firm = hn::Or(hn::Or(hn::Not(is_friend), squeezed), holds_up);
  const auto blocks = hn::And(hn::Lt(DotOf(self.ahead_x, self.ahead_y, away_x, away_y), zero),
                              hn::Gt(heavier, Splat(-kLogMassPerDoubling)));
  const Lanes brushed = hn::IfThenElseZero(passing, Times(depth, Splat(brushing.resistance)));
  const Lanes strength = hn::IfThenElseZero(
      blocks, hn::IfThenElse(firm, hn::Min(depth, Splat(kContactMargin)), brushed));

  Lanes first = Times(force, away_x);
  Lanes third = Times(force, away_y);
  Lanes second = Times(strength, away_x);
  Lanes fourth = Times(strength, away_y);
  Zip<int16_t>(first, third), Zip<int16_t>(second, fourth);
  Zip<int32_t>(first, second), Zip<int32_t>(third, fourth);
  for (const Lanes quarter : {first, second, third, fourth}) {
    hn::StoreU(quarter, d, &sums->push_x);
    sums += kLanes / 4;
  }
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(d, hn::Eq(square, zero), bits.data());
  return bits[0] | uint32_t{bits[1]} << 8;
}

uint64_t SumContactsInLanes(const ContactBatch& batch) {
  constexpr size_t kMostEach = size_t{6} * SpatialIndex::kLongestRun;  // Six strips.
  std::array<int32_t, ContactBatch::kMostQueries * kMostEach + kLanes> pairs;
  const auto count = static_cast<size_t>(FindPairs(batch, pairs.data()) - pairs.data());
  // The last lanes pair the first agent with itself, which adds nothing.
  std::fill_n(&pairs[count], kLanes, batch.selves[0]);

  ContactSums* sums = batch.sums;
  uint64_t on_the_spot = 0;
  for (size_t first = 0; first < count; first += kLanes) {
    std::array<const ContactBody*, kLanes> selves;
    std::array<const ContactBody*, kLanes> others;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const int32_t pair = pairs[first + PairOfLane(lane)];
      selves[lane] = batch.bodies + batch.selves[pair >> kQueryShift];
      others[lane] = batch.bodies + (pair & kPlaceBits);
    }
    std::array<ContactSums, kLanes> results;
    uint32_t same =
        WeighPairs(Transpose(selves), Transpose(others), batch.brushing, results.data());
    const hn::FixedTag<int16_t, 4> four;
    for (size_t i = 0; i < kLanes; ++i) {
      int16_t* total = &sums[pairs[first + i] >> kQueryShift].push_x;
      hn::StoreU(hn::Add(hn::LoadU(four, total), hn::LoadU(four, &results[i].push_x)), four, total);
    }
    for (; same != 0; same &= same - 1) {
      const size_t pair = first + PairOfLane(std::countr_zero(same));
      if (pair < count) on_the_spot |= uint64_t{1} << (pairs[pair] >> kQueryShift);
    }
  }
  return on_the_spot;
}

#endif

}  // namespace phalanx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phalanx {

HWY_EXPORT(SumContactsInLanes);

uint64_t SumContacts(const ContactBatch& batch, Simd simd) {
  if (simd == Simd::kPortable) return SumContactsPortably(batch);
  return HWY_DYNAMIC_DISPATCH(SumContactsInLanes)(batch);
}

}  // namespace phalanx
#endif
