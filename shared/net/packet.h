#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "net/token.h"

// The packets of netcode 1.02.

namespace phalanx {

enum class PacketType : uint8_t {
  kRequest,
  kDenied,
  kChallenge,
  kResponse,
  kKeepAlive,
  kPayload,
  kDisconnect,
};

inline constexpr size_t kMaxPayloadBytes = 1200;
inline constexpr size_t kChallengeTokenBytes = 300;
inline constexpr size_t kMaxDatagramBytes = 1 + 8 + kMaxPayloadBytes + kMacBytes;

// How often handshake packets repeat, and how long a connection stays silent before a keep-alive.
inline constexpr NetTime kKeepAliveInterval = std::chrono::milliseconds(100);
// For a connection that has a packet about every 100 ms anyway. With the usual interval, jitter
// would put a keep-alive before half of them.
inline constexpr NetTime kSlowKeepAliveInterval = std::chrono::milliseconds(250);
// Nothing acknowledges a disconnect, so it is sent this many times.
inline constexpr int kDisconnectCopies = 6;

// Remembers which of the latest sequences have been seen.
class ReplayWindow {
 public:
  // A bulk transfer through jitter reorders packets by far more than the customary 256.
  static constexpr uint64_t kSize = 4096;

  bool IsReplay(uint64_t sequence) const;
  void Accept(uint64_t sequence);

 private:
  uint64_t newest_ = 0;
  std::bitset<kSize> seen_;
};

std::vector<uint8_t> WriteRequest(const SealedToken& token);
std::optional<SealedToken> ReadRequest(std::span<const uint8_t> datagram);

// Seals and opens every other type of packet. What it gives lasts until its next call of the
// same kind, unless the caller has given the room.
class PacketCodec {
 public:
  struct Opened {
    PacketType type;
    std::span<const uint8_t> body;
  };

  explicit PacketCodec(uint64_t protocol_id);

  std::span<const uint8_t> Seal(PacketType type, uint64_t sequence, std::span<const uint8_t> body,
                                const SecretKey& key);
  // The same, for any number of threads at once. `room` must hold the datagram.
  std::span<const uint8_t> Seal(PacketType type, uint64_t sequence, std::span<const uint8_t> body,
                                const SecretKey& key, std::span<uint8_t> room) const;

  // Gives nothing for a packet that is malformed, forged or replayed. `window` moves only once
  // the packet has authenticated.
  std::optional<Opened> Open(std::span<const uint8_t> datagram, const SecretKey& key,
                             ReplayWindow& window);

 private:
  // The version, the protocol id and the packet's prefix byte.
  using Associated = std::array<uint8_t, kNetcodeVersion.size() + sizeof(uint64_t) + 1>;

  Associated AssociatedData(uint8_t prefix) const;

  Associated associated_{};
  std::vector<uint8_t> sealed_;
  std::vector<uint8_t> opened_;
};

// The type that a datagram claims, before anything is checked. It must not be empty.
inline PacketType ClaimedType(std::span<const uint8_t> datagram) {
  return static_cast<PacketType>(datagram[0] & 0x0F);
}

}  // namespace phalanx
