// Recordings that release 1.0 wrote must verify, seek and resume with the hashes that it gave.

#include <gtest/gtest.h>

#include "lua/script_host.h"
#include "replay/playback.h"
#include "replay/recorder.h"
#include "replay/verify.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/golden/checks/golden_files.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

// The journal is that of a server which was killed while bots of both kinds played. The hashes are
// from release 1.0's `phalanx replay verify` and `phalanx run --from-tick`.
constexpr Tick kLastTick{493};
constexpr uint64_t kLastHash = 0x4d88bd28217b94e9;
constexpr Tick kLaterTick{943};
constexpr uint64_t kLaterHash = 0x3ec1c00cccb6a16d;

class GoldenRecording : public testing::Test {
 protected:
  // Seeks to both ends, and to either side of the first keyframe.
  void ExpectToSeek(const std::string& path) const {
    SCOPED_TRACE(path);
    const Replay whole = ReadReplay(path).value();
    ASSERT_FALSE(whole.keyframes.empty());
    const uint32_t keyframe = whole.keyframes.front().tick.count;
    for (const uint32_t count :
         {0U, keyframe - 1, keyframe, keyframe + 1, whole.last_tick().count}) {
      const Tick tick{count};
      const auto world = SeekTo(ReadReplayAround(path, tick).value(), tick, registry_);
      ASSERT_TRUE(world.ok()) << Message(world.status());
      EXPECT_EQ((*world)->tick(), tick);
      EXPECT_EQ((*world)->hash(), whole.HashAt(tick));
    }
  }

  const Registry registry_ = StandardRegistry();
  const std::string journal_ = GoldenPath("release-1.0/journal.phr");
};

TEST_F(GoldenRecording, AnUnfinishedJournalVerifiesAsFarAsItGoes) {
  const Verification found = VerifyReplay(journal_, registry_).value();
  EXPECT_EQ(found.verdict, Verdict::kIncomplete) << found.message;
  EXPECT_EQ(found.ticks, kLastTick);
  EXPECT_EQ(found.hash, kLastHash);
}

TEST_F(GoldenRecording, AnUnfinishedJournalSeeks) { ExpectToSeek(journal_); }

TEST_F(GoldenRecording, AFinishedReplaySeeksByItsKeyframes) {
  for (const char* name : {"clash.phr", "drill.phr", "keep.phr"})
    ExpectToSeek(GoldenPath("replays/rules-1") / name);
}

TEST_F(GoldenRecording, AnUnfinishedJournalResumesAndBecomesOneWholeReplay) {
  const ScratchFolder folder;
  const std::string path = folder.Path("journal.phr");
  std::filesystem::copy_file(journal_, path);
  const std::optional<Replay> replay = ReadUnfinished(path).value();
  if (!replay) FAIL() << "the journal has nothing to resume";
  const std::unique_ptr<World> world = SeekTo(*replay, replay->last_tick(), registry_).value();
  const auto recorder = Recorder::Resume(*replay, {.journal = true}).value();
  ScriptHost scripts;
  while (world->tick() < kLaterTick) {
    std::vector<Command> commands;
    scripts.Advance(*world, commands);
    recorder->Record(commands, *world);
  }
  ASSERT_TRUE(recorder->Finish(*world).ok());

  const Verification found = VerifyReplay(path, registry_).value();
  EXPECT_EQ(found.verdict, Verdict::kOk) << found.message;
  EXPECT_EQ(found.ticks, kLaterTick);
  EXPECT_EQ(found.hash, kLaterHash);
}

}  // namespace
}  // namespace phalanx
