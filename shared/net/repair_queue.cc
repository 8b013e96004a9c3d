#include "net/repair_queue.h"

#include <algorithm>
#include <utility>

namespace phalanx {

void RepairQueue::Send(Channels& channels, SharedBytes message, NetTime now) {
  fresh_bytes_ += message->size();
  channels.SendUnreliable(message, ++last_receipt_);
  waiting_.push_back({last_receipt_, now, std::move(message)});
}

void RepairQueue::OnReceipt(uint64_t receipt) {
  const auto found = std::ranges::lower_bound(waiting_, receipt, {}, &Waiting::receipt);
  if (found != waiting_.end() && found->receipt == receipt) waiting_.erase(found);
}

size_t RepairQueue::Repair(Channels& channels, NetTime now) {
  const size_t most = 2 * std::max(std::exchange(fresh_bytes_, 0), kMaxUnreliableBytes);
  size_t spent = 0;
  size_t count = 0;
  for (const Waiting& waiting : waiting_) {
    spent += waiting.message->size();
    if (now - waiting.sent < channels.patience() || spent > most) break;
    channels.SendUnreliable(waiting.message, waiting.receipt);
    ++count;
  }
  return count;
}

bool RepairQueue::IsHopeless(NetTime now) const {
  constexpr NetTime kLongestWait = std::chrono::seconds(3);
  return !waiting_.empty() && now - waiting_.front().sent > kLongestWait;
}

}  // namespace phalanx
