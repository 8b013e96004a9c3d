#include "client/client_transport.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "stream/messages.h"

namespace phalanx {

ClientTransport::ClientTransport(std::span<const uint8_t> token, DatagramSink send, NetTime now)
    : netcode(token, std::move(send), now),
      channels(ChannelLimits{.reliable_message = 16 << 20, .bulk_message = kMaxTransferBytes}) {}

std::optional<ClientTransport::Arrival> ClientTransport::Receive(const Address& from,
                                                                 std::span<const uint8_t> datagram,
                                                                 NetTime now) {
  const std::span<const uint8_t> payload = netcode.Receive(from, datagram, now);
  if (payload.empty()) return std::nullopt;
  Arrival arrival;
  arrival.is_well_formed = channels.Receive(payload, now, arrival.inbox);
  arrival.needs_ack = channels.ack_due(now) || !arrival.inbox.bulk.empty();
  std::ranges::move(arrival.inbox.bulk, std::back_inserter(transfers));
  arrival.inbox.bulk.clear();
  return arrival;
}

void ClientTransport::Flush(NetTime now) {
  if (!is_connected()) return;
  channels.Flush(now, [&](std::span<const uint8_t> payload) { netcode.Send(payload, now); });
}

}  // namespace phalanx
