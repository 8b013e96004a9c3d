#include "client/server_connection.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace phalanx {

std::vector<std::vector<uint8_t>> ServerConnection::Receive(const Address& from,
                                                            std::span<const uint8_t> datagram,
                                                            NetTime now) {
  if (!link_) return {};
  bytes_received_ += datagram.size() + from.HeaderBytes();
  std::optional<ClientTransport::Arrival> arrival = link_->Receive(from, datagram, now);
  if (!arrival) return {};
  if (!arrival->is_well_formed) {
    link_->netcode.Disconnect(now);
    return {};
  }
  if (arrival->needs_ack) Flush(now);

  ChannelInbox& inbox = arrival->inbox;
  link_->is_answered |= !inbox.reliable.empty();
  if (!link_->is_answered) return {};
  std::vector<std::vector<uint8_t>> messages = std::move(inbox.reliable);
  std::ranges::move(link_->transfers, std::back_inserter(messages));
  link_->transfers.clear();
  std::ranges::move(inbox.unreliable, std::back_inserter(messages));
  return messages;
}

std::optional<NetcodeState> ServerConnection::Update(NetTime now) {
  constexpr NetTime kRetryInterval = std::chrono::milliseconds(250);
  if (!link_) {
    if (now < next_attempt_) return std::nullopt;
    next_attempt_ = now + kRetryInterval;
    const std::optional<std::vector<uint8_t>> token = options_.token();
    if (!token) return std::nullopt;
    link_.emplace(Link{ClientTransport(*token, options_.send, now)});
    link_->netcode.set_keep_alive_interval(kSlowKeepAliveInterval);
    SendReliable(options_.hello);
  }
  link_->netcode.Update(now);
  if (!link_->netcode.ended()) {
    Flush(now);
    return std::nullopt;
  }
  const NetcodeState cause = link_->netcode.state();
  link_.reset();
  return cause;
}

void ServerConnection::Flush(NetTime now) {
  if (link_) link_->Flush(now);
}

void ServerConnection::Disconnect(NetTime now) {
  if (link_) link_->netcode.Disconnect(now);
  link_.reset();
}

void ServerConnection::SendReliable(std::vector<uint8_t> message) {
  if (link_) link_->channels.SendReliable(ShareBytes(std::move(message)));
}

void ServerConnection::SendUnreliable(std::vector<uint8_t> message) {
  if (link_) link_->channels.SendUnreliable(ShareBytes(std::move(message)));
}

}  // namespace phalanx
