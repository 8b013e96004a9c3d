// Stream compaction: turns a byte for each row into a list of rows, a whole vector at a time.

#include "sim/core/selection.h"

#include "sim/core/kept_lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/core/selection.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phalanx::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) || HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

// Lists the rows of one group that have passed, and returns the end of the list.
HWY_INLINE uint32_t* PackGroup(uint32_t first, const uint8_t* passed, uint32_t* rows) {
  const hn::CappedTag<uint32_t, 16> words;
  const hn::Rebind<uint8_t, decltype(words)> narrow;
  auto candidates = hn::Add(hn::Iota(words, 0), hn::Set(words, first));
  for (size_t i = 0; i < Selection::kGroup; i += hn::Lanes(words)) {
    const auto kept = hn::Ne(hn::PromoteTo(words, hn::LoadU(narrow, passed + i)), hn::Zero(words));
    hn::StoreU(hn::Compress(candidates, kept), words, rows);
    rows += hn::CountTrue(words, kept);
    candidates = hn::Add(candidates, hn::Set(words, static_cast<uint32_t>(hn::Lanes(words))));
  }
  return rows;
}

#else

// The same, where the processor has no instruction that compresses a vector.
HWY_INLINE uint32_t* PackGroup(uint32_t first, const uint8_t* passed, uint32_t* rows) {
  const hn::CappedTag<uint8_t, 32> bytes;
  const hn::CappedTag<uint32_t, 8> words;
  const hn::Rebind<uint8_t, decltype(words)> narrow;
  std::array<uint8_t, Selection::kGroup / 8 + 8> masks;
  for (size_t i = 0; i < Selection::kGroup; i += hn::Lanes(bytes))
    hn::StoreMaskBits(bytes, hn::Ne(hn::LoadU(bytes, passed + i), hn::Zero(bytes)), &masks[i / 8]);
  for (uint32_t i = 0; i < Selection::kGroup / 8; ++i) {
    for (size_t lane = 0; lane < 8; lane += hn::Lanes(words)) {
      const auto kept = hn::PromoteTo(words, hn::LoadU(narrow, &kKeptLanes[masks[i]][lane]));
      hn::StoreU(hn::Add(kept, hn::Set(words, first + 8 * i)), words, rows + lane);
    }
    rows += hwy::PopCount(masks[i]);
  }
  return rows;
}

#endif

size_t PackRows(AgentRange range, const uint8_t* HWY_RESTRICT passed, uint32_t* HWY_RESTRICT rows) {
  const hn::CappedTag<uint8_t, Selection::kGroup> bytes;
  uint32_t* end = rows;
  for (uint32_t first = range.first; first < range.last;
       first += Selection::kGroup, passed += Selection::kGroup) {
    auto any = hn::Zero(bytes);
    for (size_t i = 0; i < Selection::kGroup; i += hn::Lanes(bytes))
      any = hn::Or(any, hn::LoadU(bytes, passed + i));
    if (!hn::AllTrue(bytes, hn::Eq(any, hn::Zero(bytes)))) end = PackGroup(first, passed, end);
  }
  return static_cast<size_t>(end - rows);
}

}  // namespace phalanx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phalanx {

HWY_EXPORT(PackRows);

void Selection::Pack(AgentRange range, const uint8_t* passed) {
  count_ = HWY_DYNAMIC_DISPATCH(PackRows)(range, passed, rows_.data());
}

}  // namespace phalanx
#endif
