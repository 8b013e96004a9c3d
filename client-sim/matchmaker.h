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

// What one bot asks of a server's POST /v1/join.
struct Application {
  std::string url;
  std::string admin_token;  // May be empty.
  std::string name;
  bool lockstep = false;
  bool spectate = false;
  std::string slot;    // By name; if empty, any free one.
  std::string rejoin;  // From the last answer, so that the next token is for the same slot.
};

// Gets a client's connect tokens from a server: the first at once, and later ones on a thread of
// their own, so that no frame and no other bot waits for them.
class TokenSupply {
 public:
  explicit TokenSupply(Application application) : application_(std::move(application)) {}

  // Waits for the first token, and opens a socket that can reach the server that it names.
  absl::StatusOr<std::unique_ptr<UdpSocket>> Open(UdpLoop& loop, DatagramSink receive);

  // As ClientOptions::token.
  std::optional<std::vector<uint8_t>> Next();

  const Application& application() const { return application_; }

 private:
  Application application_;
  std::optional<std::vector<uint8_t>> first_;
  std::future<absl::StatusOr<std::vector<uint8_t>>> request_;
};

}  // namespace phalanx
