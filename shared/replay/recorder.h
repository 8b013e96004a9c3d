#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/disk_queue.h"
#include "replay/encoder.h"
#include "replay/match_history.h"
#include "sim/world.h"

namespace phalanx {

// In ticks and not seconds, because it bounds the work of a seek.
inline constexpr uint32_t kKeyframeTicks = 450;

struct RecorderOptions {
  // A journal writes each tick before Record returns, packs keyframes on another thread and never
  // waits long for the disk. Otherwise ticks are written in runs, which are smaller, the disk sets
  // the pace, and the same battle gives the same file.
  bool journal = false;

  std::string release;
  std::optional<SigningSeed> signing_key;
  uint32_t keyframe_ticks = kKeyframeTicks;
  uint32_t max_refusals = 10'000;
  size_t max_waiting_bytes = size_t{256} << 20;
  std::chrono::milliseconds tick_patience{100};      // A journal's wait for a tick to be written.
  std::chrono::milliseconds close_patience{30'000};  // For a disk that makes no progress at all.
  std::vector<uint64_t> art;                         // See ReplayStart.

  // Deferred keeps a journal's work on the caller's thread, so that a run repeats from its seed.
  std::launch background = std::launch::async;
  // What Create and Resume write their file through.
  std::function<std::unique_ptr<Disk>(File)> disk = DiskOf;
};

// Writes a match to a replay as it is played. Trouble with the disk never stops the match: it shows
// in `health`, and what was written stays valid.
class Recorder {
 public:
  enum class Health {
    kWriting,
    kLagging,  // The disk is behind, so a crash now could lose ticks that clients have seen.
    kFailed,   // Nothing more will be written; `status` says why.
  };

  // Starts a file at the world's present tick.
  static absl::StatusOr<std::unique_ptr<Recorder>> Create(const std::string& path,
                                                          IfExists if_exists, const World& world,
                                                          const RecorderOptions& options);

  // Carries on a replay that was read whole and is cut, dropping its torn tail. SeekTo gives the
  // world to carry on with.
  static absl::StatusOr<std::unique_ptr<Recorder>> Resume(const Replay& replay,
                                                          RecorderOptions options);

  // These two start a recording and resume one, respectively, on any Disk.
  Recorder(std::unique_ptr<Disk> disk, const World& world, const RecorderOptions& options);
  Recorder(std::unique_ptr<Disk> disk, const Replay& replay, RecorderOptions options);

  // Without Finish, the file is left with all its ticks and no result, to be resumed.
  ~Recorder();

  // Notes a command that was kept out of the coming tick.
  void Refused(const Command& command, std::string_view player, Refusal reason);

  // Call it after each World::Advance, with the same commands, before any client is told of them.
  void Record(std::span<const Command> commands, const World& world);

  // Has a journal write a tick that was made elsewhere. It takes no keyframe.
  void Append(TickRecord tick);

  // Has a journal write a change to the ledger. With `with_next_tick`, the entry is kept only if
  // the next tick is, and recording that tick must be the next call.
  void AddLedgerEntry(std::span<const uint8_t> entry, bool with_next_tick);

  // Has a journal save a keyframe of the world as it is, which makes resuming from here quick.
  // False if the disk is behind or the last one is not written yet.
  bool Checkpoint(const World& world);

  // Writes a keyframe that has been packed, without waiting for a tick. True once all that the
  // journal was given has been written, or never will be.
  bool CatchUp();

  // Writes the result, the index and the signature, and syncs the file.
  absl::Status Finish(const World& world);

  Health health() const;
  absl::Status status() const { return queue_.status(); }
  size_t waiting_bytes() const { return queue_.waiting_bytes(); }
  Tick last_keyframe() const { return last_keyframe_; }
  // Only a journal has one. It goes on growing after the disk has failed.
  const std::optional<MatchHistory>& history() const { return history_; }

 private:
  Recorder(std::unique_ptr<Disk> disk, ReplayStart start, RecorderOptions options);

  ReplayEncoder::Output ToQueue();
  void Flush();
  void WaitForDisk();
  void CollectKeyframe();
  void CollectKeyframeIfPacked();
  void StartKeyframe(const World& world);

  const RecorderOptions options_;
  DiskQueue queue_;
  bool lagging_ = false;  // The encoder's constructor already reads it, through ToQueue.
  ReplayEncoder encoder_;
  std::optional<MatchHistory> history_;
  std::vector<TickRecord> unwritten_;
  std::vector<RefusedCommand> refused_;
  size_t refusals_ = 0;
  // Reused for snapshots. The task behind `keyframe_` borrows it while it runs.
  std::vector<uint8_t> snapshot_buffer_;
  std::future<PackedKeyframe> keyframe_;
  Tick last_keyframe_;
};

// The recording to carry on with. There is none if the file is missing or was cut before its first
// tick, and then nothing is lost by starting it afresh.
absl::StatusOr<std::optional<Replay>> ReadUnfinished(const std::string& path);

// The world's tick, hash and outcome, as a replay stores them.
ReplayResult ResultOf(const World& world);

}  // namespace phalanx
