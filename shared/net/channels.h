#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "net/acks.h"
#include "net/fragments.h"
#include "net/pacer.h"

namespace phalanx {

inline constexpr size_t kMaxUnreliableBytes = 1064;

// The largest messages that one end accepts. They bound the memory that its peer can make it hold.
struct ChannelLimits {
  size_t reliable_message = size_t{64} << 10;
  size_t bulk_message = 0;
};

// What has arrived, for the caller to use and clear.
struct ChannelInbox {
  std::vector<std::vector<uint8_t>> unreliable;
  std::vector<std::vector<uint8_t>> reliable;
  std::vector<std::vector<uint8_t>> bulk;
  std::vector<uint64_t> receipts;  // Of this end's unreliable messages that reached the peer.
};

// One end of a connection's three channels, carried in authenticated payloads.
//
//   unreliable  at most once, in any order, with a receipt if asked
//   reliable    exactly once and in order
//   bulk        the same, but paced, and only after the other two have had their turn
class Channels {
 public:
  using PayloadSink = std::function<void(std::span<const uint8_t>)>;

  explicit Channels(ChannelLimits limits);

  // The message is at most kMaxUnreliableBytes. A `receipt` other than 0 comes back in the inbox.
  void SendUnreliable(SharedBytes message, uint64_t receipt = 0);
  // Returns a mark to pass to HasDelivered.
  int64_t SendReliable(SharedBytes message) { return reliable_out_.Push(std::move(message)); }
  void SendBulk(SharedBytes message) { bulk_out_.Push(std::move(message)); }

  // Sends what is queued, what was lost and the acks that are due. Call it every few
  // milliseconds, and after each few payloads received.
  void Flush(NetTime now, const PayloadSink& send);

  // False if the peer broke the protocol, after which the connection must end.
  [[nodiscard]] bool Receive(std::span<const uint8_t> payload, NetTime now, ChannelInbox& inbox);

  // Whether the peer has that reliable message and all before it.
  bool HasDelivered(int64_t mark) const { return reliable_out_.HasDelivered(mark); }

  NetTime round_trip() const { return round_trip_; }
  NetTime round_trip_spread() const { return round_trip_spread_; }
  // How long an ack may take before its packet is presumed lost.
  NetTime patience() const;
  bool ack_due(NetTime now) const { return acks_.IsDue(now); }
  // The bytes not yet acked. The caller decides how many are too many.
  size_t reliable_backlog() const { return reliable_out_.backlog(); }
  size_t bulk_backlog() const { return bulk_out_.backlog(); }

 private:
  enum class Lane : uint8_t { kUnreliable, kReliable, kBulk };

  struct SentItem {
    Lane lane;
    int64_t id;  // A fragment's number, or a receipt.
  };
  struct SentPacket {
    NetTime time{};
    bool acked = false;
    std::vector<SentItem> items;
  };
  struct Unreliable {
    SharedBytes message;
    uint64_t receipt = 0;
  };

  int64_t next_sequence() const { return first_sent_ + std::ssize(sent_); }
  void DetectLosses(NetTime now);
  void PutFrame(Lane lane, const Fragment& fragment, NetTime now, const PayloadSink& send);
  void BeginPacket(NetTime now);
  void EndPacket(const PayloadSink& send);
  void ReceiveAcks(const AckReport& report, NetTime now, ChannelInbox& inbox);
  void SampleRoundTrip(NetTime sample);

  std::vector<Unreliable> unreliable_out_;
  FragmentSender reliable_out_;
  FragmentSender bulk_out_;
  FragmentReceiver reliable_in_;
  FragmentReceiver bulk_in_;
  BulkPacer pacer_;
  AckTracker acks_;

  std::vector<uint8_t> packet_;  // The one being filled.
  std::deque<SentPacket> sent_;  // From sequence first_sent_ on.
  int64_t first_sent_ = 0;
  int64_t newest_acked_ = -1;
  int64_t first_unjudged_ = 0;  // Packets before this were acked in time or are presumed lost.

  bool round_trip_known_ = false;
  NetTime round_trip_ = std::chrono::milliseconds(200);
  NetTime round_trip_spread_ = std::chrono::milliseconds(100);
};

}  // namespace phalanx
