#include "relay/follower.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compress/zstd.h"
#include "relay/standby_journal.h"
#include "sim/content/pack.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

// Streams count time in periods, and each tick ends one. If no tick comes for this long, the clock
// ends them instead, so that clients still get updates while the match is held or the upstream
// gone.
constexpr NetTime kLongestWaitForTick = std::chrono::milliseconds(250);
// More ticks than pass while a snapshot is on its way.
constexpr size_t kHashesKept = 4096;

}  // namespace

Follower::Follower(const Registry& registry, UpstreamOptions options, Machine machine)
    : registry_(registry),
      machine_(machine),
      is_delayed_(options.delay > NetTime::zero()),
      journal_(options.journal),
      log_(options.log),
      upstream_(registry, std::move(options)) {}

void Follower::Configure(HostOptions& options) const {
  options.relay = RelayTerms{upstream_.match(), is_delayed_, journal_ != nullptr};
  options.match_name = upstream_.match_name();
  options.art = upstream_.art();
  options.art_store = upstream_.store();
}

void Follower::Publish(const HostOptions& options, TickLink& link) {
  observer_ = options.observer;
  publisher_.emplace(*world_, options, link);
  publisher_->OnPhase(phase_);
}

bool Follower::Advance(NetTime now) {
  upstream_.Update(now);
  // Each item waits for the ticks before it, so that a pause or the end falls in its place.
  while (!failure_ && !has_work() && is_loaded_ == publisher_.has_value()) {
    const std::unique_ptr<FeedItem> item = upstream_.TakeDue(now);
    if (!item) break;
    std::visit([this](auto& one) { Take(std::move(one)); }, *item);
  }
  if (!is_loaded_ && upstream_.is_over() && upstream_.NextDue() == NetTime::max())
    failure_ = "the match ended before this relay had loaded it";
  if (!publisher_) return false;

  const bool ticked = phase_ != Phase::kEnded && has_work() && MakeTick();
  EndIfOver();
  if (!ticked && now < next_idle_period_) return false;
  const NetTime period = NetTime(std::chrono::seconds(1)) / world_->pack().rate().per_second;
  next_idle_period_ =
      ticked ? now + kLongestWaitForTick : std::max(next_idle_period_ + period, now + period / 2);
  publisher_->EndPeriod();
  return ticked;
}

std::unique_ptr<World> Follower::Promote(NetTime now) {
  upstream_.AnnouncePromotion(now);
  observer_ = nullptr;
  while (Advance(now)) continue;
  publisher_.reset();
  return std::move(world_);
}

bool Follower::MakeTick() {
  const std::vector<Command> commands = stepper_.Advance(*world_, observer_);
  if (stepper_.in_sync()) {
    publisher_->OnTick(commands);
    if (journal_ != nullptr) journal_->KeepKeyframes(*world_);
    recent_hashes_.push_back(world_->tick_hash());
    if (recent_hashes_.size() > kHashesKept) recent_hashes_.pop_front();
  } else {
    ++desyncs_;
    log_(true, fmt::format("this relay lost sync at tick {}; asking the upstream for a snapshot",
                           world_->tick().count));
    upstream_.ReportDesync(world_->tick(), world_->tick_hash());
  }
  return stepper_.in_sync();
}

void Follower::Take(const feed::Snapshot& snapshot) {
  if (snapshot.replaces_past) {
    stepper_.Suspend();
  } else if (stepper_.in_sync() && std::ranges::count(recent_hashes_, snapshot.hash) > 0) {
    return;  // After a short break the frames have joined up, and the world has passed it.
  }
  const std::optional<std::vector<uint8_t>> bytes =
      Decompress(snapshot.compressed, kMaxTransferBytes);
  if (!bytes) {
    stepper_.Suspend();
    failure_ = "the upstream sent a damaged snapshot";
    return;
  }
  // The seed is part of the state, so the snapshot brings it.
  if (!world_) world_ = std::make_unique<World>(upstream_.pack(), registry_, 0, machine_);
  failure_ = stepper_.Restore(*world_, *bytes, snapshot.hash);
  if (failure_) return;
  is_loaded_ = true;
  recent_hashes_ = {snapshot.hash};
  if (!publisher_) return;
  log_(false, fmt::format("this relay goes on from a snapshot of tick {}", world_->tick().count));
  publisher_->OnRestored();
}

void Follower::Take(feed::PhaseChange change) {
  if (phase_ == Phase::kEnded || std::exchange(phase_, change.phase) == change.phase) return;
  if (publisher_) publisher_->OnPhase(phase_);
}

// A relay that is out of sync when its upstream goes ends where it stands.
void Follower::EndIfOver() {
  if (!last_tick_ || phase_ == Phase::kEnded || has_work()) return;
  const bool is_stranded = upstream_.is_over() && upstream_.NextDue() == NetTime::max();
  if (!is_stranded && (!stepper_.in_sync() || world_->tick() < *last_tick_)) return;
  log_(false, "the battle is over");
  publisher_->OnPhase(phase_ = Phase::kEnded);
}

NetTime Follower::NextWork() const {
  if (has_work() && phase_ != Phase::kEnded) return {};
  return std::min(upstream_.NextDue(), publisher_ ? next_idle_period_ : NetTime::max());
}

NetTime Follower::Lag(NetTime now) const { return now - std::min(upstream_.NextDue(), now); }

}  // namespace phalanx
