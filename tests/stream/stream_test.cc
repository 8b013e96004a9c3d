#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <random>

#include "client/interpolator.h"
#include "net/channels.h"
#include "sim/content/limits.h"
#include "stream/region_codec.h"
#include "stream/stream_packet.h"
#include "stream/stream_receiver.h"
#include "stream/stream_sender.h"
#include "tests/stream/crowd.h"

namespace phalanx {
namespace {

constexpr size_t kNoLimit = size_t{1} << 30;

struct Viewer {
  // Sends one update. Packets take up to `most_delay` updates, and so do their acks.
  size_t Hear(TeamView& view, size_t budget = kNoLimit) {
    size_t bytes = 0;
    const UpdateNumber now = view.now().update;
    for (StreamPacket& packet : sender.Write(view, camera, budget)) {
      EXPECT_LE(packet.size(), kMaxStreamPacketBytes);
      bytes += packet.size();
      if (random() % 100 >= loss)
        packets.emplace(now + random() % (most_delay + 1), std::move(packet));
    }
    for (; !packets.empty() && packets.begin()->first <= now; packets.erase(packets.begin())) {
      EXPECT_TRUE(receiver.Read(packets.begin()->second));
    }
    if (const auto ack = receiver.TakeAck(); ack && random() % 100 >= ack_loss) {
      acks.emplace(now + ack_delay + random() % (most_delay + 1), ack->Encode());
    }
    for (; !acks.empty() && acks.begin()->first <= now; acks.erase(acks.begin())) {
      sender.OnAck(StreamAck::Decode(acks.begin()->second).value());
    }
    return bytes;
  }

  Camera camera{{100_fx, 100_fx}};
  uint32_t loss = 0, ack_loss = 0, most_delay = 0, ack_delay = 0;
  StreamSender sender;
  StreamReceiver receiver;
  std::multimap<uint64_t, StreamPacket> packets;
  std::multimap<uint64_t, std::vector<uint8_t>> acks;
  std::mt19937_64 random{2};
};

void ExpectWithinBounds(const Crowd& crowd, const Viewer& viewer) {
  crowd.ExpectSeenWithinBounds(viewer.receiver, viewer.camera);
}

TEST(Stream, EveryUpdateIsWithinTheBoundsWhileTheCameraRoams) {
  Crowd crowd(2000);
  Viewer viewer;
  viewer.camera.radius = 60_fx;
  for (int update = 0; update < 300; ++update) {
    crowd.Jostle(20);
    crowd.Advance();
    viewer.camera.centre.x = Fixed::FromInt(100 + update % 100 * 2);
    viewer.Hear(crowd.view);
    ASSERT_NO_FATAL_FAILURE(ExpectWithinBounds(crowd, viewer)) << update;
  }
}

TEST(Stream, AnArmyThatKeepsItsPaceCostsNothing) {
  Crowd crowd(5000);
  std::ranges::fill(crowd.steps, Vec2{Fixed::Ratio(90, 256), 0_fx});  // A whole number of steps.
  Viewer viewer;
  viewer.camera.centre = {4000_fx, 4000_fx};
  for (int update = 0; update < 200; ++update) {
    crowd.Advance();
    const size_t bytes = viewer.Hear(crowd.view);
    // By then it has seen them move. What is left is the header.
    ASSERT_TRUE(update < 2 || bytes <= 6) << update << ": " << bytes;
  }
  ExpectWithinBounds(crowd, viewer);
}

TEST(Stream, TheViewConvergesAfterLossReorderingAndWithheldAcks) {
  Crowd crowd(4000);
  Viewer viewer{.loss = 30, .most_delay = 6};
  for (int update = 0; update < 75; ++update) {
    viewer.ack_loss = update >= 15 && update < 60 ? 100 : 30;
    crowd.Jostle(30);
    crowd.Advance();
    viewer.Hear(crowd.view);
  }
  // Agents that stop changing would hide a stale region for good.
  std::ranges::fill(crowd.steps, Vec2{});
  for (int update = 0; update < 20; ++update) {
    if (update == 10) viewer.loss = viewer.ack_loss = viewer.most_delay = 0;
    crowd.Advance();
    viewer.Hear(crowd.view);
  }
  ExpectWithinBounds(crowd, viewer);
}

TEST(Stream, TheViewConvergesWhenAcksAreWithheldAcrossACounterWrap) {
  const NetTime now = std::chrono::seconds(1);
  Channels server({}), client({});
  ChannelInbox inbox;
  size_t sent = 0;
  const auto flush = [&] {
    inbox = {};
    server.Flush(now, [&](std::span<const uint8_t> bytes) {
      ++sent;
      EXPECT_TRUE(client.Receive(bytes, now, inbox));
    });
  };
  while (sent < 65'000) {
    server.SendUnreliable(ShareBytes({0}));
    flush();
  }

  Crowd crowd(30'000, 200);
  Viewer viewer;
  for (int update = 0; update < 60; ++update) {
    crowd.Jostle(300);
    crowd.Advance();
    for (StreamPacket& packet : viewer.sender.Write(crowd.view, viewer.camera, kNoLimit)) {
      server.SendUnreliable(ShareBytes(std::move(packet)));
    }
    flush();
    for (const StreamPacket& packet : inbox.unreliable) ASSERT_TRUE(viewer.receiver.Read(packet));
    if (update == 2) {
      ASSERT_LT(sent, 65'536);
    }
    if (update < 3 || update > 55) viewer.sender.OnAck(viewer.receiver.TakeAck().value());
  }
  ASSERT_GT(sent, 65'536);
  ExpectWithinBounds(crowd, viewer);
}

TEST(Stream, OnACleanLinkALateAckCostsNothing) {
  Crowd crowd(1000);
  Viewer prompt, late{.ack_delay = 5};
  size_t prompt_bytes = 0, late_bytes = 0;
  for (int update = 0; update < 50; ++update) {
    crowd.Jostle(30);
    crowd.Advance();
    prompt_bytes += prompt.Hear(crowd.view);
    late_bytes += late.Hear(crowd.view);
  }
  EXPECT_LT(late_bytes, prompt_bytes * 101 / 100);
  ExpectWithinBounds(crowd, late);
}

TEST(Stream, AViewNeverClaimsToBeCurrentWhileItIsWrong) {
  Crowd crowd(1500);
  Viewer viewer{.ack_delay = 2};
  int current = 0;
  for (int update = 0; update < 450; ++update) {
    // Rare losses catch the sender building on what is not acked.
    viewer.loss = update % 150 == 20 ? 60 : 0;
    crowd.Jostle(400);
    crowd.Advance();
    viewer.Hear(crowd.view);
    if (!viewer.receiver.IsCurrent() || viewer.receiver.now().tick != crowd.tick) continue;
    ++current;
    ASSERT_NO_FATAL_FAILURE(ExpectWithinBounds(crowd, viewer)) << update;
  }
  EXPECT_GE(current, 450 - 3 * 4) << "a loss costs a round trip and an update";
  EXPECT_LT(current, 450);
}

TEST(Stream, AgentsAreDrawnBetweenTheirUpdatesAndWaitWhenNewsStops) {
  Crowd crowd(1);
  Viewer viewer;
  Interpolator interpolator;
  for (const Fixed x : {100_fx, 101_fx, 101.25_fx}) {
    crowd.agents[0].position.x = x;
    crowd.agents[0].yaw = Angle::FromDegrees(x == 100_fx ? 315_fx : 45_fx);
    crowd.Advance();
    viewer.Hear(crowd.view);
    interpolator.At(viewer.receiver, Tick{3}, {});
  }
  // The updates are at ticks 3, 6 and 9.
  const SeenAgent halfway = interpolator.At(viewer.receiver, Tick{4}, 0.5_fx).at(0);
  EXPECT_TRUE(Within(halfway.position - Vec2{100.5_fx, 100_fx}, 0.05_fx));
  EXPECT_EQ(halfway.yaw, Angle{});
  EXPECT_TRUE(
      Within(interpolator.At(viewer.receiver, Tick{900}, {}).at(0).position - Vec2{102_fx, 100_fx},
             0.05_fx));
}

TEST(Stream, AClientThatHasLostItsBaselinesIsSentEverythingAfresh) {
  Crowd crowd(100);
  Viewer viewer;
  for (int update = 0; update < 7; ++update) {
    if (update == 2) viewer.receiver = StreamReceiver();
    for (AgentSample& agent : crowd.agents) agent.health = static_cast<uint8_t>(agent.health - 1);
    crowd.Advance();
    viewer.Hear(crowd.view);
    EXPECT_EQ(viewer.receiver.IsCurrent(), update < 2 || update > 4) << update;
  }
  ExpectWithinBounds(crowd, viewer);
}

TEST(Stream, AShortBudgetServesTheNearestFirstAndStarvesNobody) {
  Crowd crowd(4000, 400);
  Viewer viewer;
  for (int update = 0; update < 150; ++update) {
    for (AgentSample& agent : crowd.agents) agent.yaw = agent.yaw + Angle::FromDegrees(20_fx);
    crowd.Advance();
    // One region may run over.
    ASSERT_LE(viewer.Hear(crowd.view, 1000), 1000 + kMaxStreamPacketBytes);
    if (update > 0) continue;
    for (const SeenAgent& agent : viewer.receiver.Agents()) ASSERT_LT(agent.position.x, 200_fx);
  }
  EXPECT_FALSE(viewer.receiver.IsCurrent());
  EXPECT_EQ(viewer.receiver.Agents().size(), 4000);
}

TEST(Stream, ClientsWithEqualAcksShareOneEncoding) {
  Crowd crowd(10, 5);
  crowd.Advance();
  const SharedRegion first = crowd.view.State(0, Precision::kFine);
  EXPECT_EQ(&crowd.view.Delta(0, EmptyRegion(), first), &crowd.view.Delta(0, EmptyRegion(), first));
  crowd.Advance();
  EXPECT_EQ(crowd.view.State(0, Precision::kFine), first);
}

TEST(Stream, TheBytesTellNothingOfIdsOrOfAgentsOutOfSight) {
  // The same agents are in sight in both, but the second has hidden ones in the rows between.
  Crowd dense(300), sparse(300);
  for (AgentSample& agent : sparse.agents) agent.id = AgentId::Make(7 * agent.id.index() + 3, 9);
  StreamSender to_dense, to_sparse;
  for (int update = 0; update < 50; ++update) {
    for (Crowd* crowd : {&dense, &sparse}) {
      crowd->Jostle(5);
      crowd->Advance();
    }
    const auto a = to_dense.Write(dense.view, {}, kNoLimit);
    const auto b = to_sparse.Write(sparse.view, {}, kNoLimit);
    ASSERT_EQ(a, b);
  }
}

TEST(Stream, AnAliasLastsWhileItsAgentIsHiddenButCannotBeTargeted) {
  Crowd crowd(2);
  crowd.Advance();
  const AgentId id = crowd.agents[1].id;
  const uint32_t alias = crowd.view.AliasOf(id);
  crowd.view.Update(Tick{6}, {crowd.agents[0]});
  EXPECT_FALSE(crowd.view.Resolve(alias));
  crowd.view.Update(Tick{9}, crowd.agents);
  EXPECT_EQ(crowd.view.Resolve(alias), id);
}

TEST(RegionCodec, TheMostSurprisingRegionSurvives) {
  // Every field takes its longest code. Neighbours are at most 64 m apart.
  RegionState old{.precision = Precision::kFine}, state = old;
  for (int i = 0; i < RegionState::kEntries; ++i) {
    const int sign = i % 2 == 0 ? 1 : -1;
    const int32_t at = (8150 + 32 * sign) * 256;
    state.entries[i] = {.alias = 1U << 31 | 5 * i,
                        .anchor = {at, at},
                        .velocity = {Track::kMaxVelocity * sign, Track::kMaxVelocity * sign},
                        .anchored = 1000 - Track::kMaxAge,
                        .turned = 1000,
                        .struck = 990,
                        .montage = {Tick{2000}, static_cast<uint16_t>(1 + i),
                                    static_cast<uint8_t>(i % 2 == 0 ? 39 : 14)},
                        .root_motion = {Tick{5}, {60000}, static_cast<int16_t>(30000 * sign), 255},
                        .unit = static_cast<uint16_t>(i),
                        .altitude = 1,
                        .yaw = 32,
                        .spin = -32,
                        .health = 1,
                        .render = {{3, 2, 1, 3}, true}};
    old.entries[i] = {.alias = state.entries[i].alias,
                      .velocity = {-Track::kMaxVelocity * sign, -Track::kMaxVelocity * sign},
                      .anchored = 1,
                      .unit = state.entries[i].unit};
  }
  for (const RegionState& baseline : {old, *EmptyRegion()}) {
    BitWriter out;
    EncodeRegion({}, baseline, state, false, {1000, Tick{3000}}, out);
    BitReader in(out.bytes());
    RegionState decoded = baseline;
    ASSERT_TRUE(DecodeRegion({}, in, {1000, Tick{3000}}, decoded));
    EXPECT_TRUE(decoded.entries == state.entries);
  }
}

TEST(Stream, DamagedPacketsAreRefusedOrStayOnTheMap) {
  Crowd crowd(100);
  crowd.Jostle(2);
  crowd.Advance();
  const std::vector<uint8_t> good = StreamSender().Write(crowd.view, {}, kNoLimit)[0];
  for (size_t size = 0; size < good.size() / 2; ++size) {
    StreamReceiver receiver;
    ASSERT_FALSE(receiver.Read(std::span(good).first(size)) && receiver.IsCurrent()) << size;
  }
  for (size_t bit = 0; bit < good.size() * 8; ++bit) {
    std::vector<uint8_t> bad = good;
    bad[bit / 8] ^= static_cast<uint8_t>(1 << bit % 8);
    StreamReceiver receiver;
    if (!receiver.Read(bad)) continue;
    for (const SeenAgent& agent : receiver.Agents())
      ASSERT_LE(Abs(agent.position.x), kMaxMapSize * 3);
  }
}

}  // namespace
}  // namespace phalanx
