#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "relay/follower.h"
#include "tests/host/rig.h"

namespace phalanx {

// A relay and its spectators, on a network of their own, in step with a MatchRig's virtual time.
class RelayRig {
 public:
  struct Options {
    NetTime delay{};
    LinkConditions link;  // To the upstream.
    const Registry* registry = &TestRegistry();
    std::optional<uint32_t> rules;
  };
  struct Spectator {
    JoinRequest request;
    std::optional<Client> client;
    std::vector<std::string> notices;

    Client* operator->() { return &*client; }
  };

  // It follows the server on `upstream`, whose allocator is null while there is none.
  RelayRig(SimulatedNetwork& upstream, std::function<SlotAllocator*()> allocator, Options settings);
  RelayRig(MatchRig& origin, Options settings);
  RelayRig(RelayRig& upstream, Options settings);

  Spectator& Watch(ClientMode mode, const LinkConditions& conditions = {});
  // Call it after each 5 ms of the upstream.
  void Step();

  const World& world() const { return *follower.world(); }

  const Address address;  // On the upstream's network.
  SimulatedNetwork network;
  HostOptions options;
  TickLink link;
  Follower follower;
  std::optional<Gateway> gateway;
  std::deque<Spectator> spectators;

 private:
  const Registry& registry_;
};

}  // namespace phalanx
