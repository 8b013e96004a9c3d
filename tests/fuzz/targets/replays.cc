// A record is a chunk: its tick and its body, which get their checksums here.

#include <algorithm>
#include <array>

#include "compress/zstd.h"
#include "net/wire.h"
#include "replay/chunk.h"
#include "replay/playback.h"
#include "replay/recorder.h"
#include "replay/rewrite.h"
#include "replay/verify.h"
#include "sim/core/standard_commands.h"
#include "tests/fuzz/targets/battles.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/golden/maker/players.h"
#include "tests/io/scratch_folder.h"

namespace phalanx::fuzz {
namespace {

// A record of any other kind goes into the file as it is.
constexpr std::array kChunkKinds = {
    ChunkKind::kHeader,      ChunkKind::kPack,     ChunkKind::kStart,   ChunkKind::kTicks,
    ChunkKind::kPackedTicks, ChunkKind::kKeyframe, ChunkKind::kClosing, ChunkKind::kTail};

// A few ticks from the middle of a battle, with keyframes and a signature.
std::vector<Chunk> RecordChunks() {
  const ScratchFolder folder;
  const std::unique_ptr<World> world = GoldenBattle(kMission).At(0);
  const auto recorder = Recorder::Create(folder.Path("seed.phr"), IfExists::kRefuse, *world,
                                         {.signing_key = SigningSeed{}, .keyframe_ticks = 4})
                            .value();
  for (int i = 0; i < 6; ++i) {
    std::vector<Command> commands = DrawCommands(*world);
    // Rules 1 refuses this command, but it is recorded with all seven of its arguments.
    commands.push_back(FormCommand(0, {}, {1_fx, 2_fx}, {3_fx, Fixed::FromInt(i)}));
    recorder->Refused({.code = 9, .text = "no"}, "someone", Refusal::kNotYours);
    world->Advance(commands);
    recorder->Record(commands, *world);
  }
  Require(recorder->Finish(*world).ok(), "the seed was not written");
  const File file = File::OpenToRead(folder.Path("seed.phr")).value();
  const uint64_t size = file.Size().value();
  std::vector<Chunk> chunks;
  for (uint64_t offset = kReplayMagic.size(); offset < size; offset = chunks.back().end())
    chunks.push_back(ReadChunk(file, size, offset).value());
  return chunks;
}

const std::vector<Chunk>& SoundChunks() {
  static const std::vector<Chunk> chunks = RecordChunks();
  return chunks;
}

// Packs and snapshots have their own targets, so here an empty one stands for the sound one.
bool IsImage(ChunkKind kind) {
  return kind == ChunkKind::kPack || kind == ChunkKind::kStart || kind == ChunkKind::kKeyframe;
}

Bytes ChunkOf(const Record& record) {
  if (record.kind >= kChunkKinds.size()) return record.body;
  const ChunkKind kind = kChunkKinds[record.kind];
  WireReader in(record.body);
  const auto tick = in.Get<uint32_t>();
  const View body = in.Take(in.remaining());
  for (const Chunk& sound : SoundChunks()) {
    if (body.empty() && IsImage(kind) && sound.head.kind == kind && sound.head.tick >= tick)
      return MakeChunk(kind, tick, sound.body);
  }
  return MakeChunk(kind, tick, kind == ChunkKind::kPackedTicks ? View(Compress(body)) : body);
}

}  // namespace

bool FeedReplay(View input) {
  static const ScratchFolder folder;
  std::string file(kReplayMagic.begin(), kReplayMagic.end());
  for (const Record& record : SplitRecords(input, 16)) {
    const Bytes chunk = ChunkOf(record);
    file.append(chunk.begin(), chunk.end());
  }
  const std::string path = folder.Write("input.phr", file);
  const absl::StatusOr<Replay> replay = ReadReplay(path);
  if (!replay.ok()) return false;
  StripReplay(*replay).IgnoreError();
  const Tick middle = replay->start.tick + 4;
  if (const auto part = ReadReplayAround(path, middle); part.ok())
    SeekTo(*part, middle, Standard()).IgnoreError();
  const absl::StatusOr<Verification> found = VerifyReplay(path, Standard());
  return found.ok() && found->verdict == Verdict::kOk;
}

std::vector<Bytes> ReplaySeeds() {
  std::vector<Record> records;
  for (const Chunk& chunk : SoundChunks()) {
    const ChunkKind kind = chunk.head.kind;
    Record& record = records.emplace_back();
    record.kind = static_cast<uint8_t>(std::ranges::find(kChunkKinds, kind) - kChunkKinds.begin());
    WireWriter out(record.body);
    out.Put(chunk.head.tick);
    if (IsImage(kind)) continue;
    out.PutBytes(kind == ChunkKind::kPackedTicks ? Decompress(chunk.body, 1 << 20).value()
                                                 : chunk.body);
  }
  return {JoinRecords(records)};
}

}  // namespace phalanx::fuzz
