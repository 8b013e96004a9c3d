#include "net/channels.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "net/packet.h"
#include "net/simulated_link.h"

namespace phalanx {
namespace {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)
using Bytes = std::vector<uint8_t>;

constexpr ChannelLimits kLimits = {.reliable_message = 8192, .bulk_message = 16 << 20};

Bytes Noise(size_t size, uint64_t seed) {
  std::mt19937_64 random(seed);
  Bytes bytes(size);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

struct End {
  Channels channels{kLimits};
  ChannelInbox inbox;
  SimulatedLink out;
  size_t bytes_sent = 0;
};

// Two ends on virtual time.
struct Pair {
  explicit Pair(const LinkConditions& conditions, uint64_t seed = 1)
      : a{.out = {conditions, 2 * seed}}, b{.out = {conditions, 2 * seed + 1}} {}

  void Step() {
    now += 2ms;
    Carry(a, b);
    Carry(b, a);
  }
  void Run(NetTime duration) {
    for (const NetTime end = now + duration; now < end;) Step();
  }
  // Gives the time that the transfer took.
  NetTime Transfer(size_t size) {
    const NetTime start = now;
    const SharedBytes message = ShareBytes(Noise(size, 3));
    a.channels.SendBulk(message);
    while (b.inbox.bulk.empty() && now - start < 300s) Step();
    EXPECT_TRUE(b.inbox.bulk == std::vector<Bytes>{*message});
    return now - start;
  }

  void Flush(End& end) const {
    end.channels.Flush(now, [&](std::span<const uint8_t> payload) {
      EXPECT_LE(payload.size(), kMaxPayloadBytes);
      end.bytes_sent += payload.size();
      end.out.Send({}, payload, now);
    });
  }
  void Carry(End& from, End& to) const {
    Flush(from);
    from.out.Deliver(now, [&](const Address&, std::span<const uint8_t> payload) {
      EXPECT_TRUE(to.channels.Receive(payload, now, to.inbox));
      if (to.channels.ack_due(now)) Flush(to);
    });
  }

  NetTime now{};
  End a, b;
};

constexpr LinkConditions kDreadful = {
    .delay = 250ms, .jitter = 50ms, .loss = 0.3, .duplication = 0.1, .reordering = 0.05};

TEST(Channels, ReliableMessagesArriveOnceAndInOrderThroughEveryFault) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Pair pair(kDreadful, seed);
    std::vector<Bytes> sent;
    for (size_t i = 0; i < 200; ++i) {
      sent.push_back(Noise(i % 10 == 0 ? i / 10 * 256 : i, i));
      pair.a.channels.SendReliable(ShareBytes(sent.back()));
      pair.a.out.conditions().partitioned = i >= 50 && i < 150;
      pair.Run(30ms);
    }
    pair.Run(20s);
    EXPECT_TRUE(pair.b.inbox.reliable == sent) << seed;
    EXPECT_EQ(pair.a.channels.reliable_backlog(), 0);
  }
}

TEST(Channels, AReceiptMeansThatTheMessageArrivedAndNoneArrivesTwice) {
  Pair pair(kDreadful);
  for (uint8_t i = 1; i <= 250; ++i) {
    pair.a.channels.SendUnreliable(ShareBytes(Bytes(kMaxUnreliableBytes, i)), i);
    pair.Run(20ms);
  }
  pair.Run(5s);
  std::set<uint64_t> arrived;
  for (const Bytes& message : pair.b.inbox.unreliable)
    EXPECT_TRUE(arrived.insert(message[0]).second);
  for (const uint64_t receipt : pair.a.inbox.receipts) EXPECT_TRUE(arrived.contains(receipt));
  EXPECT_NEAR(static_cast<double>(arrived.size()), 0.7 * 250, 25);
  EXPECT_GE(pair.a.inbox.receipts.size() + 5, arrived.size());
}

TEST(Channels, CountersSurviveWrapping) {
  Pair pair({.delay = 10ms, .jitter = 4ms, .loss = 0.05});
  constexpr uint32_t kCount = 140'000;  // One packet and one fragment each: 16 bits wrap twice.
  for (uint32_t i = 0; i < kCount; ++i) {
    pair.a.channels.SendReliable(ShareBytes({static_cast<uint8_t>(i % 251)}));
    pair.Step();
  }
  pair.Run(2s);
  ASSERT_EQ(pair.b.inbox.reliable.size(), kCount);
  for (uint32_t i = 0; i < kCount; ++i) ASSERT_EQ(pair.b.inbox.reliable[i][0], i % 251);
}

TEST(Channels, TheRoundTripLeavesOutTheTimeThatAnAckWaited) {
  Pair pair({.delay = 60ms});
  for (int i = 0; i < 20; ++i) {
    pair.a.channels.SendReliable(ShareBytes({1}));
    pair.Run(100ms);
  }
  EXPECT_LE(std::chrono::abs(pair.a.channels.round_trip() - 120ms), 4ms);
}

TEST(Channels, IdleEndsFallSilent) {
  Pair pair({.delay = 10ms});
  pair.Transfer(10'000);
  pair.Run(1s);
  const size_t before = pair.a.bytes_sent + pair.b.bytes_sent;
  pair.Run(5s);
  EXPECT_EQ(pair.a.bytes_sent + pair.b.bytes_sent, before);
}

TEST(Bulk, MovesEightMegabytesInASecondOnACleanLink) { EXPECT_LT(Pair({}).Transfer(8 << 20), 1s); }

TEST(Bulk, RandomLossDoesNotSlowItToACrawl) {
  // TCP's rate, 1.22 packets / (rtt * sqrt(loss)), would need 75 s and 900 s for these.
  for (uint64_t seed = 0; seed < 8; ++seed) {
    EXPECT_LT(Pair({.delay = 50ms, .jitter = 15ms, .loss = 0.05}, seed).Transfer(4 << 20), 4s);
    EXPECT_LT(Pair(kDreadful, seed).Transfer(4 << 20), 20s);
  }
}

TEST(Bulk, FillsABottleneckWithoutFloodingIt) {
  for (const NetTime queue : {5ms, 50ms, 500ms}) {
    for (const double loss : {0.0, 0.1}) {
      Pair pair({.delay = 40ms, .loss = loss, .bytes_per_second = 500'000, .queue = queue});
      constexpr size_t kSize = 5'000'000;  // Ten seconds at the least.
      EXPECT_LT(pair.Transfer(kSize), 17s) << queue.count() << " " << loss;
      EXPECT_LT(static_cast<double>(pair.a.bytes_sent) * (1 - loss), 1.35 * kSize);
    }
  }
}

TEST(Bulk, NeverStarvesTheReliableChannel) {
  Pair pair({.delay = 40ms, .bytes_per_second = 200'000, .queue = 1s});
  pair.a.channels.SendBulk(ShareBytes(Noise(8 << 20, 1)));
  for (size_t i = 1; i <= 40; ++i) {
    pair.a.channels.SendReliable(ShareBytes({1}));
    pair.Run(500ms);
    ASSERT_EQ(pair.b.inbox.reliable.size(), i);
  }
  EXPECT_GT(pair.a.channels.bulk_backlog(), 0);
}

// A payload with no acks and one fragment whose frame claims `claimed` bytes.
Bytes FragmentPayload(uint16_t sequence, int lane, uint16_t number, size_t claimed, size_t real) {
  Bytes bytes;
  WireWriter out(bytes);
  out.Put(sequence);
  out.Put(uint32_t{0});
  out.Put(static_cast<uint16_t>(lane << 14 | claimed));
  out.Put(number);
  out.PutBytes(Bytes(real));
  return bytes;
}

TEST(Channels, FragmentSizesAndNumbersAreNotTrusted) {
  ChannelInbox inbox;
  const auto accepts = [&](const Bytes& payload) {
    return Channels({}).Receive(payload, 0s, inbox);
  };
  EXPECT_TRUE(accepts(FragmentPayload(0, 1, 255, 1024, 1024)));
  EXPECT_FALSE(accepts(FragmentPayload(0, 1, 256, 1024, 1024)));
  EXPECT_FALSE(accepts(FragmentPayload(0, 1, 0, 1025, 1025)));
  EXPECT_FALSE(accepts(FragmentPayload(0, 1, 0, 1024, 1023)));
  EXPECT_FALSE(accepts(FragmentPayload(0, 2, 0, 1, 1))) << "this end takes no bulk";
  EXPECT_FALSE(accepts(FragmentPayload(0, 3, 0, 1, 1)));

  Channels channels({.reliable_message = 4096});
  for (uint16_t i = 0; i <= 4; ++i) {
    EXPECT_EQ(channels.Receive(FragmentPayload(i, 1, i, 1024, 1024), 0s, inbox), i < 4);
  }
}

TEST(Channels, MutatedPayloadsNeverYieldAMessagePastItsLimit) {
  std::mt19937_64 random(7);
  int refused = 0;
  size_t delivered = 0;
  for (int run = 0; run < 300; ++run) {
    Channels ends[2] = {Channels({2500, 3000}), Channels({2500, 3000})};
    ChannelInbox inbox;
    bool alive = true;
    for (int step = 0; step < 60 && alive; ++step) {
      const NetTime now = step * 20ms;
      Channels& from = ends[step % 2];
      from.SendReliable(ShareBytes(Bytes(random() % 2501)));
      from.SendBulk(ShareBytes(Bytes(random() % 3001)));
      from.Flush(now, [&](std::span<const uint8_t> payload) {
        Bytes mutant(payload.begin(), payload.end());
        if (random() % 8 == 0)
          mutant[random() % 12 % mutant.size()] ^= static_cast<uint8_t>(random());
        if (random() % 64 == 0) mutant.resize(random() % mutant.size());
        alive = alive && ends[1 - step % 2].Receive(mutant, now, inbox);
      });
    }
    for (const Bytes& message : inbox.reliable) ASSERT_LE(message.size(), 2500);
    for (const Bytes& message : inbox.bulk) ASSERT_LE(message.size(), 3000);
    refused += alive ? 0 : 1;
    delivered += inbox.reliable.size() + inbox.bulk.size();
  }
  EXPECT_GT(refused, 0);
  EXPECT_GT(delivered, 0);
}

TEST(SimulatedLink, TheSameSeedGivesTheSameFaults) {
  const auto run = [](uint64_t seed) {
    SimulatedLink link(kDreadful, seed);
    for (uint8_t i = 0; i < 200; ++i) link.Send({}, Bytes{i}, i * 1ms);
    Bytes order;
    link.Deliver(10s, [&](const Address&, auto bytes) { order.push_back(bytes[0]); });
    return order;
  };
  EXPECT_EQ(run(1), run(1));
  EXPECT_NE(run(1), run(2));
  EXPECT_FALSE(std::ranges::is_sorted(run(1)));
}

}  // namespace
}  // namespace phalanx
