#include "client/client.h"

#include <algorithm>
#include <utility>

#include "stream/hero_state.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

using std::chrono::milliseconds;

constexpr NetTime kTokenRetry = milliseconds(250);
constexpr NetTime kProgressInterval = milliseconds(200);
// A live server acks several Progress messages in this time.
constexpr NetTime kSuspiciousSilence = milliseconds(1000);

}  // namespace

Client::Client(const Registry& registry, ClientOptions options, NetTime now)
    : registry_(registry),
      options_(std::move(options)),
      give_up_(now + options_.patience),
      next_attempt_(now),
      last_update_(now) {}

void Client::Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now) {
  if (!connection_) return;
  counts_.bytes_received += datagram.size() + from.HeaderBytes();
  const std::optional<ClientTransport::Arrival> arrival = connection_->Receive(from, datagram, now);
  if (!arrival) return;
  connection_->heard = now;
  if (!arrival->is_well_formed)
    return End(ClientState::kFailed, "the server sent a malformed packet", now);
  const ChannelInbox& inbox = arrival->inbox;
  for (const uint64_t receipt : inbox.receipts) connection_->input.OnDelivered(receipt);
  if (arrival->needs_ack) Flush(now);

  Failure failure;
  // Any message may reach a callback that closes the client, and the connection goes with it.
  const auto handle = [&](const std::vector<std::vector<uint8_t>>& messages) {
    for (const std::vector<uint8_t>& message : messages) {
      if (!failure && connection_) failure = Handle(message, now);
    }
  };
  handle(inbox.reliable);
  if (connection_ && connection_->welcomed) handle(std::exchange(connection_->transfers, {}));
  if (!failure && connection_ && !has_pack()) failure = FetchPacks(now);
  handle(inbox.unreliable);
  if (failure) End(ClientState::kFailed, *failure, now);
}

void Client::Update(NetTime now) {
  if (is_over()) return;
  if (!connection_) return Connect(now);
  if (has_standby_ && now - connection_->heard > kSuspiciousSilence) LookForNewOrigin(now);
  if (is_over()) return;
  connection_->netcode.Update(now);
  if (const Failure failure = FetchPacks(now)) return End(ClientState::kFailed, *failure, now);
  Simulate();
  if (is_over()) return;
  Predict(now);

  const bool loaded =
      has_pack() && (role_.lockstep ? replica_.in_sync() : stream_.now().update != 0);
  if (connection_->welcomed) state_ = loaded ? ClientState::kPlaying : ClientState::kLoading;
  if (loaded && result_ && tick() >= result_->tick && (role_.lockstep || stream_.IsCurrent())) {
    End(ClientState::kFinished, "", now);
  } else if (!connection_->netcode.ended()) {
    Flush(now);
  } else if (!replica_.has_work()) {
    OnConnectionEnded(now);
  }
}

void Client::Connect(NetTime now) {
  if (now < next_attempt_) return;
  if (now > give_up_)
    return End(ClientState::kFailed, error_.empty() ? "no connect token came" : error_, now);
  next_attempt_ = now + kTokenRetry;
  const std::optional<std::vector<uint8_t>> token = options_.token();
  if (token && !is_over()) Open(*token, now);
}

// Waiting for the timeout would keep a player out long after a standby has been promoted. A token
// for the same server shows that only the link is at fault, and the connection may yet recover.
void Client::LookForNewOrigin(NetTime now) {
  if (now < next_attempt_ || result_) return;
  next_attempt_ = now + kTokenRetry;
  const std::optional<std::vector<uint8_t>> token = options_.token();
  const std::optional<ConnectToken> parsed = token ? ReadConnectToken(*token) : std::nullopt;
  if (!parsed || is_over() || parsed->terms.servers == connection_->servers) return;
  if (state_ != ClientState::kConnecting) ++counts_.connections_lost;
  give_up_ = now + options_.patience;
  ForgetConnection();
  Open(*token, now);
}

void Client::Open(std::span<const uint8_t> token, NetTime now) {
  connection_.emplace(Connection{ClientTransport(token, options_.send, now)});
  connection_->servers = ReadConnectToken(token).value_or(ConnectToken{}).terms.servers;
  connection_->heard = now;
  SendReliable(WriteHello(registry_, options_.events, options_.protocols));
  connection_->netcode.Update(now);
}

void Client::OnConnectionEnded(NetTime now) {
  const NetcodeState cause = connection_->netcode.state();
  // A stream that the bandwidth budget held back may never get the last update.
  if (result_ && !role_.lockstep) return End(ClientState::kFinished, "", now);
  if (state_ != ClientState::kConnecting) ++counts_.connections_lost;
  // A connection that was made shows that the server is there, even if no welcome came over it.
  if (state_ != ClientState::kConnecting || cause == NetcodeState::kTimedOut ||
      cause == NetcodeState::kResponseTimedOut) {
    give_up_ = now + options_.patience;
  }
  error_ = Describe(cause);
  if (result_ || cause == NetcodeState::kInvalidToken)
    return End(ClientState::kFailed, error_, now);
  ForgetConnection();
}

void Client::ForgetConnection() {
  connection_.reset();
  replica_.Suspend();
  orders_.OnConnectionLost();
  state_ = ClientState::kConnecting;
}

void Client::Simulate() {
  for (int i = 0; i < options_.most_ticks_per_update; ++i) {
    const Replica::Outcome outcome = replica_.Advance();
    if (outcome == Replica::Outcome::kWaiting) return;
    ++counts_.hashes_checked;
    if (outcome == Replica::Outcome::kAdvanced) {
      options_.on_tick(*world());
      DeliverEvents(VisibleEvents(world()->state(), subscription_, {role_.slot, role_.team}));
      if (is_over()) return;
      // Reconcile cannot fail here, as the bytes come from a world whose hash was checked.
      if (prediction_) Reconcile(tick(), HeroOf(world()->state(), *role_.slot));
    } else {
      ++counts_.desyncs;
      SendReliable(WriteMessage(wire::CreateDesync, world()->tick().count, world()->tick_hash()));
    }
  }
}

Failure Client::Reconcile(Tick tick, std::span<const uint8_t> hero) {
  if (role_.lockstep && world() != nullptr && &world()->pack() == pack_.get()) {
    const uint64_t changes = world()->Get<Terrain>().change_count();
    if (std::exchange(predicted_ground_, changes) != changes && changes != 0)
      prediction_->SetFootprints(FootprintsOf(*pack_, world()->Get<Structures>().all));
  }
  const bool was_steered = prediction_->is_steered();
  Failure failure = prediction_->Reconcile(tick, hero);
  if (prediction_->is_steered() && !was_steered) connection_->input.ForceResend();
  return failure;
}

void Client::Predict(NetTime now) {
  const NetTime elapsed = now - std::exchange(last_update_, now);
  if (!has_pack()) return;
  ServerClock& clock = *connection_->clock;
  clock.Update(now, connection_->channels.round_trip(), connection_->channels.round_trip_spread());
  if (!prediction_) return;
  prediction_->Smooth(elapsed);
  if (is_held()) controls_.buttons = 0;
  if (!clock.is_running() || is_held() || result_ || clock.ahead().tick <= input_tick_) return;
  // After a long frame only the newest tick gets the input, as the others may be too late for it.
  input_tick_ = clock.ahead().tick;
  controls_.face_aim &= pack_->rules() > 1;  // Or the server would refuse the whole input.
  prediction_->Advance(input_tick_, connection_->input.Push(input_tick_, controls_));
  controls_.buttons = 0;
}

void Client::Flush(NetTime now) {
  Connection& connection = *connection_;
  if (!connection.is_connected()) return;
  if (const std::optional<StreamAck> ack = has_pack() ? stream_.TakeAck() : std::nullopt) {
    const std::vector<uint8_t> bits = ack->Encode();
    connection.channels.SendUnreliable(
        ShareBytes(WriteMessage(wire::CreateRegionsAckDirect, &bits)));
  }
  if (role_.protocol < 2 || !role_.slot) orders_.DropDelivered(connection.channels);
  if (connection.welcomed) orders_.Send(connection.channels);
  if (has_pack()) connection.input.Send(connection.channels, now, pack_->rate());
  if (has_pack() && (!role_.lockstep || replica_.in_sync())) {
    // Under protocol 2 it waits a little for an ack to travel with, which saves a packet.
    const bool waits =
        role_.protocol >= 2 && state_ == ClientState::kPlaying && !connection.channels.ack_due(now);
    if (now >= connection.next_progress + (waits ? kProgressInterval / 2 : NetTime{})) {
      connection.next_progress = now + kProgressInterval;
      connection.channels.SendUnreliable(
          ShareBytes(WriteMessage(wire::CreateProgress, tick().count, camera_.centre.x.raw,
                                  camera_.centre.y.raw, camera_.radius.raw)));
    }
  }
  connection.Flush(now);
}

bool Client::Order(const Command& command) {
  const bool is_taken = welcomed_ && !is_over() && orders_.Push(command);
  counts_.orders += is_taken ? 1 : 0;
  return is_taken;
}

void Client::SetReady(bool ready) {
  if (std::exchange(ready_, ready) != ready && connection_ && connection_->welcomed &&
      role_.protocol >= 2)
    SendReliable(WriteMessage(wire::CreateReady, ready));
}

bool Client::Say(const ChatLine& line) {
  if (!connection_ || !connection_->welcomed || role_.protocol < 2) return false;
  if (line.text.size() > ChatLine::kMaxBytes) return false;
  SendReliable(WriteSay(line));
  return true;
}

Phase Client::phase() const {
  if (result_) return Phase::kEnded;
  return roster_.phase() == Phase::kLobby && role_.protocol < 2 && tick() != Tick{}
             ? Phase::kRunning
             : roster_.phase();
}

Tick Client::respawn_due() const {
  if (world() == nullptr || !role_.lockstep) return respawn_due_;
  const auto& seats = world()->Get<Match>().seats;
  return role_.slot && *role_.slot < seats.size() ? seats[*role_.slot].respawn_due : Tick::Never();
}

void Client::Steer(const HeroInput& input) {
  // A press keeps the aim that it was made with.
  if (controls_.buttons == 0 || input.buttons != 0) controls_.aim = input.aim;
  controls_.direction = input.direction;
  controls_.face_aim = input.face_aim;
  controls_.buttons |= input.buttons;
}

std::optional<Placement> Client::Hero() const {
  if (!prediction_ || !prediction_->is_steered()) return std::nullopt;
  return prediction_->Show(HeroFraction());
}

std::vector<Vec3> Client::PreviewSkill(uint32_t skill, Vec2 aim) {
  if (!prediction_) return {};
  HeroInput press = controls_;
  press.buttons = HeroInput::SkillButton(skill);
  press.aim = aim;
  press.face_aim &= pack_->rules() > 1;
  return prediction_->Preview(press);
}

Fixed Client::HeroFraction() const {
  const TickTime ahead = has_pack() ? connection_->clock->ahead() : TickTime{};
  return ahead.tick == input_tick_ ? ahead.fraction : 1_fx;
}

void Client::SendReliable(std::vector<uint8_t> message) {
  connection_->channels.SendReliable(ShareBytes(std::move(message)));
}

void Client::Close(NetTime now) {
  if (is_over()) return;
  if (connection_) Flush(now);
  End(ClientState::kClosed, "", now);
}

void Client::End(ClientState state, std::string error, NetTime now) {
  if (connection_) connection_->netcode.Disconnect(now);
  connection_.reset();
  state_ = state;
  error_ = std::move(error);
}

Tick Client::tick() const {
  return world() != nullptr && role_.lockstep ? world()->tick() : stream_.now().tick;
}

TickTime Client::DrawnTime() const {
  const bool running = has_pack() && connection_->clock->is_running() && !result_;
  if (!running || (is_held() && connection_->clock->behind().tick >= tick())) return {tick()};
  return connection_->clock->behind();
}

const std::vector<SeenAgent>& Client::DrawnAgents() {
  const TickTime time = DrawnTime();
  const std::vector<SeenAgent>& agents = interpolator_.At(stream_, time.tick, time.fraction);
  const auto hero = std::ranges::lower_bound(agents, hero_alias_, {}, &SeenAgent::alias);
  const bool is_seen = hero != agents.end() && hero->alias == hero_alias_;
  streamed_hero_ = is_seen ? std::optional(hero->position) : std::nullopt;
  return agents;
}

ScriptDisplay Client::script_display() const {
  if (world() == nullptr || !role_.lockstep) return script_display_;
  return ScriptDisplayOf(world()->state(), {role_.slot, role_.team});
}

SlotEconomy Client::economy() const {
  if (!role_.lockstep) return economy_;
  return world() != nullptr && role_.slot ? EconomyOf(world()->state(), *role_.slot)
                                          : SlotEconomy{};
}

std::vector<SquadSummary> Client::Squads() const {
  if (world() == nullptr || !role_.lockstep) return squads_.own;
  return SummariseSquads(world()->state(), role_.slot, role_.team);
}

std::vector<SquadBanner> Client::Banners() const {
  if (world() == nullptr || !role_.lockstep) return squads_.banners;
  return BannersFor(world()->state(), role_.slot, role_.team);
}

}  // namespace phalanx
