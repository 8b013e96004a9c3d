// Streams that are made apart from the tick, and cannot keep up with it.

#include <gmock/gmock.h>

#include <deque>

#include "host/overload_governor.h"
#include "sim/core/match_state.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

// Stands in for the thread that makes streams, and takes a set time over each update.
class SlowStreams {
 public:
  explicit SlowStreams(const char* scenario)
      : rig(scenario, {.min_players = 1, .streams = {.post = [this](std::function<void()> work) {
                                           posted_.emplace_back(rig.now(), std::move(work));
                                         }}}) {}
  ~SlowStreams() {
    for (const auto& [time, work] : posted_) work();
  }

  void Run(NetTime duration, NetTime each_update) {
    for (const NetTime end = rig.now() + duration; rig.now() < end; rig.Run(5ms)) {
      for (; !posted_.empty() && posted_.front().first + each_update <= rig.now();
           posted_.pop_front()) {
        posted_.front().second();
      }
    }
  }

  MatchRig rig;

 private:
  std::deque<std::pair<NetTime, std::function<void()>>> posted_;
};

TEST(Overload, SlowStreamsSkipUpdatesWhileTheTickKeepsTimeAndThenTheyRecover) {
  for (const uint32_t protocol : {1, 2}) {
    SlowStreams slow(kStandoff);
    MatchRig& rig = slow.rig;
    rig.client_protocols = {protocol, protocol};
    MatchRig::Member& red = rig.Join({.slot = "red-1"});
    slow.Run(2s, 10ms);
    ASSERT_EQ(rig.host->counts().streams.skipped, 0);
    red->Order(MoveCommand(0, {0}, {30_fx, 10_fx}));

    const Tick before = rig.world.tick();
    slow.Run(6s, 500ms);
    EXPECT_EQ(rig.world.tick() - before, 180);
    // Of 60 updates, there was time for 12.
    EXPECT_NEAR(static_cast<double>(rig.host->counts().streams.skipped), 48, 5);
    EXPECT_EQ(rig.host->counts().streams.coarse_stride, 8);
    EXPECT_LE(rig.world.tick() - red->tick(), 33);

    slow.Run(15s, 10ms);
    EXPECT_EQ(rig.host->counts().streams.coarse_stride, 1);
    EXPECT_EQ(rig.host->counts().late_ticks, 0);
    rig.host->SetPaused(true);
    slow.Run(1s, 10ms);
    ExpectViewOf(rig.world, *red.client);
  }
}

TEST(Overload, TheEventsOfSkippedUpdatesComeWithTheNext) {
  SlowStreams slow(kRout);
  slow.rig.client_events = {"death"};
  const MatchRig::Member& watcher = slow.rig.Join({.spectate = true});
  slow.Run(1s, 0ms);
  slow.Run(12s, 400ms);
  slow.rig.host->SetPaused(true);
  slow.Run(1s, 0ms);
  uint32_t losses = 0;
  for (const Tally& tally : slow.rig.world.Get<Match>().tallies) losses += tally.losses;
  ASSERT_GT(losses, 10);
  ASSERT_GT(slow.rig.host->counts().streams.skipped, 50);
  EXPECT_EQ(watcher.events.size(), losses);
}

TEST(Overload, OneSlowUpdateInASecondShedsNothing) {
  OverloadGovernor governor(100ms);
  for (int update = 0; update < 100; ++update) {
    governor.OnUpdate(update % 10 == 0 ? 300ms : 20ms, 100ms * update);
    ASSERT_EQ(governor.stride(), 1);
  }
}

}  // namespace
}  // namespace phalanx
