#pragma once

#include <memory>
#include <span>

#include "io/status.h"
#include "net/datagram.h"
#include "phalanx/client.h"

namespace phalanx {
class LocalLink;
}

namespace phalanx::c_api {

// Carries a client's datagrams: a socket, the game's callbacks, or queues to a host in the process.
class Transport {
 public:
  virtual ~Transport() = default;

  // Prepares for a new connection, to one of these servers.
  virtual absl::Status Open(std::span<const Address> /*servers*/) { return absl::OkStatus(); }
  virtual void Send(const Address& to, std::span<const uint8_t> datagram) = 0;
  virtual void Deliver(const DatagramSink& receive) = 0;
};

// The options' callbacks if they have any, and otherwise UDP.
std::unique_ptr<Transport> TransportFor(const phalanx_options& options);
// The link must outlive it.
std::unique_ptr<Transport> TransportFor(LocalLink& link);

}  // namespace phalanx::c_api
