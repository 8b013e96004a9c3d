#include "replay/replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "compress/zstd.h"
#include "proto/replay_generated.h"
#include "replay/chunk.h"
#include "replay/encoder.h"
#include "replay/limits.h"
#include "state/failure.h"

namespace phalanx {
namespace {

using Ending = Replay::Ending;

constexpr size_t kMaxRunBytes = size_t{32} << 20;
constexpr uint64_t kTailBytes = sizeof(ChunkHead) + sizeof(uint64_t);

template <class Table>
const Table* Verified(const std::vector<uint8_t>& bytes) {
  if (bytes.empty() || bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return nullptr;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  return verifier.VerifyBuffer<Table>(nullptr) ? flatbuffers::GetRoot<Table>(bytes.data())
                                               : nullptr;
}

bool IsPastLimit(std::span<const uint8_t> frame, ExpansionLimit limit) {
  return ClaimedSize(frame).value_or(0) > limit.For(frame.size());
}

// A damaged signature, unlike another kind of file, is still nearly right.
size_t WrongMagicBytes(std::span<const uint8_t> first) {
  size_t wrong = 0;
  for (size_t i = 0; i < first.size(); ++i) wrong += first[i] != kReplayMagic[i] ? 1 : 0;
  return wrong;
}

// Copied out, because FlatBuffers checks only a vector's alignment to four bytes.
std::vector<wire::ReplayKeyframe> IndexOf(const wire::ReplayClosing& closing) {
  std::vector<wire::ReplayKeyframe> index(closing.index()->size());
  if (!index.empty()) {
    std::memcpy(static_cast<void*>(index.data()), closing.index()->Data(),
                index.size() * sizeof index[0]);
  }
  return index;
}

class Reader {
 public:
  explicit Reader(Replay& replay) : replay_(replay) {}

  absl::Status ReadStart() {
    PHALANX_ASSIGN_OR_RETURN(replay_.file_bytes, replay_.file.Size());
    PHALANX_ASSIGN_OR_RETURN(const auto magic, replay_.file.ReadAt(0, kReplayMagic.size()));
    if (WrongMagicBytes(magic) > 2) return BadInput(path() + ": is not a Phalanx replay");
    if (WrongMagicBytes(magic) > 0) return BrokenStart(Ending::kDamaged, "first bytes");
    offset_ = kReplayMagic.size();

    PHALANX_ASSIGN_OR_RETURN(const auto body, StartChunk(ChunkKind::kHeader, "header"));
    const auto* header = Verified<wire::ReplayHeader>(body);
    if (header == nullptr) return BrokenStart(Ending::kDamaged, "header");
    if (header->format() != kReplayFormat) {
      return BadInput(fmt::format("{}: has replay format {}, and this program reads format {}",
                                  path(), header->format(), kReplayFormat));
    }
    ReplayStart& start = replay_.start;
    start = {header->rules(),
             header->seed(),
             header->tick_rate(),
             header->release()->str(),
             Tick{header->start_tick()},
             header->start_hash()};
    if (const auto* art = header->art()) {
      start.art.resize(art->size());
      std::copy_n(art->Data(), start.art.size() * sizeof(uint64_t),
                  reinterpret_cast<uint8_t*>(start.art.data()));
    }
    PHALANX_ASSIGN_OR_RETURN(start.pack, StartImage(ChunkKind::kPack, kPackLimit, "pack"));
    if (start.tick != Tick{}) {
      PHALANX_ASSIGN_OR_RETURN(start.snapshot,
                               StartImage(ChunkKind::kStart, kSnapshotLimit, "first state"));
    }
    replay_.ticks_after = start.tick;
    replay_.resumable_bytes = offset_;
    return absl::OkStatus();
  }

  // Moves to the last keyframe at or before `tick`. False if the file has no index to go by.
  absl::StatusOr<bool> SkipTowards(Tick tick) {
    PHALANX_ASSIGN_OR_RETURN(const Chunk tail, At(replay_.file_bytes - kTailBytes));
    if (!Is(tail, ChunkKind::kTail) || tail.body.size() != sizeof(uint64_t)) return false;
    uint64_t closing_offset = 0;
    std::memcpy(&closing_offset, tail.body.data(), sizeof closing_offset);
    PHALANX_ASSIGN_OR_RETURN(const Chunk chunk, At(closing_offset));
    if (!Is(chunk, ChunkKind::kClosing)) return false;
    const auto* closing = Verified<wire::ReplayClosing>(chunk.body);
    if (closing == nullptr || tick.count > closing->tick()) return false;

    const std::vector<wire::ReplayKeyframe> index = IndexOf(*closing);
    const auto nearest = std::find_if(index.rbegin(), index.rend(), [&](const auto& entry) {
      return entry.tick() <= tick.count;
    });
    if (nearest == index.rend()) return true;
    PHALANX_ASSIGN_OR_RETURN(const Chunk run, At(nearest->ticks_offset()));
    if (run.state != Chunk::State::kIntact || run.head.tick <= replay_.start.tick.count ||
        run.head.tick > nearest->tick()) {
      return false;
    }
    offset_ = run.offset;
    replay_.ticks_after = Tick{run.head.tick - 1};
    replay_.keyframes = {{Tick{nearest->tick()}, nearest->offset()}};
    skipped_ = true;
    return true;
  }

  // Reads chunks until the file ends or `last` has been read.
  absl::Status ReadOn(Tick last) {
    while (replay_.last_tick() < last) {
      PHALANX_ASSIGN_OR_RETURN(const Chunk chunk, At(offset_));
      if (chunk.state == Chunk::State::kCut) return Stop(Ending::kCut, "");
      if (chunk.state == Chunk::State::kDamaged)
        return Stop(Ending::kDamaged, "a checksum is wrong");
      if (chunk.head.kind == ChunkKind::kClosing) return ReadClosing(chunk);
      if (chunk.head.kind == ChunkKind::kLedger) {
        if (!AddLedgerEntry(chunk)) return Stop(Ending::kDamaged, kMalformed);
        continue;
      }
      const Failure fault =
          chunk.head.kind == ChunkKind::kKeyframe ? AddKeyframe(chunk) : AddRun(chunk);
      if (fault) return Stop(Ending::kDamaged, *fault);
      replay_.resumable_bytes = offset_ = chunk.end();
    }
    return absl::OkStatus();
  }

 private:
  static constexpr const char* kMalformed = "a chunk is malformed or out of order";

  static bool Is(const Chunk& chunk, ChunkKind kind) {
    return chunk.state == Chunk::State::kIntact && chunk.head.kind == kind;
  }

  const std::string& path() const { return replay_.file.path(); }

  absl::StatusOr<Chunk> At(uint64_t offset) const {
    return ReadChunk(replay_.file, replay_.file_bytes, offset);
  }

  absl::Status BrokenStart(Ending ending, std::string_view part) {
    replay_.ending = ending;
    return CheckFailed(fmt::format("{}: is {} in its {}, before the first tick", path(),
                                   ending == Ending::kCut ? "cut off" : "damaged", part));
  }

  absl::StatusOr<std::vector<uint8_t>> StartChunk(ChunkKind kind, std::string_view part) {
    PHALANX_ASSIGN_OR_RETURN(Chunk chunk, At(offset_));
    if (chunk.state == Chunk::State::kCut) return BrokenStart(Ending::kCut, part);
    if (!Is(chunk, kind)) return BrokenStart(Ending::kDamaged, part);
    offset_ = chunk.end();
    return std::move(chunk.body);
  }

  absl::StatusOr<std::vector<uint8_t>> StartImage(ChunkKind kind, ExpansionLimit limit,
                                                  std::string_view part) {
    PHALANX_ASSIGN_OR_RETURN(const auto frame, StartChunk(kind, part));
    if (IsPastLimit(frame, limit)) {
      replay_.ending = Ending::kDamaged;
      return CheckFailed(fmt::format("{}: its {} passes the limit of {} MiB of memory", path(),
                                     part, limit.For(frame.size()) >> 20));
    }
    std::optional<std::vector<uint8_t>> image = Decompress(frame, limit.For(frame.size()));
    if (!image) return BrokenStart(Ending::kDamaged, part);
    return *std::move(image);
  }

  absl::Status Stop(Ending ending, std::string_view cause) {
    replay_.ending = ending;
    const uint32_t tick = replay_.last_tick().count;
    replay_.fault = ending == Ending::kCut
                        ? fmt::format("the recording stops after tick {} with no result", tick)
                        : fmt::format("{} at byte {}, after tick {}", cause, offset_, tick);
    return absl::OkStatus();
  }

  Failure AddRun(const Chunk& chunk) {
    std::optional<std::vector<uint8_t>> unpacked;
    if (chunk.head.kind == ChunkKind::kPackedTicks) unpacked = Decompress(chunk.body, kMaxRunBytes);
    if (!unpacked && chunk.head.kind != ChunkKind::kTicks) return kMalformed;
    const uint64_t limit = kTicksLimit.For(replay_.file_bytes);
    absl::StatusOr<std::vector<TickRecord>> run =
        DecodeTicks(unpacked ? *unpacked : chunk.body, limit - decoded_bytes_);
    if (absl::IsResourceExhausted(run.status()))
      return fmt::format("the ticks pass the limit of {} MiB of memory", limit >> 20);
    const Tick first{chunk.head.tick};
    if (!run.ok() || run->empty() || first - replay_.last_tick() != 1 ||
        Tick::Never() - first < std::ssize(*run)) {
      return kMalformed;
    }
    decoded_bytes_ += DecodedBytes(*run);
    replay_.runs.push_back({first, chunk.offset});
    std::ranges::move(*run, std::back_inserter(replay_.ticks));
    if (next_ticks_entry_) replay_.ledger.push_back(*std::exchange(next_ticks_entry_, {}));
    return std::nullopt;
  }

  // An entry for the next tick counts only if that tick follows, so that a crash keeps both or
  // neither.
  bool AddLedgerEntry(const Chunk& chunk) {
    const int64_t ahead = Tick{chunk.head.tick} - replay_.last_tick();
    if (next_ticks_entry_ || (ahead != 0 && ahead != 1)) return false;
    offset_ = chunk.end();
    if (ahead == 1) {
      next_ticks_entry_ = chunk.body;
    } else {
      replay_.ledger.push_back(chunk.body);
      replay_.resumable_bytes = offset_;
    }
    return true;
  }

  // A keyframe is compressed off the tick thread, so it can come well after its tick.
  Failure AddKeyframe(const Chunk& chunk) {
    if (skipped_) return std::nullopt;
    const Tick tick{chunk.head.tick};
    const Tick previous =
        replay_.keyframes.empty() ? replay_.start.tick : replay_.keyframes.back().tick;
    if (tick <= previous || tick > replay_.last_tick()) return kMalformed;
    if (IsPastLimit(chunk.body, kSnapshotLimit)) {
      return fmt::format("a keyframe passes the limit of {} MiB of memory",
                         kSnapshotLimit.For(chunk.body.size()) >> 20);
    }
    replay_.keyframes.push_back({tick, chunk.offset});
    replay_.keyframe_bytes += chunk.end() - chunk.offset;
    return std::nullopt;
  }

  absl::Status ReadClosing(const Chunk& chunk) {
    const auto* closing = Verified<wire::ReplayClosing>(chunk.body);
    if (closing == nullptr) return Stop(Ending::kDamaged, "the result is malformed");
    if (!skipped_ && !IsTrueIndex(IndexOf(*closing)))
      return Stop(Ending::kDamaged, "the index is wrong");
    std::optional<Signature> signature;
    if (closing->signer() != nullptr || closing->signature() != nullptr) {
      signature.emplace();
      if (flatbuffers::VectorLength(closing->signer()) != signature->signer.size() ||
          flatbuffers::VectorLength(closing->signature()) != signature->bytes.size()) {
        return Stop(Ending::kDamaged, "the signature is malformed");
      }
      std::memcpy(signature->signer.data(), closing->signer()->data(), signature->signer.size());
      std::memcpy(signature->bytes.data(), closing->signature()->data(), signature->bytes.size());
    }

    offset_ = chunk.end();
    PHALANX_ASSIGN_OR_RETURN(const Chunk tail, At(offset_));
    if (tail.state == Chunk::State::kCut) return Stop(Ending::kCut, "");
    if (!Is(tail, ChunkKind::kTail) || tail.body.size() != sizeof chunk.offset ||
        std::memcmp(tail.body.data(), &chunk.offset, sizeof chunk.offset) != 0) {
      return Stop(Ending::kDamaged, "the last chunk is wrong");
    }
    offset_ = tail.end();
    if (offset_ != replay_.file_bytes) return Stop(Ending::kDamaged, "stray bytes follow the end");
    replay_.ending = Ending::kClosed;
    replay_.result = {Tick{closing->tick()}, closing->hash(), closing->ended(), closing->winner()};
    replay_.signature = signature;
    return absl::OkStatus();
  }

  bool IsTrueIndex(const std::vector<wire::ReplayKeyframe>& index) const {
    return std::ranges::equal(index, replay_.keyframes, [&](const auto& entry, const auto& found) {
      return entry.tick() == found.tick.count && entry.offset() == found.offset &&
             entry.ticks_offset() == RunHolding(replay_.runs, found.tick).offset;
    });
  }

  Replay& replay_;
  uint64_t offset_ = 0;
  uint64_t decoded_bytes_ = 0;  // Of the ticks so far.
  std::optional<std::vector<uint8_t>> next_ticks_entry_;
  bool skipped_ = false;
};

}  // namespace

absl::Status Replay::CheckUndamaged() const {
  return ending == Ending::kDamaged ? CheckFailed(file.path() + ": is damaged: " + fault)
                                    : absl::OkStatus();
}

absl::StatusOr<std::vector<uint8_t>> Replay::ReadKeyframe(const ChunkPlace& keyframe) const {
  PHALANX_ASSIGN_OR_RETURN(const Chunk chunk, ReadChunk(file, file_bytes, keyframe.offset));
  if (chunk.state == Chunk::State::kIntact && chunk.head.kind == ChunkKind::kKeyframe) {
    if (auto snapshot = Decompress(chunk.body, kSnapshotLimit.For(chunk.body.size())))
      return *std::move(snapshot);
  }
  return CheckFailed(
      fmt::format("{}: the keyframe of tick {} is damaged", file.path(), keyframe.tick.count));
}

bool LooksLikeReplay(const std::string& path) {
  const absl::StatusOr<File> file = File::OpenToRead(path);
  if (!file.ok()) return false;
  const absl::StatusOr<std::vector<uint8_t>> first = file->ReadAt(0, kReplayMagic.size());
  return first.ok() && std::ranges::equal(*first, kReplayMagic);
}

absl::StatusOr<Replay> ReadReplay(const std::string& path, Replay::Ending* broken_start) {
  PHALANX_ASSIGN_OR_RETURN(File file, File::OpenToRead(path));
  return ReadReplay(std::move(file), broken_start);
}

absl::StatusOr<Replay> ReadReplay(File file, Replay::Ending* broken_start) {
  Replay replay{.file = std::move(file)};
  Reader reader(replay);
  if (absl::Status status = reader.ReadStart(); !status.ok()) {
    if (broken_start != nullptr) *broken_start = replay.ending;
    return status;
  }
  PHALANX_RETURN_IF_ERROR(reader.ReadOn(Tick::Never()));
  return replay;
}

absl::StatusOr<Replay> ReadReplayAround(const std::string& path, Tick tick) {
  PHALANX_ASSIGN_OR_RETURN(File file, File::OpenToRead(path));
  Replay replay{.file = std::move(file)};
  Reader reader(replay);
  PHALANX_RETURN_IF_ERROR(reader.ReadStart());
  PHALANX_ASSIGN_OR_RETURN(const bool indexed, reader.SkipTowards(tick));
  PHALANX_RETURN_IF_ERROR(reader.ReadOn(indexed ? tick : Tick::Never()));
  return replay;
}

}  // namespace phalanx
