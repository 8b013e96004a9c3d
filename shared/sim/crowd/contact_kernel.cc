#include "sim/crowd/contact_kernel.h"

#include <algorithm>
#include <array>
#include <bit>

#include "sim/core/kept_lanes.h"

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

// Of a run through a heap, the part round the agent's own place in the index.
SpatialIndex::Run ShortenRun(const ContactBatch& batch, uint32_t row, SpatialIndex::Run run) {
  if (run.last - run.first <= SpatialIndex::kLongestRun) return run;
  const Vec2 at = batch.positions[row];
  const int32_t column = batch.cells.ColumnAt(at.x);
  const SpatialIndex::Run cell = batch.cells.RunOf(batch.cells.StripAt(at.y), column, column);
  const uint32_t* rows = batch.circles.rows;
  const auto own =
      static_cast<uint32_t>(std::lower_bound(rows + cell.first, rows + cell.last, row) - rows);
  constexpr uint32_t kHalf = SpatialIndex::kLongestRun / 2;
  const uint32_t middle = std::clamp(own, run.first + kHalf, run.last - kHalf);
  return {middle - kHalf, middle + kHalf};
}

uint64_t SumContactsPortably(const ContactBatch& batch) {
  uint64_t on_the_spot = 0;
  for (size_t query = 0; query < batch.selves.size(); ++query) {
    const uint32_t row = batch.selves[query];
    const ContactBody& self = batch.bodies[row];
    const Vec2 at = batch.positions[row];
    const Fixed range = Fixed{self.radius * 16} + batch.margin;
    const int32_t west = batch.cells.ColumnAt(at.x - range);
    const int32_t east = batch.cells.ColumnAt(at.x + range);
    const int32_t north = batch.cells.StripAt(at.y + range);
    for (int32_t strip = batch.cells.StripAt(at.y - range); strip <= north; ++strip) {
      const SpatialIndex::Run run = ShortenRun(batch, row, batch.cells.RunOf(strip, west, east));
      for (uint32_t place = run.first; place < run.last; ++place) {
        const uint32_t other = batch.circles.rows[place];
        const int64_t dx = Wrap(self.spot.x - batch.circles.centres[place].x);
        const int64_t dy = Wrap(self.spot.y - batch.circles.centres[place].y);
        const int64_t reach = self.radius + batch.circles.reaches[place].radius + kContactMargin;
        if (other != row && batch.circles.reaches[place].strip == strip &&
            dx * dx + dy * dy < reach * reach &&
            AddContact(self, batch.bodies[other], batch.brushing, batch.sums[query]))
          on_the_spot |= uint64_t{1} << query;
      }
    }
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
using Tag = hn::CappedTag<int16_t, 32>;
using WideTag = hn::Repartition<int32_t, Tag>;
using Lanes = hn::Vec<Tag>;
constexpr uint32_t kLanes = hn::MaxLanes(Tag());
constexpr uint32_t kWide = kLanes / 2;
constexpr uint32_t kQueries = ContactBatch::kMostQueries;
constexpr uint32_t kMostStrips = 6;  // That the largest agent's reach can touch.

// A pair is its query, above the row of the other agent.
constexpr int kQueryShift = 24;
constexpr int32_t kRowBits = (1 << kQueryShift) - 1;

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

// Packs the lanes that a mask keeps to the front of vectors.
class Compactor {
 public:
  HWY_INLINE explicit Compactor(hn::Mask<WideTag> kept) : kept_(kept) {}

  HWY_INLINE size_t count() const { return hn::CountTrue(WideTag(), kept_); }

  // Writes a whole vector.
  HWY_INLINE void Store(hn::Vec<WideTag> values, int32_t* to) const {
    const WideTag d;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    hn::StoreU(hn::Compress(values, kept_), d, to);
#else
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(d, kept_, bits.data());
    const auto lanes = hn::LoadU(hn::Rebind<uint8_t, WideTag>(), kKeptLanes[bits[0]].data());
    hn::StoreU(hn::TableLookupLanes(values, hn::IndicesFromVec(d, hn::PromoteTo(d, lanes))), d, to);
#endif
  }

 private:
  hn::Mask<WideTag> kept_;
};

// The runs of the index that a batch must scan: one for each query and strip.
struct RunList {
  using Numbers = std::array<int32_t, kQueries * kMostStrips + kWide>;

  Numbers query, first, last;
  Numbers zero_reach;  // A NarrowReach that is taken from another's to give the reach of the pair.
  size_t count = 0;
};

// Copies the batch's own bodies to `selves`, and finds the runs of a whole vector of them at once.
HWY_INLINE void FindRuns(const ContactBatch& batch, ContactBody* HWY_RESTRICT selves,
                         RunList& runs) {
  const WideTag d;
  const size_t count = batch.selves.size();
  std::array<int32_t, kQueries> xs{};
  std::array<int32_t, kQueries> ys{};
  std::array<int32_t, kQueries> radii{};
  for (size_t query = 0; query < count; ++query) {
    const uint32_t row = batch.selves[query];
    selves[query] = batch.bodies[row];
    xs[query] = batch.positions[row].x.raw;
    ys[query] = batch.positions[row].y.raw;
    radii[query] = batch.bodies[row].radius;
  }
  const auto zero = hn::Zero(d);
  const auto one = hn::Set(d, 1);
  const auto last_column = hn::Set(d, batch.cells.last_column);
  const auto last_strip = hn::Set(d, batch.cells.last_strip);
  size_t listed = 0;
  for (size_t at = 0; at < count; at += kWide) {
    const auto query = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<int32_t>(at)));
    const auto x = hn::LoadU(d, &xs[at]);
    const auto y = hn::LoadU(d, &ys[at]);
    const auto radius = hn::LoadU(d, &radii[at]);
    const auto range = hn::Add(hn::ShiftLeft<4>(radius), hn::Set(d, batch.margin.raw));
    const auto column_at = [&](auto metres) HWY_ATTR {
      return hn::Clamp(hn::ShiftRight<SpatialIndex::kCellShift>(metres), zero, last_column);
    };
    const auto strip_at = [&](auto metres) HWY_ATTR {
      return hn::Clamp(hn::ShiftRight<SpatialIndex::kStripShift>(metres), zero, last_strip);
    };
    const auto west = column_at(hn::Sub(x, range));
    const auto past_east = hn::Add(column_at(hn::Add(x, range)), one);
    const auto past_north =
        hn::IfThenElseZero(hn::Lt(query, hn::Set(d, static_cast<int32_t>(count))),
                           hn::Add(strip_at(hn::Add(y, range)), one));
    const auto own = hn::And(hn::Sub(hn::Set(d, -kContactMargin), radius), hn::Set(d, UINT16_MAX));
    for (auto strip = strip_at(hn::Sub(y, range)); !hn::AllFalse(d, hn::Lt(strip, past_north));
         strip = hn::Add(strip, one)) {
      const auto base =
          hn::And(hn::Mul(strip, hn::Set(d, static_cast<int32_t>(batch.cells.stride))),
                  hn::Set(d, static_cast<int32_t>(batch.cells.mask)));
      const auto first = hn::Add(base, west);
      const auto last = hn::Add(base, past_east);
      const Compactor kept(hn::Lt(strip, past_north));
      kept.Store(query, &runs.query[listed]);
      kept.Store(first, &runs.first[listed]);
      kept.Store(last, &runs.last[listed]);
      kept.Store(hn::Or(hn::ShiftLeft<16>(strip), own), &runs.zero_reach[listed]);
      listed += kept.count();
    }
  }
  runs.count = listed;

  // Cells become places. Plain loads are quicker at that than a vector's gather.
  const uint32_t* starts = batch.cells.starts;
  const SpatialIndex::Circles circles = batch.circles;
  for (size_t index = 0; index < listed; ++index) {
    const uint32_t first = starts[runs.first[index]];
    runs.first[index] = static_cast<int32_t>(first);
    runs.last[index] = static_cast<int32_t>(starts[runs.last[index]]);
    constexpr uint32_t kEnd = SpatialIndex::Circles::kPadding - 1;
    Prefetch(circles.rows[first + kEnd], circles.centres[first + kEnd],
             circles.reaches[first + kEnd]);
    Prefetch(circles.rows[first], circles.centres[first], circles.reaches[first]);
  }
}

// Lists the pairs that are in reach of each other, and returns their end.
HWY_INLINE int32_t* FindPairs(const ContactBatch& batch, const ContactBody* selves,
                              const RunList& runs, int32_t* HWY_RESTRICT pairs) {
  const WideTag d;
  const SpatialIndex::Circles circles = batch.circles;
  const auto* rows = reinterpret_cast<const int32_t*>(circles.rows);
  const uint32_t* own_rows = batch.selves.data();
  for (size_t index = 0, count = runs.count; index < count; ++index) {
    const auto query = static_cast<uint32_t>(runs.query[index]);
    const Lanes spot = SplatBoth(selves[query].spot);
    const Lanes zero_reach = SplatBoth(runs.zero_reach[index]);
    const auto own_row = hn::Set(d, static_cast<int32_t>(own_rows[query]));
    const auto label = hn::ShiftLeft<kQueryShift>(hn::Set(d, runs.query[index]));
    SpatialIndex::Run run{static_cast<uint32_t>(runs.first[index]),
                          static_cast<uint32_t>(runs.last[index])};
    if (run.last - run.first > SpatialIndex::kLongestRun) [[unlikely]]
      run = ShortenRun(batch, own_rows[query], run);
    // Most runs fit one vector, and an empty one is scanned too, so this seldom mispredicts.
    do {
      const Lanes reach = hn::Sub(LoadLanes(circles.reaches + run.first), zero_reach);
      const Lanes gap = hn::Sub(LoadLanes(circles.centres + run.first), spot);
      const auto other = hn::LoadU(d, rows + run.first);
      const auto length = hn::Set(d, static_cast<int32_t>(run.last - run.first));
      const auto in_strip = hn::Eq(hn::ShiftRight<16>(hn::BitCast(d, reach)), hn::Zero(d));
      const auto in_run = hn::And(hn::Lt(hn::Iota(d, 0), length), hn::Ne(other, own_row));
      const Compactor touching(
          hn::And(hn::And(in_strip, in_run), hn::Lt(SquaresOf(gap), SquaresOf(reach))));
      touching.Store(hn::Or(other, label), pairs);
      pairs += touching.count();
      run.first += kWide;
    } while (run.first < run.last);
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

// The pair that each lane takes. Interleaving keeps to 128-bit blocks, and this order undoes that,
// so the sums come out in the order of the pairs.
constexpr size_t PairOfLane(size_t lane) {
  return lane % 8 / 2 * (kLanes / 4) + lane / 8 * 2 + lane % 2;
}

// The bodies of the lanes `lane`, `lane` + 8 and so on, one in each 128-bit block. `offsets` has
// each pair's, in bytes from `bodies`.
template <class D>
HWY_INLINE hn::Vec<D> LoadBodies(D d, const ContactBody* bodies, const uint32_t* offsets,
                                 size_t lane) {
  if constexpr (hn::MaxLanes(D()) == 8) {
    const auto* body = reinterpret_cast<const uint8_t*>(bodies) + offsets[PairOfLane(lane)];
    return hn::Load(d, reinterpret_cast<const int16_t*>(body));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, LoadBodies(half, bodies, offsets, lane + hn::MaxLanes(half)),
                       LoadBodies(half, bodies, offsets, lane));
  }
}

// A body is eight numbers, so this turns eight by eight squares about their diagonals.
HWY_INLINE BodyLanes Transpose(const ContactBody* bodies, const uint32_t* offsets) {
  const auto row = [&](size_t lane) HWY_ATTR { return LoadBodies(Tag(), bodies, offsets, lane); };
  Lanes a = row(0), b = row(1), c = row(2), d = row(3);  // NOLINT(readability-isolate-declaration)
  Lanes e = row(4), f = row(5), g = row(6), h = row(7);  // NOLINT(readability-isolate-declaration)
  Zip<int16_t>(a, b), Zip<int16_t>(c, d), Zip<int16_t>(e, f), Zip<int16_t>(g, h);
  Zip<int32_t>(a, c), Zip<int32_t>(b, d), Zip<int32_t>(e, g), Zip<int32_t>(f, h);
  Zip<int64_t>(a, e), Zip<int64_t>(c, g), Zip<int64_t>(b, f), Zip<int64_t>(d, h);
  return {a, e, c, g, b, f, d, h};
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
  return static_cast<uint32_t>(std::bit_cast<uint64_t>(bits));
}

HWY_FLATTEN uint64_t SumContactsInLanes(const ContactBatch& batch) {
  std::array<ContactBody, kQueries> selves;
  RunList runs;
  FindRuns(batch, selves.data(), runs);
  constexpr size_t kMostPairs = size_t{kQueries} * kMostStrips * SpatialIndex::kLongestRun + kLanes;
  std::array<int32_t, kMostPairs> pairs;
  const auto count =
      static_cast<size_t>(FindPairs(batch, selves.data(), runs, pairs.data()) - pairs.data());
  // The last lanes pair the first agent with itself, which adds nothing.
  std::fill_n(&pairs[count], kLanes, batch.selves[0]);

  // Each pair becomes the offsets in bytes of its two bodies.
  const WideTag wide;
  std::array<int32_t, kMostPairs> own_offsets;
  static_assert(sizeof(ContactBody) == 1 << 4 && sizeof(ContactSums) * 2 == sizeof(ContactBody));
  for (size_t first = 0; first < (count + kLanes - 1) / kLanes * kLanes; first += kWide) {
    const auto pair = hn::LoadU(wide, &pairs[first]);
    hn::StoreU(hn::ShiftLeft<4>(hn::ShiftRight<kQueryShift>(pair)), wide, &own_offsets[first]);
    hn::StoreU(hn::ShiftLeft<4>(hn::And(pair, hn::Set(wide, kRowBits))), wide, &pairs[first]);
  }

  // Spaced as the bodies are, so that one offset serves for both.
  std::array<ContactSums, size_t{2} * kQueries> totals{};
  uint64_t on_the_spot = 0;
  for (size_t first = 0; first < count; first += kLanes) {
    const auto* own = reinterpret_cast<const uint32_t*>(&own_offsets[first]);
    const auto* others = reinterpret_cast<const uint32_t*>(&pairs[first]);
    std::array<ContactSums, kLanes> results;
    uint32_t same = WeighPairs(Transpose(selves.data(), own), Transpose(batch.bodies, others),
                               batch.brushing, results.data());
    const hn::FixedTag<int16_t, 4> four;
#pragma GCC unroll 32
    for (size_t i = 0; i < kLanes; ++i) {
      auto* total = reinterpret_cast<int16_t*>(reinterpret_cast<uint8_t*>(totals.data()) + own[i]);
      hn::StoreU(hn::Add(hn::LoadU(four, total), hn::LoadU(four, &results[i].push_x)), four, total);
    }
    for (; same != 0; same &= same - 1) {
      const size_t pair = PairOfLane(std::countr_zero(same));
      if (first + pair < count) on_the_spot |= uint64_t{1} << (own[pair] / sizeof(ContactBody));
    }
  }
  for (size_t query = 0; query < batch.selves.size(); ++query)
    batch.sums[query] = totals[2 * query];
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
