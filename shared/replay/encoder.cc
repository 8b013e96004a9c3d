#include "replay/encoder.h"

#include <algorithm>

#include "compress/zstd.h"
#include "proto/replay_generated.h"
#include "replay/chunk.h"
#include "replay/limits.h"

namespace phalanx {
namespace {

constexpr size_t kWorthCompressing = 256;
constexpr size_t kLongestRunBytes = size_t{4} << 20;
constexpr int kRunCompression = 9;
constexpr int kKeyframeCompression = 3;  // Higher levels take twice as long to save 3% more.

template <class T>
std::span<const uint8_t> BytesOf(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const uint8_t*>(&value), sizeof value};
}

template <class Table>
std::vector<uint8_t> TableChunk(ChunkKind kind, flatbuffers::FlatBufferBuilder& builder,
                                flatbuffers::Offset<Table> root) {
  builder.Finish(root);
  return MakeChunk(kind, 0, {builder.GetBufferPointer(), builder.GetSize()});
}

// The digest covers values and not FlatBuffers tables, whose bytes can differ between its releases.
ReplayDigest DigestOf(const ReplayStart& start) {
  ReplayDigest digest;
  digest.Add(BytesOf(std::array<uint64_t, 6>{kReplayFormat, start.rules, start.seed,
                                             static_cast<uint64_t>(start.tick_rate),
                                             start.tick.count, start.hash}));
  digest.Add(AsBytes(start.release));
  digest.Add(start.pack);
  digest.Add(start.snapshot);
  for (const uint64_t hash : start.art) digest.Add(BytesOf(std::array{hash}));
  return digest;
}

void AddToDigest(std::span<const TickRecord> ticks, ReplayDigest& digest) {
  for (const TickRecord& tick : ticks) digest.Add(EncodeTicks({&tick, 1}));
}

}  // namespace

PackedKeyframe PackedKeyframe::Of(Tick tick, std::span<const uint8_t> snapshot) {
  std::vector<uint8_t> chunk(sizeof(ChunkHead));
  AppendCompressed(snapshot, kKeyframeCompression, chunk);
  WriteChunkHead(ChunkKind::kKeyframe, tick.count, chunk);
  return {tick, std::move(chunk)};
}

ReplayEncoder::ReplayEncoder(const ReplayStart& start, Output output)
    : output_(std::move(output)), last_tick_(start.tick), digest_(DigestOf(start)) {
  Emit({kReplayMagic.begin(), kReplayMagic.end()});
  flatbuffers::FlatBufferBuilder builder;
  const auto release = builder.CreateString(start.release);
  const auto art = start.art.empty() ? 0 : builder.CreateVector(start.art);
  Emit(TableChunk(
      ChunkKind::kHeader, builder,
      wire::CreateReplayHeader(builder, kReplayFormat, start.rules, start.seed, start.tick_rate,
                               release, start.tick.count, start.hash, art)));
  Emit(MakeChunk(ChunkKind::kPack, 0, Compress(start.pack)));
  if (start.tick != Tick{}) {
    Emit(MakeChunk(ChunkKind::kStart, start.tick.count, Compress(start.snapshot)));
  }
}

ReplayEncoder::ReplayEncoder(const Replay& replay, Output output)
    : output_(std::move(output)),
      offset_(replay.resumable_bytes),
      last_tick_(replay.last_tick()),
      runs_(replay.runs),
      keyframes_(replay.keyframes),
      digest_(DigestOf(replay.start)) {
  AddToDigest(replay.ticks, digest_);
}

void ReplayEncoder::AddTicks(std::span<const TickRecord> ticks) {
  if (ticks.empty()) return;
  const std::vector<uint8_t> plain = EncodeTicks(ticks);
  if (plain.size() > kLongestRunBytes && ticks.size() > 1) {
    AddTicks(ticks.first(ticks.size() / 2));
    AddTicks(ticks.subspan(ticks.size() / 2));
    return;
  }
  const Tick first = last_tick_ + 1;
  runs_.push_back({first, offset_});
  // A journal writes one tick at a time, from the tick thread, and gains little by compressing it.
  std::vector<uint8_t> packed;
  if (ticks.size() > 1 && plain.size() >= kWorthCompressing)
    packed = Compress(plain, kRunCompression);
  // A run that packs so well that a reader might refuse it stays plain.
  if (DecodedBytes(ticks) > kMaxReplayExpansion * packed.size()) {
    Emit(MakeChunk(ChunkKind::kTicks, first.count, plain));
  } else {
    Emit(MakeChunk(ChunkKind::kPackedTicks, first.count, packed));
  }
  AddToDigest(ticks, digest_);
  last_tick_ = last_tick_ + std::ssize(ticks);
}

void ReplayEncoder::AddKeyframe(PackedKeyframe keyframe) {
  keyframes_.push_back({keyframe.tick, offset_});
  Emit(std::move(keyframe.chunk));
}

void ReplayEncoder::AddLedgerEntry(Tick tick, std::span<const uint8_t> entry) {
  Emit(MakeChunk(ChunkKind::kLedger, tick.count, entry));
}

Digest ReplayEncoder::DigestWith(const ReplayResult& result) const {
  ReplayDigest digest = digest_;
  digest.Add(BytesOf(std::array<uint64_t, 4>{result.tick.count, result.hash, result.ended,
                                             static_cast<uint64_t>(result.winner)}));
  return digest.Value();
}

void ReplayEncoder::Close(const ReplayResult& result, const std::optional<Signature>& signature) {
  std::vector<wire::ReplayKeyframe> entries;
  entries.reserve(keyframes_.size());
  for (const ChunkPlace& keyframe : keyframes_) {
    entries.emplace_back(keyframe.offset, RunHolding(runs_, keyframe.tick).offset,
                         keyframe.tick.count);
  }
  flatbuffers::FlatBufferBuilder builder;
  const auto index = builder.CreateVectorOfStructs(entries);
  flatbuffers::Offset<flatbuffers::Vector<uint8_t>> signer, bytes;
  if (signature) {
    signer = builder.CreateVector(signature->signer.data(), signature->signer.size());
    bytes = builder.CreateVector(signature->bytes.data(), signature->bytes.size());
  }
  const uint64_t closing_offset = offset_;
  Emit(TableChunk(ChunkKind::kClosing, builder,
                  wire::CreateReplayClosing(builder, result.tick.count, result.hash, result.ended,
                                            result.winner, index, signer, bytes)));
  Emit(MakeChunk(ChunkKind::kTail, 0, BytesOf(closing_offset)));
}

void ReplayEncoder::Emit(std::vector<uint8_t> bytes) {
  offset_ += bytes.size();
  output_(std::move(bytes));
}

const ChunkPlace& RunHolding(std::span<const ChunkPlace> runs, Tick tick) {
  return *std::prev(std::ranges::upper_bound(runs, tick, {}, &ChunkPlace::tick));
}

}  // namespace phalanx
