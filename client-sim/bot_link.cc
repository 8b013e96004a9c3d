#include "client-sim/bot_link.h"

namespace phalanx {

absl::Status BotLink::Open(UdpLoop& loop) {
  const auto receive = [this](const Address& from, std::span<const uint8_t> bytes) {
    if (is_clean_) return receive_(from, bytes);
    down_.Send(from, bytes, SteadyUnixTime());
  };
  PHALANX_ASSIGN_OR_RETURN(socket_, tokens_.Open(loop, receive));
  return absl::OkStatus();
}

// Acks must not wait behind a snapshot's loading, or the server sends it again.
void BotLink::Send(const Address& to, std::span<const uint8_t> bytes) {
  if (is_clean_) return socket_->Send(to, bytes);
  const NetTime now = SteadyUnixTime();
  up_.Send(to, bytes, now);
  Transmit(now);
}

void BotLink::Deliver(NetTime now) {
  if (is_clean_) return;
  down_.Deliver(now, receive_);
  Transmit(now);
}

void BotLink::Transmit(NetTime now) {
  up_.Deliver(
      now, [this](const Address& to, std::span<const uint8_t> bytes) { socket_->Send(to, bytes); });
}

}  // namespace phalanx
