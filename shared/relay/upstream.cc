#include "relay/upstream.h"

#include <fmt/core.h>

#include <utility>

#include "io/spelling.h"
#include "relay/standby_journal.h"
#include "sim/content/pack.h"
#include "state/hash_bytes.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

constexpr const char* kMalformed = "the upstream sent a malformed message";
// Relays came with protocol 2.
constexpr ProtocolRange kRelayProtocols = {.oldest = 2};
// A standby with more ticks than this to simulate would be slow to take over, so it stops acking.
constexpr size_t kMostUnsimulated = 64;
// An origin sends keep-alives four times as often.
constexpr NetTime kOriginSilence = std::chrono::seconds(1);
constexpr NetTime kProbeInterval = std::chrono::milliseconds(250);

}  // namespace

Upstream::Upstream(const Registry& registry, UpstreamOptions options)
    : registry_(registry),
      options_(std::move(options)),
      connection_({[this] { return NextToken(); }, options_.send,
                   WriteHello(registry, {}, kRelayProtocols)}) {}

// An origin that gives a token is running, and is not waiting for this standby.
std::optional<std::vector<uint8_t>> Upstream::NextToken() {
  std::optional<std::vector<uint8_t>> token =
      spare_token_ ? std::exchange(spare_token_, {}) : options_.token();
  if (token) is_in_sync_ = false;
  return token;
}

// A silent origin has either failed, or been started again and gone on without this standby. Until
// the connection timed out, the standby would claim to be in sync in both cases.
void Upstream::ProbeSilentOrigin(NetTime now) {
  if (!is_in_sync_ || !is_connected() || now < next_probe_) return;
  next_probe_ = now + kProbeInterval;
  spare_token_ = NextToken();
  if (!spare_token_) return;
  connection_.Abandon();
  OnConnectionLost("it has fallen silent, but gives tokens");
}

void Upstream::Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now) {
  next_probe_ = now + kOriginSilence;
  for (const std::vector<uint8_t>& message : connection_.Receive(from, datagram, now)) {
    if (!failure_ && connection_.is_answered()) failure_ = Handle(message, now);
  }
}

void Upstream::Update(NetTime now) {
  if (is_welcomed_ && !failure_) failure_ = FetchPacks();
  if (failure_ || is_over_) return connection_.Disconnect(now);
  if (std::exchange(needs_handover_, false)) {
    connection_.Disconnect(now);
    is_in_sync_ = false;
    OnConnectionLost("this standby needs the match afresh");
  }
  ProbeSilentOrigin(now);
  AckJournal();
  // The upstream waits for this before it counts the relay as having loaded.
  if (is_welcomed_ && is_loaded() && now >= next_progress_) {
    next_progress_ = now + std::chrono::milliseconds(500);
    connection_.SendUnreliable(WriteMessage(wire::CreateProgress, 0, 0, 0, 0));
  }
  if (const std::optional<NetcodeState> cause = connection_.Update(now))
    OnConnectionLost(std::string(Describe(*cause)));
}

void Upstream::AckJournal() {
  if (journalled_ == acked_ || !is_loaded() || delay_line_.size() > kMostUnsimulated ||
      !options_.journal->IsWritten()) {
    return;
  }
  acked_ = journalled_;
  connection_.SendReliable(WriteMessage(wire::CreateStored, *acked_));
}

// The connection ends at once, so the message goes in several packets, as netcode's farewell does.
// No farewell follows: if that came first, the origin would stop waiting for this standby.
void Upstream::AnnouncePromotion(NetTime now) {
  for (int copy = 0; copy < kDisconnectCopies; ++copy) {
    connection_.SendUnreliable(WriteMessage(wire::CreatePromoted));
    connection_.Flush(now);
  }
  connection_.Abandon();
  is_over_ = true;
}

void Upstream::Delay(FeedItem item, NetTime now) {
  delay_line_.emplace_back(now + options_.delay, std::make_unique<FeedItem>(std::move(item)));
}

void Upstream::OnConnectionLost(const std::string& cause) {
  journalled_ = acked_ = std::nullopt;
  early_entries_.clear();
  reconnects_ += std::exchange(is_welcomed_, false) && !has_result_ ? 1 : 0;
  is_over_ = has_result_;
  if (!is_over_) options_.log(true, "no connection to the upstream: " + cause);
}

Failure Upstream::Handle(const std::vector<uint8_t>& bytes, NetTime now) {
  const wire::ServerMessage* message = ReadServerMessage(bytes);
  if (message == nullptr) return kMalformed;
  const auto delay = [&](FeedItem item) { Delay(std::move(item), now); };
  if (const auto* farewell = message->body_as_Farewell()) {
    if (!is_welcomed_) return "the upstream refuses this relay: " + farewell->reason()->str();
    connection_.Disconnect(now);
    is_in_sync_ = false;
    OnConnectionLost(farewell->reason()->str());
  } else if (const auto* welcome = message->body_as_Welcome()) {
    return OnWelcome(*welcome);
  } else if (!is_welcomed_) {
    return kMalformed;
  } else if (const auto* pack = message->body_as_PackData()) {
    return OnPack(*pack);
  } else if (const auto* frame = message->body_as_Frame()) {
    std::optional<LockstepFrame> read = ReadLockstepFrame(*frame);
    if (!read) return kMalformed;
    delay(*std::move(read));
  } else if (const auto* snapshot = message->body_as_Snapshot()) {
    const std::span<const uint8_t> compressed = BytesOf(snapshot->compressed());
    delay(feed::Snapshot{snapshot->hash(), {compressed.begin(), compressed.end()}});
  } else if (const auto* change = message->body_as_PhaseChange()) {
    if (change->phase() >= static_cast<uint8_t>(Phase::kEnded)) return kMalformed;
    delay(feed::PhaseChange{static_cast<Phase>(change->phase())});
  } else if (const auto* result = message->body_as_Result()) {
    has_result_ = true;
    delay(feed::Result{{result->tick()}});
  } else if (const auto* handover = message->body_as_Handover()) {
    return OnHandover(*handover, now);
  } else if (const auto* entry = message->body_as_JournalEntry()) {
    if (journalled_) return OnJournalEntry(*entry, now);
    early_entries_.push_back(bytes);
  } else if (const auto* state = message->body_as_StandbyState()) {
    is_in_sync_ = state->in_sync();
  }
  return std::nullopt;
}

Failure Upstream::OnHandover(const wire::Handover& handover, NetTime now) {
  if (options_.journal == nullptr || journalled_) return kMalformed;
  const absl::Status replaced = options_.journal->Replace(
      BytesOf(handover.journal()), {handover.tick()}, BytesOf(handover.ledger()));
  if (!replaced.ok()) return Message(replaced);
  journalled_ = handover.sequence();
  is_in_sync_ = false;
  const std::span<const uint8_t> compressed = BytesOf(handover.compressed());
  Delay(feed::Snapshot{handover.hash(), {compressed.begin(), compressed.end()}, true}, now);
  for (const std::vector<uint8_t>& bytes : std::exchange(early_entries_, {})) {
    if (Failure failure = OnJournalEntry(*ReadServerMessage(bytes)->body_as_JournalEntry(), now))
      return failure;
  }
  return std::nullopt;
}

Failure Upstream::OnJournalEntry(const wire::JournalEntry& entry, NetTime now) {
  if (entry.sequence() != *journalled_ + 1) return kMalformed;
  absl::StatusOr<std::optional<TickRecord>> tick =
      options_.journal->Append(BytesOf(entry.ledger()), BytesOf(entry.tick()));
  if (!tick.ok()) return Message(tick.status());
  journalled_ = entry.sequence();
  if (std::optional<TickRecord>& record = *tick)
    Delay(LockstepFrame{options_.journal->last_tick(), record->hash, std::move(record->commands)},
          now);
  return std::nullopt;
}

Failure Upstream::OnWelcome(const wire::Welcome& welcome) {
  if (!welcome.lockstep() || welcome.match_name() == nullptr)
    return "the upstream did not take this connection as a relay's";
  const std::vector<uint64_t> simulation = HashesOf(*welcome.simulation());
  if (match_ && (match_ != welcome.match() || simulation != simulation_))
    return "the upstream now has another match, " + Quote(welcome.match_name()->str());
  if (!match_) {
    art_ = HashesOf(*welcome.art());
    missing_art_.insert(art_.begin(), art_.end());
  }
  is_welcomed_ = true;
  match_ = welcome.match();
  match_name_ = welcome.match_name()->str();
  simulation_ = simulation;
  options_.log(false, "following the match " + Quote(match_name_));

  // Art is handed on as it comes, and never parsed.
  packs_.Start(simulation_, {});
  const std::vector<uint64_t> wanted(missing_art_.begin(), missing_art_.end());
  if (!wanted.empty()) connection_.SendReliable(WriteMessage(wire::CreateWantDirect, &wanted));
  return std::nullopt;
}

Failure Upstream::OnPack(const wire::PackData& pack) {
  const std::span<const uint8_t> bytes = BytesOf(pack.bytes());
  if (missing_art_.erase(pack.hash()) == 0) return packs_.Receive(pack.hash(), bytes);
  // If the upstream has lost a piece of art, so have this relay's clients.
  if (bytes.empty()) return std::nullopt;
  if (HashBytes(bytes) != pack.hash()) return "the upstream sent a damaged pack";
  store_->Keep({bytes.begin(), bytes.end()});
  return std::nullopt;
}

Failure Upstream::FetchPacks() {
  if (packs_.pack()) return std::nullopt;
  std::vector<uint64_t> wanted;
  if (Failure failure = packs_.Update(registry_, /*with_art=*/false, wanted)) return failure;
  if (!wanted.empty()) connection_.SendReliable(WriteMessage(wire::CreateWantDirect, &wanted));
  if (!packs_.pack() || !options_.rules || packs_.pack()->rules() == options_.rules)
    return std::nullopt;
  return fmt::format("the upstream's match runs under rules {}, and this relay was given rules {}",
                     packs_.pack()->rules(), *options_.rules);
}

NetTime Upstream::NextDue() const {
  return delay_line_.empty() || !is_loaded() || failure_ ? NetTime::max()
                                                         : delay_line_.front().first;
}

std::unique_ptr<FeedItem> Upstream::TakeDue(NetTime now) {
  if (now < NextDue()) return nullptr;
  std::unique_ptr<FeedItem> item = std::move(delay_line_.front().second);
  delay_line_.pop_front();
  return item;
}

// With no connection there is nobody to ask, and the next one starts with a snapshot anyway.
void Upstream::ReportDesync(Tick tick, uint64_t hash) {
  if (!is_welcomed_) return;
  needs_handover_ = options_.journal != nullptr;
  if (!needs_handover_)
    connection_.SendReliable(WriteMessage(wire::CreateDesync, tick.count, hash));
}

}  // namespace phalanx
