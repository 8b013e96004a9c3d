#include "host/match_journal.h"

#include <utility>

#include "compress/zstd.h"
#include "io/background.h"
#include "replay/recorder.h"
#include "stream/messages.h"

namespace phalanx {

MatchJournal::MatchJournal(const World& world, const HostOptions& options, TickLink& link,
                           NetTime now)
    : world_(world), options_(options), link_(link), changes_(options.ledger) {
  changes_.terms = {.name = options.match_name,
                    .id = MatchIdOf(world, options),
                    .created = options.ledger.terms ? options.ledger.terms->created : now,
                    .min_players = options.min_players,
                    .longest_lobby = options.longest_lobby,
                    .last_tick = options.last_tick,
                    .from_matchmaker = options.from_matchmaker,
                    .waits_for_ready = options.waits_for_ready};
  // A journal of release 1.0 has no phase. Its battle has begun if it has a tick.
  if (!changes_.phase) changes_.phase = world.tick() == Tick{} ? Phase::kLobby : Phase::kRunning;
  Commit();
}

void MatchJournal::Commit() {
  if (changes_.empty()) return;
  Replicate(WriteChanges(/*with_next_tick=*/false), /*with_tick=*/false);
  link_.wake()();
}

void MatchJournal::CommitTick(std::span<const Command> commands) {
  const std::vector<uint8_t> entry = WriteChanges(/*with_next_tick=*/true);
  if (options_.journal != nullptr) options_.journal->Record(commands, world_);
  Replicate(entry, /*with_tick=*/true);
}

std::vector<uint8_t> MatchJournal::WriteChanges(bool with_next_tick) {
  std::vector<uint8_t> entry = changes_.Encode();
  ledger_.Merge(std::exchange(changes_, {}));
  if (!entry.empty() && options_.journal != nullptr)
    options_.journal->AddLedgerEntry(entry, with_next_tick);
  return entry;
}

void MatchJournal::Replicate(const std::vector<uint8_t>& entry, bool with_tick) {
  ++sequence_;
  if (!has_had_standby_) return;
  const std::vector<uint8_t> tick =
      with_tick ? EncodeTicks({&options_.journal->history()->last(), 1}) : std::vector<uint8_t>();
  link_.Replicate(replication::Entry{
      sequence_,
      ShareBytes(WriteMessage(wire::CreateJournalEntryDirect, sequence_, &entry, &tick))});
}

void MatchJournal::HandOver(ConnectionId standby) {
  has_had_standby_ = true;
  auto pack = [sequence = sequence_, history = *options_.journal->history(),
               ledger = ledger_.Encode(), tick = world_.tick(), hash = world_.tick_hash(),
               state = world_.Save()] {
    const std::vector<uint8_t> journal = history.Write();
    const std::vector<uint8_t> snapshot = Compress(state);
    return ShareBytes(WriteMessage(wire::CreateHandoverDirect, sequence, &journal, &ledger,
                                   tick.count, hash, &snapshot));
  };
  link_.Replicate(replication::Handover{standby, sequence_,
                                        RunInBackground(options_.background, std::move(pack))});
  link_.wake()();
}

}  // namespace phalanx
