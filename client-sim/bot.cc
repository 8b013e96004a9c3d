#include "client-sim/bot.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "program/log.h"

namespace phalanx {
namespace {

constexpr int kDefaultViewRadius = 120;
constexpr size_t kCamerasKept = 20;

LinkConditions OneWay(const BotOptions& options) {
  const auto half = [](double milliseconds) {
    return NetTime(static_cast<int64_t>(milliseconds * 500));
  };
  return {.delay = half(options.rtt_ms),
          .jitter = half(options.jitter_ms),
          .loss = options.loss_percent / 100};
}

Fixed ViewRadius(const BotOptions& options) {
  if (options.spectate && !options.view_radius) return Camera{}.radius;
  return Fixed::FromInt(options.view_radius.value_or(kDefaultViewRadius));
}

}  // namespace

Bot::Bot(const Registry& registry, JoinParameters parameters, const BotOptions& options,
         uint64_t seed)
    : tokens_(std::move(parameters)),
      up_(OneWay(options), 3 * seed),
      down_(OneWay(options), 3 * seed + 1),
      client_(registry, MakeClientOptions(), SteadyUnixTime()),
      player_(3 * seed + 2, ViewRadius(options)) {
  // Until the bot knows where its squads are, its camera is at a corner of the map.
  client_.Look({{}, ViewRadius(options)});
}

ClientOptions Bot::MakeClientOptions() {
  return {.token = [this] { return tokens_.Next(); },
          .send =
              [this](const Address& to, std::span<const uint8_t> bytes) {
                // Acks must not wait behind a snapshot's loading, or the server sends it again.
                up_.Send(to, bytes, SteadyUnixTime());
                Transmit();
              },
          .on_tick =
              [this](const World& world) {
                if (audit_ == nullptr) return;
                audit_->AddTruth(world);
                if (world.tick().count % std::max(client_.role().ticks_per_update, 1) == 0)
                  plain_.AddUpdate(world);
              },
          .on_notice =
              [this](const std::string& text) {
                Log(LogLevel::kWarning, "{}: {}", parameters().name, text);
              }};
}

absl::StatusOr<std::unique_ptr<Bot>> Bot::Join(const Registry& registry, UdpLoop& loop,
                                               JoinParameters parameters, const BotOptions& options,
                                               uint64_t seed) {
  std::unique_ptr<Bot> bot(new Bot(registry, std::move(parameters), options, seed));
  const auto receive = [&link = bot->down_](const Address& from, std::span<const uint8_t> bytes) {
    link.Send(from, bytes, SteadyUnixTime());
  };
  PHALANX_ASSIGN_OR_RETURN(bot->socket_, bot->tokens_.Open(loop, receive));
  return bot;
}

void Bot::Update(NetTime now) {
  if (!started_) started_ = now;
  down_.Deliver(now, [&](const Address& from, std::span<const uint8_t> bytes) {
    client_.Receive(from, bytes, now);
  });
  player_.Play(client_, now);
  const uint64_t lost = client_.counts().connections_lost;
  client_.Update(now);
  if (client_.counts().connections_lost != lost) {
    Log(LogLevel::kWarning, "{} lost its connection after tick {}", parameters().name,
        client_.tick().count);
  }
  Transmit();
  if (client_.state() == ClientState::kPlaying) Measure(now);
}

void Bot::Transmit() {
  up_.Deliver(SteadyUnixTime(), [this](const Address& to, std::span<const uint8_t> bytes) {
    socket_->Send(to, bytes);
  });
}

// The radius that is sure to have fine precision. The server's copy of the camera lags, so this is
// the circle that all recent cameras share.
Fixed Bot::SureRadius() const {
  if (cameras_.size() < kCamerasKept) return {};
  Fixed moved;
  for (const Vec2 past : cameras_) moved = Max(moved, Length(past - client_.camera().centre));
  return kFineRadius - kCoarseError - moved;
}

void Bot::Measure(NetTime now) {
  const UpdateNumber update = client_.stream().now().update;
  if (!stats_.join_time) {
    stats_.join_time = now - *started_;
    bytes_at_join_ = client_.counts().bytes_received;
    last_update_ = update;
  }
  stats_.played = now - *started_ - *stats_.join_time;
  stats_.bytes = client_.counts().bytes_received - bytes_at_join_;
  const StreamReceiver& stream = client_.stream();
  if (audit_ != nullptr && stream.IsCurrent() && std::exchange(last_audited_, update) != update) {
    audit_->AddView(stream.now().tick, {stream.Agents(), client_.camera().centre, SureRadius()});
  }
  if (std::exchange(last_update_, update) == update) return;
  cameras_.push_back(client_.camera().centre);
  if (cameras_.size() > kCamerasKept) cameras_.pop_front();
  ++stats_.updates;
  stats_.living_seen += static_cast<double>(stream.CountLiving());
}

}  // namespace phalanx
