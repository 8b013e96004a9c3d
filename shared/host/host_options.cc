#include "host/host_options.h"

#include <filesystem>

#include "io/file.h"
#include "sim/content/pack.h"
#include "sim/core/match_state.h"
#include "state/hash_bytes.h"

namespace phalanx {

uint64_t MatchIdOf(const World& world, const HostOptions& options) {
  if (options.relay) return options.relay->match;
  if (options.ledger.terms) return options.ledger.terms->id;
  // Matches with one seed differ in their files, and a resumed one keeps its own.
  const std::string journal = std::filesystem::path(options.journal_path).filename().string();
  return world.Get<Match>().status[0].seed ^ HashBytes(AsBytes(journal));
}

int TicksPerUpdate(const Pack& pack, const HostOptions& options) {
  return pack.rate().Period(Fixed::Ratio(1, options.updates_per_second));
}

SlotAllocator::Options AllocatorOptionsOf(const World& world, const HostOptions& options) {
  const Pack& pack = world.pack();
  // A rejoin secret from one relay is good at the others. It must not be at the origin, where its
  // role would see through fog with no delay.
  const uint64_t id = MatchIdOf(world, options);
  const bool is_delayed = options.relay && options.relay->is_delayed;
  const bool is_standby = options.relay && options.relay->is_standby;
  SlotAllocator::Options allocator{.token_key = options.token_key,
                                   .public_addresses = options.public_addresses,
                                   .fog = pack.settings[0].fog && !is_delayed,
                                   .match_id = id + (is_delayed                     ? 2
                                                     : options.relay && !is_standby ? 1
                                                                                    : 0),
                                   .timeout_seconds = options.timeout_seconds,
                                   .only_watchers = options.relay.has_value(),
                                   .is_standby = is_standby,
                                   .epoch = options.ledger.epoch.value_or(0),
                                   .max_clients = options.max_clients};
  // From rules 2 a slot that starts with nothing is taken for a side that the script plays.
  for (const Slot& slot : pack.slots) {
    allocator.slots.push_back({std::string(pack.Read(slot.name)),
                               static_cast<uint8_t>(slot.team.index),
                               pack.rules() > 1 && !slot.hero});
  }
  for (const Army& army : pack.armies) allocator.slots[army.slot.index].is_dealt_last = false;
  for (const Site& site : pack.sites) allocator.slots[site.slot.index].is_dealt_last = false;
  return allocator;
}

}  // namespace phalanx
