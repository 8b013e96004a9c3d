#include <set>

#include "client/presenter.h"
#include "sim/animation/animation.h"
#include "sim/core/pack_check.h"
#include "state/validate.h"
#include "stream/public_pack.h"
#include "tests/sim/script/mission.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kTracks = R"(
seconds = 2
camera = [
  { at = 0, from = [0, 0, 10], look = [5, 5, 0] },
  { at = 1, from = [20, 0, 10], look = [5, 5, 0] },
  { at = 1, cut = true, from = [100, 0, 10], look = [5, 5, 0], fov = 30 },
]
fade = [{ at = 0, opacity = 1 }, { at = 1, opacity = 0 }]
weather = [{ at = 0, rain = 0 }, { at = 2, rain = 1 }]
subtitle = [{ at = 0.25, seconds = 0.5, text = "Hello" }]
effect = [{ at = 0, seconds = 2, kind = "fire", position = [1, 2, 3] }]
cue = [{ at = 0.25, asset = "horn" }]
animation = [{ at = 0.5, group = "guards", category = "attack" }]
movement = [{ at = 1, group = "guards", to = [30, 70] }]
signal = [{ at = 0, signal = "first" }, { at = 1.5, signal = "secret_plan" }]
)";

Mission Playing(const std::string& keys) {
  Mission mission(R"(on start
  play a
end
on timeline_start
  log "start {{timeline}}"
end
on timeline_end
  log "end {{timeline}}"
end
on signal
  log "{{signal}}"
end)",
                  {{"a.toml", keys + "\n" + kTracks}, {"b.toml", "seconds = 1\nwrap = 'none'"}},
                  "timelines = ['a.toml', 'b.toml']");
  mission.restores = true;
  return mission;
}

const Presentation& Present(Presenter& presenter, const Mission& mission, Fixed fraction = {}) {
  const World& world = *mission.battle;
  return presenter.Update(world.pack(), ScriptDisplayOf(world.state()), {world.tick(), fraction});
}

TEST(Timelines, HoldKeepsTheLastFrameAndNoneLetsGo) {
  for (const bool holds : {true, false}) {
    Mission mission = Playing(holds ? "" : "wrap = 'none'");
    EXPECT_THAT(mission.Run(50).timed_notes,
                ElementsAre("1 start a", "1 first", "16 secret_plan", "21 end a"));
    Presenter presenter;
    const Presentation& frame = Present(presenter, mission);
    EXPECT_EQ(frame.camera.has_value(), holds);
    EXPECT_EQ(frame.effects.size(), holds ? 1 : 0);
    EXPECT_EQ(frame.weather.rain, holds ? 1_fx : 0_fx);
  }
}

TEST(Timelines, ALoopFiresEachSignalOnceAPass) {
  Mission mission = Playing("wrap = 'loop'");
  EXPECT_THAT(mission.Run(46).timed_notes, ElementsAre("1 start a", "1 first", "16 secret_plan",
                                                       "21 first", "36 secret_plan", "41 first"));
  Presenter presenter;
  EXPECT_EQ(Present(presenter, mission).fade.opacity, 0.5_fx);
}

TEST(Timelines, AChainGoesOnAndActorsPlayTheirParts) {
  Mission mission = Playing("next = 'b'");
  EXPECT_EQ(mission.Run(6).battle->Get<Animations>().montage[0].start, Tick{6});
  EXPECT_THAT(mission.Run(150).timed_notes, ElementsAre("1 start a", "1 first", "16 secret_plan",
                                                        "21 end a", "21 start b", "31 end b"));
  EXPECT_LT(Distance(mission.battle->At(0).xy(), Point(30, 70)), 4);
}

TEST(Timelines, ASkipNeedsEveryPlayerAndLosesNoSignal) {
  Mission mission = Playing("next = 'b'");
  mission.Step({JoinCommand(0, "a"), JoinCommand(1, "b")});
  mission.Step({SkipCommand(0)});
  mission.Step({SkipCommand(1, 1)});  // Of another timeline.
  mission.Step({SkipCommand(1, 0)});
  EXPECT_THAT(mission.Run(20).timed_notes, ElementsAre("1 start a", "1 first", "4 secret_plan",
                                                       "4 end a", "4 start b", "14 end b"));

  Mission firm = Playing("skippable = false");
  firm.Run(1).Step({SkipCommand(0)});
  EXPECT_EQ(firm.Run(30).timed_notes.back(), "21 end a");
}

TEST(Timelines, MistakesHaveTheirLines) {
  const auto errors = [](const std::string& timeline) {
    return BakeErrors(MissionScenario("timelines = ['a.toml']"),
                      {{"m.script", ""}, {"a.toml", "seconds = 2\n" + timeline}});
  };
  EXPECT_THAT(errors("cue = [{ at = 3, asset = 'x' }]"),
              HasSubstr("a.toml:2: at is after the timeline's end"));
  EXPECT_THAT(errors("movement = [{ at = 1, group = 'gaurds', to = [1, 1] }]"),
              HasSubstr("did you mean 'guards'?"));
  EXPECT_THAT(errors("subtitle = [{ at = 1, key = 'intro.first_words' }]"),
              HasSubstr("a.toml:2: no language has the key 'intro.first_words'; add it to"));
  EXPECT_THAT(errors("next = 'a'\nwrap = 'loop'"), HasSubstr("a.toml:2: next would never come"));
}

TEST(Timelines, ThePublicPackHasNoScriptAndNoActors) {
  const Pack open = PublicPack(Playing("").battle->pack());
  EXPECT_THAT(CheckPack(open, TestRegistry()), IsEmpty());
  EXPECT_EQ(open.script.code.size() + open.script.text.size() + open.timelines.movement.size(), 0);
  EXPECT_EQ(open.timelines.camera.size(), 3);
  const std::string_view words = open.Read({0, open.text.rows()});
  EXPECT_THAT(words, testing::Not(testing::AnyOf(HasSubstr("secret_plan"), HasSubstr("guards"))));
  EXPECT_EQ(open.Read(open.areas.at(0).name), "hill");
}

TEST(Presenter, SamplesEveryTrackBetweenTicks) {
  Mission mission = Playing("");
  mission.restores = false;
  Presenter presenter;
  const Presentation& frame = Present(presenter, mission.Run(3), 0.5_fx);           // At 0.25 s.
  EXPECT_EQ(frame.camera.value_or(CameraShot{}).from, Point(20 * 0.15625, 0, 10));  // 3t^2 - 2t^3
  EXPECT_EQ(frame.fade.opacity, 0.75_fx);
  EXPECT_EQ(frame.weather.rain, 0.125_fx);
  ASSERT_NE(frame.subtitle, nullptr);
  EXPECT_EQ(mission.battle->pack().Read(frame.subtitle->text), "Hello");
  EXPECT_EQ(frame.cues.size(), 1);
  EXPECT_EQ(frame.effects.at(0).elapsed, 0.25_fx);

  Present(presenter, mission.Run(8));
  EXPECT_EQ(frame.camera.value_or(CameraShot{}).from, Point(100, 0, 10));
  EXPECT_EQ(frame.subtitle, nullptr);
}

TEST(Presenter, IsBlackUntilItHasItsAssetsAndThenStartsAtTheRightTime) {
  Mission mission = Playing("");
  mission.restores = false;
  std::set<std::string_view> loaded;
  Presenter presenter([&](const TimelineAsset& asset) { return loaded.contains(asset.name); });
  const Presentation& frame = Present(presenter, mission.Run(2));
  using enum TimelineAsset::Kind;
  EXPECT_THAT(frame.wanted,
              ElementsAre(TimelineAsset{kEffect, "fire"}, TimelineAsset{kSound, "horn"}));
  loaded.insert("fire");
  Present(presenter, mission.Run(3));
  EXPECT_EQ(frame.fade.opacity, 1_fx);
  EXPECT_TRUE(frame.cues.empty() && frame.can_skip);
  loaded.insert("horn");
  EXPECT_EQ(Present(presenter, mission.Run(1)).cues.at(0).elapsed, 0.25_fx);
  EXPECT_EQ(frame.fade.opacity, 0.5_fx);
  EXPECT_THAT(frame.wanted, IsEmpty());
}

TEST(Presenter, LearnsOfATimelineThatIsPreloadedPreparedOrNext) {
  const auto cue = [](const std::string& name) {
    return "seconds = 9\ncue = [{ at = 0, asset = '" + name + "' }]\n";
  };
  Mission mission("on start\nwait 1\nprepare b\nwait 1\nrelease b\nplay c\nend",
                  {{"a.toml", cue("a") + "preload = true"},
                   {"b.toml", cue("b")},
                   {"c.toml", cue("c") + "next = 'd'"},
                   {"d.toml", cue("d")}},
                  "timelines = ['a.toml', 'b.toml', 'c.toml', 'd.toml']");
  Presenter presenter([](const TimelineAsset& /*asset*/) { return false; });
  const auto wanted = [&](int ticks) {
    std::string names;
    for (const TimelineAsset& asset : Present(presenter, mission.Run(ticks)).wanted)
      names += asset.name;
    return names;
  };
  EXPECT_EQ(wanted(0), "a");
  EXPECT_EQ(wanted(15), "ba");
  EXPECT_EQ(wanted(10), "cda");
  EXPECT_EQ(Present(presenter, mission).fade.opacity, 0_fx) << "It has no camera.";
}

TEST(Presenter, ALocalSkipFreesTheCameraAndKeepsTheWeather) {
  Mission mission = Playing("");
  Presenter presenter;
  EXPECT_TRUE(Present(presenter, mission.Run(2)).can_skip);
  EXPECT_EQ(presenter.Skip().size(), 1);
  const Presentation& frame = Present(presenter, mission.Run(4));
  EXPECT_FALSE(frame.camera || frame.can_skip || frame.subtitle != nullptr);
  EXPECT_EQ(frame.weather.rain, 0.25_fx);
}

TEST(Presenter, NewsThatIsAheadOfTheDrawnTimeWaitsForIt) {
  Mission mission = Playing("next = 'b'");
  Presenter presenter;
  Present(presenter, mission.Run(18));
  const World& world = *mission.Run(3).battle;
  EXPECT_TRUE(presenter.Update(world.pack(), ScriptDisplayOf(world.state()), {{20}}).camera);
  EXPECT_FALSE(Present(presenter, mission).camera);
}

}  // namespace
}  // namespace phalanx
