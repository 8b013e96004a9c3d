#include "sim/agents/squads.h"
#include "sim/combat/buffs.h"
#include "sim/core/match_state.h"
#include "tests/sim/script/mission.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Plays a script plainly and with a restore before every tick, which must agree.
Mission PlayBothWays(const std::string& script, int ticks) {
  Mission plain(script);
  Mission restored(script);
  restored.restores = true;
  EXPECT_EQ(plain.Run(ticks).timed_notes, restored.Run(ticks).timed_notes);
  EXPECT_EQ(plain.battle->hash(), restored.battle->hash());
  EXPECT_THAT(plain.faults, IsEmpty());
  return plain;
}

TEST(Triggers, TimersRepeatUnlessOnce) {
  EXPECT_THAT(
      PlayBothWays("on timer 1\nlog 'a'\nend\nonce timer 0.5\nlog 'b'\nend", 25).timed_notes,
      ElementsAre("5 b", "10 a", "20 a"));
}

TEST(Triggers, SpawnFiresForEachAgentOfASquadThatIsSplitOrMergedAtOnce) {
  Mission mission(R"(
group late
var spawned = 0
on start
  spawn blue, archer, 8, (200, 50), group=late, order=hold
  split late
  wait 1
  log "{{spawned}}"
  spawn blue, archer, 3, (200, 60), group=late, order=hold
  merge late
  wait 1
  log "{{spawned}}"
end
on spawn
  spawned += 1
end)",
                  {}, "rules = 2");
  EXPECT_THAT(mission.Run(25).notes, ElementsAre("8", "11"));
}

TEST(Triggers, EachAgentsSpawnDamageDeathAndDespawnFireOnce) {
  EXPECT_THAT(
      PlayBothWays(R"(
group late
var spawned = 0
var damage = 0
var killed = 0
var gone = 0
on start
  spawn blue, archer, 7, (200, 50), group=late, order=hold
  wait 1
  hurt late, 10
  hurt guards, 1
  wait 1
  hurt late
  wait 4
  log "{{spawned}} {{damage}} {{killed}} {{gone}}"
end
on spawn group=late
  spawned += 1
end
on damage team=blue, unit=archer
  damage += amount
end
on kill team=blue
  killed += 1
end
once kill
  log "{{unit}} of {{player}} by {{by_player}} at <<floor(x(position(agent)) / 50 + 0.5)>>"
end
on despawn group=late
  gone += 1
end)",
                   65)
          .notes,
      ElementsAre("archer of blue-1 by none at 4", "7 490 7 7"));  // An archer has 70 health.
}

TEST(Triggers, AKillNamesThePlayerResponsible) {
  EXPECT_THAT(PlayBothWays(R"(
on start
  spawn blue, archer, 1, (24, 50)
  attack guards
end
on kill team=blue
  log "{{by_player}} {{by_team}} <<count(by)>>"
end)",
                           100)
                  .notes,
              ElementsAre("red-1 red 1"));
}

TEST(Triggers, AnAreaIsEnteredCapturedAndLeft) {
  EXPECT_THAT(PlayBothWays(R"(
on start
  move guards, centre(hill)
end
on enter hill
  log "enter {{team}} <<count(agent)>>"
end
on capture_start hill
  log "taking <<owner(hill)>>"
  wait 1.5
  log "still <<owner(hill)>>"
end
on capture hill
  log "taken <<owner(hill)>>"
  move guards, (20, 50)
end
on exit hill
  log "exit <<count(red, hill)>>"
end)",
                           200)
                  .notes,
              ElementsAre("enter red 1", "taking blue", "still blue", "taken red", "exit 0"));
}

TEST(Triggers, ACaptureStopsWhenTheTakersAreGone) {
  EXPECT_THAT(PlayBothWays(R"(
group raiders
on start
  spawn red, spearman, 3, centre(hill), group=raiders, order=hold
  wait 1
  hurt raiders
end
on capture_stop
  log "{{area}} {{team}} <<owner(area)>>"
end
on capture
  log "taken"
end)",
                           50)
                  .notes,
              ElementsAre("hill red blue"));
}

TEST(Triggers, PlayersAndSourcesAreHeardOf) {
  Mission mission(R"(
on join
  log "{{name}} joins {{team}}"
  push hero(red-1), dash, (15, 5)
end
on leave player=blue-1
  log "{{name}} leaves"
end
on source_end dash
  log "<<agent == hero(red-1)>>"
end)");
  mission.restores = true;
  mission.Step({JoinCommand(1, "Zoë")});
  mission.Run(20).Step({LeaveCommand(1), LeaveCommand(0)});
  EXPECT_THAT(mission.Run(2).notes, ElementsAre("Zoë joins blue", "true", "Zoë leaves"));
}

TEST(Commands, ActOnTheBattleAndEndIt) {
  const Mission mission = PlayBothWays(R"(
block nag
  wait 1
  log "nag"
end
on start
  start nag
  cancel nag
  open door
  buff guards, inspired
  formation guards, wedge
  hurt blue, 50
  wait 1
  heal blue, 20
  wait 1
  log "<<is_open(door)>> <<health(blue)>>"
  win blue
end)",
                                       21);
  EXPECT_THAT(mission.notes, ElementsAre("true 200"));
  EXPECT_EQ(mission.battle->Get<Buffs>().pool.size(), 10);
  EXPECT_EQ(mission.battle->Get<Squads>().squads[0].formation, Formation::kWedge);
  EXPECT_EQ(mission.battle->Get<Match>().status[0].ending, Ending::kScript);
  EXPECT_EQ(mission.battle->Get<Match>().status[0].winner.index, 1);
}

TEST(Commands, SquadsKeepTheirPlacesUnlessTheyGather) {
  for (const bool gather : {false, true}) {
    Mission mission(std::string("on start\nspawn red, archer, 1, (20, 70), group=guards\n") +
                    "move guards, (60, 60), gather=" + (gather ? "true" : "false") + "\nend");
    const Vec2 goal = mission.Run(1).battle->Get<Squads>().squads[0].order.point;
    EXPECT_LT(Distance(goal, Point(60, gather ? 60 : 50)), 1);
  }
}

TEST(Commands, ASpawnPastTheReserveWarnsAndGoesOn) {
  Mission mission("on start\nspawn red, archer, 110, (60, 50)\nlog 'on'\nend");
  EXPECT_THAT(mission.Run(1).faults, ElementsAre(HasSubstr("raise the scenario's reserve")));
  EXPECT_THAT(mission.notes, ElementsAre("on"));
}

TEST(Triggers, ARoutAndARallyReachTheScript) {
  Mission mission(R"(
on start
  log "<<morale(blue)>> <<routing(blue)>> <<broken(blue)>>"
end
on rout team=blue
  log "rout <<unit>> <<routing(blue)>> <<broken(blue)>>"
end
on rally
  log "rally <<team>> <<routing(blue)>>"
end
)");
  mission.Run(2);
  mission.battle->Edit<Squads>().squads[1].morale = 5_fx;
  EXPECT_EQ(mission.Run(300).notes, (Lines{"100 0 false", "rout archer 5 true", "rally blue 0"}));
}

}  // namespace
}  // namespace phalanx
