#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "net/crypto.h"
#include "net/datagram.h"

// The connect tokens of netcode 1.02.

namespace phalanx {

inline constexpr std::array<uint8_t, 13> kNetcodeVersion = {'N', 'E', 'T', 'C', 'O', 'D', 'E',
                                                            ' ', '1', '.', '0', '2', 0};
inline constexpr size_t kConnectTokenBytes = 2048;
inline constexpr size_t kMaxServerAddresses = 32;

// The first eight bytes are the time of issue, in microseconds of Unix time. The others are the
// application's.
using TokenUserData = std::array<uint8_t, 256>;
NetTime IssueTime(const TokenUserData& user_data);

// What a token tells both the client and the server.
struct SessionTerms {
  int32_t timeout_seconds = 10;  // Negative: never.
  std::vector<Address> servers;
  SecretKey client_to_server{};
  SecretKey server_to_client{};

  bool TimedOut(NetTime silence) const {
    return timeout_seconds >= 0 && silence > std::chrono::seconds(timeout_seconds);
  }
};

// The part that only the issuer and the server can read.
struct PrivateToken {
  uint64_t client_id = 0;
  SessionTerms terms;
  TokenUserData user_data{};
};

// A private token as it travels, with the fields that its seal covers.
struct SealedToken {
  uint64_t protocol_id = 0;
  uint64_t expires = 0;  // Unix seconds.
  TokenNonce nonce{};
  std::array<uint8_t, 1024> box{};
};

struct ConnectToken {
  uint64_t created = 0;  // Unix seconds.
  SealedToken sealed;
  SessionTerms terms;
};

struct TokenOrder {
  uint64_t protocol_id = 0;
  uint64_t client_id = 0;
  std::vector<Address> servers;  // 1 to kMaxServerAddresses public addresses of one server.
  int32_t timeout_seconds = 10;
  uint32_t lifetime_seconds = 30;
  TokenUserData user_data{};  // The time of issue is filled in.
};

// Makes a token with new session keys, as a matchmaker does. `now` is Unix time.
ConnectToken IssueToken(const TokenOrder& order, const SecretKey& key, NetTime now);

// Gives nothing if the seal is broken or the contents are malformed.
std::optional<PrivateToken> OpenToken(SealedToken sealed, const SecretKey& key);

// To and from the kConnectTokenBytes that an issuer gives a client.
std::vector<uint8_t> WriteConnectToken(const ConnectToken& token);
std::optional<ConnectToken> ReadConnectToken(std::span<const uint8_t> bytes);

}  // namespace phalanx
