#include <set>

#include "sim/agents/squads.h"
#include "sim/animation/animation.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/buffs.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/core/match_state.h"
#include "sim/root_motion/source_pool.h"
#include "sim/vision/vision.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

// A post has no tree and no attributes, and acts only when a test makes it. Its blow lands after
// 0.35 s, and its spell after 0.7 s.
const Files kRules = {
    {"a/animations.toml",
     "[post]\nattack = ['thrust']\nother = ['cast']\nhit = ['hit_front']\ndeath = ['death_back']"},
    {"a/units.csv",
     "id,animations,resource,skills\npost,post,100,poke spell\nother,post,0,poke spell"},
    {"a/skills.csv", "id,range,montage,effects\npoke,2,attack,poke\nspell,60,other,spell"},
    {"a/effects.csv", "id,on,damage\npoke,hit,10\nspell,release,0"},
    {"a/trees/walk.xml", "<root><BehaviorTree ID='walk'><March/></BehaviorTree></root>"},
    {"b/clips.toml", "[unused]\nseconds = 1"}};

std::string Post(const std::string& team, double x, double y, const std::string& unit = "post",
                 const std::string& more = "") {
  return ArmyOf(team, unit, 1, x, y, "order = 'hold'\n" + more);
}

// Red at (100, 100) and blue 2 m east, face to face.
const std::string kPair = Post("red", 100, 100) + Post("blue", 102, 100, "other", "facing = 180");

class Fight : public Battle {
 public:
  // `changes` is a mod's files, by table.
  explicit Fight(const std::string& armies, const Files& changes = {},
                 const std::string& settings = "")
      : Battle(BakeWith(armies, changes, settings)) {}

  void Use(uint32_t row, uint32_t slot, uint32_t target) {
    Edit<SkillQueue>().Enqueue(
        {row, IdOf(target), {}, state().clock().After(SkillQueue::kPatience), slot});
  }
  void Cast(uint32_t row, uint32_t target) {
    Use(row, 1, target);
    Run(1.3);
  }
  uint8_t StatusOf(uint32_t row) const { return Get<Agents>().status[row]; }
  double PointsOf(uint32_t row, Attribute attribute) const {
    return Real(
        Get<Buffs>().PointsOf(pack(), Get<Agents>(), AuthorOf(Get<Agents>(), row), attribute));
  }

 private:
  // The rules above go in one mod, so that the changes can override them from a second.
  static Pack BakeWith(const std::string& armies, const Files& changes,
                       const std::string& settings) {
    Files files = kRules;
    for (const auto& [name, text] : changes) files["b/" + name + ".toml"] = text;
    return Bake(settings + "\ncontent = ['a', 'b']\n[map]\nsize = [200, 200]\n" + armies, files);
  }
};

TEST(Skills, DamageLandsOnTheNotifyAndTheVictimFlinches) {
  Fight fight(kPair, {}, "tick_rate = 20");
  fight.Use(0, 0, 1);
  EXPECT_NEAR(fight.RunUntil([&] { return fight.HealthOf(1) < 100; }, 2), 0.05 + 0.35, 0.001);
  EXPECT_NEAR(fight.HealthOf(1), 90, 0.01);
  EXPECT_EQ(fight.Get<Animations>().StateOf(1), Category::kHit);
  EXPECT_EQ(fight.Get<RenderInputs>().glow[1], 255);
}

TEST(Skills, ABlowMissesOneWhoHasLeftItsReachOrIsBehind) {
  for (const Vec2 moved : {Point(104, 100), Point(98, 100)}) {
    Fight fight(kPair, {{"units", "[post]\nturn_rate = 1"}});
    fight.Use(0, 0, 1);
    fight.Advance();
    fight.Edit<Bodies>().position[1] = moved;
    fight.Run(1);
    EXPECT_EQ(fight.HealthOf(1), 100);
  }
}

TEST(Skills, AHitCancelsOnlyAnInterruptibleSkill) {
  for (const std::string interruptible : {"true", "false"}) {
    Fight fight(kPair, {{"skills", "[spell]\ninterruptible = " + interruptible},
                        {"effects", "[spell]\ndamage = 5"}});
    fight.Use(1, 0, 0);
    fight.Cast(0, 1);
    EXPECT_NEAR(fight.HealthOf(1), interruptible == "true" ? 100 : 95, 0.01);
  }
}

TEST(Skills, ARequestWaitsBrieflyForItsCooldownAndItsCost) {
  Fight fight(kPair, {{"skills", "[poke]\ncooldown = 2\ncost = 45"},
                      {"units", "[post]\nregeneration = 1"}});
  const auto health_after_pressing = [&](double seconds) {
    fight.Use(0, 0, 1);
    fight.Run(seconds);
    return std::lround(fight.HealthOf(1));
  };
  EXPECT_EQ(health_after_pressing(1), 90);
  EXPECT_EQ(health_after_pressing(0.8), 90) << "too early to be kept";
  EXPECT_EQ(health_after_pressing(4), 80) << "kept until the cooldown ended";
  EXPECT_EQ(health_after_pressing(31), 80) << "about 16 resource";
  EXPECT_EQ(health_after_pressing(1), 70);
}

TEST(Skills, AUnitWithNoClipForASkillUsesItAtOnce) {
  Fight fight(
      kPair, {{"animations", "[bare]\nidle = ['idle']"}, {"units", "[post]\nanimations = 'bare'"}});
  fight.Use(0, 0, 1);
  fight.Advance();
  EXPECT_NEAR(fight.HealthOf(1), 90, 0.01);
}

TEST(Damage, FollowsTheDocumentedFormula) {
  Fight fight(kPair,
              {{"units", "[post]\nstrength = 50\nluck = 100\n[other]\narmour = 40\nvitality = 20"},
               {"counters", "[c]\nattacker = 'post'\ndefender = 'other'\nfactor = 1.2"}});
  fight.Use(0, 0, 1);
  fight.Run(1);
  EXPECT_NEAR(100 - fight.HealthOf(1), 10 * 1.5 * 1.2 * 2 * 100 / 160, 0.01);
}

TEST(Damage, AgilityDodgesItsShareOfBlows) {
  Fight fight(
      kPair,
      {{"units", "[other]\nagility = 60\nhealth = 10000"}, {"skills", "[poke]\nplay_rate = 10"}},
      "tick_rate = 10");
  for (int i = 0; i < 1000; ++i) {
    fight.Use(0, 0, 1);
    fight.Run(0.2);
  }
  EXPECT_NEAR(fight.HealthOf(1), 3000, 580);  // Four deviations.
}

TEST(Damage, AChargeAddsItsShareOfSpeed) {
  Fight fight(kPair, {{"effects", "[poke]\ncharge = 2"}, {"units", "[post]\nspeed = 4"}});
  fight.Edit<Bodies>().velocity[0] = Point(3, 0);
  fight.Use(0, 0, 1);
  fight.Run(1);
  EXPECT_NEAR(100 - fight.HealthOf(1), 10 * (1 + 2 * 0.75), 0.01);
}

TEST(Damage, TwoCanKillEachOtherOnOneTickAndThenFadeAndFreeTheirRows) {
  Fight fight(kPair, {{"effects", "[poke]\ndamage = 500"}});
  fight.Use(0, 0, 1);
  fight.Use(1, 0, 0);
  fight.RunUntil([&] { return fight.ended(); }, 1);
  EXPECT_EQ(fight.Get<Match>().status[0].ending, Ending::kNobodyLeft);
  EXPECT_EQ(fight.Get<Animations>().StateOf(0), Category::kDeath);
  fight.Run(2.5);
  EXPECT_NEAR(fight.Get<RenderInputs>().dissolve[0], 128, 2);
  fight.Run(1.5);
  EXPECT_EQ(fight.Get<Agents>().life[0], Life::kAbsent);
  EXPECT_FALSE(fight.Get<Agents>().squad[0]);
}

TEST(Effects, AnAreaReachesItsSideWithinItsRadiusAndABlastThrowsThem) {
  Fight fight(
      Post("red", 80, 100) + Post("blue", 100, 100) + Post("blue", 100, 102.9) +
          Post("blue", 100, 96.9) + Post("red", 101, 100),
      {{"effects", "[spell]\nto = 'around_target'\nradius = 3\ndamage = 5\nsource = 'blast'"}});
  fight.Cast(0, 1);
  for (const uint32_t row : {1U, 2U, 3U, 4U})
    EXPECT_NEAR(fight.HealthOf(row), row <= 2 ? 95 : 100, 0.01) << row;
  EXPECT_GT(fight.At(2).z, 0.5_fx);
  EXPECT_GT(fight.At(2).y, 105_fx);
}

TEST(Effects, HealingStopsAtFullHealth) {
  Fight fight(Post("red", 80, 100) + Post("red", 90, 100),
              {{"effects", "[spell]\nheal = 30"}, {"skills", "[spell]\naim = 'ally'"}});
  fight.Edit<Vitals>().health[1] = 50_fx;
  fight.Cast(0, 1);
  EXPECT_EQ(fight.HealthOf(1), 80);
  fight.Cast(0, 1);
  EXPECT_EQ(fight.HealthOf(1), 100);
}

Files Shooting(const std::string& speed) {
  return {{"effects", "[spell]\nto = 'self'\nprojectile = 'dart'"},
          {"projectiles", "[dart]\neffects = ['poke']\nspeed = " + speed}};
}

TEST(Projectiles, TakeTimeAndMissOneWhoStepsAside) {
  for (const bool dodges : {false, true}) {
    Fight fight(Post("red", 60, 100) + Post("blue", 100, 100), Shooting("20"));
    fight.Use(0, 1, 1);
    fight.RunUntil([&] { return !fight.Get<Projectiles>().in_flight.empty(); }, 2);
    EXPECT_NEAR(Real(fight.Get<Projectiles>().in_flight[0].After(1_fx, 9.81_fx).z), 1.4 + 9.81 / 2,
                0.01);
    fight.Reload();
    if (dodges) fight.Edit<Bodies>().position[1] = Point(100, 101);
    EXPECT_NEAR(fight.RunUntil([&] { return fight.Get<Projectiles>().in_flight.empty(); }, 5), 2,
                0.001);
    EXPECT_NEAR(fight.HealthOf(1), dodges ? 100 : 90, 0.01);
  }
}

TEST(Projectiles, AFlatShotHitsAWallThatAHighOneClears) {
  const std::string armies = Post("red", 60, 100) + Post("blue", 100, 100) +
                             "[[gate]]\nname = 'g'\nfrom = [80, 90]\nto = [81, 110]";
  for (const std::string speed : {"60", "20"}) {
    Fight fight(armies, Shooting(speed));
    fight.Cast(0, 1);
    fight.Run(3);
    EXPECT_NEAR(fight.HealthOf(1), speed == "60" ? 100 : 90, 0.01);
  }
}

Files Cursing(const std::string& buff) {
  return {{"effects", "[spell]\nbuff = 'curse'"}, {"buffs", "[curse]\n" + buff}};
}

TEST(Buffs, EachStackingRuleGivesItsTotal) {
  // Two casts 2 s apart, of 1 damage a second for 4 s.
  const std::pair<std::string, double> cases[] = {
      {"refresh", 6}, {"stack", 2 + 4 * 2}, {"extend", 8}, {"ignore", 4}};
  for (const auto& [stacking, total] : cases) {
    for (const std::string rate : {"10", "120"}) {
      Fight fight(kPair, Cursing("duration = 4\ndamage = 1\nstacking = '" + stacking + "'"),
                  "tick_rate = " + rate);
      fight.Cast(0, 1);
      fight.Run(0.7);
      fight.Cast(0, 1);
      fight.Run(10);
      EXPECT_EQ(100 - fight.HealthOf(1), total) << stacking << " at " << rate;
      EXPECT_EQ(fight.StatusOf(1), 0);
    }
  }
}

TEST(Buffs, IceSlowsAndFireAndPoisonBurnAndEachShows) {
  for (const std::string name : {"frozen", "burning", "poisoned"}) {
    Fight fight(kPair, {{"effects", "[spell]\nbuff = '" + name + "'"},
                        {"units", "[other]\ntree = 'soldier'\nspeed = 4\nskills = ['none']"}});
    fight.Do(MoveCommand(1, {1}, Point(190, 100)));
    fight.Edit<Bodies>().position[0] = Point(60, 100);
    fight.Cast(0, 1);
    fight.Run(1);
    const size_t element = name == "frozen" ? 0 : name == "burning" ? 1 : 2;
    for (size_t i = 0; i < 3; ++i)
      EXPECT_EQ(fight.Get<RenderInputs>().element[1][i], i == element ? 255 : 0);
    EXPECT_NEAR(Real(fight.Get<Bodies>().velocity[1].x), name == "frozen" ? 2 : 4, 0.01);
    EXPECT_EQ(fight.HealthOf(1) < 100, name != "frozen");
    fight.Run(7);
    EXPECT_EQ(fight.Get<RenderInputs>().element[1][element], 0);
  }
}

TEST(Buffs, OneCanTurnAUnitIntoAnotherForATime) {
  Fight fight(kPair, Cursing("duration = 3\nbecomes = 'hero'"));
  fight.Edit<Vitals>().health[1] = 50_fx;
  fight.Edit<Agents>().status[1] = status::kSteered;  // So that it does not fight as a hero.
  const auto unit = [&] {
    return fight.pack().Read(fight.pack().units[fight.Get<Agents>().unit[1]].name);
  };
  fight.Cast(0, 1);
  EXPECT_EQ(unit(), "hero");
  EXPECT_EQ(fight.HealthOf(1), Real(fight.pack().units[fight.Get<Agents>().unit[1]].health) / 2);
  fight.Reload();
  fight.Run(3);
  EXPECT_EQ(unit(), "other");
  EXPECT_EQ(fight.HealthOf(1), 50);
}

// Two familiars that do only as they are told (rows 0 and 1), a walking ally (2) and an enemy (3).
class Possession : public Fight {
 public:
  explicit Possession(const std::string& familiar = "")
      : Fight(Post("red", 100, 100, "familiar") + Post("red", 100, 102, "familiar") +
                  Post("red", 103, 100) + Post("blue", 104, 101.5, "other"),
              {{"units", "[familiar]\ntree = 'walk'\nregeneration = 0\n" + familiar +
                             "\n[post]\ntree = 'soldier'\nskills = ['none']"},
               {"effects", "[spell]\nto = 'around_target'\nradius = 9\ndamage = 5"}}) {}

  void Attach() {
    Use(0, 1, 2);
    RunUntil([this] { return IsAttached(); }, 2);
  }
  bool IsAttached() const { return Get<Buffs>().IsAttached(0); }
  bool IsClean() const { return Get<Buffs>().pool.empty() && (StatusOf(0) | StatusOf(2)) == 0; }
};

TEST(PossessionBuff, LastsTwentySecondsAndSpendsFiveResourceASecond) {
  Possession fight("resource = 150");
  fight.Attach();
  EXPECT_NEAR(fight.RunUntil([&] { return !fight.IsAttached(); }, 30), 20, 0.001);
  EXPECT_EQ(fight.Get<Vitals>().resource[0], 50_fx);
  EXPECT_TRUE(fight.IsClean());
}

TEST(PossessionBuff, EndsWhenTheResourceRunsOut) {
  Possession fight("resource = 15");
  fight.Attach();
  EXPECT_NEAR(fight.RunUntil([&] { return !fight.IsAttached(); }, 30), 3, 0.001);
  EXPECT_TRUE(fight.IsClean());
}

TEST(PossessionBuff, EndsOnTheTickThatTheHostDies) {
  Possession fight;
  fight.Attach();
  fight.Edit<Vitals>().health[2] = 1_fx;
  fight.Use(3, 1, 2);
  ASSERT_LT(fight.RunUntil([&] { return !fight.IsAlive(2); }, 2), 2);
  EXPECT_TRUE(fight.IsClean());
  EXPECT_TRUE(fight.IsAlive(0));
}

TEST(PossessionBuff, TheFamiliarIsInvulnerableTranslucentAndPushesNobody) {
  Possession fight;
  fight.Attach();
  const Vec3 host = fight.At(2);
  fight.Cast(3, 2);
  EXPECT_EQ(fight.HealthOf(0), 40);
  EXPECT_LT(fight.HealthOf(1), 40);
  EXPECT_EQ(fight.At(2), host);
  constexpr uint8_t kGhostly = status::kInvulnerable | status::kTranslucent | status::kNoCollision;
  EXPECT_EQ(fight.StatusOf(0) & kGhostly, kGhostly);
}

TEST(PossessionBuff, TheFamiliarIgnoresItsOrdersAndKeepsToItsHostOnEveryTick) {
  Possession fight;
  fight.Attach();
  fight.Do(MoveCommand(0, {0}, Point(10, 100)));
  fight.Do(MoveCommand(0, {2}, Point(130, 60)));
  for (int tick = 0; tick < 150; ++tick, fight.Advance()) {
    ASSERT_EQ(fight.At(0), fight.At(2));
    ASSERT_EQ(fight.YawOf(0), fight.YawOf(2));
  }
  EXPECT_GT(Distance(fight.At(2).xy(), Point(103, 100)), 10);
}

TEST(PossessionBuff, TheHostGainsATenthOfAllSixAttributes) {
  Possession fight(
      "strength = 10\nagility = 20\nvitality = 30\nintellect = 40\ndexterity = 50\nluck = 60");
  fight.Attach();
  for (int i = 0; i < 6; ++i)
    EXPECT_NEAR(fight.PointsOf(2, static_cast<Attribute>(i)), i + 1, 0.001);
}

TEST(PossessionBuff, CannotFormALoop) {
  Possession fight;
  fight.Use(1, 1, 0);
  fight.Cast(0, 1);
  ASSERT_EQ(fight.Get<Buffs>().pool.size(), 2U) << "one attachment, in two halves";
  EXPECT_NE(fight.StatusOf(0) & status::kNoCollision, fight.StatusOf(1) & status::kNoCollision);
}

TEST(Vision, HasARangeAndIsBlockedByWalls) {
  Fight fight(Post("red", 100, 100) + Post("blue", 150, 100) + Post("blue", 170, 100) +
                  Post("blue", 70, 100) +
                  "[[gate]]\nname = 'g'\nfrom = [80, 80]\nto = [81, 120]\nteam = 'red'",
              {}, "fog = true");
  EXPECT_TRUE(TeamSees(fight.state(), 0, 1));
  EXPECT_FALSE(TeamSees(fight.state(), 0, 2));
  EXPECT_FALSE(TeamSees(fight.state(), 0, 3));
  EXPECT_EQ(fight.Check(AttackCommand(0, {0}, {}, fight.IdOf(3))), Refusal::kHiddenTarget);
  fight.Do(GateCommand(0, 0, true));
  fight.Run(0.2);
  EXPECT_TRUE(TeamSees(fight.state(), 0, 3));
}

TEST(Vision, IsBlockedByAHillFromWhoseTopBothSidesAreSeen) {
  Pack pack = Fight(Post("red", 80, 100) + Post("blue", 120, 100) + Post("green", 100, 100), {},
                    "fog = true")
                  .pack();
  for (int cell = 0; cell < 200 * 200; ++cell)
    pack.heights.push_back(Fixed::Ratio(std::max(0, 12 - std::abs(cell % 200 - 102)), 2));
  const Battle battle(pack);
  EXPECT_FALSE(TeamSees(battle.state(), 0, 1));
  EXPECT_TRUE(TeamSees(battle.state(), 2, 0));
  EXPECT_TRUE(TeamSees(battle.state(), 2, 1));
}

const std::string kSeats =
    "[[slot]]\nteam = 'red'\nhero = 'hero'\nat = [50, 50]\nrespawn = 5\n[[slot]]\nteam = "
    "'red'\n[[slot]]\nteam = 'blue'\n";

TEST(Commands, AreRefusedWithTheirReasons) {
  const Fight fight(kSeats + kPair);
  const std::pair<Command, Refusal> cases[] = {
      {StopCommand(0, {0}), Refusal::kNone},
      {StopCommand(1, {0}), Refusal::kNotYours},
      {StopCommand(0, {0, 2}), Refusal::kNotYours},
      {StopCommand(9, {0}), Refusal::kUnknownSlot},
      {MoveCommand(0, {0}, Point(201, 5)), Refusal::kOutOfRange},
      {AttackCommand(0, {0}, {}, fight.IdOf(0)), Refusal::kNotAllowed},
      {InputCommand(0, {Point(1, 1)}), Refusal::kImpossibleSpeed},
      {InputCommand(1, {}), Refusal::kNoHero},
      {Command{.code = 999, .slot = 0}, Refusal::kUnknownCommand}};
  for (const auto& [command, refusal] : cases)
    EXPECT_EQ(NameOf(fight.Check(command)), NameOf(refusal));
}

TEST(Commands, ATeamLosesWhenAllItsSlotsHaveSurrendered) {
  Fight fight(kSeats + kPair);
  fight.Do(SurrenderCommand(0));
  EXPECT_FALSE(fight.ended());
  fight.Do(SurrenderCommand(1));
  EXPECT_EQ(fight.Get<Match>().status[0].winner.index, 1);
}

TEST(Heroes, DashLeapAndVaultByTheirSources) {
  const std::pair<uint8_t, double> cases[] = {
      {HeroInput::kDash, 7}, {HeroInput::SkillButton(1), 10}, {HeroInput::SkillButton(2), 4}};
  for (const auto& [button, metres] : cases) {
    Fight fight(kSeats + kPair);
    fight.Do(InputCommand(0, {.buttons = button, .aim = Point(0, 10)}));
    fight.RunUntil([&] { return fight.Get<Sources>().pool.empty(); }, 2);
    EXPECT_LT(Distance(fight.At(2), Point(50, 50 + metres, 0)), 0.005) << metres;
  }
}

TEST(Heroes, RespawnAfterTheirSlotsDelayWithANewId) {
  Fight fight(kSeats + kPair, {{"effects", "[spell]\ndamage = 9000"},
                               {"skills", "[spell]\nrange = 200"},
                               {"units", "[hero]\nagility = 0"}});
  fight.Do(JoinCommand(0, ""));
  const AgentId first = fight.IdOf(2);
  fight.Use(1, 1, 2);
  ASSERT_LT(fight.RunUntil([&] { return !fight.IsAlive(2); }, 2), 2);
  EXPECT_NEAR(fight.RunUntil([&] { return fight.IsAlive(2); }, 9), 5, 0.001);
  EXPECT_FALSE(fight.Get<Agents>().IsAlive(first));
  EXPECT_EQ(fight.Get<Match>().seats[0].hero, fight.IdOf(2));
  EXPECT_EQ(fight.Get<Animations>().StateOf(2), Category::kAppear);
  EXPECT_NE(fight.StatusOf(2) & status::kSteered, 0);
}

TEST(Heroes, OnAutoBattleUseTheSkillsThatNameATree) {
  Fight fight(kSeats + Post("red", 5, 5) +
              ArmyOf("blue", "post", 100, 68, 50, "order = 'hold'\nspacing = 4"));
  fight.Do(JoinCommand(0, ""));
  fight.Run(2);
  EXPECT_EQ(fight.At(101).xy(), Point(50, 50));
  fight.Do(AutoBattleCommand(0, true));
  std::set<std::string_view> used;
  for (int tick = 0; tick < 3600; ++tick, fight.Advance()) {
    if (const Ref<Skill> skill = fight.Get<Skills>().cast[101].skill)
      used.insert(fight.pack().Read(fight.pack().skills[skill].name));
  }
  EXPECT_THAT(used, testing::ElementsAre("cleave", "dash", "leap", "stomp", "war_cry"));
}

}  // namespace
}  // namespace phalanx
