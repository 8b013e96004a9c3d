#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include "client/lockstep_stepper.h"
#include "host/publisher.h"
#include "relay/upstream.h"

namespace phalanx {

// What makes a match's ticks at a relay, in an Authority's place: it repeats the upstream's ticks
// as they come due, and checks each hash. After a desync or a gap it restores a snapshot into the
// same world, so the relay's gateway and its clients carry on.
class Follower {
 public:
  // The registry and the machine's threads must outlive it.
  Follower(const Registry& registry, UpstreamOptions options, Machine machine = {});

  Upstream& upstream() { return upstream_; }
  const Upstream& upstream() const { return upstream_; }

  // Keeps the connection going, and makes the next tick if it is due. It says whether it made one.
  // Until Publish is called, it goes only as far as loading the world.
  bool Advance(NetTime now);
  // When Advance next has work, unless a datagram comes first.
  NetTime NextWork() const;

  // Null until the packs have come and the first snapshot is due.
  const World* world() const { return is_loaded_ ? world_.get() : nullptr; }
  // Sets the options that make a gateway this relay's. It needs the world, as does the next.
  void Configure(HostOptions& options) const;
  // From now on it tells a gateway of the match. Both arguments must outlive it.
  void Publish(const HostOptions& options, TickLink& link);
  bool AnswerSnapshotRequest() { return stepper_.in_sync() && publisher_->AnswerSnapshotRequest(); }

  // Ends a standby's following, and gives its world with every tick that has come. It may be null,
  // or behind the journal. The gateway must have gone, and only the destructor may follow.
  std::unique_ptr<World> Promote(NetTime now);

  Phase phase() const { return phase_; }
  // Why the match can be followed no further, if that is so.
  const Failure& failure() const { return failure_ ? failure_ : upstream_.failure(); }
  uint64_t desyncs() const { return desyncs_; }
  // How far it is behind what its delay allows, for want of processor time.
  NetTime Lag(NetTime now) const;

 private:
  void Take(LockstepFrame frame) { stepper_.Add(std::move(frame)); }
  void Take(const feed::Snapshot& snapshot);
  void Take(feed::PhaseChange change);
  void Take(feed::Result result) { last_tick_ = result.tick; }
  bool has_work() const { return publisher_ && stepper_.CanAdvance(*world_); }
  bool MakeTick();
  void EndIfOver();

  const Registry& registry_;
  const Machine machine_;
  const bool is_delayed_;
  StandbyJournal* const journal_;
  const std::function<void(bool, const std::string&)> log_;
  Upstream upstream_;
  std::unique_ptr<World> world_;
  std::optional<Publisher> publisher_;
  TickObserver* observer_ = nullptr;

  LockstepStepper stepper_;             // It has the frames that are due.
  std::deque<uint64_t> recent_hashes_;  // Of the latest ticks since the last snapshot.
  bool is_loaded_ = false;
  Phase phase_ = Phase::kLobby;
  std::optional<Tick> last_tick_;
  NetTime next_idle_period_{};
  uint64_t desyncs_ = 0;
  Failure failure_;
};

}  // namespace phalanx
