#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/file.h"
#include "math/tick.h"
#include "replay/signature.h"
#include "replay/tick_record.h"

namespace phalanx {

inline constexpr uint32_t kReplayFormat = 1;

// All that is known before the first recorded tick.
struct ReplayStart {
  uint32_t rules = 0;
  uint64_t seed = 0;
  int32_t tick_rate = 0;
  std::string release;  // Of the program that recorded it.
  Tick tick;
  uint64_t hash = 0;
  std::vector<uint8_t> pack;
  std::vector<uint8_t> snapshot;  // Only if `tick` is not 0.
  std::vector<uint64_t> art;      // The hashes of the packs that draw it, which it does not hold.
};

struct ReplayResult {
  Tick tick;
  uint64_t hash = 0;
  bool ended = false;   // False if the recording stopped while the battle went on.
  int16_t winner = -1;  // A team's row in the pack.

  bool operator==(const ReplayResult&) const = default;
};

// Where in the file a keyframe, or a run of ticks from `tick` on, is.
struct ChunkPlace {
  Tick tick;
  uint64_t offset = 0;

  bool operator==(const ChunkPlace&) const = default;
};

// A replay file as far as it is intact. Keyframes stay on disk until they are asked for.
struct Replay {
  enum class Ending {
    kClosed,   // It has its result and index.
    kCut,      // It stops early, as after a crash; `fault` says where.
    kDamaged,  // A checksum or the structure is wrong; `fault` says where.
  };

  Tick last_tick() const { return ticks_after + std::ssize(ticks); }
  const TickRecord& at(Tick tick) const { return ticks[tick - ticks_after - 1]; }

  // The recorded tick hash of the starting tick, or of one that was read.
  uint64_t HashAt(Tick tick) const { return tick == start.tick ? start.hash : at(tick).hash; }

  // CheckFailed, with the place, if the file is damaged.
  absl::Status CheckUndamaged() const;

  absl::StatusOr<std::vector<uint8_t>> ReadKeyframe(const ChunkPlace& keyframe) const;

  File file;
  ReplayStart start;
  Tick ticks_after;  // `start.tick`, unless only a part was read.
  std::vector<TickRecord> ticks;
  std::vector<ChunkPlace> runs;
  std::vector<ChunkPlace> keyframes;  // In tick order.
  // A server's journal also says who may play. Only host/ledger.h knows what the entries mean.
  std::vector<std::vector<uint8_t>> ledger;

  Ending ending = Ending::kCut;
  std::string fault;
  std::optional<ReplayResult> result;
  std::optional<Signature> signature;

  uint64_t file_bytes = 0;
  uint64_t keyframe_bytes = 0;
  uint64_t resumable_bytes = 0;  // Up to the end of the last intact run, keyframe or ledger entry.
};

// Whether the file starts as a replay does.
bool LooksLikeReplay(const std::string& path);

// Reads a whole replay and checks every checksum. Damage after the pack is not an error: see
// `ending`. Before that it is CheckFailed, and `broken_start` is told whether it is a cut.
absl::StatusOr<Replay> ReadReplay(const std::string& path, Replay::Ending* broken_start = nullptr);
absl::StatusOr<Replay> ReadReplay(File file, Replay::Ending* broken_start = nullptr);

// Reads only what leads to one tick: by the closing index, the last keyframe before it and the
// ticks in between. A file with no index is read whole.
absl::StatusOr<Replay> ReadReplayAround(const std::string& path, Tick tick);

}  // namespace phalanx
