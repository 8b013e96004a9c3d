#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/status.h"
#include "net/udp.h"

namespace phalanx {

// The parameters of a server's POST /v1/join.
struct JoinParameters {
  std::string url;
  std::string admin_token;  // May be empty.
  std::string name;
  bool lockstep = false;
  bool spectate = false;
  std::string slot;    // By name; if empty, any free one.
  std::string rejoin;  // From the last answer, so that the next token is for the same slot.
};

// Fetches a client's connect tokens from a server over HTTP. The first request blocks. Later ones,
// for reconnects, run on their own thread, so that no frame and no other bot waits for them.
class TokenFetcher {
 public:
  explicit TokenFetcher(JoinParameters parameters) : parameters_(std::move(parameters)) {}

  // Waits for the first token, and opens a socket that can reach the server that it names.
  absl::StatusOr<std::unique_ptr<UdpSocket>> Open(UdpLoop& loop, DatagramSink receive);

  // Returns the next token, or nothing while its request is under way. For ClientOptions::token.
  std::optional<std::vector<uint8_t>> Next();

  const JoinParameters& parameters() const { return parameters_; }

 private:
  JoinParameters parameters_;
  std::optional<std::vector<uint8_t>> first_;
  std::future<absl::StatusOr<std::vector<uint8_t>>> request_;
};

}  // namespace phalanx
