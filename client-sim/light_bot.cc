#include "client-sim/light_bot.h"

#include <algorithm>
#include <utility>

#include "stream/chain_packet.h"
#include "stream/messages.h"
#include "stream/squad_report.h"

namespace phalanx {
namespace {

// As a Client has them.
constexpr NetTime kPatience = std::chrono::seconds(15);
constexpr NetTime kProgressInterval = std::chrono::milliseconds(200);
// Under protocol 1 a client must decode a packet to ack it.
constexpr ProtocolRange kLightProtocols = {.oldest = 2};
constexpr const char* kMalformed = "the server sent a malformed message";

}  // namespace

LightBot::LightBot(const Registry& registry, BotLink& link, WatcherCamera camera, Fixed view_radius)
    : link_(link),
      connection_({[&link] { return link.tokens().Next(); }, std::bind_front(&BotLink::Send, &link),
                   WriteHello(registry, {}, kLightProtocols)}),
      aim_(camera),
      camera_{{}, view_radius} {
  link.set_receiver(std::bind_front(&LightBot::Receive, this));
}

void LightBot::Receive(const Address& from, std::span<const uint8_t> datagram) {
  const NetTime now = SteadyUnixTime();
  next_work_ = std::min(next_work_, is_welcomed_ ? now + kMaxAckDelay : now);
  for (const std::vector<uint8_t>& message : connection_.Receive(from, datagram, now)) {
    if (!is_over_) Handle(message, now);
  }
}

void LightBot::Update(NetTime now) {
  link_.Deliver(now);
  if (is_over_ || now < next_work_) return;
  // With thousands of bots on a thread, those that have nothing to ack are left alone.
  next_work_ = now + (is_welcomed_ ? kSlowKeepAliveInterval / 2 : NetTime{});
  if (!started_) give_up_ = *(started_ = now) + kPatience;
  if (last_tick_ && tick_ >= *last_tick_) return Leave(now);
  if (!connection_.is_open() && now > give_up_) return Fail(std::string(last_cause_), now);
  const bool waits = update_ != 0 && !connection_.ack_due(now);
  if (is_welcomed_ && now >= next_progress_ + (waits ? kProgressInterval / 2 : NetTime{})) {
    next_progress_ = now + kProgressInterval;
    connection_.SendUnreliable(WriteMessage(wire::CreateProgress, tick_.count, camera_.centre.x.raw,
                                            camera_.centre.y.raw, camera_.radius.raw));
  }
  if (const std::optional<NetcodeState> cause = connection_.Update(now))
    OnConnectionEnded(*cause, now);
  if (!stats_.join_time) return;
  stats_.played = now - *started_ - *stats_.join_time;
  stats_.bytes = connection_.bytes_received() - bytes_at_join_;
}

void LightBot::Handle(const std::vector<uint8_t>& bytes, NetTime now) {
  const wire::ServerMessage* message = ReadServerMessage(bytes);
  if (message == nullptr) return Fail(kMalformed, now);
  if (const auto* regions = message->body_as_Regions()) {
    OnRegions(BytesOf(regions->bits()), now);
  } else if (const auto* report = message->body_as_SquadReport()) {
    std::optional<ReceivedSquads> squads = ReadSquadReport(*report, squads_);
    if (!squads) return Fail(kMalformed, now);
    squads_ = std::move(squads->own);
    if (!squads_.empty()) camera_.centre = aim_.Aim(squads_);
  } else if (message->body_as_Welcome() != nullptr) {
    is_welcomed_ = true;
    update_ = 0;
  } else if (const auto* result = message->body_as_Result()) {
    last_tick_ = {result->tick()};
  } else if (const auto* farewell = message->body_as_Farewell()) {
    Fail(farewell->reason()->str(), now);
  }
}

void LightBot::OnRegions(std::span<const uint8_t> bits, NetTime now) {
  BitReader in(bits);
  const StreamMoment moment = ChainHeader::Read(in).moment;
  if (!in.ok()) return Fail(kMalformed, now);
  if (moment.update <= update_) return;
  update_ = moment.update;
  tick_ = moment.tick;
  if (stats_.join_time) {
    ++stats_.updates;
  } else {
    stats_.join_time = now - *started_;
    bytes_at_join_ = connection_.bytes_received();
  }
}

void LightBot::OnConnectionEnded(NetcodeState cause, NetTime now) {
  if (last_tick_) return Leave(now);
  last_cause_ = Describe(cause);
  const bool was_welcomed = std::exchange(is_welcomed_, false);
  connections_lost_ += was_welcomed ? 1 : 0;
  // A connection that was made shows that the server is there, even if no welcome came over it.
  if (was_welcomed || cause == NetcodeState::kTimedOut || cause == NetcodeState::kResponseTimedOut)
    give_up_ = now + kPatience;
}

void LightBot::Fail(std::string error, NetTime now) {
  error_ = std::move(error);
  Leave(now);
}

void LightBot::Leave(NetTime now) {
  connection_.Disconnect(now);
  is_over_ = true;
}

}  // namespace phalanx
