#include "stream/stream_packet.h"

namespace phalanx {

void StreamHeader::Write(BitWriter& out) const {
  out.PutGolomb(moment.update, 12);
  out.PutGolomb(moment.tick.count, 12);
  out.PutGolomb(index, 2);
  out.PutGolomb(regions, 4);
  out.PutFlag(is_last);
  out.PutFlag(held_back);
  out.PutGolomb(unacked_window, 2);
}

StreamHeader StreamHeader::Read(BitReader& in) {
  return {.moment = {in.GetGolomb(12), {in.GetGolomb(12)}},
          .index = in.GetGolomb(2),
          .regions = in.GetGolomb(4),
          .is_last = in.GetFlag(),
          .held_back = in.GetFlag(),
          .unacked_window = in.GetGolomb(2)};
}

std::vector<uint8_t> StreamAck::Encode() const {
  BitWriter out;
  out.PutGolomb(newest, 12);
  out.PutFlag(lost);
  for (const std::vector<bool>& packets : decoded) {
    out.PutGolomb(static_cast<uint32_t>(packets.size()));
    for (const bool packet : packets) out.PutFlag(packet);
  }
  return out.bytes();
}

std::optional<StreamAck> StreamAck::Decode(std::span<const uint8_t> bytes) {
  BitReader in(bytes);
  StreamAck ack{.newest = in.GetGolomb(12), .lost = in.GetFlag()};
  ack.decoded.resize(kUpdates);
  for (std::vector<bool>& packets : ack.decoded) {
    const uint32_t count = in.GetGolomb();
    if (count > kMaxPacketsPerUpdate) return std::nullopt;
    while (packets.size() < count) packets.push_back(in.GetFlag());
  }
  if (!in.ok()) return std::nullopt;
  return ack;
}

}  // namespace phalanx
