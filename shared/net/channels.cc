#include "net/channels.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "net/packet.h"

namespace phalanx {
namespace {

// In fragments. Both are far below 2^15, so 16 bits on the wire name a fragment without doubt.
constexpr size_t kReliableWindow = 256;
constexpr size_t kBulkWindow = 8192;

// A packet is remembered past its presumed loss, so that a late ack still counts.
constexpr NetTime kSentMemory = std::chrono::seconds(3);
constexpr size_t kMaxSentRemembered = 16384;

// A frame starts with 16 bits: the lane, whether this fragment is a message's last, and the size.
constexpr int kLaneShift = 14;
constexpr unsigned kLastFlag = 1U << 13;
constexpr unsigned kSizeMask = kLastFlag - 1;

constexpr size_t kMaxHeaderBytes = 2 + AckReport::kMaxBytes;
static_assert(kMaxHeaderBytes + 2 + kMaxUnreliableBytes <= kMaxPayloadBytes);
static_assert(kMaxHeaderBytes + 4 + kFragmentBytes <= kMaxPayloadBytes);

}  // namespace

Channels::Channels(ChannelLimits limits)
    : reliable_out_(kReliableWindow),
      bulk_out_(kBulkWindow),
      reliable_in_(kReliableWindow, limits.reliable_message),
      bulk_in_(limits.bulk_message > 0 ? kBulkWindow : 0, limits.bulk_message) {}

void Channels::SendUnreliable(SharedBytes message, uint64_t receipt) {
  assert(message->size() <= kMaxUnreliableBytes);
  unreliable_out_.push_back({std::move(message), receipt});
}

void Channels::Flush(NetTime now, const PayloadSink& send) {
  DetectLosses(now);
  while (const std::optional<Fragment> fragment = reliable_out_.Peek()) {
    PutFrame(Lane::kReliable, *fragment, now, send);
    reliable_out_.Pop();
  }
  for (const auto& [message, receipt] : unreliable_out_) {
    PutFrame(Lane::kUnreliable, {static_cast<int64_t>(receipt), true, *message}, now, send);
  }
  unreliable_out_.clear();

  pacer_.Update(now, round_trip_);
  while (const std::optional<Fragment> fragment = bulk_out_.Peek()) {
    if (!pacer_.TrySend(next_sequence() - std::max(newest_acked_ + 1, first_unjudged_))) break;
    PutFrame(Lane::kBulk, *fragment, now, send);
    bulk_out_.Pop();
  }
  if (acks_.IsDue(now) && packet_.empty()) BeginPacket(now);
  EndPacket(send);
}

NetTime Channels::patience() const {
  constexpr NetTime kSlack = std::chrono::milliseconds(10);
  return round_trip_ + 4 * round_trip_spread_ + kMaxAckDelay + kSlack;
}

void Channels::DetectLosses(NetTime now) {
  for (; first_unjudged_ < next_sequence(); ++first_unjudged_) {
    const SentPacket& packet = sent_[first_unjudged_ - first_sent_];
    const bool crowded_out =
        std::cmp_greater(next_sequence() - first_unjudged_, kMaxSentRemembered);
    // Until a later packet is acked, this one may only be waiting in a queue.
    const bool overtaken = first_unjudged_ <= newest_acked_;
    if (now - packet.time < (overtaken ? 1 : 2) * patience() && !crowded_out) break;
    for (const SentItem& items : packet.items) {
      if (items.lane == Lane::kBulk) pacer_.OnOutcome(packet.acked);
      if (packet.acked || items.lane == Lane::kUnreliable) continue;
      (items.lane == Lane::kBulk ? bulk_out_ : reliable_out_).OnLost(items.id);
    }
  }
  for (; first_sent_ < first_unjudged_; ++first_sent_) {
    const SentPacket& oldest = sent_.front();
    if (!oldest.acked && now - oldest.time < kSentMemory && sent_.size() <= kMaxSentRemembered)
      break;
    sent_.pop_front();
  }
}

void Channels::PutFrame(Lane lane, const Fragment& fragment, NetTime now, const PayloadSink& send) {
  const bool numbered = lane != Lane::kUnreliable;
  const size_t frame_size = (numbered ? 4 : 2) + fragment.bytes.size();
  if (packet_.size() + frame_size > kMaxPayloadBytes) EndPacket(send);
  if (packet_.empty()) BeginPacket(now);

  WireWriter out(packet_);
  out.Put(static_cast<uint16_t>(static_cast<unsigned>(lane) << kLaneShift |
                                (fragment.last ? kLastFlag : 0) | fragment.bytes.size()));
  if (numbered) out.Put(static_cast<uint16_t>(fragment.number));
  out.PutBytes(fragment.bytes);
  if (numbered || fragment.number != 0) sent_.back().items.push_back({lane, fragment.number});
}

void Channels::BeginPacket(NetTime now) {
  WireWriter out(packet_);
  out.Put(static_cast<uint16_t>(next_sequence()));
  acks_.WriteReport(out, now);
  sent_.push_back({.time = now});
}

void Channels::EndPacket(const PayloadSink& send) {
  if (packet_.empty()) return;
  send(packet_);
  packet_.clear();
}

bool Channels::Receive(std::span<const uint8_t> payload, NetTime now, ChannelInbox& inbox) {
  WireReader in(payload);
  const auto sequence = in.Get<uint16_t>();
  const AckReport report = AckReport::Read(in);
  if (!in.ok() || report.bitmap.size() > AckReport::kMaxBitmapBytes) return false;
  if (!acks_.Note(sequence, /*wants_ack=*/in.remaining() > 0, now)) return true;
  ReceiveAcks(report, now, inbox);

  while (in.remaining() > 0) {
    const auto head = in.Get<uint16_t>();
    const auto lane = static_cast<Lane>(head >> kLaneShift);
    const bool last = (head & kLastFlag) != 0;
    const uint16_t number = lane == Lane::kUnreliable ? 0 : in.Get<uint16_t>();
    const std::span<const uint8_t> bytes = in.Take(head & kSizeMask);
    if (!in.ok()) return false;
    if (lane == Lane::kUnreliable) {
      inbox.unreliable.emplace_back(bytes.begin(), bytes.end());
    } else if (lane == Lane::kReliable) {
      if (!reliable_in_.Accept(number, last, bytes, inbox.reliable)) return false;
    } else if (lane != Lane::kBulk || !bulk_in_.Accept(number, last, bytes, inbox.bulk)) {
      return false;
    }
  }
  return true;
}

void Channels::ReceiveAcks(const AckReport& report, NetTime now, ChannelInbox& inbox) {
  const int64_t newest = Unwrap(report.newest, next_sequence());
  for (size_t age = 0; age < report.bitmap.size() * 8; ++age) {
    const int64_t sequence = newest - static_cast<int64_t>(age);
    if (sequence < first_sent_) break;
    if (sequence >= next_sequence() || (report.bitmap[age / 8] >> (age % 8) & 1) == 0) continue;
    SentPacket& packet = sent_[sequence - first_sent_];
    if (std::exchange(packet.acked, true)) continue;
    newest_acked_ = std::max(newest_acked_, sequence);

    if (age == 0 && report.delay_ms < UINT8_MAX) {
      const NetTime held = std::chrono::milliseconds(report.delay_ms);
      SampleRoundTrip(std::max(now - packet.time - held, NetTime::zero()));
    }
    for (const SentItem& items : packet.items) {
      if (items.lane == Lane::kUnreliable) {
        inbox.receipts.push_back(static_cast<uint64_t>(items.id));
      } else {
        (items.lane == Lane::kBulk ? bulk_out_ : reliable_out_).OnAcked(items.id);
      }
    }
  }
}

// The smoothing is that of TCP's retransmission timer (RFC 6298).
void Channels::SampleRoundTrip(NetTime sample) {
  pacer_.OnRoundTrip(sample);
  if (!std::exchange(round_trip_known_, true)) {
    round_trip_ = sample;
    round_trip_spread_ = sample / 4;
    return;
  }
  round_trip_spread_ += (std::chrono::abs(sample - round_trip_) - round_trip_spread_) / 4;
  round_trip_ += (sample - round_trip_) / 8;
}

}  // namespace phalanx
