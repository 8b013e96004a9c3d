// Recordings that a release wrote must verify, seek and resume with the hashes that it gave.

#include <gtest/gtest.h>

#include <fstream>

#include "lua/script_host.h"
#include "replay/playback.h"
#include "replay/recorder.h"
#include "replay/verify.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/golden/checks/golden_files.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

// A release's journal is that of a server which was killed while bots of both kinds played. Beside
// it are two ticks and their hashes, from that release's `phalanx replay verify` and `phalanx run
// --from-tick`.
struct Release {
  const char* name;
  const char* rules;
};

class GoldenRecording : public testing::TestWithParam<Release> {
 protected:
  void SetUp() override {
    std::ifstream file(folder_ / "journal.txt");
    file >> last_tick_.count >> std::hex >> last_hash_;
    ASSERT_TRUE(file >> std::dec >> later_tick_.count >> std::hex >> later_hash_);
  }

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
      EXPECT_EQ((*world)->tick_hash(), whole.HashAt(tick));
    }
  }

  const Registry registry_ = StandardRegistry();
  const std::filesystem::path folder_ = GoldenPath(GetParam().name);
  const std::string journal_ = folder_ / "journal.phr";
  Tick last_tick_, later_tick_;
  uint64_t last_hash_ = 0, later_hash_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Each, GoldenRecording,
                         testing::Values(Release{"release-1.0", "rules-1"},
                                         Release{"release-1.1", "rules-2"}));

TEST_P(GoldenRecording, AnUnfinishedJournalVerifiesAsFarAsItGoes) {
  const Verification found = VerifyReplay(journal_, registry_).value();
  EXPECT_EQ(found.verdict, Verdict::kIncomplete) << found.message;
  EXPECT_EQ(found.ticks, last_tick_);
  EXPECT_EQ(found.hash, last_hash_);
}

TEST_P(GoldenRecording, TheJournalIsUnderItsReleasesRules) {
  const auto world = SeekTo(ReadReplay(journal_).value(), Tick{}, registry_).value();
  EXPECT_EQ("rules-" + std::to_string(world->pack().rules()), GetParam().rules);
}

TEST_P(GoldenRecording, AnUnfinishedJournalSeeks) { ExpectToSeek(journal_); }

TEST_P(GoldenRecording, AFinishedReplaySeeksByItsKeyframes) {
  for (const char* name : {"clash.phr", "drill.phr", "keep.phr"})
    ExpectToSeek(GoldenPath("replays") / GetParam().rules / name);
}

TEST_P(GoldenRecording, AnUnfinishedJournalResumesAndBecomesOneWholeReplay) {
  const ScratchFolder folder;
  const std::string path = folder.Path("journal.phr");
  std::filesystem::copy_file(journal_, path);
  const std::optional<Replay> replay = ReadUnfinished(path).value();
  if (!replay) FAIL() << "the journal has nothing to resume";
  const std::unique_ptr<World> world = SeekTo(*replay, replay->last_tick(), registry_).value();
  const auto recorder = Recorder::Resume(*replay, {.journal = true}).value();
  ScriptHost scripts;
  while (world->tick() < later_tick_) {
    std::vector<Command> commands;
    scripts.Advance(*world, commands);
    recorder->Record(commands, *world);
  }
  ASSERT_TRUE(recorder->Finish(*world).ok());

  const Verification found = VerifyReplay(path, registry_).value();
  EXPECT_EQ(found.verdict, Verdict::kOk) << found.message;
  EXPECT_EQ(found.ticks, later_tick_);
  EXPECT_EQ(found.hash, later_hash_);
}

}  // namespace
}  // namespace phalanx
