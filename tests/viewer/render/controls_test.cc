#include "viewer/play/controls.h"

#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "launch/scenario.h"
#include "sim/agents/bodies.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"

namespace phalanx::viewer {
namespace {

using ::testing::ElementsAre;

// The swordsmen are squads 0 and 2, and the later one stands to the west.
constexpr const char* kParade = R"(
map = { size = [400, 100] }
army = [{ team = "red", unit = "swordsman", count = 20, at = [60, 30], order = "hold" },
        { team = "red", unit = "spearman", count = 4, at = [50, 20], order = "hold" },
        { team = "red", unit = "swordsman", count = 40, at = [40, 30], order = "hold" },
        { team = "blue", unit = "archer", count = 1, at = [390, 50], order = "hold" }]
)";

// A player of slot 0, whose orders are applied at once.
class ParadeSession final : public Session {
 public:
  ParadeSession(const Registry& registry, const std::string& rules, bool lockstep)
      : Session(registry),
        battle(LoadScenario({.name = ScratchFolder().Write("s.toml", kParade), .rules = rules},
                            registry)
                   .value(),
               registry, 1),
        lockstep_(lockstep) {
    Refresh();
  }

  absl::Status Update(double /*seconds*/) override { return absl::OkStatus(); }
  const Scene& Build(const SceneCamera& lens) override {
    return builder_.Build(battle, art_, 0_fx, {}, lens);
  }
  const Presentation& Present() override { return presentation_; }
  std::vector<InspectedPart> Inspect(uint32_t /*id*/) override { return {}; }
  const Art& art() const override { return art_; }
  const World* world() const override { return lockstep_ ? &battle : nullptr; }
  void Order(const Command& command) override {
    orders.push_back(command);
    battle.Advance({&command, 1});
    Refresh();
  }

  void Steer(const HeroInput& input) override { steering = input; }
  std::vector<Vec3> PreviewSkill(uint32_t skill, Vec2 /*aim*/) override {
    return std::vector<Vec3>(skill + 1);
  }
  void GiveHero() { status_.hero.emplace().steered = true; }

  World battle;
  HeroInput steering;
  std::vector<Command> orders;

 private:
  void Refresh() {
    status_ = {.slot = 0, .team = 0, .squads = SummariseSquads(battle.state(), 0, 0)};
    Build({});
  }

  bool lockstep_;
  Art art_;
  Presentation presentation_;
};

struct Parade {
  explicit Parade(const std::string& rules, bool lockstep = true)
      : session(registry, rules, lockstep) {
    controls.selector.SelectUnit(session.status().squads[0].unit, false);
  }

  void PointAt(glm::vec2 ground, bool right_button) {
    const Input input{.mouse = *view.PixelOf({ground, 0}), .buttons = {false, right_button}};
    controls.Update(input, false, view, 0);
  }
  std::vector<uint16_t> Sizes() const {
    std::vector<uint16_t> sizes;
    for (const SquadSummary& squad : session.status().squads) sizes.push_back(squad.alive);
    return sizes;
  }

  const Registry registry = StandardRegistry();
  ParadeSession session;
  Controls controls{session};
  View view{{50, 20, 80}, {50, 40, 0}, 45, {1280, 720}};
};

float Metres(const Command& command, size_t argument) {
  return ToFloat(Fixed{command.argument(argument)});
}

TEST(HeroControls, UFacesTheMouseWithNoSquadSelected) {
  Parade parade("2");
  parade.session.GiveHero();
  Controls controls(parade.session);
  for (const bool faces : {true, false}) {
    controls.Press('U');
    controls.Update({}, false, parade.view, 0);
    EXPECT_EQ(parade.session.steering.face_aim, faces);
  }
}

TEST(HeroControls, TheShiftKeyShowsASkillsPathInPlaceOfUsingIt) {
  Parade parade("2");
  parade.session.GiveHero();
  const size_t rings = parade.controls.Marks().size();
  parade.controls.Press('3');
  parade.controls.Update({.held = {key::kLeftShift, '3'}}, false, parade.view, 0);
  EXPECT_EQ(parade.session.steering.buttons, 0);
  EXPECT_EQ(parade.controls.Marks().size(), rings + 3);

  // A click with Shift, long ago, does not count.
  parade.controls.Press('3');
  parade.controls.Update({.shift = true, .held = {'3'}}, false, parade.view, 0);
  EXPECT_EQ(parade.session.steering.buttons, HeroInput::SkillButton(2));
  EXPECT_EQ(parade.controls.Marks().size(), rings);
}

TEST(SquadControls, ARightDragPreviewsThePlacesThatTheSquadsThenTake) {
  for (const bool lockstep : {true, false}) {
    Parade parade("2", lockstep);
    const size_t rings = parade.controls.Marks().size();
    parade.PointAt({35, 45}, true);
    parade.PointAt({66, 45}, true);
    const std::vector<Particle> marks = parade.controls.Marks();
    ASSERT_EQ(marks.size(), rings + 60);
    EXPECT_TRUE(parade.session.orders.empty());

    // The western squad has two thirds of the men, and so of the line.
    parade.PointAt({66, 45}, false);
    const std::vector<Command>& orders = parade.session.orders;
    ASSERT_EQ(orders.size(), 2);
    EXPECT_EQ(orders[0].arguments[0], 2);
    EXPECT_NEAR(Metres(orders[0], 3), 35, 0.1);
    EXPECT_NEAR(Metres(orders[0], 5), 35 + 31 * 2.0 / 3, 0.1);
    EXPECT_EQ(orders[1].argument(3), orders[0].argument(5));
    EXPECT_NEAR(Metres(orders[1], 5), 66, 0.1);
    EXPECT_NEAR(Metres(orders[1], 6), 45, 0.1);

    for (int tick = 0; tick < 600; ++tick) parade.session.battle.Advance();
    for (const Particle& place : std::span(marks).subspan(rings)) {
      const auto stands_there = [&](Vec2 at) {
        return glm::distance(glm::vec2(place.position), {ToFloat(at.x), ToFloat(at.y)}) < 0.4F;
      };
      EXPECT_TRUE(std::ranges::any_of(parade.session.battle.Get<Bodies>().position, stands_there))
          << place.position.x << ", " << place.position.y;
    }
  }
}

TEST(SquadControls, AStreamedClientPreviewsALooseSquadAsALockstepOneDoes) {
  const auto preview = [](bool lockstep) {
    Parade parade("2", lockstep);
    parade.session.Order(FormationCommand(0, {0, 3}, Formation::kLoose));
    const size_t rings = parade.controls.Marks().size();
    parade.PointAt({35, 45}, true);
    parade.PointAt({66, 45}, true);
    std::vector<float> eastings;
    for (const Particle& place : parade.controls.Marks()) eastings.push_back(place.position.x);
    return std::vector(eastings.begin() + static_cast<ptrdiff_t>(rings), eastings.end());
  };
  EXPECT_THAT(preview(false), testing::Pointwise(testing::FloatNear(0.01F), preview(true)));
}

TEST(SquadControls, ARightClickThatSlipsIsStillAMove) {
  Parade parade("2");
  parade.PointAt({50, 50}, true);
  parade.PointAt({50.5, 50}, false);
  ASSERT_EQ(parade.session.orders.size(), 2);
  EXPECT_TRUE(Is(parade.session.orders[0], CommandCode::kMove));
}

TEST(SquadControls, AClickOnABannerSelectsItsSquad) {
  Parade parade("2");
  parade.controls.selector.banners = {
      {.banner = {.squad = 1}, .foot = {100, 100}, .is_full = true}};
  for (const bool down : {true, false})
    parade.controls.Update({.mouse = {100, 70}, .buttons = {down}}, false, parade.view, 0);
  EXPECT_TRUE(parade.controls.selector.IsSelected(1));
  EXPECT_FALSE(parade.controls.selector.IsSelected(0));
}

TEST(SquadControls, FallBackAndPatrolGoToTheMouse) {
  for (const auto& [key, code] :
       {std::pair('R', CommandCode::kFallBack), std::pair('P', CommandCode::kPatrol)}) {
    Parade parade("2");
    parade.controls.selector.SelectUnit(parade.session.status().squads[1].unit, false);
    parade.controls.Press(key);
    parade.PointAt({70, 50}, false);
    ASSERT_EQ(parade.session.orders.size(), 1);
    EXPECT_TRUE(Is(parade.session.orders[0], code));
    EXPECT_NEAR(Metres(parade.session.orders[0], 3), 70, 0.1);
    EXPECT_NEAR(Metres(parade.session.orders[0], 4), 50, 0.1);
  }
}

TEST(SquadControls, EachStanceHasAKeyThatSetsItForTheSelection) {
  Parade parade("2");
  for (const auto& [key, stance] :
       {std::pair('L', ShownStance::kHoldFire), std::pair('K', ShownStance::kDefensive),
        std::pair('J', ShownStance::kAggressive)}) {
    parade.controls.Press(key);
    std::vector<ShownStance> stances;
    for (const SquadSummary& squad : parade.session.status().squads)
      stances.push_back(squad.status.stance);
    EXPECT_THAT(stances, ElementsAre(stance, ShownStance::kDefensive, stance));
  }
}

TEST(SquadControls, MergeUndoesSplit) {
  for (const bool lockstep : {true, false}) {
    Parade parade("2", lockstep);
    const uint16_t swordsman = parade.session.status().squads[0].unit;
    parade.controls.Press('Z');
    EXPECT_THAT(parade.Sizes(), ElementsAre(10, 4, 20, 10, 20));
    parade.controls.selector.SelectUnit(swordsman, false);
    parade.controls.Press('M');
    EXPECT_THAT(parade.Sizes(), ElementsAre(20, 4, 40));
  }
}

TEST(SquadControls, UnderRules1TheNewOrdersOnlySayWhyNot) {
  Parade parade("1");
  for (const char key : {'R', 'P', 'Z', 'M', 'J'}) {
    parade.controls.Press(key);
    parade.PointAt({50, 50}, false);
    EXPECT_THAT(parade.session.TakeNotices(), ElementsAre(testing::HasSubstr("rules = 2")));
  }
  EXPECT_TRUE(parade.session.orders.empty());
  // The right button still gives a move as it goes down.
  parade.PointAt({35, 45}, true);
  EXPECT_EQ(parade.session.orders.size(), 2);
  parade.PointAt({65, 45}, false);
  EXPECT_EQ(parade.session.orders.size(), 2);
  EXPECT_EQ(parade.session.TakeNotices().size(), 1);
}

}  // namespace
}  // namespace phalanx::viewer
