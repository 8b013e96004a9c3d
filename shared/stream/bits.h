#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "state/varint.h"

// Bit strings, low bit first, with exponential Golomb codes. The code of order k spends k + 1 bits
// on values below 2^k and two more for each doubling, which suits residuals: mostly small, with a
// long tail.

namespace phalanx {

class BitWriter {
 public:
  // Writes the low `count` bits, up to 56.
  void Put(uint64_t value, int count) {
    const int used = static_cast<int>(size_ % 8);
    uint64_t bits = (value & ((uint64_t{1} << count) - 1)) << used;
    if (used != 0) {
      bytes_.back() |= static_cast<uint8_t>(bits);
      bits >>= 8;
    }
    for (size_ += count; bytes_.size() * 8 < size_; bits >>= 8) {
      bytes_.push_back(static_cast<uint8_t>(bits));
    }
  }
  // Gives the flag back, so that what depends on it can follow in an `if`.
  bool PutFlag(bool flag) {
    Put(flag ? 1 : 0, 1);
    return flag;
  }
  void PutGolomb(uint32_t value, int order = 0) {
    const uint64_t high = (uint64_t{value} >> order) + 1;
    const int zeros = static_cast<int>(std::bit_width(high)) - 1;
    Put(uint64_t{1} << zeros, zeros + 1);
    Put(high, zeros);
    Put(value, order);
  }
  void PutSigned(int32_t value, int order = 0) { PutGolomb(ZigZag(value), order); }

  void Append(const BitWriter& other) {
    const size_t first = size_ / 8;
    const size_t used = size_ % 8;
    size_ += other.size_;
    bytes_.resize(first + other.bytes_.size() + 1);
    uint8_t* out = &bytes_[first];
    uint32_t held = *out;
    for (const uint32_t byte : other.bytes_) {
      held |= byte << used;
      *out++ = static_cast<uint8_t>(held);
      held >>= 8;
    }
    *out = static_cast<uint8_t>(held);
    bytes_.resize((size_ + 7) / 8);
  }

  size_t size() const { return size_; }  // In bits.
  const std::vector<uint8_t>& bytes() const { return bytes_; }

 private:
  std::vector<uint8_t> bytes_;
  size_t size_ = 0;
};

// A read past the end gives zeros and clears ok(), so a parser checks once, before it acts.
class BitReader {
 public:
  explicit BitReader(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  bool GetFlag() {
    if (next_ == bytes_.size() * 8) return ok_ = false;
    const size_t at = next_++;
    return (bytes_[at / 8] >> (at % 8) & 1) != 0;
  }
  // Up to 32 bits.
  uint32_t Get(int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; ++i) value |= GetFlag() ? 1U << i : 0;
    return value;
  }
  // The eight bits that start so far on, with zeros past the end. It reads nothing.
  uint8_t PeekByte(size_t ahead) const {
    const size_t at = next_ + ahead;
    const auto byte = [this](size_t index) { return index < bytes_.size() ? bytes_[index] : 0; };
    return static_cast<uint8_t>((byte(at / 8) | byte(at / 8 + 1) << 8) >> (at % 8));
  }
  void Skip(size_t count) {
    ok_ = ok_ && next_ + count <= bytes_.size() * 8;
    next_ = std::min(next_ + count, bytes_.size() * 8);
  }
  uint32_t GetGolomb(int order = 0) {
    int zeros = 0;
    while (!GetFlag()) {
      if (++zeros <= 32) continue;
      ok_ = false;
      return 0;
    }
    const uint64_t high = (uint64_t{1} << zeros | Get(zeros)) - 1;
    return static_cast<uint32_t>(high << order) | Get(order);
  }
  int32_t GetSigned(int order = 0) { return FromZigZag(GetGolomb(order)); }

  bool ok() const { return ok_; }

 private:
  std::span<const uint8_t> bytes_;
  size_t next_ = 0;
  bool ok_ = true;
};

}  // namespace phalanx
