#include "tests/host/relay_rig.h"

#include <utility>

namespace phalanx {
namespace {

const Address kRelayAddress = Address::Loopback(Address::Family::kV6, 7778);

Address NewRelayClientAddress() {
  static uint16_t port = 20000;
  return Address::Loopback(Address::Family::kV6, ++port);
}

std::optional<std::vector<uint8_t>> TokenFrom(SlotAllocator* allocator, const JoinRequest& request,
                                              NetTime now) {
  if (allocator == nullptr) return std::nullopt;
  return allocator->Join(request, now).value().token;
}

}  // namespace

RelayRig::RelayRig(SimulatedNetwork& upstream, std::function<SlotAllocator*()> allocator,
                   Options settings)
    : address(NewRelayClientAddress()),
      network(kRelayAddress, 7, upstream.now()),
      options{.token_key = RandomKey(),
              .public_addresses = {kRelayAddress},
              .background = std::launch::deferred},
      follower(
          *settings.registry,
          {.token =
               [&upstream, allocator = std::move(allocator)] {
                 return TokenFrom(allocator(), {.privileged = true, .relay = true}, upstream.now());
               },
           .send = upstream.AttachClient(address, settings.link,
                                         [this, &upstream](const Address& from, auto bytes) {
                                           follower.upstream().Receive(from, bytes, upstream.now());
                                         }),
           .delay = settings.delay,
           .rules = settings.rules}),
      registry_(*settings.registry) {
  network.AttachServer([](const Address&, auto) {});
}

RelayRig::RelayRig(MatchRig& origin, Options settings)
    : RelayRig(origin.network, [&origin] { return &origin.host->allocator(); }, settings) {}

RelayRig::RelayRig(RelayRig& upstream, Options settings)
    : RelayRig(
          upstream.network,
          [&upstream] { return upstream.gateway ? &upstream.gateway->allocator() : nullptr; },
          settings) {}

RelayRig::Spectator& RelayRig::Watch(ClientMode mode, const LinkConditions& conditions) {
  Spectator& spectator = spectators.emplace_back();
  spectator.request = {.mode = mode, .spectate = true, .privileged = true};
  const auto receive = [this, &spectator](const Address& from, auto bytes) {
    spectator->Receive(from, bytes, network.now());
  };
  const auto token = [this, &spectator] {
    return TokenFrom(gateway ? &gateway->allocator() : nullptr, spectator.request, network.now());
  };
  spectator.client.emplace(
      registry_,
      ClientOptions{
          .token = token,
          .send = network.AttachClient(NewRelayClientAddress(), conditions, receive),
          .on_notice = [&](const std::string& text) { spectator.notices.push_back(text); },
          .wants_art = true},
      network.now());
  return spectator;
}

void RelayRig::Step() {
  network.Advance(std::chrono::milliseconds(5));
  const NetTime now = network.now();
  follower.Advance(now);
  if (!gateway && follower.world() != nullptr) {
    follower.Configure(options);
    follower.Publish(options, link);
    const auto receive = [this](const Address& from, auto bytes) {
      gateway->Receive(from, bytes, network.now());
    };
    gateway.emplace(world(), options, link, network.AttachServer(receive), now);
  }
  if (gateway) {
    follower.AnswerSnapshotRequest();
    gateway->Turn(now);
    if (gateway->IsFinished(now)) gateway->DisconnectAll(now);
  }
  for (Spectator& spectator : spectators) spectator->Update(now);
}

}  // namespace phalanx
