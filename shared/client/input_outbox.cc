#include "client/input_outbox.h"

#include <algorithm>

#include "stream/messages.h"

namespace phalanx {
namespace {

// A moving hero's client speaks this often with nothing new, or the server would halt the hero.
constexpr NetTime kHeartbeat = std::chrono::milliseconds(100);

}  // namespace

void InputOutbox::Set(const HeroInput& input, Tick tick) {
  if (input.buttons == 0 && input.direction == last_.input.direction) return;
  last_ = {std::max(tick, last_.tick), input};
  // Frames may be faster than ticks. A turn that has not gone out yet need never go.
  const bool has_unsent = acked_ + unacked_.size() > sent_;
  if (has_unsent && unacked_.back().input.buttons == 0) unacked_.pop_back();
  unacked_.push_back(last_);
}

void InputOutbox::Send(Channels& channels, NetTime now, TickRate rate) {
  if (unacked_.empty() && last_.input.direction == Vec2{}) return;
  const NetTime tick_time = NetTime(std::chrono::seconds(1)) / rate.per_second;
  if (now - last_send_ < (unacked_.empty() ? kHeartbeat : tick_time)) return;
  last_send_ = now;
  const auto count = static_cast<ptrdiff_t>(std::min(unacked_.size(), InputRun::kMaxChanges));
  const std::vector<uint8_t> bytes =
      EncodeInput({static_cast<uint32_t>(acked_), {unacked_.begin(), unacked_.begin() + count}});
  sent_ = std::max(sent_, acked_ + count);
  channels.SendUnreliable(ShareBytes(WriteMessage(wire::CreateInputDirect, &bytes)),
                          acked_ + count);
}

void InputOutbox::OnDelivered(uint64_t receipt) {
  for (; acked_ < receipt; ++acked_) unacked_.pop_front();
}

}  // namespace phalanx
