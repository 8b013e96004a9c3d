#include "net/crypto.h"

#include <sodium.h>

#include "libsodium/start.h"
#include "net/wire.h"

namespace phalanx {
namespace {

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

std::array<uint8_t, kMacBytes> Authenticate(std::span<const uint8_t> message,
                                            const SecretKey& key) {
  StartSodium();
  std::array<uint8_t, kMacBytes> mac;
  crypto_generichash(mac.data(), mac.size(), message.data(), message.size(), key.data(),
                     key.size());
  return mac;
}

bool SameSecret(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string ToBase64(std::span<const uint8_t> bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), 0);
  sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(),
                    sodium_base64_VARIANT_ORIGINAL);
  text.pop_back();
  return text;
}

std::optional<std::vector<uint8_t>> FromBase64(std::string_view text) {
  std::vector<uint8_t> bytes(text.size() + 1);
  size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                        nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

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
