#include "net/acks.h"

#include <algorithm>

namespace phalanx {

AckReport AckReport::Read(WireReader& in) {
  AckReport report;
  report.newest = in.Get<uint16_t>();
  report.delay_ms = in.Get<uint8_t>();
  report.bitmap = in.Take(in.Get<uint8_t>());
  return report;
}

bool AckTracker::Note(uint16_t wire_sequence, bool wants_ack, NetTime now) {
  const int64_t sequence = Unwrap(wire_sequence, newest_);
  if (sequence > newest_) {
    arrived_ <<= sequence - newest_;
    newest_ = sequence;
    newest_time_ = now;
  }
  const int64_t age = newest_ - sequence;
  if (sequence < 0 || age >= kSpan || arrived_[age]) return false;
  arrived_.set(age);
  oldest_news_.front() = std::min(oldest_news_.front(), sequence);
  if (wants_ack && unreported_++ == 0) unreported_since_ = now;
  return true;
}

bool AckTracker::IsDue(NetTime now) const {
  constexpr int kPacketsPerAck = 8;
  return unreported_ >= kPacketsPerAck ||
         (unreported_ > 0 && now - unreported_since_ >= kMaxAckDelay);
}

void AckTracker::WriteReport(WireWriter& out, NetTime now) {
  const int64_t oldest = std::ranges::min(oldest_news_);
  const int64_t bits = oldest == kNone ? 0 : std::min(newest_ - oldest + 1, kSpan);
  const auto delay = std::chrono::duration_cast<std::chrono::milliseconds>(now - newest_time_);
  out.Put(static_cast<uint16_t>(newest_));
  out.Put(static_cast<uint8_t>(std::min<int64_t>(delay.count(), UINT8_MAX)));
  out.Put(static_cast<uint8_t>((bits + 7) / 8));
  for (int64_t first = 0; first < bits; first += 8) {
    unsigned byte = 0;
    for (int bit = 0; bit < 8; ++bit) byte |= arrived_[first + bit] ? 1U << bit : 0;
    out.Put(static_cast<uint8_t>(byte));
  }
  std::shift_right(oldest_news_.begin(), oldest_news_.end(), 1);
  oldest_news_.front() = kNone;
  unreported_ = 0;
}

}  // namespace phalanx
