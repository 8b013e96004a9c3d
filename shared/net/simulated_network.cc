#include "net/simulated_network.h"

#include <utility>

namespace phalanx {

DatagramSink SimulatedNetwork::AttachServer(DatagramSink receive) {
  server_receive_ = std::move(receive);
  return [this](const Address& to, std::span<const uint8_t> bytes) {
    const auto found = spokes_.find(to);
    if (found != spokes_.end()) found->second.down.Send(server_, bytes, now_);
  };
}

DatagramSink SimulatedNetwork::AttachClient(const Address& address,
                                            const LinkConditions& conditions,
                                            DatagramSink receive) {
  const uint64_t seed = seed_ << 20 | spokes_.size() << 1;
  spokes_.insert_or_assign(address,
                           Spoke{{conditions, seed}, {conditions, seed | 1}, std::move(receive)});
  return [this, address](const Address& to, std::span<const uint8_t> bytes) {
    if (to == server_) spokes_.at(address).up.Send(address, bytes, now_);
  };
}

void SimulatedNetwork::SetConditions(const Address& client, const LinkConditions& conditions) {
  Spoke& spoke = spokes_.at(client);
  spoke.up.conditions() = spoke.down.conditions() = conditions;
}

void SimulatedNetwork::Advance(NetTime step) {
  now_ += step;
  for (auto& [address, spoke] : spokes_) {
    spoke.up.Deliver(now_, server_receive_);
    spoke.down.Deliver(now_, spoke.receive);
  }
}

}  // namespace phalanx
