#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "client/lockstep_stepper.h"
#include "client/pack_fetcher.h"
#include "client/server_connection.h"
#include "host/host_options.h"

namespace phalanx {

class StandbyJournal;
namespace wire {
struct Handover;
struct JournalEntry;
struct PackData;
struct Welcome;
}  // namespace wire

struct UpstreamOptions {
  // Gives a relay's connect token for each connection, or nothing if it has none yet.
  std::function<std::optional<std::vector<uint8_t>>()> token;
  DatagramSink send;
  NetTime delay{};
  std::optional<uint32_t> rules;  // If given, a match under other rules is refused.
  std::function<void(bool warning, const std::string&)> log = [](bool, const std::string&) {};
  // Borrowed, and only for a standby. Its ticks come in the origin's journal, and go into this.
  StandbyJournal* journal = nullptr;
};

// What the upstream says of the match's course.
namespace feed {
struct Snapshot {
  uint64_t hash = 0;
  std::vector<uint8_t> compressed;
  bool replaces_past = false;  // The ticks before it may not be the ones that led to it.
};
struct PhaseChange {
  Phase phase = Phase::kLobby;
};
struct Result {
  Tick tick;
};
}  // namespace feed
using FeedItem = std::variant<LockstepFrame, feed::Snapshot, feed::PhaseChange, feed::Result>;

// A relay's connection to the origin or the relay that it follows. It fetches the match's packs,
// and reconnects for as long as it takes. Everything that tells of the match's course waits in its
// delay line, so nothing else in the relay can know of it early.
class Upstream {
 public:
  // The registry must outlive it.
  Upstream(const Registry& registry, UpstreamOptions options);
  Upstream(const Upstream&) = delete;
  Upstream& operator=(const Upstream&) = delete;

  void Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now);
  void Update(NetTime now);
  void Close(NetTime now) { connection_.Disconnect(now); }

  // The oldest item that has waited out the delay. There is none until the packs have come.
  std::unique_ptr<FeedItem> TakeDue(NetTime now);
  // When the next item is due; NetTime::max() if none is waiting.
  NetTime NextDue() const;
  // Asks for a snapshot, because the relay's hash differs.
  void ReportDesync(Tick tick, uint64_t hash);
  // Tells an origin that can still hear it that this standby has taken over, and follows no more.
  void AnnouncePromotion(NetTime now);

  // Why the match cannot be followed, if that is so. Trying again will not help.
  const Failure& failure() const { return failure_; }
  bool is_connected() const { return connection_.is_answered(); }
  // Whether the result has come and the connection has ended, so that no more will come.
  bool is_over() const { return is_over_; }
  // For a standby: whether the origin last said that no client hears of a tick before it does.
  bool is_in_sync() const { return is_in_sync_; }
  uint64_t reconnects() const { return reconnects_; }

  // These are known once TakeDue has given something. The store no longer changes then.
  const std::shared_ptr<const Pack>& pack() const { return packs_.pack(); }
  const std::vector<uint64_t>& art() const { return art_; }
  const std::shared_ptr<PackStore>& store() const { return store_; }
  uint64_t match() const { return match_.value_or(0); }
  const std::string& match_name() const { return match_name_; }

 private:
  Failure Handle(const std::vector<uint8_t>& bytes, NetTime now);
  Failure OnWelcome(const wire::Welcome& welcome);
  Failure OnPack(const wire::PackData& pack);
  Failure OnHandover(const wire::Handover& handover, NetTime now);
  Failure OnJournalEntry(const wire::JournalEntry& entry, NetTime now);
  void Delay(FeedItem item, NetTime now);
  void AckJournal();
  std::optional<std::vector<uint8_t>> NextToken();
  void ProbeSilentOrigin(NetTime now);
  Failure FetchPacks();
  void OnConnectionLost(const std::string& cause);
  bool is_loaded() const { return packs_.pack() && missing_art_.empty(); }

  const Registry& registry_;
  const UpstreamOptions options_;
  ServerConnection connection_;
  std::shared_ptr<PackStore> store_ = std::make_shared<PackStore>();
  PackFetcher packs_{store_};
  std::vector<uint64_t> simulation_;
  std::vector<uint64_t> art_;
  std::set<uint64_t> missing_art_;
  std::optional<uint64_t> match_;
  std::string match_name_;

  std::deque<std::pair<NetTime, std::unique_ptr<FeedItem>>>
      delay_line_;            // With the time when each is due.
  bool is_welcomed_ = false;  // On the present connection.
  // A standby's progress on that connection, as sequence numbers. Entries may outrun the handover.
  std::optional<uint64_t> journalled_;
  std::optional<uint64_t> acked_;
  std::vector<std::vector<uint8_t>> early_entries_;
  bool is_in_sync_ = false;
  bool needs_handover_ = false;
  bool has_result_ = false;
  bool is_over_ = false;
  NetTime next_progress_{};
  NetTime next_probe_{};
  std::optional<std::vector<uint8_t>> spare_token_;  // From a probe, for the next connection.
  uint64_t reconnects_ = 0;
  Failure failure_;
};

}  // namespace phalanx
