// Chosen clips, portraits and markers.

#include "client/presenter.h"
#include "sim/animation/animation_sets.h"
#include "tests/sim/script/mission.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The clips of the ten guards' montages, each once; "-" for none.
std::string ClipsOfGuards(const Mission& mission) {
  const Battle& battle = *mission.battle;
  std::string names;
  for (uint32_t row = 0; row < 10; ++row) {
    const Montage montage = battle.Get<Animations>().montage[row];
    const auto& slots = battle.Get<AnimationSets>().Of(battle.Get<Agents>().unit[row]).slots;
    const std::string_view name =
        montage ? battle.pack().Read(battle.pack().clips[slots[montage.slot].clip].name) : "-";
    if (names.find(name) == std::string::npos) names += name;
  }
  return names;
}

TEST(Animate, PlaysTheChosenClipOnceOrUntilItIsStopped) {
  Mission mission(R"(on start
  animate guards, slash_low, rate=0.5
  wait 3
  animate red, hit_side, loop=true
  wait 5
  stop_animating guards
  animate blue, slash_low
end)");
  mission.restores = true;
  // The clip is 1 s long, and starts on tick 1.
  EXPECT_EQ(ClipsOfGuards(mission.Run(20)), "slash_low");
  EXPECT_EQ(ClipsOfGuards(mission.Run(1)), "-");
  EXPECT_EQ(ClipsOfGuards(mission.Run(59)), "hit_side");
  EXPECT_THAT(mission.faults, IsEmpty());
  EXPECT_EQ(ClipsOfGuards(mission.Run(1)), "-");
  EXPECT_THAT(mission.faults, ElementsAre(HasSubstr("none of them has 'slash_low'")));
}

Mission Looping(const std::string& script, const std::string& seconds = "3") {
  return Mission("on start\nplay a\n" + script + "\nend",
                 {{"a.toml",
                   "seconds = 6\nwrap = 'none'\nanimation = [{ at = 1, group = 'guards', clip = "
                   "'hit_front', loop = " +
                       seconds + " }]"}},
                 "timelines = ['a.toml']");
}

TEST(Animate, ATimelinesLoopEndsWithItsTimeOrWithTheTimeline) {
  Mission timed = Looping("");
  EXPECT_EQ(ClipsOfGuards(timed.Run(40)), "hit_front");
  EXPECT_EQ(ClipsOfGuards(timed.Run(1)), "-");

  Mission overlong = Looping("", "100");
  EXPECT_EQ(ClipsOfGuards(overlong.Run(60)), "hit_front");
  EXPECT_EQ(ClipsOfGuards(overlong.Run(1)), "-");

  Mission released = Looping("wait 2\nrelease a");
  EXPECT_EQ(ClipsOfGuards(released.Run(20)), "hit_front");
  EXPECT_EQ(ClipsOfGuards(released.Run(1)), "-");

  Mission skipped = Looping("");
  EXPECT_EQ(ClipsOfGuards(skipped.Run(20)), "hit_front");
  skipped.Step({SkipCommand(0)});
  EXPECT_EQ(ClipsOfGuards(skipped), "-");
}

TEST(Animate, ALoopingSkillActsOnEachPassAndThenEnds) {
  Battle battle(R"(tick_rate = 10
map.size = [60, 60]
units.post = { animations = "ram", health = 1000, courage = 100 }
units.drummer = { animations = "spearman", tree = "soldier", skills = ["roll"], range = 10 }
skills.roll = { range = 9, cooldown = 100, loops = 3, effects = ["beat"] }
effects.beat = { damage = 1 }
clips.thrust.notifies = [{ kind = "hit", at = 0 }, { kind = "hit", at = 0.35 }, { kind = "hit", at = 0.88 }]
)" + ArmyOf("red", "drummer", 1, 30, 30) +
                ArmyOf("blue", "post", 1, 33, 30, "order = 'hold'"));
  const auto plays = [&] { return bool{battle.Get<Animations>().montage[0]}; };
  ASSERT_LT(battle.RunUntil(plays, 5), 5);
  std::vector<int> blows;
  int ticks = 0;
  for (; plays() && ticks < 100; ++ticks) {
    const double before = battle.HealthOf(1);
    battle.Advance();
    blows.insert(blows.end(), std::lround(before - battle.HealthOf(1)), ticks + 1);
  }
  // A pass is 9 ticks long. Its last blow falls on the tick of the next pass's first, and the very
  // first on the tick of the start.
  EXPECT_THAT(blows, ElementsAre(4, 9, 9, 13, 18, 18, 22, 27));
  EXPECT_EQ(ticks, 27);
}

TEST(Directing, MistakesHaveTheirLines) {
  const auto errors = [](const std::string& timeline, const std::string& line = "") {
    return BakeErrors(
        MissionScenario("timelines = ['a.toml']"),
        {{"m.script", "on start\n" + line + "\nend"}, {"a.toml", "seconds = 2\n" + timeline}});
  };
  EXPECT_THAT(errors("", "animate guards, slash_lwo"),
              HasSubstr("m.script:2: there is no clip 'slash_lwo'; did you mean 'slash_low'?"));
  EXPECT_THAT(errors("animation = [{ at = 1, group = 'guards' }]"),
              HasSubstr("a.toml:2: an animation takes one of 'category' and 'clip'"));
  EXPECT_THAT(errors("animation = [{ at = 1, group = 'guards', clip = 'run' }]"),
              HasSubstr("a.toml:2: clip is in no animation set's"));
  EXPECT_THAT(errors("actor = [{ at = 0, seconds = 1, unit = 'archer', team = 'red', position = "
                     "[1, 1], clip = 'cast' }]"),
              HasSubstr("a.toml:2: clip is not in its unit's animation set"));
  EXPECT_THAT(errors("hide_teams = ['red']"), HasSubstr("this one has no `camera`"));
  EXPECT_THAT(errors("hide_groups = ['gaurds']"), HasSubstr("did you mean 'guards'?"));
}

TEST(Say, APortraitIdlesInPlaceOfAClipThatItsUnitLacks) {
  Mission mission(
      "on start\nsay mage, 'One', clip=slash_low\nsay swordsman, 'Two', clip=slash_low\nend");
  const auto& portraits = mission.Run(2).battle->Get<Scripts>().portraits;
  ASSERT_EQ(portraits.size(), 2);
  EXPECT_FALSE(portraits[0].clip);
  EXPECT_TRUE(portraits[1].clip);
  EXPECT_THAT(mission.faults, ElementsAre(HasSubstr("has no 'slash_low'")));
}

TEST(Say, APortraitLastsAsLongAsItsMessageAndHasItsAddresseesColour) {
  Mission mission(
      "on start\nmessage 'Plain', seconds=3\nsay mage, 'Hold', to=blue, seconds=1, zoom=4\nend");
  mission.restores = true;
  const auto lines = [&](uint8_t team) {
    return ScriptDisplayOf(mission.battle->state(), {team, team}).lines;
  };
  mission.Run(5);
  EXPECT_EQ(lines(0).size(), 1);
  EXPECT_FALSE(lines(1).at(0).portrait);
  const MessagePortrait portrait = lines(1).at(1).portrait.value_or(MessagePortrait{});
  const Pack& pack = mission.battle->pack();
  EXPECT_EQ(portrait.unit, pack.Find(pack.units, "mage"));
  EXPECT_EQ(portrait.team, pack.Find(pack.teams, "blue"));
  EXPECT_EQ(portrait.zoom, 4_fx);
  EXPECT_THAT(mission.Run(10).battle->Get<Scripts>().portraits, IsEmpty());
}

TEST(Markers, OneReplacesThatOfItsIdAndOneOnAnAgentFollowsItUntilItDies) {
  Mission mission(R"(on start
  mark (1, 1), to=blue, id=7
  mark (40, 60), to=blue, id=7
  mark (9, 9), to=blue, seconds=2
  mark_agent hero(red-1), to=red
  move hero(red-1), (60, 5)
  wait 8
  unmark blue, 7
  hurt hero(red-1)
end)");
  std::array<Presenter, 2> presenters;
  const auto markers = [&](uint8_t team) {
    const World& world = *mission.battle;
    return presenters.at(team)
        .Update(world.pack(), ScriptDisplayOf(world.state(), {team, team}), {world.tick()})
        .markers;
  };
  mission.Run(1);
  ASSERT_EQ(markers(1).size(), 2);
  EXPECT_EQ(markers(1)[0].at, Point(40, 60, 0));
  int changes = 0;
  for (int tick = 0; tick < 70; ++tick) {
    const Vec3 drawn = mission.battle->At(15);  // A client draws from the tick before.
    const uint64_t digest = ScriptBoard::DigestOf(mission.battle->state());
    mission.Step();
    changes += ScriptBoard::DigestOf(mission.battle->state()) != digest ? 1 : 0;
    EXPECT_LE(Distance(markers(0).at(0).at, drawn), 0.31);
  }
  EXPECT_GT(Distance(mission.battle->At(15).xy(), Point(5, 5)), 15);
  EXPECT_LT(changes, 10);
  EXPECT_EQ(markers(1).size(), 1);
  mission.Run(12);
  EXPECT_EQ(markers(0).size() + markers(1).size(), 0);
}

}  // namespace
}  // namespace phalanx
