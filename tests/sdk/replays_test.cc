#include <gmock/gmock.h>

#include <cmath>

#include "io/file.h"
#include "tests/sdk/local_game.h"

namespace phalanx {
namespace {

// A recorded match of 1,000 ticks, with keyframes at 450 and 900.
class ReplayThroughC : public testing::Test {
 protected:
  ReplayThroughC() {
    game_.options.record = path_.c_str();
    game_.options.min_players = 0;
    game_.Host();
    for (hashes_ = {game_.standing().hash}; hashes_.size() <= 1000;
         hashes_.push_back(game_.standing().hash))
      game_.Run(1);
    EXPECT_EQ(phalanx_host_stop(game_.host), PHALANX_OK);
  }

  phalanx_status Open(phalanx_replay source) {
    const phalanx_options options{
        .size = sizeof options, .user = &seconds_, .events = "death", .clock = [](void* user) {
          return *static_cast<double*>(user);
        }};
    source.size = sizeof source;
    const phalanx_status status = phalanx_replay_open(&source, &options, &replay_);
    if (status == PHALANX_OK) game_.Adopt(replay_);
    return status;
  }
  phalanx_status OpenBytes(const std::string& bytes) {
    return Open({.bytes = AsBytes(bytes).data(), .byte_count = bytes.size()});
  }
  phalanx_replay_standing Place() const {
    return StructOf<phalanx_replay_standing>(phalanx_replay_get_standing, replay_);
  }

  // Polls through some seconds, and counts the events.
  size_t Play(int seconds) {
    size_t events = 0;
    for (int frame = 0; frame <= 10 * seconds; ++frame) {
      seconds_ += frame > 0 ? 0.1 : 0;
      EXPECT_EQ(phalanx_poll(replay_), PHALANX_OK);
      events += ListOf<phalanx_event>(phalanx_get_events, replay_).size();
    }
    return events;
  }

  LocalGame game_;
  const std::string path_ = game_.folder.Path("match.phr");
  std::vector<uint64_t> hashes_;
  double seconds_ = 0;
  phalanx_client* replay_ = nullptr;
};

TEST_F(ReplayThroughC, SeeksBothWaysToTheHostsHashes) {
  ASSERT_EQ(OpenBytes(game_.folder.Read("match.phr")), PHALANX_OK) << phalanx_last_error();
  EXPECT_EQ(Place().last_tick, 1000);
  for (const uint32_t tick : {950, 451, 3, 1000, 0}) {
    ASSERT_EQ(phalanx_replay_seek(replay_, tick), PHALANX_OK);
    EXPECT_EQ(StandingOf(replay_).tick, tick);
    EXPECT_EQ(Place().hash, hashes_[tick]);
    EXPECT_EQ(StandingOf(replay_).phase, tick == 1000 ? PHALANX_ENDED : PHALANX_RUNNING);
  }
  EXPECT_THAT(ListOf<phalanx_event>(phalanx_get_events, replay_), testing::IsEmpty());
}

TEST_F(ReplayThroughC, PlaysAtItsSpeedWithItsEvents) {
  ASSERT_EQ(Open({.path = path_.c_str()}), PHALANX_OK);
  ASSERT_EQ(phalanx_replay_set_speed(replay_, 4), PHALANX_OK);
  EXPECT_EQ(Play(7), 1) << "the spearman's death";
  EXPECT_NEAR(StandingOf(replay_).tick, 7 * 4 * 30, 1);
  ASSERT_EQ(phalanx_replay_set_speed(replay_, 0), PHALANX_OK);
  Play(1);
  EXPECT_NEAR(StandingOf(replay_).tick, 7 * 4 * 30, 1);
  EXPECT_EQ(StandingOf(replay_).phase, PHALANX_PAUSED);
}

TEST_F(ReplayThroughC, IsDrawnThroughAnySlotsFogWithTheBuildsArt) {
  ASSERT_EQ(Open({.path = path_.c_str(), .build = game_.build.c_str()}), PHALANX_OK);
  const auto drawn_as = [&](uint32_t slot) {
    EXPECT_EQ(phalanx_replay_set_fog(replay_, slot), PHALANX_OK);
    StructOf<phalanx_frame>(phalanx_draw, replay_, nullptr);
    return ListOf<phalanx_agent>(phalanx_get_agents, replay_, PHALANX_SPRITE).size();
  };
  EXPECT_EQ(drawn_as(0), 1 + 10 + 1);
  EXPECT_EQ(drawn_as(PHALANX_NONE), 1 + 10 + 1 + 20);
  EXPECT_NE(StructOf<phalanx_figure>(phalanx_get_figure, replay_, 0).hash, 0);
}

TEST_F(ReplayThroughC, DamageIsAnErrorAndWhatPrecedesItPlays) {
  std::string bytes = game_.folder.Read("match.phr");
  EXPECT_EQ(OpenBytes(bytes.substr(0, 100)), PHALANX_ERROR_IO);
  EXPECT_EQ(OpenBytes(" "), PHALANX_ERROR_IO);
  bytes[bytes.size() - 500] ^= 1;
  ASSERT_EQ(OpenBytes(bytes), PHALANX_OK);
  EXPECT_EQ(Place().last_tick, 900);
  ASSERT_EQ(phalanx_replay_seek(replay_, 890), PHALANX_OK);
  Play(1);
  EXPECT_THAT(StandingOf(replay_).error, testing::HasSubstr("the replay"));
  EXPECT_EQ(Place().speed, 0);
}

TEST_F(ReplayThroughC, MisuseIsAStatus) {
  const uint8_t byte = 0;
  EXPECT_EQ(Open({}), PHALANX_ERROR_NULL);
  EXPECT_EQ(Open({.path = "nowhere.phr"}), PHALANX_ERROR_IO);
  EXPECT_EQ(Open({.path = path_.c_str(), .bytes = &byte}), PHALANX_ERROR_ARGUMENT);
  ASSERT_EQ(Open({.path = path_.c_str()}), PHALANX_OK);
  EXPECT_THAT(
      (std::array{phalanx_replay_open(nullptr, nullptr, &replay_), phalanx_replay_seek(nullptr, 0),
                  phalanx_replay_get_standing(replay_, nullptr)}),
      testing::Each(PHALANX_ERROR_NULL));
  EXPECT_THAT(
      (std::array{phalanx_replay_set_speed(replay_, NAN), phalanx_replay_set_speed(replay_, 17),
                  phalanx_replay_set_fog(replay_, 4)}),
      testing::Each(PHALANX_ERROR_ARGUMENT));
  phalanx_client* live = game_.Join("red-1");
  const auto input = Sized<phalanx_input>();
  EXPECT_THAT((std::array{phalanx_order(replay_, "ready", nullptr, 0, nullptr),
                          phalanx_steer(replay_, &input), phalanx_say(replay_, 0, "hello"),
                          phalanx_ping(replay_, 0, 1, 1), phalanx_set_ready(replay_, 1),
                          phalanx_refuse_token(replay_, "no"), phalanx_replay_seek(live, 0),
                          phalanx_replay_set_speed(live, 1), phalanx_replay_set_fog(live, 0)}),
              testing::Each(PHALANX_ERROR_ABSENT));
}

}  // namespace
}  // namespace phalanx
