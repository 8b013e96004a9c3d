// What each kind of client knows of its own squads, its allies' and its enemies'.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/core/standard_commands.h"
#include "stream/messages.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// From west to east.
std::vector<SquadBanner> BannersOf(MatchRig::Member& member) {
  std::vector<SquadBanner> banners = member->Banners();
  std::ranges::sort(banners, {}, [](const SquadBanner& banner) { return banner.centre.x; });
  return banners;
}

// Red's player has the first squad and an ally the second. Red sees the third, and not the last.
std::string ParadeGround(bool fog) {
  return fmt::format(R"(
fog = {}
slot = [{{ name = "red-1", team = "red", hero = "hero", at = [5, 5] }},
        {{ name = "red-2", team = "red" }}, {{ name = "blue-1", team = "blue" }}]
army = [
  {{ team = "red", slot = "red-1", unit = "swordsman", count = 20, at = [20, 60], facing = 90, order = "hold" }},
  {{ team = "red", slot = "red-2", unit = "swordsman", count = 12, at = [35, 70], order = "hold" }},
  {{ team = "blue", unit = "spearman", count = 16, at = [62, 70], facing = 180, order = "hold" }},
  {{ team = "blue", unit = "spearman", count = 20, at = [380, 70], order = "hold" }},
]
map = {{ size = [400, 100] }})",
                     fog);
}

class SquadBanners : public testing::TestWithParam<ClientMode> {};

INSTANTIATE_TEST_SUITE_P(Both, SquadBanners,
                         testing::Values(ClientMode::kLockstep, ClientMode::kStreamed));

TEST_P(SquadBanners, APlayerHasItsOwnItsAllysAndThoseOfEnemiesInSight) {
  MatchRig rig(ParadeGround(true));
  MatchRig::Member& red = rig.Join({.mode = GetParam(), .slot = "red-1"});
  rig.Run(3s);
  const std::vector<SquadBanner> banners = BannersOf(red);
  ASSERT_EQ(banners.size(), 3);
  const auto each = [&](const auto& read) {
    return std::array{read(banners[0]), read(banners[1]), read(banners[2])};
  };
  EXPECT_THAT(each([](auto banner) { return banner.count; }), ElementsAre(20, 12, 16));
  EXPECT_THAT(each([](auto banner) { return banner.status.team; }), ElementsAre(0, 0, 1));
  EXPECT_THAT(each([](auto banner) { return banner.squad; }),
              ElementsAre(0, SquadBanner::kNotOwn, SquadBanner::kNotOwn));
  EXPECT_THAT(each([](auto banner) { return banner.status.order; }),
              ElementsAre(ShownOrder::kHold, ShownOrder::kHold, ShownOrder::kUnknown));
  EXPECT_THAT(each([](auto banner) { return (banner.status.facing.Degrees() + 0.5_fx).Whole(); }),
              ElementsAre(90, 0, 180));
  EXPECT_TRUE(Within(banners[2].centre - Vec2{62_fx, 70_fx}, 2_fx));

  red->Order(PatrolCommand(0, {.first = 0}, {20_fx, 20_fx}));
  rig.Run(2s);
  EXPECT_EQ(BannersOf(red)[0].status.order, ShownOrder::kPatrol);
  EXPECT_EQ(red->Squads()[0].status.order, ShownOrder::kPatrol);
  EXPECT_EQ(BannersOf(red)[2].id, banners[2].id);
}

TEST_P(SquadBanners, WithNoFogOnlyASpectatorKnowsEveryOrder) {
  MatchRig rig(ParadeGround(false));
  MatchRig::Member& red = rig.Join({.mode = GetParam(), .slot = "red-1"});
  MatchRig::Member& spectator = rig.Join({.mode = GetParam(), .spectate = true});
  rig.Run(3s);
  ASSERT_EQ(red->Banners().size(), 4);
  ASSERT_EQ(spectator->Banners().size(), 4);
  EXPECT_EQ(BannersOf(red)[3].status.order, ShownOrder::kUnknown);
  EXPECT_EQ(BannersOf(red)[3].status.stance, ShownStance::kUnknown);
  EXPECT_EQ(BannersOf(spectator)[3].status.order, ShownOrder::kHold);
}

ReceivedSquads ReportForRed(const State& state, Vec2 centre, Fixed radius, size_t bytes) {
  TeamBanners banners;
  const std::vector<uint8_t> message = WriteSquadReport(
      WorldCapture(state), {0, 0, kProtocolVersion, centre, radius, bytes}, banners);
  return ReadSquadReport(*ReadServerMessage(message)->body_as_SquadReport()).value();
}

TEST(SquadReport, MoraleIsRoundedUpAndARoutIsSeenByTheEnemy) {
  MatchRig rig(ParadeGround(true));
  rig.Run(1s);
  auto& squads = rig.world.mutable_state().Get<Squads>().squads;
  squads[0].morale = 61.2_fx;
  squads[2].morale = 7_fx;
  squads[2].routing = true;
  const auto banners = ReportForRed(rig.world.state(), {}, 1000_fx, 1000).banners;
  ASSERT_EQ(banners.size(), 3);
  EXPECT_EQ(banners[0].status.morale, 62);
  EXPECT_FALSE(banners[0].status.routing);
  EXPECT_EQ(banners[2].status.morale, 7);
  EXPECT_TRUE(banners[2].status.routing);
}

TEST(SquadReport, AnEnemysMembersInTheFogCountForNothing) {
  MatchRig rig(ParadeGround(true));
  rig.Run(1s);
  State& state = rig.world.mutable_state();
  Squad& enemy = state.Get<Squads>().squads[2];
  auto& bodies = state.Get<Bodies>();
  for (const uint32_t row : enemy.members()) {
    const bool hidden = row >= enemy.first + 4;
    bodies.position[row] = {hidden ? 300_fx : 50_fx, 70_fx};
    bodies.yaw[row] = Angle::FromDegrees(hidden ? 0_fx : 270_fx);
  }
  enemy.centre = {237.5_fx, 70_fx};
  const SquadBanner banner = ReportForRed(state, {}, 1000_fx, 1000).banners.back();
  EXPECT_EQ(banner.count, 4);
  EXPECT_EQ(banner.centre, (Vec2{50_fx, 70_fx}));
  EXPECT_EQ(banner.status.facing.Degrees(), 270_fx);
}

TEST(SquadReport, OthersComeOnlyNearTheCameraAndTheNearestFirst) {
  MatchRig rig(ParadeGround(false));
  rig.Run(1s);
  const auto counts = [&](Vec2 centre, Fixed radius, size_t bytes) {
    std::vector<int> found;
    for (const SquadBanner& banner : ReportForRed(rig.world.state(), centre, radius, bytes).banners)
      found.push_back(banner.count);
    return found;
  };
  EXPECT_THAT(counts({200_fx, 70_fx}, 20_fx, 1000), ElementsAre(20));
  EXPECT_THAT(counts({20_fx, 70_fx}, 20_fx, 1000), ElementsAre(20, 12, 16));
  EXPECT_THAT(counts({70_fx, 70_fx}, 1000_fx, sizeof(wire::Banner)), ElementsAre(20, 16));
}

// Red sees two blue squads. `hidden` others, and the one in the east, come before the one in the
// west in the world's numbering, or else after it.
std::vector<uint8_t> ReportBytes(int hidden, bool west_first, const char* order) {
  const std::string west = fmt::format(
      "{{ team = 'blue', unit = 'spearman', count = 1, at = [50, 30], order = '{}' }},\n", order);
  std::string rest =
      "{ team = 'blue', unit = 'spearman', count = 1, at = [55, 70], order = 'hold' },\n";
  for (int i = 0; i < hidden; ++i)
    rest += "{ team = 'blue', unit = 'spearman', count = 9, at = [380, 50], order = 'hold' },\n";
  MatchRig rig(fmt::format(R"(
fog = true
slot = [{{ name = "red-1", team = "red" }}, {{ name = "blue-1", team = "blue" }}]
army = [{} {{ team = "red", unit = "swordsman", count = 1, at = [25, 50], order = "hold" }}]
map = {{ size = [400, 100] }})",
                           west_first ? west + rest : rest + west));
  for (int tick = 0; tick < 12; ++tick) rig.world.Advance();
  EXPECT_EQ(ReportForRed(rig.world.state(), {}, 1000_fx, 1000).banners.size(), 3);
  TeamBanners banners;
  return WriteSquadReport(WorldCapture(rig.world.state()),
                          {0, 0, kProtocolVersion, {}, 1000_fx, 1000}, banners);
}

TEST(SquadReport, ItsBytesRevealNoHiddenSquadsNumbersOrOrders) {
  EXPECT_EQ(ReportBytes(0, true, "hold"), ReportBytes(3, false, "stop"));
}

TEST(SquadReport, AClientOfProtocol1HasItsSquadsAndNoBanners) {
  MatchRig rig(ParadeGround(true));
  rig.client_protocols = {1, 1};
  MatchRig::Member& red = rig.Join({.slot = "red-1"});
  rig.Run(3s);
  EXPECT_EQ(red->Squads().size(), 2);
  EXPECT_THAT(red->Banners(), IsEmpty());
}

TEST(SquadReport, OneWithAStatusMissingOrOutOfRangeIsMalformed) {
  const std::vector<wire::SquadSummary> squads(1);
  const auto is_read = [&](const std::vector<wire::SquadStatus>& statuses) {
    const auto message =
        WriteMessage(wire::CreateSquadReportDirect, &squads, &statuses, nullptr, false, nullptr);
    return ReadSquadReport(*ReadServerMessage(message)->body_as_SquadReport()).has_value();
  };
  EXPECT_TRUE(is_read({{0, 100, 0, 6}}));
  EXPECT_FALSE(is_read({}));
  EXPECT_FALSE(is_read({{kMaxTeams, 100, 0, 0}}));
  EXPECT_FALSE(is_read({{0, 101, 0, 0}}));
  EXPECT_FALSE(is_read({{0, 100, 0, 7}}));
}

}  // namespace
}  // namespace phalanx
