// Protocol 2's stream, from the chains of deltas to what a client sees.

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <thread>

#include "sim/content/limits.h"
#include "stream/chain_sender.h"
#include "tests/stream/crowd.h"

namespace phalanx {
namespace {

struct ChainedCrowd : Crowd {
  using Crowd::Crowd;

  void Step(int updates = 1) {
    Advance(updates);
    chains.Update(predictors, {}, stride);
  }

  std::deque<TrackPredictor> predictors{1};
  DeltaChains chains{view};
  uint32_t stride = 1;
};

// A client whose packets take up to `most_delay` updates. One that is lost is sent again after
// `repair_delay`, and may be lost again.
struct Follower {
  std::vector<ChainPacket> Write(ChainedCrowd& crowd) {
    const ShotList list(crowd.tick, shots);
    std::vector<uint32_t> chosen;
    list.Choose(camera, chosen);
    const std::span<const ChainPacket> packets =
        sender.Write(crowd.chains, crowd.predictor, {camera, budget, &list, chosen}, scratch);
    return {packets.begin(), packets.end()};
  }

  size_t Hear(ChainedCrowd& crowd) {
    size_t bytes = 0;
    const UpdateNumber now = crowd.view.now().update;
    for (const ChainPacket& packet : Write(crowd)) {
      EXPECT_LE(packet.bytes.size(), kMaxStreamPacketBytes);
      bytes += packet.bytes.size();
      UpdateNumber sent = now;
      while (random() % 100 < loss) sent += repair_delay;
      if (sent != now && !packet.needs_repair) continue;
      for (int copies = random() % 100 < duplication ? 2 : 1; copies > 0; --copies)
        flights.emplace(sent + random() % (most_delay + 1), packet.bytes);
    }
    for (; !flights.empty() && flights.begin()->first <= now; flights.erase(flights.begin()))
      EXPECT_TRUE(receiver.Read(flights.begin()->second));
    return bytes;
  }

  Camera camera{{100_fx, 100_fx}};
  size_t budget = SIZE_MAX;
  uint32_t loss = 0, duplication = 0, most_delay = 0, repair_delay = 3;
  std::vector<Shot> shots;
  ChainSender sender;
  ChainSender::Scratch scratch;
  StreamReceiver receiver{std::make_shared<TrackPredictor>(), 2};
  std::multimap<uint64_t, std::vector<uint8_t>> flights;
  std::mt19937_64 random{2};
};

void ExpectInBounds(const Crowd& crowd, const Follower& client) {
  crowd.ExpectSeenWithinBounds(client.receiver, client.camera);
}

TEST(Chains, EveryUpdateIsWithinTheBoundsForClientsThatRoamAndJoinLate) {
  ChainedCrowd crowd(2000);
  std::array<Follower, 3> clients;
  for (int update = 0; update < 300; ++update) {
    crowd.Jostle(20);
    crowd.Step();
    for (int i = 0; i < 3 && update >= 37 * i; ++i) {
      clients[i].camera = {{Fixed::FromInt(100 + update * (i + 1) % 100 * 2), 100_fx}, 60_fx};
      clients[i].Hear(crowd);
      ASSERT_NO_FATAL_FAILURE(ExpectInBounds(crowd, clients[i])) << update << " " << i;
    }
  }
}

TEST(Chains, AnArmyThatKeepsItsPaceCostsNothingEvenWhenUpdatesAreSkipped) {
  ChainedCrowd crowd(5000);
  std::ranges::fill(crowd.steps, Vec2{Fixed::Ratio(90, 256), 0_fx});  // A whole number of steps.
  Follower client{.camera = {{4000_fx, 4000_fx}}};
  for (int update = 0; update < 100; ++update) {
    crowd.Step(update % 3 == 1 ? 3 : 1);
    const size_t bytes = client.Hear(crowd);
    // By then it has seen them move. What is left is the header.
    ASSERT_TRUE(update < 2 || bytes <= 6) << update << ": " << bytes;
  }
  ExpectInBounds(crowd, client);
}

TEST(Chains, TheViewIsRightWheneverItClaimsToBeOnALinkThatLosesReordersAndRepeats) {
  ChainedCrowd crowd(4000);
  Follower client{.duplication = 20};
  int current = 0;
  for (int update = 0; update < 240; ++update) {
    const bool stormy = update % 80 < 40;
    client.loss = stormy ? 30 : 0;
    client.most_delay = stormy ? 6 : 0;
    client.camera = {{Fixed::FromInt(100 + update % 60 * 2), 110_fx}, 70_fx};
    crowd.Jostle(30);
    crowd.Step();
    client.Hear(crowd);
    if (!client.receiver.IsCurrent() || client.receiver.now().tick != crowd.tick) continue;
    ++current;
    ASSERT_NO_FATAL_FAILURE(ExpectInBounds(crowd, client)) << update;
  }
  EXPECT_TRUE(client.receiver.IsCurrent());
  EXPECT_GT(current, 60);
  EXPECT_LT(current, 130);
}

TEST(Chains, ALostPacketHoldsBackOnlyTheRegionsNearItsOwn) {
  ChainedCrowd crowd(20'000, 200);
  Follower client;
  const auto wound_everybody = [&] {
    for (AgentSample& agent : crowd.agents) {
      agent.health = static_cast<uint8_t>(agent.health - 1);
      agent.yaw = Angle::FromRaw(static_cast<uint16_t>(crowd.random()));
    }
    crowd.Step();
    return client.Write(crowd);
  };
  std::vector<uint8_t> lost;
  for (int update = 0; update < 4; ++update) {
    const std::vector<ChainPacket> packets = wound_everybody();
    ASSERT_GT(packets.size(), 15);
    if (update == 1) lost = packets[7].bytes;
    for (const ChainPacket& packet : packets)
      ASSERT_TRUE(packet.bytes == lost || client.receiver.Read(packet.bytes));
  }
  const std::vector<SeenAgent> seen = client.receiver.Agents();
  const auto fresh = std::ranges::count(seen, Fixed::Ratio(63 - 4, 63), &SeenAgent::health);
  EXPECT_GT(fresh, 15'000);
  EXPECT_LT(fresh, 20'000);
  EXPECT_FALSE(client.receiver.IsCurrent());
  ASSERT_TRUE(client.receiver.Read(lost));
  ExpectInBounds(crowd, client);
}

TEST(Chains, ARestartLeavesNoGhostAndLatePacketsFromBeforeItAreIgnored) {
  ChainedCrowd crowd(2000, 400);
  Follower client{.camera = {{100_fx, 100_fx}, 30_fx}};
  crowd.Step();
  client.Hear(crowd);
  // The packet that would remove the old view is lost, and never repaired.
  client.camera.centre.x = 400_fx;
  crowd.Jostle(5);
  crowd.Step();
  const std::vector<ChainPacket> late = client.Write(crowd);
  client.sender.Restart();
  crowd.Jostle(5);
  crowd.Step();
  client.Hear(crowd);
  for (const ChainPacket& packet : late) ASSERT_TRUE(client.receiver.Read(packet.bytes));
  ExpectInBounds(crowd, client);
  for (const SeenAgent& agent : client.receiver.Agents()) ASSERT_GT(agent.position.x, 300_fx);
}

TEST(Chains, AShortBudgetServesTheNearestFirstStarvesNobodyAndCatchesUp) {
  ChainedCrowd crowd(4000, 400);
  Follower client{.budget = 1000};
  for (int update = 0; update < 150; ++update) {
    for (AgentSample& agent : crowd.agents)
      agent.yaw = Angle::FromRaw(static_cast<uint16_t>(crowd.random()));
    crowd.Step();
    // One region may run over.
    ASSERT_LE(client.Hear(crowd), 1000 + kMaxStreamPacketBytes);
    if (update > 0) continue;
    for (const SeenAgent& agent : client.receiver.Agents()) ASSERT_LT(agent.position.x, 200_fx);
  }
  EXPECT_FALSE(client.receiver.IsCurrent());
  EXPECT_EQ(client.receiver.Agents().size(), 4000);
  for (int update = 0; update < 40; ++update) {
    crowd.Step();
    client.Hear(crowd);
  }
  ExpectInBounds(crowd, client);
}

TEST(Chains, UnderOverloadDistantRegionsLagByTheStrideAndNearOnesDoNot) {
  ChainedCrowd crowd(4000, 400);
  Follower client;
  crowd.stride = 4;
  Fixed worst_lag;
  for (int update = 0; update < 20; ++update) {
    for (AgentSample& agent : crowd.agents) agent.health = static_cast<uint8_t>(agent.health - 1);
    crowd.Step();
    client.Hear(crowd);
    for (const SeenAgent& agent : client.receiver.Agents()) {
      const Fixed lag = agent.health - Fixed::Ratio(crowd.agents[0].health, 63);
      ASSERT_TRUE(lag == 0_fx || !Within(agent.position - client.camera.centre, 40_fx));
      worst_lag = Max(worst_lag, lag);
    }
  }
  EXPECT_EQ((worst_lag * 63 + 0.5_fx).Whole(), 3);
  EXPECT_FALSE(client.receiver.IsCurrent());
  crowd.stride = 1;
  crowd.Step();
  client.Hear(crowd);
  ExpectInBounds(crowd, client);
}

TEST(Chains, EachShotInViewArrivesOnceHoweverItsPacketsFare) {
  ChainedCrowd crowd(10);
  Follower client{.loss = 30, .duplication = 30, .most_delay = 3};
  client.camera.radius = 250_fx;
  std::vector<Shot> sent;
  for (int update = 0; update < 60; ++update) {
    crowd.Step();
    client.shots.clear();
    // More are in view than a packet holds.
    for (int i = 0; i < 400 && update < 10; ++i) {
      const Vec3 from = {Fixed::FromInt(i * 37 % 400), Fixed::FromInt(i)};
      const Shot& shot = client.shots.emplace_back(Shot{crowd.tick, 20, from, from + Vec3{30_fx}});
      if (Within(shot.from.xy() - client.camera.centre, 250_fx) ||
          Within(shot.to.xy() - client.camera.centre, 250_fx)) {
        sent.push_back(shot);
      }
    }
    client.Hear(crowd);
  }
  std::vector<Shot> heard = client.receiver.TakeShots();
  std::ranges::sort(heard, {}, [](const Shot& shot) { return std::pair(shot.start, shot.from.y); });
  EXPECT_TRUE(heard == sent);
}

TEST(Chains, TheBytesTellNothingOfIdsOrOfAgentsOutOfSight) {
  ChainedCrowd dense(300), sparse(300);
  for (AgentSample& agent : sparse.agents) agent.id = AgentId::Make(7 * agent.id.index() + 3, 9);
  Follower of_dense, of_sparse;
  for (int update = 0; update < 50; ++update) {
    for (ChainedCrowd* crowd : {&dense, &sparse}) {
      crowd->Jostle(5);
      crowd->Step();
    }
    ASSERT_TRUE(std::ranges::equal(of_dense.Write(dense), of_sparse.Write(sparse), {},
                                   &ChainPacket::bytes, &ChainPacket::bytes));
  }
}

class ThreadForEachPiece final : public ParallelFor {
 public:
  void Run(uint32_t pieces, Job job) const override {
    std::vector<std::jthread> threads;
    threads.reserve(pieces);
    for (uint32_t piece = 0; piece < pieces; ++piece) threads.emplace_back(job, piece);
  }
};

TEST(Chains, AnyNumberOfThreadsGiveTheSameBytes) {
  constexpr uint32_t kPieces = 4;
  ChainedCrowd alone(6000, 200), shared(6000, 200);
  shared.predictors.resize(kPieces);
  std::array<Follower, kPieces> of_alone, of_shared;
  const ThreadForEachPiece threads;
  for (int update = 0; update < 20; ++update) {
    alone.Jostle(10);
    alone.Step();
    shared.Jostle(10);
    shared.Advance();
    shared.chains.Update(shared.predictors, {&threads});
    const auto camera = [update](uint32_t client) {
      return Camera{{Fixed::FromInt(100 + 9 * update + 5 * client), 110_fx}, 60_fx};
    };
    std::array<std::span<const ChainPacket>, kPieces> packets;
    Machine{&threads}.ForEach(kPieces, [&](uint32_t i) {
      packets[i] = of_shared[i].sender.Write(shared.chains, shared.predictors[i], {camera(i)},
                                             of_shared[i].scratch);
    });
    for (uint32_t i = 0; i < kPieces; ++i) {
      of_alone[i].camera = camera(i);
      ASSERT_TRUE(std::ranges::equal(of_alone[i].Write(alone), packets[i], {}, &ChainPacket::bytes,
                                     &ChainPacket::bytes));
    }
  }
}

TEST(Chains, DamagedPacketsAreRefusedOrStayOnTheMap) {
  ChainedCrowd crowd(100);
  crowd.Jostle(2);
  crowd.Step();
  const std::vector<uint8_t> good = Follower().Write(crowd)[0].bytes;
  for (size_t size = 0; size < good.size() / 2; ++size) {
    Follower client;
    ASSERT_FALSE(client.receiver.Read(std::span(good).first(size))) << size;
  }
  for (size_t bit = 0; bit < good.size() * 8; ++bit) {
    std::vector<uint8_t> bad = good;
    bad[bit / 8] ^= static_cast<uint8_t>(1 << bit % 8);
    Follower client;
    if (!client.receiver.Read(bad)) continue;
    for (const SeenAgent& agent : client.receiver.Agents())
      ASSERT_LE(Abs(agent.position.x), kMaxMapSize * 3);
  }
}

}  // namespace
}  // namespace phalanx
