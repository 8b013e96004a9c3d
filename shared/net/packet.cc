#include "net/packet.h"

#include <algorithm>
#include <bit>

#include "net/wire.h"

namespace phalanx {
namespace {

constexpr size_t kRequestBytes = 1078;

bool BodyFits(PacketType type, size_t size) {
  switch (type) {
    case PacketType::kChallenge:
    case PacketType::kResponse:
      return size == sizeof(uint64_t) + kChallengeTokenBytes;
    case PacketType::kKeepAlive:
      return size == 2 * sizeof(uint32_t);
    case PacketType::kPayload:
      return size >= 1 && size <= kMaxPayloadBytes;
    default:
      return size == 0;
  }
}

}  // namespace

bool ReplayWindow::IsReplay(uint64_t sequence) const {
  if (sequence > newest_) return false;
  return newest_ - sequence >= kSize || seen_[sequence % kSize];
}

void ReplayWindow::Accept(uint64_t sequence) {
  if (sequence > newest_) {
    const uint64_t skipped = std::min(sequence - newest_, kSize);
    for (uint64_t i = 1; i < skipped; ++i) seen_.reset((sequence - i) % kSize);
    newest_ = sequence;
  }
  seen_.set(sequence % kSize);
}

std::vector<uint8_t> WriteRequest(const SealedToken& token) {
  std::vector<uint8_t> bytes;
  WireWriter out(bytes);
  out.Put(static_cast<uint8_t>(PacketType::kRequest));
  out.PutBytes(kNetcodeVersion);
  out.Put(token.protocol_id);
  out.Put(token.expires);
  out.PutBytes(token.nonce);
  out.PutBytes(token.box);
  return bytes;
}

std::optional<SealedToken> ReadRequest(std::span<const uint8_t> datagram) {
  if (datagram.size() != kRequestBytes || datagram[0] != 0) return std::nullopt;
  WireReader in(datagram.subspan(1));
  if (!std::ranges::equal(in.Take(kNetcodeVersion.size()), kNetcodeVersion)) return std::nullopt;
  SealedToken token;
  token.protocol_id = in.Get<uint64_t>();
  token.expires = in.Get<uint64_t>();
  in.GetBytes(token.nonce);
  in.GetBytes(token.box);
  return token;
}

PacketCodec::PacketCodec(uint64_t protocol_id) {
  std::vector<uint8_t> bytes;
  WireWriter out(bytes);
  out.PutBytes(kNetcodeVersion);
  out.Put(protocol_id);
  std::ranges::copy(bytes, associated_.begin());
}

PacketCodec::Associated PacketCodec::AssociatedData(uint8_t prefix) const {
  Associated associated = associated_;
  associated.back() = prefix;
  return associated;
}

std::span<const uint8_t> PacketCodec::Seal(PacketType type, uint64_t sequence,
                                           std::span<const uint8_t> body, const SecretKey& key) {
  sealed_.resize(kMaxDatagramBytes - kMaxPayloadBytes + body.size());
  return Seal(type, sequence, body, key, sealed_);
}

std::span<const uint8_t> PacketCodec::Seal(PacketType type, uint64_t sequence,
                                           std::span<const uint8_t> body, const SecretKey& key,
                                           std::span<uint8_t> room) const {
  const size_t sequence_bytes = (std::bit_width(sequence | 1) + 7) / 8;
  room[0] = static_cast<uint8_t>(sequence_bytes << 4 | static_cast<size_t>(type));
  for (size_t i = 0; i < sequence_bytes; ++i) room[1 + i] = static_cast<uint8_t>(sequence >> 8 * i);
  const std::span<uint8_t> box = room.subspan(1 + sequence_bytes, body.size() + kMacBytes);
  std::ranges::copy(body, box.begin());
  SealBox(box, AssociatedData(room[0]), sequence, key);
  return room.first(1 + sequence_bytes + box.size());
}

std::optional<PacketCodec::Opened> PacketCodec::Open(std::span<const uint8_t> datagram,
                                                     const SecretKey& key, ReplayWindow& window) {
  if (datagram.size() < 2 + kMacBytes || datagram.size() > kMaxDatagramBytes) return std::nullopt;
  const PacketType type = ClaimedType(datagram);
  const size_t sequence_bytes = datagram[0] >> 4;
  if (type == PacketType::kRequest || type > PacketType::kDisconnect) return std::nullopt;
  if (sequence_bytes < 1 || sequence_bytes > 8) return std::nullopt;
  if (datagram.size() < 1 + sequence_bytes + kMacBytes) return std::nullopt;

  const auto sequence = WireReader(datagram.subspan(1)).Get<uint64_t>(sequence_bytes);
  const bool guarded = type >= PacketType::kKeepAlive;
  if (guarded && window.IsReplay(sequence)) return std::nullopt;

  const std::span<const uint8_t> box = datagram.subspan(1 + sequence_bytes);
  opened_.assign(box.begin(), box.end());
  if (!OpenBox(opened_, AssociatedData(datagram[0]), sequence, key)) return std::nullopt;
  if (guarded) window.Accept(sequence);

  const size_t body_size = opened_.size() - kMacBytes;
  if (!BodyFits(type, body_size)) return std::nullopt;
  return Opened{type, std::span(opened_).first(body_size)};
}

}  // namespace phalanx
