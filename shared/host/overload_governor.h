#pragma once

#include <cstdint>

#include "net/datagram.h"

namespace phalanx {

// Chooses how much of their work the streams shed. While updates take most of their period to make
// and send, distant regions are updated half as often, and after a second half as often again. They
// recover more slowly, so that the rate does not swing.
class OverloadGovernor {
 public:
  static constexpr uint32_t kLongestStride = 8;

  explicit OverloadGovernor(NetTime update_period) : period_(update_period) {}

  // `latency` runs from taking an update's capture to sending its last packet.
  void OnUpdate(NetTime latency, NetTime now);

  // Distant regions are checked once in this many updates.
  uint32_t stride() const { return stride_; }

 private:
  NetTime period_;
  uint32_t stride_ = 1;
  // The present second's updates: all, those that were slow, and those that had little to spare.
  NetTime window_end_{};
  int updates_ = 0;
  int slow_ = 0;
  int tight_ = 0;
  int easy_windows_ = 0;
};

}  // namespace phalanx
