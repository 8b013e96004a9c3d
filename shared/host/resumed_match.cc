#include "host/resumed_match.h"

#include <utility>

#include "replay/playback.h"
#include "replay/recorder.h"
#include "sim/content/pack.h"

namespace phalanx {

absl::StatusOr<std::optional<ResumedMatch>> ResumedMatch::Read(const std::string& path,
                                                               const Registry& registry,
                                                               Machine machine,
                                                               std::optional<Promotion> promotion) {
  PHALANX_ASSIGN_OR_RETURN(std::optional<Replay> replay, ReadUnfinished(path));
  if (!replay) return std::nullopt;
  PHALANX_ASSIGN_OR_RETURN(Ledger ledger, LedgerOf(*replay));
  if (ledger.role == JournalRole::kSuperseded) {
    return BadInput(path +
                    ": a standby has taken this match over; to follow it, add --standby URL");
  }
  if (promotion || ledger.role == JournalRole::kStandby)
    ledger.epoch = ledger.epoch.value_or(0) + 1;
  ledger.role = JournalRole::kOrigin;

  std::unique_ptr<World> world = promotion ? std::move(promotion->world) : nullptr;
  const Tick last = replay->last_tick();
  if (!world || world->tick() != last || world->tick_hash() != replay->HashAt(last)) {
    PHALANX_ASSIGN_OR_RETURN(world, SeekTo(*replay, last, registry, machine));
  }
  const auto fits = [&](const auto& by_slot) {
    return by_slot.empty() || by_slot.rbegin()->first < world->pack().slots.rows();
  };
  if (!fits(ledger.holders) || !fits(ledger.players))
    return CheckFailed(path + ": its ledger names a player slot that the match does not have");
  for (auto& [slot, player] : ledger.players)
    player.ticket.team = static_cast<uint8_t>(world->pack().slots[slot].team.index);
  return ResumedMatch{*std::move(replay), std::move(ledger), std::move(world)};
}

void ResumedMatch::Configure(HostOptions& options) const {
  options.ledger = ledger;
  if (!ledger.terms) return;
  options.match_name = ledger.terms->name;
  options.min_players = ledger.terms->min_players;
  options.longest_lobby = ledger.terms->longest_lobby;
  options.last_tick = ledger.terms->last_tick;
  options.waits_for_ready = ledger.terms->waits_for_ready;
  options.from_matchmaker = ledger.terms->from_matchmaker;
}

}  // namespace phalanx
