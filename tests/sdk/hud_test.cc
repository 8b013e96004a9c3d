// What an engine needs for its own meshes, for picking and for a HUD, in both modes.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tests/sdk/local_game.h"

namespace phalanx {
namespace {

class Hud : public testing::TestWithParam<uint32_t> {
 protected:
  void Start(uint32_t flags) {
    game_.client_options.flags = flags;
    game_.client_options.events = "hit cast spawn";
    client_ = game_.Join("red-1", GetParam());
    ASSERT_TRUE(game_.RunUntilPlaying());
    game_.Run(15);
  }
  void Draw(const phalanx_lens* lens = nullptr) {
    StructOf<phalanx_frame>(phalanx_draw, client_, lens);
  }
  std::string NameOf(const char* table, uint32_t row) {
    const char* name = "";
    EXPECT_EQ(phalanx_get_name(client_, table, row, &name), PHALANX_OK) << phalanx_last_error();
    return name;
  }
  phalanx_squad Archers() {
    const auto squads = ListOf<phalanx_squad>(phalanx_get_squads, client_);
    return *std::ranges::find(squads, 10, &phalanx_squad::alive);
  }
  void MoveArchers(double squad, double x) {
    const std::array<phalanx_argument, 3> arguments{{{"squad", squad}, {"x", x}, {"y", 40}}};
    ASSERT_EQ(phalanx_order(client_, "move", arguments.data(), 3, nullptr), PHALANX_OK);
  }

  LocalGame game_;
  phalanx_client* client_ = nullptr;
};

INSTANTIATE_TEST_SUITE_P(Modes, Hud, testing::Values(0, PHALANX_JOIN_LOCKSTEP));

TEST_P(Hud, AgentsHaveClipsTimesAndVelocitiesWithNoArt) {
  Start(PHALANX_NO_ART);
  MoveArchers(Archers().squad, 2);
  game_.Run(60);
  Draw();
  const auto agents = ListOf<phalanx_agent>(phalanx_get_agents, client_, PHALANX_SPRITE);
  const phalanx_agent before = *std::ranges::find_if(
      agents, [&](const phalanx_agent& one) { return one.instance.unit == Archers().unit; });
  game_.Run(3);
  Draw();
  const auto after = StructOf<phalanx_agent>(phalanx_get_agent, client_, before.instance.agent);
  EXPECT_LT(after.velocity[0], -1);
  EXPECT_NEAR(after.velocity[0], (after.instance.position[0] - before.instance.position[0]) * 10,
              0.5);
  EXPECT_NEAR(after.weights[0] + after.weights[1] + after.weights[2], 1, 1e-5);
  const auto heaviest = std::ranges::max_element(after.weights) - after.weights;
  EXPECT_THAT(NameOf("clips", after.clips[heaviest]), testing::ContainsRegex("walk|run"));
  EXPECT_NE(after.times[heaviest], before.times[heaviest]);
  EXPECT_EQ(ListOf<phalanx_agent>(phalanx_get_agents, client_, PHALANX_NEAR).size(), 1)
      << "the hero";
}

TEST_P(Hud, RaysAndBoxesPickWhatIsUnderThem) {
  Start(PHALANX_NO_ART);
  // From above, the picture spans x and y from 0 to 100.
  phalanx_lens lens{sizeof lens, {0.02F, 0, 0, 0, 0, 0.02F, 0, 0, 0, 0, 0, 0, -1, -1, 0, 1}};
  Draw(&lens);
  EXPECT_EQ(ListOf<phalanx_instance>(phalanx_pick_box, client_, -0.3F, 0.2F, -0.9F, -0.5F).size(),
            10);
  const auto spearmen = ListOf<phalanx_instance>(phalanx_pick_box, client_, -0.1F, -1.F, 0.1F, 1.F);
  ASSERT_EQ(spearmen.size(), 1);

  const auto pick = [&](std::array<float, 3> origin, std::array<float, 3> direction) {
    return StructOf<phalanx_pick>(phalanx_pick_ray, client_, origin.data(), direction.data());
  };
  EXPECT_EQ(pick({50, 40, 30}, {0, 0, -1}).instance.agent, spearmen[0].agent);
  EXPECT_EQ(pick({90, 40, 1}, {-1, 0, 0}).instance.agent, spearmen[0].agent)
      << "before the archers";
  EXPECT_EQ(pick({90, 40, 3}, {-1, 0, 0}).instance.agent, PHALANX_NONE);
  const phalanx_pick ground = pick({60, 0, 10}, {0, 3, -1});
  EXPECT_EQ(ground.instance.agent, PHALANX_NONE);
  EXPECT_EQ(ground.hits_ground, 1);
  EXPECT_NEAR(ground.ground[1], 30, 0.05);
  EXPECT_EQ(pick({60, 0, 10}, {0, 1, 1}).hits_ground, 0);
}

TEST_P(Hud, ASquadShowsItsOrderAndARefusalNamesItsOrder) {
  Start(PHALANX_NO_ART);
  MoveArchers(Archers().squad, 5);
  MoveArchers(900, 5);
  EXPECT_EQ(StandingOf(client_).last_order, 2);
  game_.Run(45);
  EXPECT_EQ(Archers().order, PHALANX_ORDER_MOVE);
  EXPECT_NEAR(Archers().destination[0], 5, 1);
  EXPECT_EQ(Archers().morale, 100);
  EXPECT_THAT(game_.Heard(client_, PHALANX_EVENT_REFUSAL),
              testing::ElementsAre(testing::Field(&KeptEvent::values, testing::ElementsAre(2))));
}

TEST_P(Hud, ArrowsKeepTheirIdsAndTheResultHasItsReasonAndFigures) {
  Start(PHALANX_NO_ART);
  EXPECT_NEAR(StructOf<phalanx_match>(phalanx_get_match, client_).seconds_left,
              40 - StandingOf(client_).tick / 30., 0.01);
  std::map<uint64_t, int> frames_of_arrow;
  ASSERT_TRUE(game_.RunUntil([&] {
    Draw();
    for (const auto& arrow : ListOf<phalanx_projectile>(phalanx_get_projectiles, client_))
      ++frames_of_arrow[arrow.id];
    return StandingOf(client_).state == PHALANX_FINISHED;
  }));
  EXPECT_GE(frames_of_arrow.size(), 10);
  EXPECT_THAT(frames_of_arrow, testing::Each(testing::Pair(
                                   testing::_, testing::AllOf(testing::Gt(10), testing::Lt(120)))));
  std::set<std::string> events;
  for (const KeptEvent& event : game_.Heard(client_, PHALANX_EVENT_BATTLE))
    events.insert(event.name);
  EXPECT_THAT(events, testing::IsSupersetOf({"hit", "cast"}));
  EXPECT_EQ(StructOf<phalanx_match>(phalanx_get_match, client_).ending, PHALANX_ENDING_TIME_LIMIT);
  const auto teams = ListOf<phalanx_team>(phalanx_get_teams, client_);
  ASSERT_EQ(teams.size(), 2);
  EXPECT_GT(teams[0].colour[0], teams[0].colour[2]) << "red";
  EXPECT_THAT((std::array{teams[0].strength, teams[0].kills, teams[1].losses, teams[1].alive,
                          teams[1].strength}),
              testing::ElementsAre(11, 1, 1, 20, 0));
}

TEST_P(Hud, FiguresHaveNamesHashesAndClipsAndFilesAreCopied) {
  Start(0);
  Draw();
  const auto figure = StructOf<phalanx_figure>(
      phalanx_get_figure, client_, ListOf<phalanx_batch>(phalanx_get_batches, client_)[0].figure);
  EXPECT_THAT(figure.name, testing::ContainsRegex("archer|spearman|hero"));
  EXPECT_NE(figure.hash, 0);
  uint32_t frames = 1;  // The rest pose.
  for (const auto& clip :
       ListOf<phalanx_figure_clip>(phalanx_get_figure_clips, client_,
                                   ListOf<phalanx_batch>(phalanx_get_batches, client_)[0].figure))
    frames = std::max(frames, clip.first_frame + clip.frame_count);
  EXPECT_EQ(frames, figure.frame_count);
  const uint8_t* bytes = nullptr;
  uint64_t size = 0;
  ASSERT_EQ(phalanx_get_file(client_, "ui/menu.txt", &bytes, &size), PHALANX_OK);
  EXPECT_EQ(std::string(bytes, bytes + size), "Begin");
  EXPECT_EQ(phalanx_get_file(client_, "ui/none.txt", &bytes, &size), PHALANX_ERROR_ABSENT);
  EXPECT_GT(StandingOf(client_).packs, 3);
  EXPECT_EQ(StandingOf(client_).packs_done, StandingOf(client_).packs);
}

TEST_P(Hud, MisuseIsAStatus) {
  Start(PHALANX_NO_ART);
  Draw();
  const std::array<float, 3> zero{};
  const std::array<float, 3> not_a_number{NAN};
  const std::array<uint8_t, PHALANX_TOKEN_BYTES> token{};
  auto pick = Sized<phalanx_pick>();
  auto agent = Sized<phalanx_agent>();
  phalanx_list list{nullptr, sizeof(phalanx_agent)};
  float height = 0;
  EXPECT_THAT((std::array{phalanx_pick_ray(client_, zero.data(), zero.data(), &pick),
                          phalanx_pick_ray(client_, not_a_number.data(), zero.data(), &pick),
                          phalanx_pick_box(client_, 0, 0, INFINITY, 1, &list),
                          phalanx_get_height(client_, NAN, 0, &height),
                          phalanx_get_agents(client_, 4, &list),
                          phalanx_give_token(client_, token.data())}),
              testing::Each(PHALANX_ERROR_ARGUMENT));
  EXPECT_EQ(phalanx_pick_box(client_, 0, 0, 1, 1, &list), PHALANX_ERROR_WRONG_ORDER);
  EXPECT_EQ(phalanx_get_agent(client_, PHALANX_NONE, &agent), PHALANX_ERROR_ABSENT);
  EXPECT_EQ(phalanx_get_figure_clips(client_, 99, &list), PHALANX_ERROR_ABSENT);
  EXPECT_EQ(phalanx_get_height(client_, -1e5F, 1e5F, &height), PHALANX_OK);
}

}  // namespace
}  // namespace phalanx
