#include "sim/world.h"

#include "sim/content/pack.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/match/spawn.h"
#include "state/hash_bytes.h"
#include "state/snapshot.h"

namespace phalanx {

World::World(std::shared_ptr<const Pack> pack, const Registry& registry, uint64_t seed,
             Machine machine)
    : pack_(std::move(pack)),
      state_({*pack_, registry, static_cast<uint32_t>(pack_->AgentCapacity())}, machine) {
  state_.Get<Match>().status[0].seed = seed;
  SpawnScenario(state_);
  Rehash();
}

uint64_t World::Advance(std::span<const Command> commands, TickObserver* observer) {
  const auto starting = [observer](std::string_view name) {
    if (observer != nullptr) observer->Starting(name);
  };
  starting("commands");
  state_.BeginTick();
  Apply(commands);
  for (const Step step :
       {Step::kTimers, Step::kScripts, Step::kPerception, Step::kTrees, Step::kSkills,
        Step::kMovement, Step::kAnimation, Step::kDamage, Step::kLast}) {
    for (const System& system : registry().systems()) {
      if (system.step != step) continue;
      starting(system.name);
      state_.Run(system);
    }
  }
  starting("hash");
  Rehash();
  starting({});
  return tick_hash_;
}

void World::Apply(std::span<const Command> commands) {
  refused_.clear();
  if (commands.empty()) return;
  command_bytes_.clear();
  EncodeCommands(commands, command_bytes_);
  MatchStatus& match = state_.Get<Match>().status[0];
  match.commands = Mix(match.commands + match.tick.count) ^ HashBytes(command_bytes_);
  for (uint32_t index = 0; const Command& command : commands) {
    if (const Refusal refusal = Check(command); refusal != Refusal::kNone) {
      refused_.push_back({index, refusal});
    } else {
      registry().FindCommand(command.code)->apply(state_, command);
    }
    ++index;
  }
}

void World::Rehash() {
  hash_.reset();
  const uint32_t period = state_.rules().hash_period;
  tick_hash_ = period == 1
                   ? hash()
                   : hasher_.RollingHash(columns(), state_.machine(), state_.setup().rows_in_use(),
                                         period, tick().count);
}

uint64_t World::hash() const {
  if (!hash_) hash_ = hasher_.Hash(columns(), state_.machine(), state_.setup().rows_in_use());
  return *hash_;
}

bool World::ended() const { return Get<Match>().status[0].ending != Ending::kNone; }

std::vector<uint8_t> World::Save() const { return SaveColumns(columns(), kSnapshotFormat); }

std::span<const uint8_t> World::Save(std::vector<uint8_t>& room) const {
  return SaveColumns(columns(), kSnapshotFormat, room);
}

Failure World::Restore(std::span<const uint8_t> snapshot) {
  const std::vector<uint8_t> before = Save();
  Failure failure = Load(snapshot);
  if (failure) Load(before);
  Rehash();
  return failure;
}

Failure World::Load(std::span<const uint8_t> snapshot) {
  state_.BeginTick();  // Drops the events of the tick that is being left.
  if (Failure failure = LoadColumns(snapshot, kSnapshotFormat, state_.columns())) return failure;
  if (Failure flaw = state_.Check(true)) return "the snapshot is not valid: " + *flaw;
  state_.Restored();
  return std::nullopt;
}

}  // namespace phalanx
