#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/client_transport.h"
#include "client/input_outbox.h"
#include "client/interpolator.h"
#include "client/order_outbox.h"
#include "client/pack_fetcher.h"
#include "client/prediction.h"
#include "client/replica.h"
#include "client/server_clock.h"
#include "stream/camera.h"
#include "stream/chat.h"
#include "stream/column_log.h"
#include "stream/event_log.h"
#include "stream/hidden_agents.h"
#include "stream/known_structures.h"
#include "stream/match_result.h"
#include "stream/protocol_range.h"
#include "stream/roster.h"
#include "stream/script_display.h"
#include "stream/shots.h"
#include "stream/slot_economy.h"
#include "stream/squad_members.h"
#include "stream/squad_report.h"

namespace phalanx {

class Registry;
namespace wire {
struct Evidence;
struct ServerMessage;
struct Welcome;
}  // namespace wire

struct ClientOptions {
  // Gives a new connect token for each connection, or nothing if it has none yet. It is called from
  // Update, so a game that must not stall starts its request and answers on a later call. In a
  // match with a standby it is also called while the server is silent.
  std::function<std::optional<std::vector<uint8_t>>()> token;
  DatagramSink send;

  // How long to go on asking for tokens, at the start and after a connection is lost.
  NetTime patience = std::chrono::seconds(15);
  Machine machine;
  int most_ticks_per_update = 4;  // A lockstep client that is behind catches up at this pace.

  // After each tick that a lockstep client makes and checks, while its events can be read.
  std::function<void(const World&)> on_tick = [](const World&) {};
  // What differed at a desync, with this client's values on the left. The server is told too.
  std::function<void(Tick, const std::vector<Difference>&)> on_desync = [](Tick, const auto&) {};
  std::function<void(uint16_t command_code, Refusal)> on_refusal = [](uint16_t, Refusal) {};
  // Follows on_refusal under protocol 2, with the order's last_order().
  std::function<void(uint32_t order)> on_refused_order = [](uint32_t) {};
  std::function<void(const ChatLine&)> on_chat = [](const ChatLine&) {};
  std::function<void(const std::string&)> on_notice = [](const std::string&) {};

  // The names of the public events to hear, the most important first.
  std::vector<std::string> events;
  std::function<void(const ReceivedEvent&)> on_event = [](const ReceivedEvent&) {};

  // Where packs are kept between matches, so that only new ones are downloaded. By default, memory.
  std::shared_ptr<PackStore> packs;
  bool wants_art = false;  // Figures and languages then come, once the client is playing.

  ProtocolRange protocols;  // The protocol versions that the client offers.
};

enum class ClientState : uint8_t {
  kConnecting,
  kLoading,
  kPlaying,
  kFinished,  // The match has ended and this client has seen all of it.
  kClosed,    // By Close.
  kFailed,    // See error().
};

// This client's role, as its token and the server's Welcome give it.
struct ClientRole {
  bool lockstep = false;
  std::optional<uint16_t> slot;
  std::optional<uint8_t> team;
  int ticks_per_update = 1;  // Of a stream.
  uint32_t protocol = 1;     // The highest that both ends speak.
};

struct ClientCounts {
  uint64_t bytes_received = 0;  // With IP and UDP headers.
  uint64_t hashes_checked = 0;
  uint64_t desyncs = 0;
  uint64_t orders = 0;  // Those that Order took.
  uint64_t refused = 0;
  uint64_t connections_lost = 0;
  uint64_t packs_downloaded = 0;
};

// One player's or watcher's side of a match, in either mode. It owns no socket and no clock: hand
// it datagrams, and call Update every frame.
class Client {
 public:
  // The registry must outlive the client.
  Client(const Registry& registry, ClientOptions options, NetTime now);

  void Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now);
  void Update(NetTime now);
  void Close(NetTime now);

  // The server takes each command once and in order, even across a reconnect, a crash or a
  // failover. False if the client has not been welcomed yet, is over, or has too many waiting. A
  // streamed client names an agent as AgentId{alias}.
  bool Order(const Command& command);
  // Counts the orders that it has taken, and so names the last.
  uint32_t last_order() const { return static_cast<uint32_t>(counts_.orders); }
  // For a lobby that waits for its players. It outlasts a reconnect.
  void SetReady(bool ready);
  // False unless it is connected under protocol 2 and the text is within ChatLine::kMaxBytes. The
  // speaker hears its own line as others do.
  bool Say(const ChatLine& line);
  // The direction and the aim hold until the next call. Each button is pressed once, on the next
  // tick.
  void Steer(const HeroInput& input);
  // Where the hero would be on each tick if it used a skill now, from 0, with that aim. It is empty
  // if the skill is not ready or does not move the hero.
  std::vector<Vec3> PreviewSkill(uint32_t skill, Vec2 aim);
  // Where the last DrawnAgents had the client's own hero, which is drawn there unless predicted.
  std::optional<Vec2> streamed_hero() const { return streamed_hero_; }
  // Where a streamed client wants agents, and within kFineRadius of the centre, precise ones.
  void Look(const Camera& camera) { camera_ = camera; }
  // Makes a lockstep client's world keep a TreeTrace and a PoseTrace of the agent in a row.
  void Trace(uint32_t row) { replica_.Trace(row); }

  ClientState state() const { return state_; }
  bool is_over() const { return state_ >= ClientState::kFinished; }
  const std::string& error() const { return error_; }
  const Camera& camera() const { return camera_; }
  const ClientRole& role() const { return role_; }
  const std::optional<MatchResult>& result() const { return result_; }
  // Under protocol 1 nobody is on the roster, and a match that has a tick counts as running.
  const Roster& roster() const { return roster_; }
  Phase phase() const;
  // When its slot's dead hero comes back, or never.
  Tick respawn_due() const;
  const PackFetcher& packs() const { return packs_; }
  const ClientCounts& counts() const { return counts_; }
  // The orders that the server may not have yet.
  size_t orders_waiting() const { return orders_.size(); }
  // Zero while there is no connection.
  NetTime round_trip() const {
    return connection_ ? connection_->channels.round_trip() : NetTime{};
  }

  // The latest tick that the client can show.
  Tick tick() const;
  // Whether Update has ticks to make at once.
  bool is_behind() const { return !is_over() && replica_.has_work(); }

  // Null until it has loaded; world() is always null for a streamed client.
  const Pack* pack() const { return pack_.get(); }
  // It fills up pack by pack, and starts afresh if a reconnect finds other art.
  const Art& art() const { return packs_.art(); }
  size_t art_packs_missing() const { return packs_.art_missing(); }
  const World* world() const { return replica_.world(); }
  const StreamReceiver& stream() const { return stream_; }
  const ColumnStore& columns() const { return columns_; }
  // The time to draw: behind the newest update by an interpolation delay that follows the link's
  // jitter.
  TickTime DrawnTime() const;
  // A streamed client's agents at that time. The result lasts until the next call.
  const std::vector<SeenAgent>& DrawnAgents();
  // The motion-matching blend stack of one of the drawn agents.
  BlendStack DrawnStack(uint32_t alias) const {
    return interpolator_.StackOf(stream_.predictor(), alias);
  }
  // A streamed client's projectiles, which include some that have just landed.
  const std::vector<Shot>& shots() const { return shots_; }
  // Null unless the client has a slot with a hero.
  const Prediction* prediction() const { return prediction_.get(); }
  // Where to draw its own hero now; nothing while that is dead or fights by itself.
  std::optional<Placement> Hero() const;
  // How far Hero() is into the newest predicted tick, for sampling the hero's pose.
  Fixed HeroFraction() const;
  // The alias under which a stream also carries that hero, a round trip late.
  uint32_t hero_alias() const { return hero_alias_; }
  // The living squads of its slot or, if it has none, of those it watches.
  std::vector<SquadSummary> Squads() const;
  // Those squads, its allies' and the enemies' that its team sees. A streamed client has the others
  // only near its camera, as of the last second, and none at all under protocol 1.
  std::vector<SquadBanner> Banners() const;
  // The squad of one of a streamed player's own agents, as its commands number it. Nothing for
  // anyone else's agent, or under protocol 1.
  std::optional<uint16_t> SquadOf(uint32_t alias) const { return members_.Find(alias); }
  // A streamed client's structures, by id, as its team last saw them.
  std::span<const Structure> structures() const { return structures_.known(); }

  // Its own slot's resources and actions; empty if it has no slot.
  SlotEconomy economy() const;

  // The script's messages and timelines, for a Presenter.
  ScriptDisplay script_display() const;
  // For a streamed client: the agents who are in the groups that timelines hide.
  const HiddenAliases& hidden_aliases() const { return hidden_aliases_; }

 private:
  // The state of one connection. A reconnect replaces it.
  struct Connection : ClientTransport {
    InputOutbox input;
    std::optional<ServerClock> clock;  // Set once the client has the pack.
    bool welcomed = false;
    std::vector<uint8_t> early_snapshot;  // The message, if it comes before the packs.
    NetTime next_progress{};
    std::vector<Address> servers;  // As its token lists them.
    NetTime heard{};               // When the last payload came.
  };

  void Connect(NetTime now);
  void Open(std::span<const uint8_t> token, NetTime now);
  void LookForNewOrigin(NetTime now);
  void OnConnectionEnded(NetTime now);
  void ForgetConnection();
  void Simulate();
  void Predict(NetTime now);
  Failure Reconcile(Tick tick, std::span<const uint8_t> hero);
  void Flush(NetTime now);
  void SendReliable(std::vector<uint8_t> message);
  void End(ClientState state, std::string error, NetTime now);

  // In client_messages.cc.
  Failure Handle(const std::vector<uint8_t>& bytes, NetTime now);
  Failure HandleMatchNews(const wire::ServerMessage& message);
  Failure OnWelcome(const wire::Welcome& welcome);
  Failure FetchPacks(NetTime now);
  Failure OnSnapshot(std::span<const uint8_t> compressed, uint64_t hash);
  Failure OnRegions(std::span<const uint8_t> bits, NetTime now);
  void OnEvidence(const wire::Evidence& evidence);
  void OnLoaded();
  void DeliverEvents(const std::vector<ReceivedEvent>& events) const;

  // Whether the server has said that it makes no ticks for now.
  bool is_held() const {
    return role_.protocol >= 2 && (phase() == Phase::kLobby || phase() == Phase::kPaused);
  }
  bool has_pack() const { return connection_ && connection_->clock; }

  const Registry& registry_;
  ClientOptions options_;
  EventSubscription subscription_ = SubscribeTo(registry_, options_.events);
  ClientState state_ = ClientState::kConnecting;
  std::string error_;
  std::optional<Connection> connection_;
  NetTime give_up_;
  NetTime next_attempt_;

  ClientRole role_;
  std::shared_ptr<const Pack> pack_;
  PackFetcher packs_{options_.packs};
  Replica replica_;
  StreamReceiver stream_;
  Interpolator interpolator_;
  ColumnStore columns_;
  std::vector<Shot> shots_;
  ReceivedSquads squads_;
  SquadMembers members_;
  StructureStore structures_;
  SlotEconomy economy_;
  uint64_t predicted_ground_ =
      0;  // The change count of the terrain that the prediction has copied.
  ScriptDisplay script_display_;
  HiddenAliases hidden_aliases_;
  Camera camera_;
  OrderOutbox orders_;
  bool welcomed_ = false;
  bool has_standby_ = false;  // The match may move to another server.
  std::unique_ptr<Prediction> prediction_;
  std::optional<Vec2> streamed_hero_;
  HeroInput controls_;  // As the player holds them, with the presses that no tick has had.
  Tick input_tick_;     // The latest tick that has been given its input.
  NetTime last_update_;
  uint32_t hero_alias_ = 0;
  Tick respawn_due_ = Tick::Never();  // Of a streamed client.
  Roster roster_;
  bool ready_ = false;
  std::optional<MatchResult> result_;
  ClientCounts counts_;
};

}  // namespace phalanx
