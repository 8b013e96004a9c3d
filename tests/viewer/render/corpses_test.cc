// Bodies in replays. tests/host/corpses_test.cc has them in live matches.

#include <gmock/gmock.h>

#include <set>

#include "launch/scenario.h"
#include "replay/playback.h"
#include "replay/recorder.h"
#include "sim/combat/vitals.h"
#include "sim/core/events.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"
#include "viewer/play/recorded_session.h"

namespace phalanx::viewer {
namespace {

// Green is too far off to see the fight.
constexpr const char* kBrawl = R"(rules = 2
fog = true
last_team_wins = false
slot = [{ name = "red-1", team = "red" }, { name = "blue-1", team = "blue" }, { name = "green-1", team = "green" }]
army = [{ team = "red", unit = "swordsman", count = 60, at = [20, 20] },
        { team = "blue", unit = "swordsman", count = 60, at = [35, 20], facing = 180 },
        { team = "green", unit = "swordsman", count = 1, at = [590, 20], order = "hold" }]
map = { size = [600, 40] }
)";

class ReplayCorpses : public testing::Test {
 protected:
  static constexpr uint32_t kTicks = 1400;

  void SetUp() override {
    World world(LoadScenario({folder_.Write("s.toml", kBrawl)}, registry_).value(), registry_, 1);
    const std::string path = folder_.Path("brawl.phr");
    const auto recorder = Recorder::Create(path, IfExists::kRefuse, world, {}).value();
    while (world.tick().count < kTicks) {
      world.Advance();
      recorder->Record({}, world);
      world.Get<Events<Death>>().ForEach(
          [&](const Death& death) { deaths_.emplace_back(world.tick().count, death.victim.raw); });
    }
    ASSERT_TRUE(recorder->Finish(world).ok());
    Replay replay = ReadReplay(path).value();
    ASSERT_GE(replay.keyframes.size(), 2);
    auto start = SeekTo(replay, {}, registry_).value();
    session_.emplace(std::move(start), std::move(replay), Art(), std::nullopt);
    session_->KeepCorpses(1000);
    session_->playback()->paused = true;
  }

  // The ids of the dead who are drawn, a second's frames after a seek.
  std::multiset<uint32_t> DrawnAt(uint32_t tick) {
    session_->playback()->seek = Tick{tick};
    for (int frame = 0; frame < 60; ++frame) EXPECT_TRUE(session_->Update(0.016).ok());
    std::multiset<uint32_t> ids;
    for (const SceneFigure& figure : session_->Build({}).figures) {
      for (const auto& level : figure.instances) {
        for (const AgentInstance& agent : level) {
          if (agent.health == 0 && agent.dissolve == 0) ids.insert(agent.id);
        }
      }
    }
    return ids;
  }

  std::multiset<uint32_t> DeadBy(uint32_t tick) const {
    std::multiset<uint32_t> ids;
    for (const auto& [died, id] : deaths_) {
      if (died <= tick) ids.insert(id);
    }
    return ids;
  }

  ScratchFolder folder_;
  const Registry registry_ = StandardRegistry();
  std::vector<std::pair<uint32_t, uint32_t>> deaths_;  // A tick and an id.
  std::optional<RecordedSession> session_;
};

TEST_F(ReplayCorpses, AfterASeekEitherWayExactlyThoseDeadByThenLieOnTheField) {
  ASSERT_GT(DeadBy(1200).size(), 5);
  for (const uint32_t tick : {kTicks, deaths_[3].first, 10U, 1000U})
    EXPECT_EQ(DrawnAt(tick), DeadBy(tick)) << tick;
}

TEST_F(ReplayCorpses, ATeamHasOnlyTheBodiesThatItSawFall) {
  session_->playback()->fog = 2;
  EXPECT_THAT(DrawnAt(kTicks), testing::IsEmpty());
  session_->playback()->fog = 0;
  EXPECT_GT(DrawnAt(kTicks).size(), 5);
}

TEST_F(ReplayCorpses, PastTheBudgetTheOldestGo) {
  session_->KeepCorpses(2);
  const std::multiset<uint32_t> drawn = DrawnAt(kTicks);
  // Those of the last three seconds are still agents, and are drawn whatever the budget.
  EXPECT_LE(drawn.size(), 2 + deaths_.size() - DeadBy(kTicks - 92).size());
  EXPECT_TRUE(drawn.contains(deaths_.back().second));
  EXPECT_FALSE(drawn.contains(deaths_.front().second));
}

}  // namespace
}  // namespace phalanx::viewer
