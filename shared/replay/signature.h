#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace phalanx {

using SigningSeed = std::array<uint8_t, 32>;  // An Ed25519 secret, as RFC 8032 has it.
using PublicKey = std::array<uint8_t, 32>;
using Digest = std::array<uint8_t, 32>;

struct Signature {
  PublicKey signer{};
  std::array<uint8_t, 64> bytes{};
};

// BLAKE2b over what a replay says: its header, pack, starting snapshot, each tick and the result.
// It leaves out how they are cut into chunks, and the keyframes, which follow from the rest. So
// `strip` and `index` keep the signature without needing the key.
class ReplayDigest {
 public:
  ReplayDigest();
  ReplayDigest(const ReplayDigest& other);
  ReplayDigest& operator=(const ReplayDigest& other);
  ~ReplayDigest();

  // The part's length is added too, so that bytes cannot move from one part to the next.
  void Add(std::span<const uint8_t> part);

  Digest Value() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

PublicKey PublicKeyOf(const SigningSeed& seed);
Signature Sign(const Digest& digest, const SigningSeed& seed);
bool IsGenuine(const Signature& signature, const Digest& digest);

std::string ToHex(const PublicKey& key);

}  // namespace phalanx
