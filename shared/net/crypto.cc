#include "net/crypto.h"

#include <sodium.h>

#include <cstdlib>

#include "net/wire.h"

namespace phalanx {
namespace {

// libsodium picks its fastest code here. It fails only with no source of randomness, and then
// nothing can be done safely.
void StartSodium() {
  static const int result = sodium_init();
  if (result < 0) std::abort();
}

std::array<uint8_t, 12> SequenceNonce(uint64_t sequence) {
  std::array<uint8_t, 12> nonce{};
  for (size_t i = 0; i < 8; ++i) nonce[4 + i] = static_cast<uint8_t>(sequence >> (8 * i));
  return nonce;
}

}  // namespace

void FillSecureRandom(std::span<uint8_t> out) {
  StartSodium();
  randombytes_buf(out.data(), out.size());
}

SecretKey RandomKey() {
  SecretKey key;
  FillSecureRandom(key);
  return key;
}

uint64_t SecureRandom64() { return WireReader(RandomKey()).Get<uint64_t>(); }

void SealBox(std::span<uint8_t> box, std::span<const uint8_t> associated, uint64_t sequence,
             const SecretKey& key) {
  StartSodium();
  crypto_aead_chacha20poly1305_ietf_encrypt(box.data(), nullptr, box.data(), box.size() - kMacBytes,
                                            associated.data(), associated.size(), nullptr,
                                            SequenceNonce(sequence).data(), key.data());
}

bool OpenBox(std::span<uint8_t> box, std::span<const uint8_t> associated, uint64_t sequence,
             const SecretKey& key) {
  StartSodium();
  return crypto_aead_chacha20poly1305_ietf_decrypt(box.data(), nullptr, nullptr, box.data(),
                                                   box.size(), associated.data(), associated.size(),
                                                   SequenceNonce(sequence).data(), key.data()) == 0;
}

void SealBox(std::span<uint8_t> box, std::span<const uint8_t> associated, const TokenNonce& nonce,
             const SecretKey& key) {
  StartSodium();
  crypto_aead_xchacha20poly1305_ietf_encrypt(box.data(), nullptr, box.data(),
                                             box.size() - kMacBytes, associated.data(),
                                             associated.size(), nullptr, nonce.data(), key.data());
}

bool OpenBox(std::span<uint8_t> box, std::span<const uint8_t> associated, const TokenNonce& nonce,
             const SecretKey& key) {
  StartSodium();
  return crypto_aead_xchacha20poly1305_ietf_decrypt(
             box.data(), nullptr, nullptr, box.data(), box.size(), associated.data(),
             associated.size(), nonce.data(), key.data()) == 0;
}

}  // namespace phalanx
