#pragma once

#include <bit>
#include <cstdint>

namespace phalanx {

// Division by a number that is known only at run time, as one multiplication and a shift. The
// quotient is exact for every dividend below 2^30.
class Divider {
 public:
  constexpr explicit Divider(int32_t divisor = 1)
      : shift_(30 + static_cast<uint32_t>(std::bit_width(static_cast<uint32_t>(divisor - 1)))),
        factor_(
            static_cast<uint32_t>((uint64_t{1} << shift_) / static_cast<uint32_t>(divisor) + 1)) {}

  // The dividend must not be negative.
  constexpr int32_t operator()(int32_t dividend) const {
    return static_cast<int32_t>(uint64_t{static_cast<uint32_t>(dividend)} * factor_ >> shift_);
  }

 private:
  uint32_t shift_;
  uint32_t factor_;
};

}  // namespace phalanx
