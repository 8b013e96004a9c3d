#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "net/datagram.h"

namespace phalanx {

// Token buckets for chat and pings: one for each player slot, which a reconnect does not refill,
// and one for the match, as a line may go to thousands of clients.
class ChatLimiter {
 public:
  static constexpr int kBurst = 5;
  static constexpr NetTime kInterval = std::chrono::seconds(1);
  static constexpr int kMatchBurst = 40;
  static constexpr NetTime kMatchInterval = std::chrono::milliseconds(50);

  // Whether a slot may speak now, in which case it is charged for that.
  bool Take(uint16_t slot, NetTime now) {
    const NetTime own = std::max(full_at_[slot], now) + kInterval;
    const NetTime all = std::max(match_full_at_, now) + kMatchInterval;
    if (own - now > kBurst * kInterval || all - now > kMatchBurst * kMatchInterval) return false;
    full_at_[slot] = own;
    match_full_at_ = all;
    return true;
  }

 private:
  std::unordered_map<uint16_t, NetTime> full_at_;  // When each bucket is full again.
  NetTime match_full_at_{};
};

}  // namespace phalanx
