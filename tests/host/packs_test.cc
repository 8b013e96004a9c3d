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
    EXPECT_NE(viewer->art().FigureOf("spearman"), nullptr);
    EXPECT_EQ(viewer->art().Translate("unit.archer", "zh"), "弓箭手");
  }
  EXPECT_EQ(bot->counts().packs_downloaded, 4);
  EXPECT_EQ(ReadReplay(rig.CloseJournal())->start.art, art.hashes);
}

TEST_F(Downloads, ABattleOfTwoUnitTypesDownloadsTwoFigures) {
  const std::string scenario = R"(rules = 2
army = [{ team = "red", unit = "swordsman", count = 9, at = [20, 20], order = "hold" },
        { team = "blue", unit = "archer", count = 9, at = [280, 20], order = "hold" }]
map = { size = [300, 40] })";
  ArtPacks art;
  ASSERT_TRUE(LoadScenario({cache_.Write("s.toml", scenario)}, TestRegistry(), &art).ok());
  MatchRig rig(scenario, {.art = art.hashes, .art_store = art.store});
  rig.clients_want_art = true;
  MatchRig::Member& viewer = rig.Join(Streamed());
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  ASSERT_TRUE(rig.RunUntil([&] { return viewer->art_packs_missing() == 0; }, 120s));
  const Pack& pack = *viewer->pack();
  std::vector<std::string_view> figures;
  for (const Unit& unit : pack.units) {
    if (viewer->art().FigureOf(pack.Read(unit.name)) != nullptr)
      figures.push_back(pack.Read(unit.name));
  }
  EXPECT_THAT(figures, testing::UnorderedElementsAre("swordsman", "archer"));
  // The simulation's four, two languages, the cast and the figures.
  EXPECT_EQ(viewer->counts().packs_downloaded, 4 + 2 + 1 + 2);
}

}  // namespace
}  // namespace phalanx
