#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "state/varint.h"

// Bit strings, low bit first, with exponential Golomb codes. The code of order k spends k + 1 bits
// on values below 2^k and two more for each doubling, which suits residuals: mostly small, with a
// long tail.

namespace phalanx {

constexpr size_t GolombBits(uint32_t value, int order = 0) {
  return 2 * std::bit_width((uint64_t{value} >> order) + 1) - 1 + order;
}

// Borrowed bits, from the start of `bytes`. There may be more bytes than they need.
struct BitSpan {
  std::span<const uint8_t> bytes;
  size_t size = 0;
};

class BitWriter {
 public:
  // Writes the low `count` bits, up to 56.
  void Put(uint64_t value, int count) {
    Reserve(count);
    Store(value, count, bytes_.data(), size_, tail_);
  }
  // Gives the flag back, so that what depends on it can follow in an `if`.
  bool PutFlag(bool flag) {
    Put(flag ? 1 : 0, 1);
    return flag;
  }
  void PutGolomb(uint32_t value, int order = 0) {
    const uint64_t high = (uint64_t{value} >> order) + 1;
    const int zeros = static_cast<int>(std::bit_width(high)) - 1;
    const uint64_t low = value & ((uint64_t{1} << order) - 1);
    const uint64_t rest = low << zeros | (high ^ uint64_t{1} << zeros);
    if (2 * zeros + 1 + order <= kMostAtOnce)
      return Put((rest << 1 | 1) << zeros, 2 * zeros + 1 + order);
    Put(uint64_t{1} << zeros, zeros + 1);
    Put(rest, zeros + order);
  }
  void PutSigned(int32_t value, int order = 0) { PutGolomb(ZigZag(value), order); }

  void Append(BitSpan other) {
    Reserve(other.size);
    // Stores of bytes may alias the members, so the loop works on copies.
    uint8_t* bytes = bytes_.data();
    size_t size = size_;
    uint64_t tail = tail_;
    for (size_t done = 0; done < other.size; done += kMostAtOnce) {
      uint64_t word = 0;
      if (const size_t left = other.bytes.size() - done / 8; left >= sizeof word) {
        std::memcpy(&word, &other.bytes[done / 8], sizeof word);
      } else {
        std::memcpy(&word, &other.bytes[done / 8], left);
      }
      Store(word, std::min<size_t>(other.size - done, kMostAtOnce), bytes, size, tail);
    }
    size_ = size;
    tail_ = tail;
  }
  void Append(const BitWriter& other) { Append(other.span()); }

  // The bits so far. They last until the next change.
  BitSpan span() const { return {bytes_, size_}; }

  // Starts again, in the same memory.
  void Clear() { tail_ = size_ = 0; }

  size_t size() const { return size_; }  // In bits.
  // The bits so far, and zeros to the end of their last byte.
  const std::vector<uint8_t>& bytes() {
    bytes_.resize((size_ + 7) / 8);
    return bytes_;
  }

 private:
  static constexpr int kMostAtOnce = 56;
  static_assert(std::endian::native == std::endian::little);

  // Bits are stored a word at a time, so there must be a word of room past the last.
  void Reserve(size_t count) {
    const size_t needed = (size_ + count) / 8 + sizeof(uint64_t);
    if (bytes_.size() < needed) bytes_.resize(needed + needed / 2);
  }
  static void Store(uint64_t value, size_t count, uint8_t* bytes, size_t& size, uint64_t& tail) {
    const size_t used = size % 8;
    const uint64_t word = tail | (value & ((uint64_t{1} << count) - 1)) << used;
    std::memcpy(bytes + size / 8, &word, sizeof word);
    tail = word >> (used + count) / 8 * 8;
    size += count;
  }

  std::vector<uint8_t> bytes_;
  size_t size_ = 0;
  uint64_t tail_ = 0;  // The bits of the last byte, while it is not full.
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
  size_t position() const { return next_; }  // In bits.

 private:
  std::span<const uint8_t> bytes_;
  size_t next_ = 0;
  bool ok_ = true;
};

}  // namespace phalanx
