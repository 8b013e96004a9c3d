#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace phalanx {

// Appends little-endian fields to a buffer.
class WireWriter {
 public:
  explicit WireWriter(std::vector<uint8_t>& out) : out_(out) {}

  // Writes the low `bytes` bytes of `value`.
  template <std::unsigned_integral T>
  void Put(T value, size_t bytes = sizeof(T)) {
    for (size_t i = 0; i < bytes; ++i) out_.push_back(static_cast<uint8_t>(value >> (8 * i)));
  }
  void PutBytes(std::span<const uint8_t> bytes) {
    const size_t start = out_.size();
    out_.resize(start + bytes.size());
    std::ranges::copy(bytes, out_.data() + start);
  }

 private:
  std::vector<uint8_t>& out_;
};

// Reads little-endian fields. A read past the end gives zeros and clears ok(), so a parser checks
// once, before it acts.
class WireReader {
 public:
  explicit WireReader(std::span<const uint8_t> bytes) : rest_(bytes) {}

  template <std::unsigned_integral T>
  T Get(size_t bytes = sizeof(T)) {
    uint64_t value = 0;
    const std::span<const uint8_t> field = Take(bytes);
    for (size_t i = 0; i < field.size(); ++i) value |= uint64_t{field[i]} << (8 * i);
    return static_cast<T>(value);
  }
  void GetBytes(std::span<uint8_t> out) { std::ranges::copy(Take(out.size()), out.begin()); }

  std::span<const uint8_t> Take(size_t count) {
    if (count > rest_.size()) {
      ok_ = false;
      rest_ = {};
      return {};
    }
    const std::span<const uint8_t> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  bool ok() const { return ok_; }
  size_t remaining() const { return rest_.size(); }

 private:
  std::span<const uint8_t> rest_;
  bool ok_ = true;
};

// Counters are 64-bit in memory and travel as their low 16 bits. This gives the counter with
// those bits that is nearest to `reference`, so nothing else has to think about wrapping.
constexpr int64_t Unwrap(uint16_t low_bits, int64_t reference) {
  return reference + static_cast<int16_t>(low_bits - static_cast<uint16_t>(reference));
}

}  // namespace phalanx
