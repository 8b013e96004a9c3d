#include "stream/stream_sender.h"

#include <algorithm>
#include <utility>

#include "stream/region_codec.h"
#include "stream/stream_packet.h"

namespace phalanx {
namespace {

// An ack that is later than this many updates is ignored, which bounds what both sides remember.
constexpr UpdateNumber kMaxAckAge = 30;

// The most that a header, one region's gap and age, and the end mark can take.
constexpr size_t kMaxFramingBytes = 32;
static_assert(kMaxRegionBytes + kMaxFramingBytes <= kMaxStreamPacketBytes);

Vec2 GapTo(const TeamView::Bounds& bounds, Vec2 point) {
  return Vec2{Clamp(point.x, bounds.low.x, bounds.high.x),
              Clamp(point.y, bounds.low.y, bounds.high.y)} -
         point;
}

}  // namespace

std::vector<StreamPacket> StreamSender::Write(TeamView& view, const Camera& camera, size_t budget) {
  const StreamMoment now = view.now();
  while (!flights_.empty() && now.update - flights_.begin()->second.update > kMaxAckAge) {
    flights_.erase(flights_.begin());
  }
  std::vector<Pending> pending = FindPending(view, camera);
  std::ranges::sort(pending, {}, [](const Pending& p) { return std::pair(-p.urgency, p.region); });

  size_t chosen = 0;
  for (size_t bits = 0; chosen < pending.size() && bits < budget * 8; ++chosen) {
    Pending& next = pending[chosen];
    next.delta = &view.Delta(next.region, known_[next.region].acked, next.state);
    bits += next.delta->size() + 8;
  }
  const bool all = chosen == pending.size();
  pending.resize(chosen);
  std::ranges::sort(pending, {}, &Pending::region);
  return Pack(now, pending, all);
}

std::vector<StreamSender::Pending> StreamSender::FindPending(TeamView& view, const Camera& camera) {
  known_.resize(view.region_count());
  std::vector<Pending> pending;
  for (uint32_t region = 0; region < view.region_count(); ++region) {
    const Vec2 gap = GapTo(view.bounds(region), camera.centre);
    const Precision precision = Within(gap, kFineRadius) ? Precision::kFine : Precision::kCoarse;
    const bool in_view = !view.IsEmpty(region) && Within(gap, camera.radius);
    const SharedRegion& state = in_view ? view.State(region, precision) : EmptyRegion();
    const Knowledge& known = known_[region];
    if (state == known.sent && known.acked_update >= known.first_sent) continue;

    // Nearness counts for at most eight times, and waiting without limit, so no region starves.
    const int64_t nearness = std::clamp(320 / (Length(gap).Whole() + 1), 1, 8);
    pending.push_back({region, state, nearness * (view.now().update - known.last_sent)});
  }
  return pending;
}

std::vector<StreamPacket> StreamSender::Pack(StreamMoment now, const std::vector<Pending>& chosen,
                                             bool all) {
  std::vector<StreamPacket> packets;
  auto next = chosen.begin();
  // Even with no region there is a packet, to tell the client that its tracks still hold.
  do {
    Flight flight{.update = now.update};
    BitWriter body;
    for (uint32_t gap_from = 0; next != chosen.end(); gap_from = next++->region + 1) {
      constexpr size_t kRoom = (kMaxStreamPacketBytes - kMaxFramingBytes) * 8;
      if (body.size() > 0 && body.size() + next->delta->size() > kRoom) break;
      Knowledge& known = known_[next->region];
      body.PutGolomb(next->region - gap_from + 1, 1);
      body.PutGolomb(known.acked == EmptyRegion() ? 0 : now.update - known.acked_update, 2);
      body.Append(*next->delta);
      if (std::exchange(known.sent, next->state) != next->state) known.first_sent = now.update;
      known.last_sent = now.update;
      flight.regions.emplace_back(next->region, next->state);
    }
    body.PutGolomb(0, 1);

    BitWriter out;
    StreamHeader{now, static_cast<uint32_t>(packets.size()), all && next == chosen.end()}.Write(
        out);
    out.Append(body);
    packets.push_back({next_receipt_, out.bytes()});
    flights_.emplace(next_receipt_++, std::move(flight));
  } while (next != chosen.end());
  return packets;
}

void StreamSender::OnDelivered(uint64_t receipt) {
  const auto node = flights_.extract(receipt);
  if (!node) return;
  const Flight& flight = node.mapped();
  for (const auto& [region, state] : flight.regions) {
    Knowledge& known = known_[region];
    if (flight.update <= known.acked_update) continue;
    known.acked = state;
    known.acked_update = flight.update;
  }
}

void StreamSender::OnBaselineMissing(uint32_t region) {
  if (region >= known_.size()) return;
  // Acks for what is in flight no longer count, and no state equals a null one.
  Knowledge& known = known_[region];
  known = {.acked_update = known.last_sent, .sent = nullptr, .last_sent = known.last_sent};
}

}  // namespace phalanx
