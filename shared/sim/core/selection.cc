// Stream compaction: turns a byte for each row into a list of rows, a whole vector at a time.

#include "sim/core/selection.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/core/selection.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phalanx::HWY_NAMESPACE {

size_t PackRows(AgentRange range, const uint8_t* HWY_RESTRICT passed, uint32_t* HWY_RESTRICT rows) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<uint32_t, 16> words;
  const hn::Rebind<uint8_t, decltype(words)> narrow;
  const hn::CappedTag<uint8_t, Selection::kGroup> bytes;
  size_t count = 0;
  for (uint32_t first = range.first; first < range.last;
       first += Selection::kGroup, passed += Selection::kGroup) {
    auto any = hn::Zero(bytes);
    for (size_t i = 0; i < Selection::kGroup; i += hn::Lanes(bytes))
      any = hn::Or(any, hn::LoadU(bytes, passed + i));
    if (hn::AllTrue(bytes, hn::Eq(any, hn::Zero(bytes)))) continue;

    auto candidates = hn::Add(hn::Iota(words, 0), hn::Set(words, first));
    for (size_t i = 0; i < Selection::kGroup; i += hn::Lanes(words)) {
      const auto kept =
          hn::Ne(hn::PromoteTo(words, hn::LoadU(narrow, passed + i)), hn::Zero(words));
      hn::StoreU(hn::Compress(candidates, kept), words, rows + count);
      count += hn::CountTrue(words, kept);
      candidates = hn::Add(candidates, hn::Set(words, static_cast<uint32_t>(hn::Lanes(words))));
    }
  }
  return count;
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
