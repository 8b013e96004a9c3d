#include "host/overload_governor.h"

#include <algorithm>

namespace phalanx {

void OverloadGovernor::OnUpdate(NetTime latency, NetTime now) {
  constexpr NetTime kWindow = std::chrono::seconds(1);
  constexpr int kEasyWindowsToRecover = 3;
  if (updates_++ == 0) window_end_ = now + kWindow;
  slow_ += latency > period_ * 4 / 5 ? 1 : 0;
  tight_ += latency > period_ / 2 ? 1 : 0;
  if (now < window_end_) return;

  // One slow update, as when many clients join, is no overload.
  easy_windows_ = tight_ * 4 < updates_ ? easy_windows_ + 1 : 0;
  if (slow_ * 3 > updates_) {
    stride_ = std::min(stride_ * 2, kLongestStride);
  } else if (easy_windows_ == kEasyWindowsToRecover) {
    stride_ = std::max(stride_ / 2, 1U);
    easy_windows_ = 0;
  }
  updates_ = slow_ = tight_ = 0;
}

}  // namespace phalanx
