#include <condition_variable>
#include <mutex>

#include "tests/replay/recording.h"

namespace phalanx {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using Health = Recorder::Health;

// A disk in memory that a test can stall or fill.
class Platter {
 public:
  explicit Platter(size_t room = SIZE_MAX) : room_(room) {}

  absl::Status Append(std::span<const uint8_t> bytes) {
    std::unique_lock lock(mutex_);
    if (stall_on_keyframe_ && std::ranges::equal(bytes.first(4), AsBytes("KEYF"))) {
      stall_on_keyframe_ = false;
      stalled_ = true;
    }
    changed_.wait(lock, [this] { return !stalled_; });
    const size_t fitting = std::min(bytes.size(), room_ - bytes_.size());
    bytes_.append(bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(fitting));
    return fitting == bytes.size() ? absl::OkStatus() : IoFailure("no space left");
  }

  void Stall(bool stalled) {
    const std::lock_guard lock(mutex_);
    stalled_ = stalled;
    changed_.notify_all();
  }

  void StallOnTheNextKeyframe() {
    const std::lock_guard lock(mutex_);
    stall_on_keyframe_ = true;
  }

  std::string bytes() {
    const std::lock_guard lock(mutex_);
    return bytes_;
  }

 private:
  const size_t room_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool stalled_ = false;
  bool stall_on_keyframe_ = false;
  std::string bytes_;
};

std::unique_ptr<Disk> DiskOn(std::shared_ptr<Platter> platter) {
  struct MemoryDisk final : Disk {
    absl::Status Append(std::span<const uint8_t> bytes) override { return platter->Append(bytes); }
    absl::Status Sync() override { return absl::OkStatus(); }
    std::shared_ptr<Platter> platter;
  };
  auto disk = std::make_unique<MemoryDisk>();
  disk->platter = std::move(platter);
  return disk;
}

using Journal = Recording;

TEST_F(Journal, EachTickIsOnDiskWhenRecordReturns) {
  const auto platter = std::make_shared<Platter>();
  Recorder recorder(DiskOn(platter), *world_,
                    {.journal = true, .keyframe_ticks = 5, .tick_patience = 60s});
  for (uint32_t tick = 1; tick <= 20; ++tick) {
    Play(recorder, 1);
    EXPECT_EQ(VerifyBytes(platter->bytes()).ticks.count, tick);
  }
}

TEST_F(Journal, ResumingAfterEachOfManyCrashesGivesOneSignedReplay) {
  const RecorderOptions options{
      .journal = true, .signing_key = SigningSeed{5}, .keyframe_ticks = 7};
  auto recorder = Recorder::Create(path_, IfExists::kRefuse, *world_, options).value();
  for (uint64_t crash = 0; crash < 20; ++crash) {
    Play(*recorder, 6);
    recorder.reset();
    std::filesystem::resize_file(path_, std::filesystem::file_size(path_) - Mix(crash) % 100);
    const Replay replay = ReadReplay(path_).value();
    world_ = SeekTo(replay, replay.last_tick(), registry_).value();
    recorder = Recorder::Resume(replay, options).value();
  }
  ASSERT_TRUE(recorder->Finish(*world_).ok());
  const Verification found = Verify({.signer = PublicKeyOf({5})});
  EXPECT_EQ(found.verdict, Verdict::kOk) << found.message;
  EXPECT_GE(found.ticks.count, 20 * 2);
  EXPECT_EQ(found.hash, TrueHash(found.ticks.count));
}

TEST_F(Journal, AFinishedOrDamagedFileIsNotResumed) {
  std::string bytes = Record(30, {.journal = true});
  EXPECT_THAT(Message(Recorder::Resume(*ReadReplay(path_), {}).status()), HasSubstr("finished"));
  bytes[bytes.size() - 500] ^= 1;
  folder_.Write("r.phr", bytes);
  EXPECT_THAT(Message(Recorder::Resume(*ReadReplay(path_), {}).status()), HasSubstr("damaged"));
  EXPECT_EQ(folder_.Read("r.phr"), bytes);
}

// A recorder that waited for the disk would never return from Play.
TEST_F(Journal, AStalledDiskHoldsNoTicksAndLosesNoneOnceItReturns) {
  const auto platter = std::make_shared<Platter>();
  Recorder recorder(DiskOn(platter), *world_, {.journal = true, .keyframe_ticks = 10});
  Play(recorder, 10);
  platter->Stall(true);
  Play(recorder, 50);
  EXPECT_EQ(recorder.health(), Health::kLagging);
  platter->Stall(false);
  while (recorder.health() == Health::kLagging) {
    std::this_thread::sleep_for(1ms);
    Play(recorder, 1);
  }
  ASSERT_TRUE(recorder.Finish(*world_).ok());
  const Verification found = VerifyBytes(platter->bytes());
  EXPECT_EQ(found.verdict, Verdict::kOk);
  EXPECT_EQ(found.ticks, world_->tick());
}

// If each tick waited out its patience, these thousand would outlast the test's time limit.
TEST_F(Journal, AStalledKeyframeHoldsNoTicksAndStillHasItsOwnTicksState) {
  const auto platter = std::make_shared<Platter>();
  platter->StallOnTheNextKeyframe();
  Recorder recorder(DiskOn(platter), *world_,
                    {.journal = true, .keyframe_ticks = 10, .tick_patience = 1s});
  while (recorder.health() == Health::kWriting && world_->tick().count < 100'000) Play(recorder, 1);
  Play(recorder, 1000);
  EXPECT_EQ(recorder.health(), Health::kLagging);
  platter->Stall(false);
  ASSERT_TRUE(recorder.Finish(*world_).ok());
  const Verification found = VerifyBytes(platter->bytes());
  EXPECT_EQ(found.verdict, Verdict::kOk) << found.message;
  EXPECT_EQ(found.ticks, world_->tick());
  EXPECT_EQ(ReadReplay(path_)->keyframes.at(0).tick.count, 10);
}

TEST_F(Journal, AFullQueueEndsTheRecordingAsIncomplete) {
  const auto platter = std::make_shared<Platter>();
  Recorder recorder(DiskOn(platter), *world_, {.journal = true, .max_waiting_bytes = 20'000});
  // The pack alone would fill so small a queue.
  while (recorder.waiting_bytes() != 0) std::this_thread::yield();
  Play(recorder, 5);
  platter->Stall(true);
  Play(recorder, 700);
  EXPECT_EQ(recorder.health(), Health::kFailed);
  platter->Stall(false);
  EXPECT_THAT(Message(recorder.Finish(*world_)), HasSubstr("queue"));
  const Verification found = VerifyBytes(platter->bytes());
  EXPECT_EQ(found.verdict, Verdict::kIncomplete);
  EXPECT_GT(found.ticks.count, 5);
}

TEST_F(Journal, AFullDiskEndsTheRecordingAsIncomplete) {
  const auto platter = std::make_shared<Platter>(Record(0, {}).size() + 1000);
  Recorder recorder(DiskOn(platter), *world_, {.journal = true});
  Play(recorder, 100);
  EXPECT_EQ(ExitCode(recorder.Finish(*world_)), 3);
  EXPECT_EQ(recorder.health(), Health::kFailed);
  const Verification found = VerifyBytes(platter->bytes());
  EXPECT_EQ(found.verdict, Verdict::kIncomplete);
  EXPECT_GT(found.ticks.count, 10);
}

TEST_F(Journal, FinishGivesUpOnADiskThatNeverReturns) {
  const auto platter = std::make_shared<Platter>();
  platter->Stall(true);
  Recorder recorder(DiskOn(platter), *world_, {.journal = true, .close_patience = 20ms});
  EXPECT_THAT(Message(recorder.Finish(*world_)), HasSubstr("stalled"));
  platter->Stall(false);
}

TEST_F(Journal, RefusalsAreKeptUpToTheCap) {
  const auto recorder =
      Recorder::Create(path_, IfExists::kRefuse, *world_, {.max_refusals = 2}).value();
  Play(*recorder, 1);
  for (int i = 0; i < 5; ++i) recorder->Refused(HoldCommand(1, {}), "mallory", Refusal::kNotYours);
  Play(*recorder, 1);
  ASSERT_TRUE(recorder->Finish(*world_).ok());
  const Replay replay = ReadReplay(path_).value();
  ASSERT_EQ(replay.at({2}).refused.size(), 2);
  EXPECT_EQ(replay.at({2}).refused[1].player, "mallory");
}

}  // namespace
}  // namespace phalanx
