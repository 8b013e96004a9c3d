#include "net/simulated_network.h"

#include <utility>

namespace phalanx {

DatagramSink SimulatedNetwork::AttachServer(DatagramSink receive) {
  server_receive_ = std::move(receive);
  return [this](const Address& to, std::span<const uint8_t> bytes) {
    const auto found = clients_.find(to);
    if (found != clients_.end()) found->second.down.Send(server_, bytes, now_);
  };
}

DatagramSink SimulatedNetwork::AttachClient(const Address& address,
                                            const LinkConditions& conditions,
                                            DatagramSink receive) {
  const uint64_t seed = seed_ << 20 | clients_.size() << 1;
  clients_.insert_or_assign(
      address, ClientLinks{{conditions, seed}, {conditions, seed | 1}, std::move(receive)});
  return [this, address](const Address& to, std::span<const uint8_t> bytes) {
    if (to == server_) clients_.at(address).up.Send(address, bytes, now_);
  };
}

void SimulatedNetwork::SetConditions(const Address& client, const LinkConditions& conditions) {
  ClientLinks& links = clients_.at(client);
  links.up.conditions() = links.down.conditions() = conditions;
}

void SimulatedNetwork::Advance(NetTime step) {
  now_ += step;
  for (auto& [address, links] : clients_) {
    links.up.Deliver(now_, server_receive_);
    links.down.Deliver(now_, links.receive);
  }
}

}  // namespace phalanx
