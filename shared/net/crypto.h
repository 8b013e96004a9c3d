#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace phalanx {

using SecretKey = std::array<uint8_t, 32>;
using TokenNonce = std::array<uint8_t, 24>;

inline constexpr size_t kMacBytes = 16;

// Fills `out` from the operating system's generator.
void FillSecureRandom(std::span<uint8_t> out);
SecretKey RandomKey();
uint64_t SecureRandom64();

// A keyed BLAKE2b hash.
std::array<uint8_t, kMacBytes> Authenticate(std::span<const uint8_t> message, const SecretKey& key);
// Takes a time that does not depend on where they differ.
bool SameSecret(std::span<const uint8_t> a, std::span<const uint8_t> b);

// Standard base64 with padding: the form in which tokens and keys travel as text.
std::string ToBase64(std::span<const uint8_t> bytes);
std::optional<std::vector<uint8_t>> FromBase64(std::string_view text);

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
