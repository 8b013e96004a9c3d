#pragma once

#include <string>
#include <string_view>

#include "io/status.h"
#include "net/crypto.h"

namespace phalanx {

// A server's three secrets. They are separate so that a matchmaker can hold the first alone.
struct ServerKeys {
  SecretKey token{};    // Seals connect tokens and rejoin secrets.
  SecretKey signing{};  // The seed of the Ed25519 key that signs replays.
  SecretKey admin{};    // In base64, the bearer token of an admin.

  static ServerKeys Generate() { return {RandomKey(), RandomKey(), RandomKey()}; }
};

std::string FormatKeyFile(const ServerKeys& keys);
// `path` is only for messages, which never quote the file's text.
absl::StatusOr<ServerKeys> ParseKeyFile(std::string_view text, const std::string& path);

absl::StatusOr<ServerKeys> ReadKeyFile(const std::string& path);
// Makes the file, readable by its owner alone, if there is none.
absl::StatusOr<ServerKeys> ReadOrCreateKeyFile(const std::string& path);

}  // namespace phalanx
