#pragma once

#include <cstddef>
#include <cstdint>

#include "stream/bits.h"

// A binary arithmetic coder in the manner of Witten, Neal and Cleary. A message ends two bits after
// its last decision whatever follows it, so messages that were encoded apart can be laid end to end
// with no lengths between them.

namespace phalanx {

// The probability of a 1, in 65536ths. Never 0.
using Chance = uint16_t;

// The interval that both directions narrow in step.
class CoderInterval {
 protected:
  static constexpr uint32_t kHalf = 1U << 31;
  static constexpr uint32_t kQuarter = 1U << 30;

  // The last value that stands for a 1.
  uint32_t Boundary(Chance chance) const {
    return low_ + static_cast<uint32_t>(uint64_t{high_ - low_} * chance >> 16);
  }

  // Keeps one side. While what is left lies in a half of the whole, it calls `shift` with the start
  // of that half, and doubles it.
  void Narrow(uint32_t boundary, bool bit, const auto& shift) {
    (bit ? high_ : low_) = bit ? boundary : boundary + 1;
    while (high_ < kHalf || low_ >= kHalf || (low_ >= kQuarter && high_ < kHalf + kQuarter)) {
      const uint32_t start = high_ < kHalf ? 0 : low_ >= kHalf ? kHalf : kQuarter;
      shift(start);
      low_ = (low_ - start) << 1;
      high_ = (high_ - start) << 1 | 1;
    }
  }

  uint32_t low() const { return low_; }

 private:
  uint32_t low_ = 0;
  uint32_t high_ = UINT32_MAX;
};

class ArithmeticEncoder : CoderInterval {
 public:
  explicit ArithmeticEncoder(BitWriter& out) : out_(out) {}

  // Gives the bit back.
  bool Code(Chance chance, bool bit) {
    Narrow(Boundary(chance), bit, [this](uint32_t start) {
      if (start == kQuarter) {
        ++undecided_;
      } else {
        Emit(start == kHalf);
      }
    });
    return bit;
  }

  void Finish() {
    ++undecided_;
    Emit(low() >= kQuarter);
  }

 private:
  void Emit(bool bit) {
    out_.PutFlag(bit);
    for (; undecided_ > 0; --undecided_) out_.PutFlag(!bit);
  }

  BitWriter& out_;
  size_t undecided_ = 0;  // Doublings about the middle, whose side the next bit settles.
};

class ArithmeticDecoder : CoderInterval {
 public:
  explicit ArithmeticDecoder(BitReader& in) : in_(in), ahead_(in) {
    for (int i = 0; i < 32; ++i) value_ = value_ << 1 | (ahead_.GetFlag() ? 1 : 0);
  }

  // Gives the next bit. It has the encoder's form, so that one function can describe both.
  bool Code(Chance chance, bool /*unknown*/) {
    const uint32_t boundary = Boundary(chance);
    const bool bit = value_ <= boundary;
    Narrow(boundary, bit, [this](uint32_t start) {
      value_ = (value_ - start) << 1 | (ahead_.GetFlag() ? 1 : 0);
      in_.GetFlag();
    });
    return bit;
  }

  // Leaves the reader at the end of the message.
  void Finish() { in_.Get(2); }

 private:
  BitReader& in_;
  BitReader ahead_;  // 32 bits further on, where it may run past the end.
  uint32_t value_ = 0;
};

}  // namespace phalanx
