#pragma once

#include <string>
#include <vector>

#include "io/status.h"
#include "net/datagram.h"
#include "server/options.h"

namespace phalanx {

struct ServerAddresses {
  Address udp;
  Address http;
  std::vector<Address> public_udp;

  // Puts in the ports that the system chose, and gives the bound address as the public one if there
  // is no other.
  void OnBound(uint16_t udp_port, uint16_t http_port);

  bool AreAllLoopback() const;
  // The URL for a client's --join.
  std::string JoinUrl(bool https) const;
};

absl::StatusOr<Address> ChooseHttpAddress(const ServerOptions& options);

// Resolves the options' names and fills in their defaults.
absl::StatusOr<ServerAddresses> ChooseAddresses(const ServerOptions& options);

}  // namespace phalanx
