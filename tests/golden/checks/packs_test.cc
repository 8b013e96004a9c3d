#include <gtest/gtest.h>

#include <filesystem>

#include "launch/scenario.h"
#include "replay/playback.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/golden/checks/golden_files.h"

namespace phalanx {
namespace {

// Each folder is `content build` of the mission, by the release that began that rules version.
TEST(GoldenPacks, OpenWholeAndPlayAsTheirReplayDoes) {
  const Registry registry = StandardRegistry();
  const std::filesystem::path replays = GoldenPath("replays");
  int folders = 0;
  for (const auto& folder : std::filesystem::directory_iterator(GoldenPath("packs"))) {
    SCOPED_TRACE(folder.path());
    ++folders;
    ArtPacks art_packs;
    const auto pack = LoadScenario({folder.path()}, registry, &art_packs);
    ASSERT_TRUE(pack.ok()) << Message(pack.status());
    const absl::StatusOr<Art> art = art_packs.Open();
    ASSERT_TRUE(art.ok()) << Message(art.status());
    ASSERT_NE(art->FigureOf("familiar"), nullptr);
    EXPECT_GT(art->FigureOf("familiar")->frames(), 30);
    EXPECT_NE(art->Translate("siege.joins", "zh"), art->Translate("siege.joins", "en"));

    const Replay replay = ReadReplay(replays / folder.path().filename() / "mission.phr").value();
    World world(*pack, registry, replay.start.seed);
    while (world.tick() < replay.last_tick()) ASSERT_TRUE(PlayTick(replay, world).ok());
  }
  EXPECT_GE(folders, 1);
}

}  // namespace
}  // namespace phalanx
