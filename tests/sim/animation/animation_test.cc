#include "sim/animation/montage.h"
#include "sim/animation/pose.h"
#include "sim/animation/render_inputs.h"
#include "sim/core/match_state.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kActor = R"(
[map]
size = [400, 100]
[[slot]]
team = "red"
hero = "actor"
at = [200, 50]
[units.actor]
animations = "actor"
speed = 4
acceleration = 1000
turn_rate = 90
jump_speed = 5
[clips.beats]
seconds = 0.7
notifies = [{ kind = "footstep", at = 0 }, { kind = "hit", at = 0.31 }, { kind = "release", at = 0.7 }]
windows = [{ name = "guard", start = 0.32, end = 0.33 }]
[animations.actor]
idle = ["idle"]
move = ["run"]
fall = ["fall"]
death = ["death_back"]
other = ["beats", { clip = "beats", start_frame = 6, end_frame = 12, length = 1 }]
move_speed = 2
)";

// A steered hero in row 0, and a bystander.
class Actor : public Battle {
 public:
  explicit Actor(int rate = 30, const std::string& settings = "")
      : Battle("tick_rate = " + std::to_string(rate) + kActor + settings +
               ArmyOf("red", "actor", 1, 5, 5, "order = 'hold'")) {
    Do(JoinCommand(0, ""));
  }

  static constexpr uint32_t kRow = 1;

  bool Play(MontageRequest request) {
    return PlayMontage(Get<AnimationSets>().Of(Get<Agents>().unit[kRow]), tick(), kRow, request,
                       Edit<Animations>());
  }
  Locomotion gait() const { return Get<Animations>().locomotion.At(kRow); }
  Category Doing() const { return Get<Animations>().StateOf(kRow); }

  std::vector<NotifyKind> Listen(int ticks, bool reloading = false) {
    std::vector<NotifyKind> heard;
    for (int i = 0; i < ticks; ++i) {
      Advance();
      for (const Notify& notify : EventsOf<Notify>()) heard.push_back(notify.kind);
      if (reloading && i % 7 == 0) Reload();
    }
    return heard;
  }
};

TEST(AnimationErrors, NameTheirPlaceAndCause) {
  const auto errors = [](const std::string& file, const std::string& text) {
    return BakeErrors("content = ['mod']\n[map]\nsize = [9, 9]" + ArmyOf("red", "archer", 1, 5, 5),
                      {{"mod/" + file, text}});
  };
  EXPECT_THAT(errors("animations.toml", "[a]\nidle = ['run', 'run', 'run', 'run', 'run', 'run']"),
              testing::ContainsRegex("animations.toml:2: idle .*5"));
  EXPECT_THAT(errors("animations.toml", "[a]\nmove = ['rnu']"),
              testing::ContainsRegex("animations.toml:2: .*rnu.*run"));
  EXPECT_THAT(errors("animations.toml", "[a]\nmove = [{ clip = 'run', end_frame = 99 }]"),
              HasSubstr("animations.toml:2: end_frame is past the end"));
  EXPECT_THAT(errors("clips.toml", "[c]\nseconds = 0"), HasSubstr("clips.toml:2: seconds"));
  EXPECT_THAT(errors("clips.toml", "[c]\nseconds = 1\nnotifies = [['hit', 2]]"),
              HasSubstr("clips.toml:3: at is past the end"));
  EXPECT_THAT(errors("animations.toml", "[spearman]\nattack = ['run']"),
              HasSubstr("hit notify that the clip 'run' does not have"));
}

TEST(AnimationSets, EqualSetsAreStoredOnceAndTheirUnitsStillDrawApart) {
  const Battle battle(
      "[map]\nsize = [9, 9]\n[animations.a]\nidle = ['idle']\n[animations.b]\nidle = ['idle']\n"
      "[units.a]\nanimations = 'a'\n[units.b]\nanimations = 'b'\n" +
      ArmyOf("red", "a", 1, 5, 5));
  const Pack& pack = battle.pack();
  const AnimationSets& sets = battle.Get<AnimationSets>();
  EXPECT_EQ(&sets.Of(pack.Find(pack.units, "a")), &sets.Of(pack.Find(pack.units, "b")));
  EXPECT_EQ(sets.CrcOf(pack.Find(pack.units, "b")), Crc32("units/b"));
}

TEST(Picks, FollowThePublishedVectorsAndAreUniform) {
  AnimationSets::Set set;
  set.settings.slots[static_cast<size_t>(Category::kAttack)].count = 5;
  RandomStream stream = RandomStream::FromSeed(0);
  for (const uint32_t percent : {22U, 88U, 7U, 93U}) {
    EXPECT_EQ(PickSlot(set, Category::kAttack, stream),
              SlotNumber(Category::kAttack, percent / 20));
  }
  std::map<uint8_t, int> counts;
  for (uint32_t agent = 0; agent < 50'000; ++agent) {
    stream = RandomStream::ForAgent(1, agent, 2);
    ++counts[PickSlot(set, Category::kAttack, stream)];
  }
  ASSERT_EQ(counts.size(), 5U);
  for (const auto& [slot, count] : counts) EXPECT_NEAR(count, 10'000, 360);  // Four deviations.
}

TEST(Montages, AnEmptyCategoryPicksNothingAndDrawsNothing) {
  Actor actor;
  const uint32_t stream = actor.Get<Animations>().stream[Actor::kRow].state;
  EXPECT_FALSE(actor.Play({Category::kHit}));
  EXPECT_EQ(actor.Get<Animations>().stream[Actor::kRow].state, stream);
  EXPECT_EQ(actor.Doing(), Category::kIdle);
}

TEST(Montages, EachNotifyFiresOncePerPassAtAnyRateAcrossLoopsAndRestores) {
  using enum NotifyKind;
  const std::vector<NotifyKind> pass = {kFootstep, kHit, kWindowStart, kWindowEnd, kRelease};
  for (const int rate : {10, 30, 120}) {
    for (const double play_rate : {0.1, 0.37, 1.0, 3.3, 10.0}) {
      SCOPED_TRACE(std::to_string(play_rate) + " at " + std::to_string(rate));
      Actor actor(rate);
      const double ticks_a_pass = 0.7 / play_rate * rate;
      actor.Play({Category::kOther, 0, Metres(play_rate)});
      std::vector<NotifyKind> once = pass;
      once.push_back(kEnd);
      EXPECT_EQ(actor.Listen(static_cast<int>(ticks_a_pass * 1.2) + 2, true), once);

      actor.Play({Category::kOther, 0, Metres(play_rate), true});
      const int ticks = static_cast<int>(ticks_a_pass * 3.2) + 1;
      const std::vector<NotifyKind> heard = actor.Listen(ticks, true);
      size_t due = 0;
      for (int loop = 0; loop < 9; ++loop) {
        for (const double at : {0.0, 0.31, 0.32, 0.33, 0.7})
          due += loop + at / 0.7 <= ticks / ticks_a_pass ? 1 : 0;
      }
      ASSERT_EQ(heard.size(), due);
      for (size_t i = 0; i < heard.size(); ++i) ASSERT_EQ(heard[i], pass[i % pass.size()]);
    }
  }
}

TEST(Montages, ASlotStretchesItsFramesAndTheirNotifiesOverItsLength) {
  Actor actor(100);
  actor.Play({Category::kOther, 1});  // 0.2 s to 0.4 s of the clip, so its hit is 55% through.
  EXPECT_THAT(actor.Listen(54), ElementsAre());
  EXPECT_THAT(actor.Listen(2), ElementsAre(NotifyKind::kHit));
}

TEST(Montages, NothingInterruptsADeath) {
  Actor actor;
  actor.Play({Category::kDeath});
  actor.Run(2);
  EXPECT_FALSE(actor.Play({Category::kOther}));
  EXPECT_EQ(actor.Doing(), Category::kDeath);
}

TEST(Locomotion, TheBlendFollowsTheSpeedAtTheBlendSpeed) {
  Actor actor;
  actor.Do(InputCommand(0, {Point(0.25, 0)}));
  actor.Advance();
  EXPECT_NEAR(actor.gait().blend, 65536 * 6.0 / 30, 2);
  actor.Run(1);
  EXPECT_NEAR(actor.gait().blend, 65536 / 2.0, 2);
  actor.Do(InputCommand(0, {Point(1, 0)}));
  actor.Run(1);
  EXPECT_EQ(actor.Doing(), Category::kMove);
  EXPECT_EQ(actor.gait().move_rate, 2 * Montage::kRateOne);
  EXPECT_EQ(actor.Listen(240).size(), 40U) << "two steps in each 0.4 s";
}

TEST(Locomotion, BackingUpPlaysTheMoveClipBackwardsIfTheSetAllows) {
  for (const bool can_reverse : {true, false}) {
    Actor actor(30, can_reverse ? "" : "move_can_reverse = false");
    actor.Do(InputCommand(0, {Point(-0.5, 0)}));
    actor.Run(0.2);
    EXPECT_EQ(actor.gait().move_rate, can_reverse ? -Montage::kRateOne : Montage::kRateOne);
    size_t steps = 0;
    for (int tick = 0; tick < 240; ++tick) {
      actor.Edit<Intents>().yaw[Actor::kRow] = {};
      steps += actor.Listen(1).size();
    }
    EXPECT_EQ(steps, 20U);
  }
}

TEST(Locomotion, TurningCountsAsSpeedByItsWeight) {
  Actor actor(30, "angular_speed_weight = 1");
  actor.Edit<Intents>().yaw[Actor::kRow] = Angle::FromDegrees(170_fx);
  actor.Run(1);
  EXPECT_NEAR(actor.gait().blend / 65536.0, 1.5708 / 2, 0.005);
}

TEST(Locomotion, TheFallClipWaitsForItsDelayAndEndsOnLanding) {
  Actor actor(30, "falling_delay = 0.3");
  actor.Do(InputCommand(0, {.buttons = HeroInput::kJump}));
  EXPECT_NEAR(actor.RunUntil([&] { return actor.Doing() == Category::kFall; }, 2), 0.3, 0.01);
  actor.RunUntil([&] { return actor.Doing() != Category::kFall; }, 2);
  EXPECT_EQ(actor.At(Actor::kRow).z, 0_fx);
  EXPECT_NEAR((actor.tick().count - 1) / 30.0, 2 * 5 / 9.81, 0.04);
}

TEST(RenderInputs, GlowDecaysAndElementsFollowTheirTargets) {
  for (const int rate : {10, 120}) {
    Actor actor(rate);
    RenderInputs& inputs = actor.Edit<RenderInputs>();
    inputs.glow[0] = 255;
    inputs.element[0] = {0, 255, 7};
    inputs.element_target[0] = {255, 0, 7};
    actor.Run(0.2);
    EXPECT_NEAR(inputs.glow[0], 85, 1);
    EXPECT_NEAR(inputs.element[0][0], 102, 1);
    EXPECT_NEAR(inputs.element[0][1], 153, 1);
    actor.Run(0.4);
    EXPECT_EQ(inputs.glow[0], 0);
    EXPECT_THAT(inputs.element[0], ElementsAre(255, 0, 7));
  }
}

// What one clip adds to a pose.
struct Layer {
  double weight;
  PoseSlot slot;
};

std::vector<Layer> LayersOf(const Pose& pose) {
  const double first = pose.weights[0] / 255.0;
  const double second = pose.weights[1] / 255.0;
  return {{(1 - first) * (1 - second), pose.slots[0]},
          {first * (1 - second), pose.slots[1]},
          {second, pose.slots[2]}};
}

// The weight in `layers` of the same clip within `frames` of a slot's frame.
double WeightNear(const std::vector<Layer>& layers, const PoseSlot& slot, double frames) {
  double weight = 0;
  for (const Layer& layer : layers) {
    double apart = std::abs(Real(layer.slot.frame - slot.frame));
    if (slot.loop) apart = std::min(apart, Real(slot.end_frame) - slot.start_frame - apart);
    if (layer.slot.clip == slot.clip && apart <= frames) weight += layer.weight;
  }
  return weight;
}

TEST(Poses, NoLevelOfDetailJumpsInAWholeFight) {
  constexpr int kSamples = 4;  // A tick.
  // At most: a blend speed of 10, doubled at the middle level, plus the idle-move blend; and
  // rate 4.
  constexpr double kWeightStep = 30.0 / 30 / kSamples + 0.02;
  constexpr double kFrameStep = 4.0 / kSamples + 0.01;
  Battle battle(BakeStandard("skirmish", 120, {"slot.1.respawn=4"}));
  const Agents& agents = battle.Get<Agents>();
  const Animations& animations = battle.Get<Animations>();
  std::vector<std::array<std::vector<Layer>, 3>> last(battle.rows());
  int interruptions = 0;
  for (; !battle.ended(); battle.Advance()) {
    for (uint32_t row = 0; row < battle.rows(); ++row) {
      if (agents.life[row] == Life::kAbsent) {
        last[row] = {};
        continue;
      }
      const Transition& transition = animations.transition[row];
      interruptions += transition.from && transition.to && transition.from != transition.to ? 1 : 0;
      for (int sample = 0; sample < kSamples * 3; ++sample) {
        const int level = sample % 3;
        const std::vector<Layer> now = LayersOf(
            SamplePose(battle.Get<AnimationSets>(), agents.unit[row], animations.locomotion.At(row),
                       transition, battle.tick(), Fixed::Ratio(sample / 3, kSamples),
                       static_cast<Detail>(level + 1)));
        const std::vector<Layer> before = std::exchange(last[row][level], now);
        if (before.empty() ||
            (level == 0 && !transition.to && now[0].slot.clip != before[0].slot.clip))
          continue;
        if (level == 0 && transition.from != transition.to)
          continue;  // It changes clip in a blend.
        for (const Layer& layer : before) {
          if (WeightNear(now, layer.slot, kFrameStep) >= layer.weight - kWeightStep) continue;
          FAIL() << "agent " << row << " jumps at level " << level + 1 << " on tick "
                 << battle.tick().count;
        }
      }
    }
  }
  EXPECT_EQ(battle.Get<Match>().status[0].ending, Ending::kLastTeam);
  EXPECT_GT(interruptions, 100);
}

}  // namespace
}  // namespace phalanx
