#include "replay/recorder.h"

#include <filesystem>

#include "io/background.h"
#include "io/path.h"
#include "sim/content/pack.h"
#include "sim/core/match_state.h"

namespace phalanx {
namespace {

ReplayStart StartOf(const World& world, const RecorderOptions& options) {
  const Settings& settings = world.pack().settings[0];
  return {.rules = settings.rules,
          .seed = world.Get<Match>().status[0].seed,
          .tick_rate = settings.tick_rate,
          .release = options.release,
          .tick = world.tick(),
          .hash = world.tick_hash(),
          .pack = SavePack(world.pack()),
          .snapshot = world.tick() == Tick{} ? std::vector<uint8_t>() : world.Save(),
          .art = options.art};
}

absl::Status CheckResumable(const Replay& replay) {
  const std::string& path = replay.file.path();
  if (replay.ending == Replay::Ending::kClosed) {
    return BadInput(path + ": is finished, so there is nothing to resume");
  }
  // Good ticks may follow the damage, and carrying on would write over them.
  return replay.CheckUndamaged();
}

}  // namespace

absl::StatusOr<std::optional<Replay>> ReadUnfinished(const std::string& path) {
  if (std::error_code error; !std::filesystem::exists(PathOf(path), error) && !error)
    return std::nullopt;
  Replay::Ending broken_start = Replay::Ending::kDamaged;
  absl::StatusOr<Replay> replay = ReadReplay(path, &broken_start);
  if (absl::IsDataLoss(replay.status()) && broken_start == Replay::Ending::kCut) {
    return std::nullopt;
  }
  PHALANX_RETURN_IF_ERROR(replay.status());
  PHALANX_RETURN_IF_ERROR(CheckResumable(*replay));
  return std::optional(*std::move(replay));
}

ReplayResult ResultOf(const World& world) {
  const Ref<Team> winner = world.Get<Match>().status[0].winner;
  return {world.tick(), world.hash(), world.ended(),
          static_cast<int16_t>(winner ? winner.index : -1)};
}

absl::StatusOr<std::unique_ptr<Recorder>> Recorder::Create(const std::string& path,
                                                           IfExists if_exists, const World& world,
                                                           const RecorderOptions& options) {
  PHALANX_ASSIGN_OR_RETURN(File file, File::Create(path, if_exists));
  return std::make_unique<Recorder>(options.disk(std::move(file)), world, options);
}

absl::StatusOr<std::unique_ptr<Recorder>> Recorder::Resume(const Replay& replay,
                                                           RecorderOptions options) {
  PHALANX_RETURN_IF_ERROR(CheckResumable(replay));
  const std::string& path = replay.file.path();
  PHALANX_ASSIGN_OR_RETURN(const uint64_t size, replay.file.Size());
  if (size != replay.file_bytes) return IoFailure(path + ": another process is writing it");
  PHALANX_ASSIGN_OR_RETURN(File file, File::OpenToAppend(path, replay.resumable_bytes));
  std::unique_ptr<Disk> disk = options.disk(std::move(file));
  return std::make_unique<Recorder>(std::move(disk), replay, std::move(options));
}

Recorder::Recorder(std::unique_ptr<Disk> disk, ReplayStart start, RecorderOptions options)
    : options_(std::move(options)),
      queue_(std::move(disk), options_.max_waiting_bytes, options_.background),
      encoder_(start, ToQueue()),
      last_keyframe_(start.tick) {
  if (options_.journal) history_.emplace(std::move(start));
}

Recorder::Recorder(std::unique_ptr<Disk> disk, const World& world, const RecorderOptions& options)
    : Recorder(std::move(disk), StartOf(world, options), options) {
  if (options_.journal)
    world.Save(snapshot_buffer_);  // Allocates the buffer now, and not during a tick.
}

Recorder::Recorder(std::unique_ptr<Disk> disk, const Replay& replay, RecorderOptions options)
    : options_(std::move(options)),
      queue_(std::move(disk), options_.max_waiting_bytes, options_.background),
      encoder_(replay, ToQueue()) {
  if (options_.journal) history_.emplace(replay.start);
  for (const TickRecord& tick : replay.ticks) {
    refusals_ += tick.refused.size();
    if (history_) history_->Add(tick);
  }
  last_keyframe_ = replay.keyframes.empty() ? replay.start.tick : replay.keyframes.back().tick;
}

Recorder::~Recorder() { Flush(); }

ReplayEncoder::Output Recorder::ToQueue() {
  return [this](std::vector<uint8_t> bytes) {
    if (!options_.journal) queue_.Drain(options_.close_patience);
    if (lagging_ && queue_.waiting_bytes() == 0) lagging_ = false;
    queue_.Push(std::move(bytes));
  };
}

void Recorder::Refused(const Command& command, std::string_view player, Refusal reason) {
  if (refusals_ >= options_.max_refusals) return;
  ++refusals_;
  refused_.push_back({command, std::string(player), reason});
}

void Recorder::Record(std::span<const Command> commands, const World& world) {
  TickRecord record{
      {commands.begin(), commands.end()}, world.tick_hash(), std::exchange(refused_, {})};
  const bool keyframe_due = world.tick().count % options_.keyframe_ticks == 0;
  if (options_.journal) {
    Append(std::move(record));
    // Keyframes only speed up seeks, so one that would add to a backlog is left out.
    if (keyframe_due) Checkpoint(world);
  } else if (status().ok()) {
    unwritten_.push_back(std::move(record));
    if (!keyframe_due) return;
    Flush();
    encoder_.AddKeyframe(PackedKeyframe::Of(world.tick(), world.Save(snapshot_buffer_)));
  }
}

void Recorder::Append(TickRecord tick) {
  history_->Add(std::move(tick));
  if (!status().ok()) return;
  encoder_.AddTicks({&history_->last(), 1});
  WaitForDisk();
  // A keyframe goes in just after a tick, which gives it the longest time before the next.
  CollectKeyframeIfPacked();
}

void Recorder::AddLedgerEntry(std::span<const uint8_t> entry, bool with_next_tick) {
  if (!options_.journal || !status().ok()) return;
  encoder_.AddLedgerEntry(encoder_.last_tick() + (with_next_tick ? 1 : 0), entry);
  if (!with_next_tick) WaitForDisk();
}

// Once the disk is behind, nothing waits for it until it has caught up.
void Recorder::WaitForDisk() {
  if (!lagging_) lagging_ = !queue_.Drain(options_.tick_patience);
}

bool Recorder::CatchUp() {
  CollectKeyframeIfPacked();
  if (queue_.waiting_bytes() == 0) lagging_ = false;
  return !status().ok() || (!keyframe_.valid() && queue_.waiting_bytes() == 0);
}

void Recorder::CollectKeyframeIfPacked() {
  if (keyframe_.valid() &&
      keyframe_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout) {
    CollectKeyframe();
  }
}

void Recorder::StartKeyframe(const World& world) {
  last_keyframe_ = world.tick();
  keyframe_ = RunInBackground(options_.background,
                              [tick = world.tick(), snapshot = world.Save(snapshot_buffer_)] {
                                return PackedKeyframe::Of(tick, snapshot);
                              });
}

bool Recorder::Checkpoint(const World& world) {
  if (world.tick() <= last_keyframe_) return true;
  if (health() != Health::kWriting || keyframe_.valid()) return false;
  StartKeyframe(world);
  return true;
}

absl::Status Recorder::Finish(const World& world) {
  Flush();
  if (status().ok()) {
    if (keyframe_.valid()) CollectKeyframe();
    const ReplayResult result = ResultOf(world);
    std::optional<Signature> signature;
    if (options_.signing_key) signature = Sign(encoder_.DigestWith(result), *options_.signing_key);
    encoder_.Close(result, signature);
  }
  lagging_ = false;
  return queue_.Close(options_.close_patience);
}

Recorder::Health Recorder::health() const {
  if (!status().ok()) return Health::kFailed;
  return lagging_ ? Health::kLagging : Health::kWriting;
}

void Recorder::Flush() {
  encoder_.AddTicks(unwritten_);
  unwritten_.clear();
}

void Recorder::CollectKeyframe() { encoder_.AddKeyframe(keyframe_.get()); }

}  // namespace phalanx
