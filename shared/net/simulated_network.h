#pragma once

#include <cstdint>
#include <map>

#include "net/simulated_link.h"

namespace phalanx {

// A server and its clients in one process, on virtual time. Each client has a link each way.
class SimulatedNetwork {
 public:
  SimulatedNetwork(const Address& server, uint64_t seed, NetTime start)
      : server_(server), seed_(seed), now_(start) {}

  // Each takes the function that receives, and gives the one that sends.
  DatagramSink AttachServer(DatagramSink receive);
  DatagramSink AttachClient(const Address& address, const LinkConditions& conditions,
                            DatagramSink receive);

  void SetConditions(const Address& client, const LinkConditions& conditions);

  // Moves time on and delivers what has arrived.
  void Advance(NetTime step);
  NetTime now() const { return now_; }

 private:
  struct ClientLinks {
    SimulatedLink up;
    SimulatedLink down;
    DatagramSink receive;
  };

  Address server_;
  uint64_t seed_;
  NetTime now_;
  DatagramSink server_receive_;
  std::map<Address, ClientLinks> clients_;
};

}  // namespace phalanx
