#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "launch/scenario.h"
#include "net/datagram.h"
#include "viewer/play/options.h"

namespace phalanx {
class World;
}

namespace phalanx::viewer {

// The transport between a Client and its host: UDP, or queues to a host in this process.
class Uplink {
 public:
  virtual ~Uplink() = default;

  // As ClientOptions::token: it must not wait.
  virtual std::optional<std::vector<uint8_t>> NextToken() = 0;
  virtual void Send(const Address& to, std::span<const uint8_t> datagram) = 0;
  virtual void Poll(const DatagramSink& receive) = 0;

  // What messages call the host, and the folder for the packs that it sends.
  virtual std::string name() const = 0;
  virtual std::string pack_folder() const = 0;
};

// Asks for the first token at once, so that a refusal comes before any window.
absl::StatusOr<std::unique_ptr<Uplink>> JoinServer(const ViewerOptions& options);

// Hosts a battle on a thread of its own, with a bot in every slot that has neither the player nor a
// commander. It opens no socket.
absl::StatusOr<std::unique_ptr<Uplink>> HostLocally(std::unique_ptr<World> world, ArtPacks art,
                                                    uint16_t slot, const ViewerOptions& options);

}  // namespace phalanx::viewer
