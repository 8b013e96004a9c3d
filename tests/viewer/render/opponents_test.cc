#include "local/opponents.h"

#include <gmock/gmock.h>

#include <thread>

#include "launch/scenario.h"
#include "sim/agents/squads.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"
#include "viewer/play/session.h"

namespace phalanx::viewer {
namespace {

using testing::Each;
using testing::ElementsAre;

// Left to themselves, all stand still.
constexpr const char* kTwoAgainstOne = R"(
slot = [{ name = "red-1", team = "red" }, { name = "red-2", team = "red" }, { name = "blue-1", team = "blue" }]
army = [{ team = "red", slot = "red-1", unit = "swordsman", count = 9, at = [20, 30], order = "hold" },
        { team = "red", slot = "red-2", unit = "swordsman", count = 9, at = [20, 60], order = "hold" },
        { team = "blue", unit = "swordsman", count = 30, at = [280, 50], order = "stop" }]
map = { size = [300, 100] }
)";

class Opponents : public testing::Test {
 protected:
  std::string Scenario(const std::string& head) const {
    folder_.Write("s.script", "on start\n  objective \"Win\"\nend\n");
    return folder_.Write("s.toml", head + kTwoAgainstOne);
  }

  // Whether each slot has a commander.
  std::vector<bool> Commanded(const std::string& head, std::optional<uint8_t> player) const {
    const auto pack =
        WithStandardOpponents(LoadScenario({Scenario(head)}, registry_).value(), player);
    std::vector<bool> commanded;
    for (const Slot& slot : pack->slots) commanded.push_back(static_cast<bool>(slot.commander));
    return commanded;
  }

  // Plays a local match until `done`, which is asked of the player's own world.
  bool Play(const std::string& opponent, const std::function<bool(const World&)>& done) const {
    const auto session =
        OpenSession({.source = Scenario("rules = 2"), .opponent = opponent}, registry_, {}).value();
    for (int frame = 0; frame < 3000 && session->Update(0.01).ok(); ++frame) {
      if (session->world() != nullptr && done(*session->world())) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
  }

  ScratchFolder folder_;
  const Registry registry_ = StandardRegistry();
};

TEST_F(Opponents, OnlyTheOtherTeamsGetTheCommander) {
  EXPECT_THAT(Commanded("rules = 2", 0), ElementsAre(false, false, true));
  EXPECT_THAT(Commanded("rules = 2", 2), ElementsAre(true, true, false));
  EXPECT_THAT(Commanded("rules = 2", std::nullopt), Each(true));
}

TEST_F(Opponents, NobodyGetsItUnderRules1OrAScript) {
  EXPECT_THAT(Commanded("rules = 1", 0), Each(false));
  EXPECT_THAT(Commanded("rules = 2\nscript = 's.script'", 0), Each(false));
}

TEST_F(Opponents, ThePlayerTakesTheFirstSlotThatHasAHero) {
  const std::string source = folder_.Write("heroes.toml", R"(
slot = [{ name = "horde", team = "red" }, { name = "blue-1", team = "blue", hero = "hero" }]
army = [{ team = "red", unit = "swordsman", count = 9, at = [20, 30], order = "hold" }]
map = { size = [300, 100] }
)");
  const auto session = OpenSession({.source = source}, registry_, {}).value();
  for (int frame = 0; frame < 3000 && !session->status().slot; ++frame)
    ASSERT_TRUE(session->Update(0.01).ok());
  EXPECT_EQ(session->status().slot, 1);
  EXPECT_EQ(DefaultSlot(*LoadScenario({Scenario("")}, registry_).value()), 0);
}

TEST_F(Opponents, TheCommanderGivesOrdersWithNoBotInItsSlot) {
  EXPECT_TRUE(Play("commander", [](const World& world) {
    const auto& seats = world.Get<Match>().seats;
    return seats[1].joined && !seats[2].joined &&
           world.Get<Squads>().squads[2].order.kind != OrderKind::kStop;
  }));
}

TEST_F(Opponents, ABotTakesTheSlotIfAskedFor) {
  EXPECT_TRUE(Play("bot", [](const World& world) { return world.Get<Match>().seats[2].joined; }));
}

}  // namespace
}  // namespace phalanx::viewer
