#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace phalanx {

using SecretKey = std::array<uint8_t, 32>;
using TokenNonce = std::array<uint8_t, 24>;

inline constexpr size_t kMacBytes = 16;

// Fills `out` from the operating system's generator.
void FillSecureRandom(std::span<uint8_t> out);
SecretKey RandomKey();
uint64_t SecureRandom64();

// Each of these works in place on a `box`: the message followed by kMacBytes for its tag.

// ChaCha20-Poly1305. The nonce is four zero bytes and then the sequence, little-endian.
void SealBox(std::span<uint8_t> box, std::span<const uint8_t> associated, uint64_t sequence,
             const SecretKey& key);
[[nodiscard]] bool OpenBox(std::span<uint8_t> box, std::span<const uint8_t> associated,
                           uint64_t sequence, const SecretKey& key);

// XChaCha20-Poly1305, whose nonce is long enough to be random.
void SealBox(std::span<uint8_t> box, std::span<const uint8_t> associated, const TokenNonce& nonce,
             const SecretKey& key);
[[nodiscard]] bool OpenBox(std::span<uint8_t> box, std::span<const uint8_t> associated,
                           const TokenNonce& nonce, const SecretKey& key);

}  // namespace phalanx
