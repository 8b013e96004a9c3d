// What both kinds of client show of a cutscene, through the C interface.

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "tests/sdk/table.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

constexpr const char* kTheatre = R"(
rules = 2
script = "play.script"
timelines = ["scene.toml"]
slot = [{ name = "red-1", team = "red" }, { name = "blue-1", team = "blue" }, { name = "green-1", team = "green" }]
army = [{ team = "red", group = "chorus", unit = "swordsman", count = 3, at = [20, 30], order = "hold" },
        { team = "blue", group = "ambush", unit = "spearman", count = 4, at = [150, 30], order = "hold" },
        { team = "blue", unit = "spearman", count = 2, at = [170, 30], order = "hold" },
        { team = "green", unit = "spearman", count = 5, at = [280, 30], order = "hold" }]
map = { size = [300, 60] }
)";

constexpr const char* kPlay = R"(
on start
  play scene
  say archer, "Look!", seconds=100, team=blue, turn=90, tilt=0
  mark (40, 50), to=red, id=3
  mark (50, 50), to=blue
end
)";

constexpr const char* kScene = R"(
seconds = 100
camera = [{ at = 0, from = [0, 0, 10], look = [5, 5, 0] }]
cue = [{ at = 0, seconds = 100, asset = "horn" }]
animation = [{ at = 0, group = "chorus", clip = "hit_side", loop = 100 }]
actor = [{ at = 0, seconds = 100, unit = "mage", team = "green", position = [10, 20], height = 2, walk = [0, 25] }]
hide_teams = ["green"]
hide_groups = ["ambush"]
hide_panels = ["minimap"]
)";

class Cutscenes : public testing::TestWithParam<ClientMode> {
 protected:
  void Start(uint32_t flags) {
    table_.emplace(
        GetParam(), [flags](phalanx_options& options) { options.flags = flags; }, kTheatre,
        std::map<std::string, std::string>{{"play.script", kPlay}, {"scene.toml", kScene}});
    ASSERT_TRUE(table_->RunUntil(PHALANX_PLAYING));
    ASSERT_TRUE(table_->RunUntil(
        [&] { return table_->Standing().art_missing == 0 && table_->Draw().seconds > 1; }));
  }

  // The agents that are drawn, by team; and under -1, the actors.
  std::map<int, int> Cast() const {
    std::map<int, int> counts;
    for (const phalanx_instance& one : table_->Instances())
      ++counts[(one.flags & PHALANX_ACTOR) != 0 ? -1 : one.team];
    return counts;
  }

  // The frames that the chorus shows over a second, which is more than twice through its clip.
  std::pair<float, float> FramesOfChorus() {
    std::set<float> frames;
    const double end = table_->Draw().seconds + 1;
    EXPECT_TRUE(table_->RunUntil([&] {
      for (const phalanx_instance& one : table_->Instances()) {
        if (one.team == 0) frames.insert(one.frames[0]);
      }
      return table_->Draw().seconds > end;
    }));
    return {*frames.begin(), *frames.rbegin()};
  }

  std::optional<Table> table_;
};

INSTANTIATE_TEST_SUITE_P(Modes, Cutscenes,
                         testing::Values(ClientMode::kLockstep, ClientMode::kStreamed));

TEST_P(Cutscenes, HideAndAddCharactersUntilTheyAreSkipped) {
  Start(0);
  EXPECT_THAT(Cast(), ElementsAre(Pair(-1, 1), Pair(0, 3), Pair(1, 2)));
  const double seconds = table_->Draw().seconds;
  for (const phalanx_instance& one : table_->Instances()) {
    if ((one.flags & PHALANX_ACTOR) == 0) continue;
    EXPECT_THAT(one.position,
                ElementsAre(10, testing::FloatNear(static_cast<float>(20 + seconds / 4), 0.1F), 2));
    EXPECT_EQ(one.yaw, 16384);
    EXPECT_EQ(one.agent, PHALANX_NONE);
  }
  const phalanx_cue last = table_->Get<phalanx_cue>(phalanx_get_cues).back();
  EXPECT_EQ(last.kind, PHALANX_CUE_HIDDEN_PANEL);
  EXPECT_STREQ(last.text, "minimap");

  ASSERT_EQ(phalanx_skip(table_->client), PHALANX_OK);
  EXPECT_THAT(Cast(), ElementsAre(Pair(0, 3), Pair(1, 6), Pair(2, 5)));
}

// The clip is 12 frames long. Each has its own phase of an idle clip, which is 72 or 90.
TEST_P(Cutscenes, ShowALoopingClipAndItsEnd) {
  Start(0);
  const auto [first, last] = FramesOfChorus();
  EXPECT_GT(last - first, 4);
  EXPECT_LE(last - first, 12);
  ASSERT_EQ(phalanx_skip(table_->client), PHALANX_OK);
  EXPECT_TRUE(table_->RunUntil([&, from = first] {
    return std::ranges::none_of(table_->Instances(), [&](const phalanx_instance& one) {
      return one.team == 0 && std::abs(one.frames[0] - from) <= 12;
    });
  }));
}

TEST_P(Cutscenes, GiveAPortraitWithItsCameraAndOnlyTheirOwnMarkers) {
  Start(0);
  const auto portraits = table_->Get<phalanx_portrait>(phalanx_get_portraits);
  ASSERT_EQ(portraits.size(), 1);
  const phalanx_portrait& portrait = portraits[0];
  EXPECT_STREQ(portrait.text, "Look!");
  EXPECT_EQ(portrait.instance.team, 1);
  auto figure = Sized<phalanx_figure>();
  ASSERT_EQ(phalanx_get_figure(table_->client, portrait.figure, &figure), PHALANX_OK);
  EXPECT_GT(figure.frame_count, 100) << "It has the archer's figure, which no army needs.";
  EXPECT_NEAR(portrait.camera_from[0], 0, 0.001);
  EXPECT_GT(portrait.camera_from[1], 1);
  EXPECT_NEAR(portrait.camera_look[2], figure.height, figure.height / 4);

  const auto markers = table_->Get<phalanx_marker>(phalanx_get_markers);
  ASSERT_EQ(markers.size(), 1);
  EXPECT_EQ(markers[0].id, 3);
  EXPECT_THAT(markers[0].position, ElementsAre(40, 50, 0));
}

TEST_P(Cutscenes, AreBlackUntilTheEngineReportsTheirAssets) {
  Start(PHALANX_LOADS_ASSETS);
  EXPECT_THAT(table_->Draw().fade, ElementsAre(0, 0, 0, 1));
  const auto assets = table_->Get<phalanx_asset>(phalanx_get_assets);
  ASSERT_EQ(assets.size(), 1);
  EXPECT_STREQ(assets[0].name, "horn");
  EXPECT_EQ(phalanx_asset_loaded(table_->client, PHALANX_CUE_MESSAGE, "horn"),
            PHALANX_ERROR_ARGUMENT);
  EXPECT_EQ(phalanx_asset_loaded(table_->client, PHALANX_CUE_SOUND, nullptr), PHALANX_ERROR_NULL);
  ASSERT_EQ(phalanx_asset_loaded(table_->client, PHALANX_CUE_VIDEO, "horn"), PHALANX_OK);
  EXPECT_EQ(table_->Draw().fade[3], 1);
  ASSERT_EQ(phalanx_asset_loaded(table_->client, assets[0].kind, "horn"), PHALANX_OK);
  EXPECT_EQ(table_->Draw().fade[3], 0);
  EXPECT_THAT(table_->Get<phalanx_asset>(phalanx_get_assets), testing::IsEmpty());
}

}  // namespace
}  // namespace phalanx
