#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "stream/bits.h"

// A binary arithmetic coder (a range coder). A message is the binary fraction of a point in its
// final range, with just enough bits that whatever follows keeps it in that range. Both sides can
// compute that length, so separately encoded messages can be concatenated with no length fields.

namespace phalanx {

// The probability of a 1, in 65536ths. Never 0.
using Probability = uint16_t;

// The range that the encoder and the decoder narrow in step. It is renormalised a byte at a time,
// so most bits cost one product and one comparison.
class CoderRange {
 protected:
  static constexpr uint32_t kNarrowest = 1U << 24;

  // A fraction's high bit comes first, and a bit string's low bit does.
  static constexpr auto kReversed = [] {
    std::array<uint8_t, 256> reversed{};
    for (size_t byte = 0; byte < reversed.size(); ++byte)
      reversed[byte] = static_cast<uint8_t>(reversed[byte / 2] / 2 | (byte & 1) << 7);
    return reversed;
  }();

  // The lower part of the range, which stands for a 1.
  uint32_t OnesOf(Probability probability) const {
    return static_cast<uint32_t>(uint64_t{range_} * probability >> 16);
  }

  // The bits that end a message, after one byte for each renormalisation.
  int ClosingBits() const { return std::countl_zero(range_) + 2; }

  uint32_t range_ = UINT32_MAX;
};

class ArithmeticEncoder : CoderRange {
 public:
  explicit ArithmeticEncoder(BitWriter& out) : out_(out) { bytes_.reserve(64); }

  // Encodes `bit`, and returns it.
  bool Code(Probability probability, bool bit) {
    const uint32_t ones = OnesOf(probability);
    low_ += bit ? 0 : ones;
    range_ = bit ? ones : range_ - ones;
    for (; range_ < kNarrowest; range_ <<= 8) ShiftByte();
    return bit;
  }

  void Finish() {
    const size_t bits = 8 * bytes_.size() + ClosingBits();
    low_ += UINT32_MAX >> ClosingBits();
    ShiftByte();
    ShiftByte();
    for (size_t i = 0; i * 8 < bits; ++i)
      out_.Put(kReversed[bytes_[i]], static_cast<int>(std::min<size_t>(bits - i * 8, 8)));
  }

 private:
  [[gnu::noinline]] void ShiftByte() {
    if (low_ > UINT32_MAX) {
      for (auto byte = bytes_.rbegin(); ++*byte == 0;) ++byte;
    }
    bytes_.push_back(static_cast<uint8_t>(low_ >> 24));
    low_ = (low_ & (kNarrowest - 1)) << 8;
  }

  BitWriter& out_;
  uint64_t low_ = 0;  // A carry into the bytes may stand above its 32 bits.
  std::vector<uint8_t> bytes_;
};

class ArithmeticDecoder : CoderRange {
 public:
  explicit ArithmeticDecoder(BitReader& in) : in_(in) {
    while (read_ < 32) TakeByte();
  }

  // Decodes a bit. It has the encoder's signature, so that one template can serve both directions.
  bool Code(Probability probability, bool /*unknown*/) {
    const uint32_t ones = OnesOf(probability);
    const bool bit = offset_ < ones;
    offset_ -= bit ? 0 : ones;
    range_ = bit ? ones : range_ - ones;
    for (; range_ < kNarrowest; range_ <<= 8) TakeByte();
    return bit;
  }

  // Leaves the reader at the end of the message.
  void Finish() { in_.Skip(read_ - 32 + ClosingBits()); }

 private:
  void TakeByte() {
    offset_ = offset_ << 8 | kReversed[in_.PeekByte(read_)];
    read_ += 8;
  }

  BitReader& in_;
  size_t read_ = 0;      // Bits ahead of the reader, which may run past its end.
  uint32_t offset_ = 0;  // Of the message's point, from the start of the range.
};

}  // namespace phalanx
