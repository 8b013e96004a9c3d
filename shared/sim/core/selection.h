#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "sim/core/setup.h"

namespace phalanx {

// For each byte, the places of its set bits, lowest first.
inline constexpr auto kSetBits = [] {
  std::array<std::array<uint16_t, 8>, 256> places{};
  for (size_t byte = 0; byte < places.size(); ++byte) {
    for (uint16_t bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) places[byte][count++] = bit;
    }
  }
  return places;
}();

// The rows of a range for which `test` gives anything but zero. In a battle the next agent's mood
// is a coin toss, so a loop that skipped the idle ones would mispredict on half of them. This picks
// the others out with no branch. The compiler vectorises a test that only reads columns at its row.
class Selection {
 public:
  struct Iterator {
    const uint16_t* offset;
    uint32_t first;

    uint32_t operator*() const { return first + *offset; }
    void operator++() { ++offset; }
    bool operator==(const Iterator& other) const { return offset == other.offset; }
  };

  Selection(AgentRange range, const auto& test) : first_(range.first) {
    std::array<uint8_t, AgentRange::kSize + 8> passed;
    const size_t first = range.first;
    const size_t size = range.last - range.first;
    for (size_t i = 0; i < size; ++i) passed[i] = test(first + i) != 0 ? 1 : 0;
    std::memset(&passed[size], 0, 8);
    size_t count = 0;
    for (size_t start = 0; start < size; start += 8) {
      // One product gathers eight bytes into eight bits, and another counts them.
      uint64_t eight = 0;
      std::memcpy(&eight, &passed[start], sizeof(eight));
      auto offsets =
          std::bit_cast<std::array<uint64_t, 2>>(kSetBits[eight * 0x0102040810204080 >> 56]);
      for (uint64_t& four : offsets) four += start * 0x0001000100010001;
      std::memcpy(&offsets_[count], offsets.data(), sizeof(offsets));
      count += static_cast<size_t>(eight * 0x0101010101010101 >> 56);
    }
    count_ = count;
  }

  Iterator begin() const { return {offsets_.data(), first_}; }
  Iterator end() const { return {offsets_.data() + count_, first_}; }

 private:
  std::array<uint16_t, AgentRange::kSize + 8> offsets_;
  uint32_t first_;
  size_t count_;
};

}  // namespace phalanx
