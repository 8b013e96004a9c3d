#include <gmock/gmock.h>

#include "host/resumed_match.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

TEST(Lobby, APlayerOfProtocol1CannotSayThatItIsReadyAndSoCountsAsReady) {
  MatchRig rig(kStandoff, {.waits_for_ready = true});
  MatchRig::Member& modern = rig.Join({.slot = "red-1"});
  rig.client_protocols = {1, 1};
  rig.Join({.slot = "blue-1"});
  rig.Run(3s);
  EXPECT_EQ(rig.host->phase(), Phase::kLobby);
  EXPECT_FALSE(modern->roster().players().at(0).ready);
  EXPECT_TRUE(modern->roster().players().at(2).ready);
  modern->SetReady(true);
  rig.Run(1s);
  EXPECT_EQ(rig.host->phase(), Phase::kRunning);
}

TEST(Lobby, OneThatWaitsForItsPlayersStillDoesWhenAnotherServerTakesItsJournalUp) {
  MatchRig rig(kStandoff, {.waits_for_ready = true}, 1,
               {.recording = {.journal = true, .background = std::launch::deferred}});
  const ResumedMatch resumed =
      Must(ResumedMatch::Read(rig.folder.Path("battle.phr"), TestRegistry())).value();
  HostOptions options;
  resumed.Configure(options);
  Host host(*resumed.world, options, [](const Address&, auto) {}, rig.now());
  EXPECT_FALSE(host.Advance(rig.now()));
  EXPECT_EQ(host.phase(), Phase::kLobby);
}

TEST(Chat, ALineThatIsTooLongIsNotSentAndTheSpeakerStaysConnected) {
  MatchRig rig(kStandoff);
  MatchRig::Member& red = rig.Join({.slot = "red-1"});
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  EXPECT_TRUE(red->Say({.text = std::string(256, 'a')}));
  EXPECT_FALSE(red->Say({.text = std::string(257, 'a')}));
  rig.Run(1s);
  EXPECT_EQ(red->state(), ClientState::kPlaying);
}

}  // namespace
}  // namespace phalanx
