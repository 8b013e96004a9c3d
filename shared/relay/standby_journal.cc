#include "relay/standby_journal.h"

#include <fmt/core.h>

#include <utility>

#include "io/spelling.h"
#include "replay/chunk.h"
#include "replay/limits.h"

namespace phalanx {
namespace {

constexpr size_t kJournalHashesKept = 1024;

absl::Status MalformedJournal() { return IoFailure("the origin sent a malformed journal"); }

}  // namespace

absl::StatusOr<std::unique_ptr<StandbyJournal>> StandbyJournal::Open(std::string path,
                                                                     bool keeps_file,
                                                                     RecorderOptions options) {
  PHALANX_RETURN_IF_ERROR(CheckWritable(path, IfExists::kReplace));
  options.journal = true;
  std::unique_ptr<StandbyJournal> journal(new StandbyJournal(std::move(path), std::move(options)));
  if (!keeps_file) return journal;
  PHALANX_ASSIGN_OR_RETURN(const std::optional<Replay> replay, ReadUnfinished(journal->path_));
  if (!replay) return journal;
  PHALANX_ASSIGN_OR_RETURN(journal->ledger_, LedgerOf(*replay));
  journal->last_tick_ = replay->last_tick();
  return journal;
}

absl::Status StandbyJournal::Replace(std::span<const uint8_t> journal, Tick tick,
                                     std::span<const uint8_t> ledger) {
  std::optional<Ledger> theirs = Ledger::Decode(ledger);
  if (!theirs || !theirs->terms) return MalformedJournal();
  if (has_match() && (theirs->terms->id != ledger_.terms->id ||
                      theirs->terms->created != ledger_.terms->created)) {
    return IoFailure("the origin now has another match, " + Quote(theirs->terms->name));
  }
  if (theirs->epoch < ledger_.epoch) {
    return IoFailure(fmt::format("the origin is of epoch {}, and this match has reached epoch {}",
                                 theirs->epoch.value_or(0), *ledger_.epoch));
  }
  theirs->role = JournalRole::kStandby;
  theirs->draining = false;
  std::vector<uint8_t> file = MakeChunk(ChunkKind::kLedger, tick.count, theirs->Encode());
  file.insert(file.begin(), journal.begin(), journal.end());
  recorder_.reset();
  PHALANX_RETURN_IF_ERROR(WriteFile(path_, file, IfExists::kReplace));
  PHALANX_ASSIGN_OR_RETURN(const std::optional<Replay> replay, ReadUnfinished(path_));
  if (!replay || replay->last_tick() != tick) return MalformedJournal();
  PHALANX_ASSIGN_OR_RETURN(recorder_, Recorder::Resume(*replay, options_));
  ledger_ = *std::move(theirs);
  last_tick_ = tick;
  hashes_ = {replay->HashAt(tick)};
  return absl::OkStatus();
}

absl::StatusOr<std::optional<TickRecord>> StandbyJournal::Append(std::span<const uint8_t> ledger,
                                                                 std::span<const uint8_t> tick) {
  std::optional<TickRecord> record;
  if (!tick.empty()) {
    absl::StatusOr<std::vector<TickRecord>> run = DecodeTicks(tick, kTicksLimit.allowance);
    if (!run.ok() || run->size() != 1) return MalformedJournal();
    record = std::move(run->front());
  }
  std::optional<Ledger> changes = Ledger::Decode(ledger);
  if (!changes || !recorder_) return MalformedJournal();
  // These two are about the origin's process, and not the match.
  changes->role.reset();
  changes->draining = false;
  if (!changes->empty()) recorder_->AddLedgerEntry(changes->Encode(), record.has_value());
  if (record) {
    recorder_->Append(*record);
    last_tick_ = last_tick_ + 1;
    hashes_.push_back(record->hash);
    if (hashes_.size() > kJournalHashesKept) hashes_.pop_front();
  }
  return record;
}

// An origin that has lost ticks makes others in their place. For a moment after its new journal has
// come, the standby's world is still that of the old one.
bool StandbyJournal::Describes(const World& world) const {
  const int64_t age = last_tick_ - world.tick();
  return recorder_ && age >= 0 && age < std::ssize(hashes_) &&
         hashes_.rbegin()[age] == world.tick_hash();
}

void StandbyJournal::KeepKeyframes(const World& world) {
  if (Describes(world) && world.tick() - recorder_->last_keyframe() >= options_.keyframe_ticks) {
    recorder_->Checkpoint(world);
  }
}

bool StandbyJournal::IsWritten() const {
  return recorder_ && recorder_->status().ok() && recorder_->waiting_bytes() == 0;
}

absl::Status StandbyJournal::Finish(const World& world) {
  if (Describes(world) && world.tick() == last_tick_) return recorder_->Finish(world);
  return IoFailure(path_ + ": is left unfinished, as this standby lost sync; --resume closes it");
}

}  // namespace phalanx
