#include "stream/stream_sender.h"

#include <algorithm>
#include <utility>

namespace phalanx {
namespace {

// An ack that is later than this many updates is ignored, which bounds what both sides remember.
constexpr UpdateNumber kMaxAckAge = 30;

// With no ack for this many updates a packet counts as lost, and a loss is remembered for so many.
constexpr UpdateNumber kLossTimeout = 15;
constexpr UpdateNumber kAckedOnlyUpdates = 100;
static_assert(kAckedOnlyUpdates > kMaxAckAge);

// The most that a header and one region's gap and age can take.
constexpr size_t kMaxFramingBytes = 28;

}  // namespace

std::vector<StreamPacket> StreamSender::Write(TeamView& view, const Camera& camera, size_t budget) {
  now_ = view.now().update;
  if (acked_only_for_ > 0) --acked_only_for_;
  if (now_ > kLossTimeout) MarkLostBefore(now_ - kLossTimeout);
  while (!unacked_.empty() && now_ - unacked_.begin()->first.first > kMaxAckAge)
    unacked_.erase(unacked_.begin());
  std::vector<Pending> pending = FindPending(view, camera);
  std::ranges::sort(pending, {}, [](const Pending& p) { return std::pair(-p.priority, p.region); });

  // Packets are on average over half full, so this keeps an update within kMaxPacketsPerUpdate.
  budget = std::min(budget, kMaxPacketsPerUpdate / 2 * (kMaxStreamPacketBytes * 3 / 4));
  size_t chosen = 0;
  for (size_t bits = 0; chosen < pending.size() && bits < budget * 8; ++chosen) {
    Pending& next = pending[chosen];
    const Baselines& known = known_[next.region];
    const bool optimistic = IsInFlight(known);
    const SharedRegion& baseline = optimistic ? known.sent : known.acked;
    if (baseline != EmptyRegion())
      next.age = now_ - (optimistic ? known.last_sent : known.acked_update);
    next.delta = &view.Delta(next.region, baseline, next.state);
    bits += next.delta->size() + 8;
  }
  StreamHeader header{.moment = view.now(), .held_back = chosen < pending.size()};
  if (acked_only_for_ == 0)
    header.unacked_window = unacked_.empty() ? 1 : now_ - unacked_.begin()->first.first + 1;
  pending.resize(chosen);
  std::ranges::sort(pending, {}, &Pending::region);
  return Pack(header, pending);
}

// Whether the last state sent is not acked yet, and is assumed to arrive.
bool StreamSender::IsInFlight(const Baselines& known) const {
  return acked_only_for_ == 0 && known.acked_update < known.first_sent &&
         now_ - known.last_sent <= kLossTimeout;
}

void StreamSender::MarkLostBefore(UpdateNumber update) {
  for (auto& [packet, sent_packet] : unacked_) {
    if (packet.first >= update) break;
    if (!std::exchange(sent_packet.presumed_lost, true)) acked_only_for_ = kAckedOnlyUpdates;
  }
}

std::vector<StreamSender::Pending> StreamSender::FindPending(TeamView& view, const Camera& camera) {
  known_.resize(view.region_count());
  std::vector<Pending> pending;
  held_.resize(view.region_count());
  const std::span<const TeamView::Bounds> bounds = view.bounds();
  for (uint32_t region = 0; region < bounds.size(); ++region) {
    const Vec2 gap = bounds[region].GapTo(camera.centre);
    if (held_[region] == 0 && !Within(gap, camera.radius)) continue;
    const Precision precision = Within(gap, kFineRadius) ? Precision::kFine : Precision::kCoarse;
    const bool in_view = !view.IsEmpty(region) && Within(gap, camera.radius);
    const SharedRegion& state = in_view ? view.State(region, precision) : EmptyRegion();
    const Baselines& known = known_[region];
    const bool settled = state == known.sent && known.acked_update >= known.first_sent;
    held_[region] = in_view || !settled ? 1 : 0;
    if (settled || (state == known.sent && IsInFlight(known))) continue;

    // A priority accumulator: a region gains priority as it waits, up to eight times as fast near
    // the camera. Waiting counts without limit, so no region starves.
    const int64_t nearness = std::clamp(320 / (Length(gap).Whole() + 1), 1, 8);
    pending.push_back({region, state, nearness * (now_ - known.last_sent)});
  }
  return pending;
}

std::vector<StreamPacket> StreamSender::Pack(StreamHeader header,
                                             const std::vector<Pending>& chosen) {
  std::vector<StreamPacket> packets;
  // Even with no region there is a packet, to tell the client that its tracks still hold.
  for (auto next = chosen.begin(); !header.is_last; ++header.index) {
    SentPacket& sent_packet = unacked_[{now_, header.index}];
    BitWriter body;
    for (uint32_t gap_from = 0; next != chosen.end(); gap_from = next++->region + 1) {
      constexpr size_t kRoom = (kMaxStreamPacketBytes - kMaxFramingBytes) * 8;
      if (body.size() > 0 && body.size() + next->delta->size() > kRoom) break;
      body.PutGolomb(next->region - gap_from);
      if (!body.PutFlag(next->age == 1)) body.PutGolomb(next->age, 2);
      body.Append(*next->delta);
      Baselines& known = known_[next->region];
      if (std::exchange(known.sent, next->state) != next->state) known.first_sent = now_;
      known.last_sent = now_;
      sent_packet.regions.emplace_back(next->region, next->state);
    }
    header.regions = static_cast<uint32_t>(sent_packet.regions.size());
    header.is_last = next == chosen.end();
    BitWriter out;
    header.Write(out);
    out.Append(body);
    packets.push_back(out.bytes());
  }
  return packets;
}

void StreamSender::OnAck(const StreamAck& ack) {
  if (ack.lost && ack.newest > restarted_) {
    // Resends everything: no state equals a null one, and earlier acks no longer count.
    for (Baselines& known : known_) known = {.sent = nullptr};
    std::ranges::fill(held_, 1);
    unacked_.clear();
    restarted_ = now_;
    acked_only_for_ = kAckedOnlyUpdates;
  }
  for (uint32_t age = 0; age < ack.decoded.size(); ++age) {
    const UpdateNumber update = ack.newest - age;
    for (uint32_t index = 0; index < ack.decoded[age].size(); ++index) {
      const auto sent_packet =
          ack.decoded[age][index] ? unacked_.find({update, index}) : unacked_.end();
      if (sent_packet == unacked_.end()) continue;
      for (const auto& [region, state] : sent_packet->second.regions) {
        Baselines& known = known_[region];
        if (update <= known.acked_update) continue;
        known.acked = state;
        known.acked_update = update;
      }
      unacked_.erase(sent_packet);
    }
  }
  MarkLostBefore(ack.newest);
}

}  // namespace phalanx
