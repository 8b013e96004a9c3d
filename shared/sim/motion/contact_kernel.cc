#include "sim/motion/contact_kernel.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/motion/contact_kernel.cc"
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

constexpr int Wrap(int value) { return static_cast<int16_t>(value); }
constexpr int Saturate(int value) { return std::clamp<int>(value, INT16_MIN, INT16_MAX); }
constexpr int Mul(int a, int b) { return (a * b + 16384) >> 15; }

// What `other` does to the agent of a query. This is the specification of the kernel.
void AddContact(const ContactColumns& c, uint32_t other, ContactQuery& query) {
  const uint32_t self = query.self;
  const bool enemy = ((c.tag[self] ^ c.tag[other]) & ContactColumns::kTeamBits) != 0;
  const int dx = Wrap(c.x[self] - c.x[other]);
  const int dy = Wrap(c.y[self] - c.y[other]);
  const int square = Saturate(Mul(dx, dx) + Mul(dy, dy));
  if (query.enemies_only && !enemy) return;
  if (square == 0) ++query.on_the_spot;

  // Friends who meet head on turn their shoulders, so that two crowds can cross in a gap.
  const bool passing =
      c.tag[other] == c.tag[self] && (c.tag[self] & ContactColumns::kMoving) != 0 &&
      Mul(c.ahead_x[self], c.ahead_x[other]) + Mul(c.ahead_y[self], c.ahead_y[other]) < kOpposed;
  const int reach = ((c.radius[self] + c.radius[other]) >> (passing ? 1 : 0)) + kSkin;

  // Near contact, reach - distance is about (reach^2 - distance^2) / (2 reach), and the direction
  // is about the offset / reach. The larger body's diameter stands in for the reach.
  const int inverse = std::min(c.inverse[self], c.inverse[other]);
  const int depth = Mul(std::clamp<int>(Mul(reach, reach) - square, 0, kDeepest) << 5, inverse);
  if (depth == 0) return;
  const int away_x = Wrap(Mul(dx, inverse) << 5);
  const int away_y = Wrap(Mul(dy, inverse) << 5);

  // That direction shrinks as the two close in, and the boost makes up for it.
  const int overlap = std::max(depth - kSkin, 0);
  const int boost = 8192 + (Mul(overlap, inverse) << 6);
  const int share =
      std::clamp<int>(c.heft[other] - c.heft[self], kLeastShare - kEvenShare, kEvenShare) +
      kEvenShare;
  const int force = Mul(Mul(overlap, share), boost) << 3;
  query.push_x = static_cast<int16_t>(query.push_x + Mul(force, away_x));
  query.push_y = static_cast<int16_t>(query.push_y + Mul(force, away_y));

  // Short of being squeezed, an agent waits only for a friend who has its back to it, so two never
  // wait for each other. It waits for nobody of less than half its weight.
  const auto faces_away = [&](uint32_t agent) {
    return Mul(c.ahead_x[agent], away_x) + Mul(c.ahead_y[agent], away_y) < 0;
  };
  if (faces_away(self) && (enemy || faces_away(other) || (overlap > kSqueezed && !passing)) &&
      share > kEvenShare - kHeftPerDoubling) {
    const int strength = std::min<int>(depth, kSkin);
    query.block_x = static_cast<int16_t>(query.block_x + Mul(strength, away_x));
    query.block_y = static_cast<int16_t>(query.block_y + Mul(strength, away_y));
  }
}

void SumContactsPortably(const ContactColumns& columns, const ContactRun* run,
                         std::span<ContactQuery> queries) {
  for (ContactQuery& query : queries) {
    for (const ContactRun* last = run + query.runs; run != last; ++run) {
      for (uint32_t other = run->first; other < run->first + run->length; ++other) {
        if (columns.strip[other] == run->strip) AddContact(columns, other, query);
      }
    }
  }
}

}  // namespace
}  // namespace phalanx
#endif

HWY_BEFORE_NAMESPACE();
namespace phalanx::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

void SumContactsInLanes(const ContactColumns c, const ContactRun* run,
                        std::span<ContactQuery> queries) {
  SumContactsPortably(c, run, queries);
}

#else

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<int16_t, kContactLanes>;
using Lanes = hn::Vec<Tag>;

HWY_INLINE Lanes Splat(int value) { return hn::Set(Tag(), static_cast<int16_t>(value)); }
HWY_INLINE Lanes Times(Lanes a, Lanes b) { return hn::MulFixedPoint15(a, b); }
HWY_INLINE Lanes DotOf(Lanes ax, Lanes ay, Lanes bx, Lanes by) {
  return hn::Add(Times(ax, bx), Times(ay, by));
}

// Folds four vectors together, and so sums all of them for the price of one.
HWY_INLINE void StoreSums(Lanes push_x, Lanes push_y, Lanes block_x, Lanes block_y,
                          ContactQuery& query) {
  const Tag d;
  const hn::Repartition<int32_t, Tag> pairs;
  const auto push = hn::BitCast(pairs, hn::Add(hn::InterleaveLower(d, push_x, push_y),
                                               hn::InterleaveUpper(d, push_x, push_y)));
  const auto block = hn::BitCast(pairs, hn::Add(hn::InterleaveLower(d, block_x, block_y),
                                                hn::InterleaveUpper(d, block_x, block_y)));
  const Lanes fours = hn::Add(hn::BitCast(d, hn::InterleaveLower(pairs, push, block)),
                              hn::BitCast(d, hn::InterleaveUpper(pairs, push, block)));
  HWY_ALIGN int16_t lanes[kContactLanes];
  hn::Store(fours, d, lanes);
  const hn::FixedTag<int16_t, 4> four;
  auto sums = hn::Load(four, lanes);
  for (size_t lane = 4; lane < hn::Lanes(d); lane += 4)
    sums = hn::Add(sums, hn::Load(four, lanes + lane));
  hn::Store(sums, four, lanes);
  query.push_x = lanes[0];
  query.push_y = lanes[1];
  query.block_x = lanes[2];
  query.block_y = lanes[3];
}

// AddContact, line for line.
void SumContactsInLanes(const ContactColumns c, const ContactRun* run,
                        std::span<ContactQuery> queries) {
  const Tag d;
  const Lanes zero = hn::Zero(d);
  const Lanes lane_number = hn::Iota(d, 0);
  for (ContactQuery& query : queries) {
    const uint32_t self = query.self;
    const Lanes own_x = Splat(c.x[self]);
    const Lanes own_y = Splat(c.y[self]);
    const Lanes own_ahead_x = Splat(c.ahead_x[self]);
    const Lanes own_ahead_y = Splat(c.ahead_y[self]);
    const Lanes own_radius = Splat(c.radius[self]);
    const Lanes own_inverse = Splat(c.inverse[self]);
    const Lanes own_heft = Splat(c.heft[self]);
    const Lanes own_tag = Splat(c.tag[self]);
    const Lanes passing_tag =
        Splat((c.tag[self] & ContactColumns::kMoving) != 0 ? c.tag[self] : -1);
    const Lanes least_difference = Splat(query.enemies_only ? 0 : -1);
    Lanes push_x = zero;
    Lanes push_y = zero;
    Lanes block_x = zero;
    Lanes block_y = zero;
    size_t on_the_spot = 0;

    for (const ContactRun* last = run + query.runs; run != last; ++run) {
      for (uint32_t lane = 0; lane < kContactLanes; lane += static_cast<uint32_t>(hn::Lanes(d))) {
        const size_t first = run->first + lane;
        const Lanes tag = hn::LoadU(d, &c.tag[first]);
        const Lanes difference = hn::And(hn::Xor(tag, own_tag), Splat(ContactColumns::kTeamBits));
        const auto counts =
            hn::And(hn::And(hn::Lt(lane_number, Splat(run->length - static_cast<int>(lane))),
                            hn::Eq(hn::LoadU(d, &c.strip[first]), Splat(run->strip))),
                    hn::Gt(difference, least_difference));
        const Lanes dx = hn::Sub(own_x, hn::LoadU(d, &c.x[first]));
        const Lanes dy = hn::Sub(own_y, hn::LoadU(d, &c.y[first]));
        const Lanes square = hn::IfThenElse(counts, hn::SaturatedAdd(Times(dx, dx), Times(dy, dy)),
                                            Splat(INT16_MAX));
        on_the_spot += hn::CountTrue(d, hn::Eq(square, zero));

        const Lanes ahead_x = hn::LoadU(d, &c.ahead_x[first]);
        const Lanes ahead_y = hn::LoadU(d, &c.ahead_y[first]);
        const auto passing =
            hn::And(hn::Eq(tag, passing_tag),
                    hn::Lt(DotOf(own_ahead_x, own_ahead_y, ahead_x, ahead_y), Splat(kOpposed)));
        const Lanes radii = hn::Add(own_radius, hn::LoadU(d, &c.radius[first]));
        const Lanes reach =
            hn::Add(hn::IfThenElse(passing, hn::ShiftRight<1>(radii), radii), Splat(kSkin));

        const Lanes inverse = hn::Min(own_inverse, hn::LoadU(d, &c.inverse[first]));
        const Lanes slack = hn::Clamp(hn::Sub(Times(reach, reach), square), zero, Splat(kDeepest));
        const Lanes depth = Times(hn::ShiftLeft<5>(slack), inverse);
        const Lanes away_x = hn::ShiftLeft<5>(Times(dx, inverse));
        const Lanes away_y = hn::ShiftLeft<5>(Times(dy, inverse));

        const Lanes overlap = hn::Max(hn::Sub(depth, Splat(kSkin)), zero);
        const Lanes boost = hn::Add(Splat(8192), hn::ShiftLeft<6>(Times(overlap, inverse)));
        const Lanes heavier = hn::SaturatedSub(hn::LoadU(d, &c.heft[first]), own_heft);
        const Lanes share =
            hn::Add(hn::Clamp(heavier, Splat(kLeastShare - kEvenShare), Splat(kEvenShare)),
                    Splat(kEvenShare));
        const Lanes force = hn::ShiftLeft<3>(Times(Times(overlap, share), boost));
        push_x = hn::Add(push_x, Times(force, away_x));
        push_y = hn::Add(push_y, Times(force, away_y));

        const auto squeezed = hn::AndNot(passing, hn::Gt(overlap, Splat(kSqueezed)));
        const auto firm = hn::Or(hn::Or(hn::Gt(difference, zero), squeezed),
                                 hn::Lt(DotOf(ahead_x, ahead_y, away_x, away_y), zero));
        const auto blocks =
            hn::And(hn::And(firm, hn::Lt(DotOf(own_ahead_x, own_ahead_y, away_x, away_y), zero)),
                    hn::Gt(heavier, Splat(-kHeftPerDoubling)));
        const Lanes strength = hn::IfThenElseZero(blocks, hn::Min(depth, Splat(kSkin)));
        block_x = hn::Add(block_x, Times(strength, away_x));
        block_y = hn::Add(block_y, Times(strength, away_y));
      }
    }
    query.on_the_spot = static_cast<uint8_t>(on_the_spot);
    StoreSums(push_x, push_y, block_x, block_y, query);
  }
}

#endif

}  // namespace phalanx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phalanx {

HWY_EXPORT(SumContactsInLanes);

void SumContacts(ContactColumns columns, std::span<const ContactRun> runs,
                 std::span<ContactQuery> queries, Simd simd) {
  if (simd == Simd::kPortable) {
    SumContactsPortably(columns, runs.data(), queries);
  } else {
    HWY_DYNAMIC_DISPATCH(SumContactsInLanes)(columns, runs.data(), queries);
  }
}

}  // namespace phalanx
#endif
