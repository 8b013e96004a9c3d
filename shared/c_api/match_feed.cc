#include "c_api/match_feed.h"

#include <algorithm>
#include <array>
#include <utility>

#include "local/local_link.h"
#include "net/token.h"
#include "sim/core/registry.h"

namespace phalanx::c_api {
namespace {

static_assert(PHALANX_TOKEN_BYTES == kConnectTokenBytes);
static_assert(PHALANX_NONE == AgentId::kNone);
static_assert(PHALANX_RUNNING == static_cast<int>(Phase::kRunning) &&
              PHALANX_ENDED == static_cast<int>(Phase::kEnded));

constexpr uint32_t kUsualMostTicks = 8;
// A host in the process may have made this many in a long frame at its highest speed.
constexpr uint32_t kLocalMostTicks = 128;

uint32_t StateOf(const Client& client) {
  switch (client.state()) {
    case ClientState::kConnecting:
      return PHALANX_CONNECTING;
    case ClientState::kLoading:
      return PHALANX_LOADING;
    case ClientState::kPlaying:
      return PHALANX_PLAYING;
    case ClientState::kFinished:
      return PHALANX_FINISHED;
    case ClientState::kClosed:
    case ClientState::kFailed:
      break;
  }
  return PHALANX_FAILED;
}

}  // namespace

MatchFeed::MatchFeed(const FeedContext& context, std::shared_ptr<LocalLink> link)
    : context_(context),
      link_(std::move(link)),
      transport_(link_ ? TransportFor(*link_) : TransportFor(context.options)),
      clock_(context.options),
      client_(context.registry, MakeClientOptions(), now()) {
  // A program that was compiled with 1.0's header cannot say that it is ready.
  client_.SetReady(!link_ && context.options.size == FirstSize(&context.options));
}

NetTime MatchFeed::now() const { return link_ ? link_->now() : clock_.now(); }

ClientOptions MatchFeed::MakeClientOptions() {
  const phalanx_options& options = context_.options;
  Require(link_ || options.token != nullptr || (options.flags & PHALANX_TOKEN_LATER) != 0,
          PHALANX_ERROR_NULL, "the options' `token` is null");
  Require(options.patience >= 0 && options.patience <= 1e6F, PHALANX_ERROR_ARGUMENT,
          "patience must be from 0 to 1,000,000 seconds");
  ClientOptions wiring;
  wiring.token = [this] { return NextToken(); };
  wiring.send = [this](const Address& to, std::span<const uint8_t> bytes) {
    transport_->Send(to, bytes);
  };
  if (link_) wiring.patience = std::chrono::years(100);  // The host's time may leap.
  if (options.patience > 0) wiring.patience = NetTimeOf(options.patience);
  wiring.machine = context_.machine;
  const uint32_t usual = link_ ? kLocalMostTicks : kUsualMostTicks;
  wiring.most_ticks_per_update = static_cast<int>(
      options.most_ticks == 0 ? usual : std::min<uint32_t>(options.most_ticks, INT32_MAX));
  wiring.packs = std::make_shared<PackStore>(TextOr(options.cache_folder));
  if (link_) wiring.packs->ReadAlso(link_->art_store());
  wiring.wants_art = (options.flags & PHALANX_NO_ART) == 0;
  ConnectEvents(wiring);
  return wiring;
}

void MatchFeed::ConnectEvents(ClientOptions& wiring) {
  EventList& events = context_.events;
  wiring.on_desync = [&events](Tick tick, const std::vector<Difference>& differences) {
    events.Add(PHALANX_EVENT_DESYNC, tick, "", differences.empty() ? "" : differences[0].field);
  };
  wiring.on_refusal = [this, &events](uint16_t code, Refusal why) {
    const CommandType* type = context_.registry.FindCommand(code);
    const std::vector<std::string_view> reasons = SplitNames(NamesOf(why));
    const auto index = static_cast<size_t>(why);
    events.Add(PHALANX_EVENT_REFUSAL, client_.tick(), type != nullptr ? type->name : "",
               index < reasons.size() ? reasons[index] : "unknown");
  };
  wiring.on_refused_order = [&events](uint32_t order) { events.SetValuesOfLast({1.0 * order}); };
  wiring.on_chat = [this, &events](const ChatLine& line) {
    phalanx_event& event = events.Add(line.ping ? PHALANX_EVENT_PING : PHALANX_EVENT_CHAT,
                                      client_.tick(), line.name, line.text);
    std::ranges::copy(ToFloats(WithZ(line.ping.value_or(Vec2{}), 0_fx)), event.position);
    events.SetValuesOfLast({1.0 * line.slot, line.to_team ? 1.0 : 0.0});
  };
  wiring.on_notice = [this, &events](const std::string& text) {
    events.Add(PHALANX_EVENT_NOTICE, client_.tick(), "", text);
  };
  wiring.events = EventNames(context_.options.events, context_.registry);
  wiring.on_event = [&events](const ReceivedEvent& event) { events.AddBattleEvent(event); };
}

void MatchFeed::GiveUp(std::string cause) {
  if (client_.is_over()) return;
  own_error_ = std::move(cause);
  Close();
}

void MatchFeed::GiveToken(std::vector<uint8_t> token) {
  Require(ReadConnectToken(token).has_value(), PHALANX_ERROR_ARGUMENT,
          "the connect token is malformed");
  given_token_ = std::move(token);
  has_asked_for_token_ = false;
}

std::optional<std::vector<uint8_t>> MatchFeed::AskForToken() {
  const phalanx_options& options = context_.options;
  if (link_) {
    absl::StatusOr<std::vector<uint8_t>> token = link_->NextToken();
    if (token.ok()) return *std::move(token);
    GiveUp(Message(token.status()));
  } else if (given_token_) {
    return std::exchange(given_token_, std::nullopt);
  } else if ((options.flags & PHALANX_TOKEN_LATER) != 0) {
    if (!std::exchange(has_asked_for_token_, true))
      context_.events.Add(PHALANX_EVENT_WANTS_TOKEN, client_.tick(), "", "");
  } else {
    std::vector<uint8_t> token(kConnectTokenBytes);
    const int32_t answer = options.token(options.user, token.data());
    if (answer > 0) return token;
    if (answer < 0) GiveUp("the token callback gave up");
  }
  return std::nullopt;
}

std::optional<std::vector<uint8_t>> MatchFeed::NextToken() {
  std::optional<std::vector<uint8_t>> token = AskForToken();
  if (!token) return std::nullopt;
  const std::optional<ConnectToken> parsed = ReadConnectToken(*token);
  const absl::Status opened = parsed
                                  ? transport_->Open(parsed->terms.servers)
                                  : BadInput("the token callback gave a malformed connect token");
  if (opened.ok()) return token;
  GiveUp(Message(opened));
  return std::nullopt;
}

void MatchFeed::Poll() {
  // It is read first, so that all that the host ever sent is delivered below.
  const bool host_is_gone = link_ && link_->host_is_gone();
  if (!link_) clock_.Update();
  transport_->Deliver([this](const Address& from, std::span<const uint8_t> bytes) {
    client_.Receive(from, bytes, now());
  });
  client_.Update(now());
  if (host_is_gone && !client_.is_behind()) GiveUp("the host is gone");
  has_played_ |=
      client_.state() == ClientState::kPlaying || client_.state() == ClientState::kFinished;
  LogChanges();
}

void MatchFeed::LogChanges() {
  constexpr std::array kWords = {"connecting", "loading", "playing", "the match is over", "failed"};
  const phalanx_options& options = context_.options;
  const uint32_t state = StateOf(client_);
  if (options.log == nullptr || std::exchange(logged_state_, state) == state) return;
  const std::string line = kWords[state] + (error().empty() ? "" : ": " + PlainLine(error()));
  options.log(options.user, error().empty() ? PHALANX_LOG_INFO : PHALANX_LOG_WARNING, line.c_str());
}

// A reconnect may change the mode.
const Pack* MatchFeed::pack() const {
  return has_played_ && (!client_.role().lockstep || client_.world() != nullptr) ? client_.pack()
                                                                                 : nullptr;
}

phalanx_standing MatchFeed::Standing() const {
  const Prediction* prediction = client_.prediction();
  const bool wants_art = (context_.options.flags & PHALANX_NO_ART) == 0;
  const std::optional<MatchResult> end = result();
  return {.state = StateOf(client_),
          .lockstep = client_.role().lockstep,
          .slot = IndexOrNone(client_.role().slot),
          .team = IndexOrNone(client_.role().team),
          .winner = end ? IndexOrNone(end->winner) : PHALANX_NONE,
          .tick = client_.tick().count,
          .tick_rate = client_.pack() != nullptr
                           ? static_cast<uint32_t>(client_.pack()->rate().per_second)
                           : 0,
          .art_missing = wants_art ? static_cast<uint32_t>(client_.art_packs_missing()) : 0,
          .round_trip = std::chrono::duration<float>(client_.round_trip()).count(),
          .bytes_received = client_.counts().bytes_received,
          .hashes_checked = client_.counts().hashes_checked,
          .desyncs = client_.counts().desyncs,
          .corrections = prediction != nullptr ? prediction->counts().corrections : 0,
          .phase = static_cast<uint32_t>(client_.phase()),
          .last_order = client_.last_order(),
          .packs = static_cast<uint32_t>(client_.packs().packs(wants_art)),
          .packs_done = static_cast<uint32_t>(client_.packs().packs_done())};
}

}  // namespace phalanx::c_api
