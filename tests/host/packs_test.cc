// What clients download, and what they keep.

#include <gmock/gmock.h>

#include <filesystem>

#include "assets/pack_parts.h"
#include "launch/scenario.h"
#include "stream/public_pack.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

class Downloads : public testing::Test {
 protected:
  // Joins a new match with nothing but the folder, and counts the packs that come.
  uint64_t PacksToJoin(const std::string& scenario, const JoinRequest& request) const {
    MatchRig rig(scenario);
    rig.client_packs = std::make_shared<PackStore>(cache_.path());
    MatchRig::Member& member = rig.Join(request, kPoor);
    EXPECT_TRUE(rig.RunUntilAll(ClientState::kPlaying)) << member->error();
    const Pack& truth = rig.world.pack();
    EXPECT_EQ(SavePack(*member->pack()),
              SavePack(request.mode == ClientMode::kLockstep ? truth : PublicPack(truth)));
    return member->counts().packs_downloaded;
  }

  ScratchFolder cache_;
};

TEST_F(Downloads, AReturningClientFetchesOnlyThePackWithTheChangedCell) {
  const std::string changed = std::string(kStandoff) + "units.archer.range = 30\n";
  EXPECT_EQ(PacksToJoin(kStandoff, Lockstep()), 4);
  EXPECT_EQ(PacksToJoin(kStandoff, Lockstep()), 0);
  EXPECT_EQ(PacksToJoin(changed, Lockstep()), 1);
  EXPECT_EQ(PacksToJoin(changed, Streamed()), 1);  // The scenario without its secrets.
}

TEST_F(Downloads, ADamagedPackInTheCacheIsFetchedAgain) {
  PacksToJoin(kStandoff, Lockstep());
  std::filesystem::resize_file(*std::filesystem::directory_iterator(cache_.path()), 20);
  EXPECT_EQ(PacksToJoin(kStandoff, Lockstep()), 1);
  EXPECT_EQ(PacksToJoin(kStandoff, Lockstep()), 0);
}

TEST_F(Downloads, ArtComesOnlyToThoseWhoAskAndOnlyOnceAndALostPackStopsNothing) {
  ArtPacks art;
  ASSERT_TRUE(LoadScenario({cache_.Write("s.toml", kStandoff)}, TestRegistry(), &art).ok());
  art.hashes.insert(art.hashes.begin(), 0x1057);
  MatchRig rig(kStandoff, {.art = art.hashes, .art_store = art.store}, 1,
               {.recording = {.art = art.hashes}});
  MatchRig::Member& bot = rig.Join(Streamed());
  rig.client_packs = std::make_shared<PackStore>(cache_.path());
  rig.clients_want_art = true;
  for (const uint64_t downloads : {4 + art.hashes.size(), uint64_t{1}}) {
    MatchRig::Member& viewer = rig.Join(Streamed());
    ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
    ASSERT_TRUE(rig.RunUntil([&] { return viewer->art_packs_missing() == 0; }, 120s));
    EXPECT_EQ(viewer->counts().packs_downloaded, downloads);
    EXPECT_NE(viewer->art().FigureOf("cavalry"), nullptr);
    EXPECT_EQ(viewer->art().Translate("unit.archer", "zh"), "弓箭手");
  }
  EXPECT_EQ(bot->counts().packs_downloaded, 4);
  EXPECT_EQ(ReadReplay(rig.CloseJournal())->start.art, art.hashes);
}

}  // namespace
}  // namespace phalanx
