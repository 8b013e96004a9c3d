#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/command.h"
#include "sim/core/state.h"
#include "sim/match/check_command.h"
#include "state/state_hash.h"

namespace phalanx {

// A battle. Its next state is a pure function of its pack, its state and the tick's commands.
class World {
 public:
  // Sets the scenario up, as tick 0. The pack must have passed CheckPack. The registry and the
  // machine's threads must outlive the world.
  World(std::shared_ptr<const Pack> pack, const Registry& registry, uint64_t seed,
        Machine machine = {});

  // Makes the next tick and returns its tick_hash.
  uint64_t Advance(std::span<const Command> commands = {}, TickObserver* observer = nullptr);

  // The whole state, uncompressed.
  std::vector<uint8_t> Save() const;

  // The same, as a part of `room`. It is several times as quick once the room has been used.
  std::span<const uint8_t> Save(std::vector<uint8_t>& room) const;

  // Continues from untrusted bytes that Save gave for the same pack. After a failure the world is
  // as it was.
  [[nodiscard]] Failure Restore(std::span<const uint8_t> snapshot);

  Refusal Check(const Command& command) const { return CheckCommand(state_, command); }

  // A command that the last tick refused, by its place in that tick's list. It may have passed
  // Check beforehand, as when an earlier command of the tick has spent what it would have.
  struct RefusedCommand {
    uint32_t index;
    Refusal refusal;
  };
  std::span<const RefusedCommand> refused() const { return refused_; }

  Tick tick() const { return state_.clock().now; }
  bool ended() const;

  // What frames and replays carry for each tick. Under rules 1 it is hash(). Later it is a rolling
  // hash, which shows any difference within Rules::hash_period ticks.
  uint64_t tick_hash() const { return tick_hash_; }

  // Covers all the state and every command so far. The first call after a tick may read the whole
  // state, so it is for results and reports, and for one thread at a time.
  uint64_t hash() const;

  template <class Part>
  const Part& Get() const {
    return state_.Get<Part>();
  }
  const State& state() const { return state_; }
  const ColumnList& columns() const { return state_.columns(); }
  const Pack& pack() const { return *pack_; }
  const std::shared_ptr<const Pack>& shared_pack() const { return pack_; }
  const Registry& registry() const { return state_.registry(); }

  // For tests and tools. A change made this way is in no replay.
  State& mutable_state() { return state_; }

 private:
  void Apply(std::span<const Command> commands);
  Failure Load(std::span<const uint8_t> snapshot);
  [[gnu::noinline]] void Rehash();  // bench/instructions.py tells ticks apart by it.

  std::shared_ptr<const Pack> pack_;
  State state_;
  mutable StateHasher hasher_;
  uint64_t tick_hash_ = 0;
  mutable std::optional<uint64_t> hash_;
  std::vector<uint8_t> command_bytes_;
  std::vector<RefusedCommand> refused_;
};

}  // namespace phalanx
