#include "viewer/panels/status_text.h"

#include <gmock/gmock.h>

#include <functional>
#include <thread>

#include "launch/scenario.h"
#include "local/local_host.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/io/scratch_folder.h"
#include "viewer/play/live_session.h"
#include "viewer/play/recorded_session.h"

namespace phalanx::viewer {
namespace {

using testing::ElementsAre;

// Red sees four of blue's 34 and none of green. Nobody is within reach of a sword.
constexpr const char* kStandOff = R"(
rules = 2
slot = [{ name = "red-1", team = "red" }, { name = "blue-1", team = "blue" }, { name = "green-1", team = "green" }]
army = [{ team = "red", unit = "swordsman", count = 9, at = [20, 50], order = "hold" },
        { team = "blue", unit = "swordsman", count = 4, at = [45, 50], order = "hold" },
        { team = "blue", unit = "swordsman", count = 30, at = [280, 50], order = "hold" },
        { team = "green", unit = "swordsman", count = 5, at = [580, 50], order = "hold" }]
map = { size = [600, 100] }
)";

// Queues to a host that runs only between the client's frames, so that the test sees every step of
// a download. The client keeps its packs in memory, and so starts with none.
class SteppedUplink final : public Uplink {
 public:
  SteppedUplink(LocalHost& host, ClientMode mode) : link_(host.MakeLink()) {
    EXPECT_TRUE(link_->TakeRole({.mode = mode, .slot = "red-1"}).ok());
  }

  std::optional<std::vector<uint8_t>> NextToken() override { return link_->NextToken().value(); }
  void Send(const Address& /*to*/, std::span<const uint8_t> datagram) override {
    link_->Send(datagram);
  }
  void Poll(const DatagramSink& receive) override { link_->inbox().Deliver(receive); }
  std::string name() const override { return "the match"; }
  std::string pack_folder() const override { return ""; }

 private:
  std::shared_ptr<LocalLink> link_;
};

class StatusText : public testing::Test {
 protected:
  std::unique_ptr<World> MakeWorld(const std::string& settings, ArtPacks* art = nullptr) const {
    const std::string path = folder_.Write("s.toml", settings + kStandOff);
    return std::make_unique<World>(LoadScenario({path}, registry_, art).value(), registry_, 1);
  }

  // A second into the battle.
  void Watch(const std::string& settings, std::optional<uint16_t> slot) {
    auto session =
        std::make_unique<RecordedSession>(MakeWorld(settings), std::nullopt, Art(), slot);
    EXPECT_TRUE(session->PlayTo(Tick{30}, std::nullopt).ok());
    session->Build({});
    session_ = std::move(session);
  }

  void Join(const std::string& settings, ClientMode mode, ArtPacks* art = nullptr) {
    session_.reset();
    auto world = MakeWorld(settings, art);
    LocalHostOptions hosting{.min_players = 1};
    if (art != nullptr) hosting.art = *art;
    host_ = LocalHost::Create(std::move(world), std::move(hosting)).value();
    session_ = std::make_unique<LiveSession>(
        registry_, std::make_unique<SteppedUplink>(*host_, mode), Machine{});
  }

  bool PlayUntil(const std::function<bool()>& done) {
    NetTime last = SteadyUnixTime();
    for (const NetTime end = last + std::chrono::seconds(60); !done();) {
      const NetTime now = SteadyUnixTime();
      host_->Run(now - std::exchange(last, now));
      if (now > end || !session_->Update(0.01).ok()) return false;
      session_->Build({});
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return true;
  }

  bool HasEnded() const { return session_->status().phase == SessionStatus::Phase::kEnded; }

  std::vector<std::string> Strengths() const {
    return {StrengthOf(*session_, 0).ToString(), StrengthOf(*session_, 1).ToString(),
            StrengthOf(*session_, 2).ToString()};
  }

  ScratchFolder folder_;
  const Registry registry_ = StandardRegistry();
  std::unique_ptr<LocalHost> host_;
  std::unique_ptr<Session> session_;
};

TEST_F(StatusText, AStoppedMatchIsNotADraw) {
  for (const ClientMode mode : {ClientMode::kLockstep, ClientMode::kStreamed}) {
    Join("", mode);
    ASSERT_TRUE(PlayUntil([&] { return session_->status().tick.count > 5; }));
    host_->Stop();
    ASSERT_TRUE(PlayUntil([&] { return HasEnded(); }));
    EXPECT_EQ(Headline(*session_, "en"), "The match was stopped");
  }
}

TEST_F(StatusText, TheTimeLimitIsADraw) {
  Join("time_limit = 1", ClientMode::kStreamed);
  ASSERT_TRUE(PlayUntil([&] { return HasEnded(); }));
  EXPECT_EQ(Headline(*session_, "en"), "Draw");
  Watch("time_limit = 1", 0);
  EXPECT_EQ(Headline(*session_, "en"), "Draw");
}

TEST_F(StatusText, FogMakesOnlyTheEnemiesCountsUncertain) {
  Watch("fog = true", 0);
  EXPECT_THAT(Strengths(), ElementsAre("9", "4+", "?"));
  Watch("fog = true", std::nullopt);
  EXPECT_THAT(Strengths(), ElementsAre("9", "34", "5"));
  Watch("fog = false", 0);
  EXPECT_THAT(Strengths(), ElementsAre("9", "34", "5"));
}

TEST_F(StatusText, AStreamsCountsAreUncertainUntilTheResult) {
  Join("fog = true", ClientMode::kStreamed);
  ASSERT_TRUE(PlayUntil([&] { return session_->scene().strength[0] == 9; }));
  EXPECT_THAT(Strengths(), ElementsAre("9+", testing::_, "?"));
  host_->Stop();
  ASSERT_TRUE(PlayUntil([&] { return HasEnded(); }));
  EXPECT_THAT(Strengths(), ElementsAre("9", "34", "5"));
}

TEST_F(StatusText, TheArtsProgressShowsUntilItsLastPackHasCome) {
  ArtPacks art;
  Join("", ClientMode::kStreamed, &art);
  const auto progress = [&] { return ArtProgress(session_->status(), "en"); };
  ASSERT_TRUE(
      PlayUntil([&] { return session_->status().phase == SessionStatus::Phase::kPlaying; }));
  EXPECT_EQ(progress(), "Loading figures  0 / " + std::to_string(art.hashes.size()));
  ASSERT_TRUE(PlayUntil([&] { return progress().empty(); }));
  EXPECT_NE(session_->art().FigureOf("swordsman"), nullptr);
}

}  // namespace
}  // namespace phalanx::viewer
