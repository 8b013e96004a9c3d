#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "sim/core/setup.h"

namespace phalanx {

// The rows of a range for which `test` gives anything but zero. In a battle the next agent's mood
// is a coin toss, so a loop that skipped the idle ones would mispredict on half of them. This picks
// the others out with no branch. The compiler vectorises a test that only reads columns at its row.
class Selection {
 public:
  static constexpr size_t kGroup = 64;  // The rows that are packed at a time.

  [[gnu::always_inline]] Selection(AgentRange range, const auto& test) {
    std::array<uint8_t, AgentRange::kSize + kGroup> passed;
    const size_t first = range.first;
    const size_t size = range.last - range.first;
    for (size_t i = 0; i < size; ++i) passed[i] = test(first + i) != 0 ? 1 : 0;
    std::memset(&passed[size], 0, kGroup);
    Pack(range, passed.data());
  }

  const uint32_t* begin() const { return rows_.data(); }
  const uint32_t* end() const { return rows_.data() + count_; }
  size_t size() const { return count_; }
  uint32_t operator[](size_t index) const { return rows_[index]; }

 private:
  void Pack(AgentRange range, const uint8_t* passed);

  std::array<uint32_t, AgentRange::kSize + kGroup> rows_;
  size_t count_;
};

}  // namespace phalanx
