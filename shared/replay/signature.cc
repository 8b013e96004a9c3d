#include "replay/signature.h"

#include <sodium.h>

#include <string_view>

#include "libsodium/start.h"

namespace phalanx {
namespace {

// Keeps a replay's signature from passing for any other that the same key makes.
constexpr std::string_view kPurpose = "Phalanx replay";

struct KeyPair {
  explicit KeyPair(const SigningSeed& seed) {
    StartSodium();
    crypto_sign_seed_keypair(public_key.data(), secret.data(), seed.data());
  }
  ~KeyPair() { sodium_memzero(secret.data(), secret.size()); }

  PublicKey public_key{};
  std::array<uint8_t, crypto_sign_SECRETKEYBYTES> secret{};
};

}  // namespace

struct ReplayDigest::State {
  crypto_generichash_state blake;
};

ReplayDigest::ReplayDigest() : state_(std::make_unique<State>()) {
  StartSodium();
  crypto_generichash_init(&state_->blake, nullptr, 0, sizeof(Digest));
  Add({reinterpret_cast<const uint8_t*>(kPurpose.data()), kPurpose.size()});
}

ReplayDigest::ReplayDigest(const ReplayDigest& other)
    : state_(std::make_unique<State>(*other.state_)) {}

ReplayDigest& ReplayDigest::operator=(const ReplayDigest& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

ReplayDigest::~ReplayDigest() = default;

void ReplayDigest::Add(std::span<const uint8_t> part) {
  const uint64_t size = part.size();
  crypto_generichash_update(&state_->blake, reinterpret_cast<const uint8_t*>(&size), sizeof size);
  crypto_generichash_update(&state_->blake, part.data(), part.size());
}

Digest ReplayDigest::Value() const {
  State copy = *state_;
  Digest digest{};
  crypto_generichash_final(&copy.blake, digest.data(), digest.size());
  return digest;
}

PublicKey PublicKeyOf(const SigningSeed& seed) { return KeyPair(seed).public_key; }

Signature Sign(const Digest& digest, const SigningSeed& seed) {
  const KeyPair keys(seed);
  Signature signature{.signer = keys.public_key};
  crypto_sign_detached(signature.bytes.data(), nullptr, digest.data(), digest.size(),
                       keys.secret.data());
  return signature;
}

bool IsGenuine(const Signature& signature, const Digest& digest) {
  StartSodium();
  return crypto_sign_verify_detached(signature.bytes.data(), digest.data(), digest.size(),
                                     signature.signer.data()) == 0;
}

std::string ToHex(const PublicKey& key) {
  std::array<char, 2 * sizeof(PublicKey) + 1> text{};
  return sodium_bin2hex(text.data(), text.size(), key.data(), key.size());
}

}  // namespace phalanx
