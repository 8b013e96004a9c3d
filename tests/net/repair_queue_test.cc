#include "net/repair_queue.h"

#include <gtest/gtest.h>

#include <set>

namespace phalanx {
namespace {

// A sender that has one numbered message for each update, and a link that it can cut.
struct RepairedLine {
  // One update of 100 ms. Returns the messages that were sent again.
  size_t Update(bool is_lost, size_t size = 1000) {
    const size_t repairs = queue.Repair(server, now);
    queue.Send(server, ShareBytes(std::vector<uint8_t>(size, next++)), now);
    server.Flush(now, [&](std::span<const uint8_t> payload) {
      ChannelInbox inbox;
      EXPECT_TRUE(is_lost || client.Receive(payload, now, inbox));
      for (const std::vector<uint8_t>& message : inbox.unreliable) heard.insert(message[0]);
    });
    now += kMaxAckDelay;
    client.Flush(now, [&](std::span<const uint8_t> payload) {
      ChannelInbox inbox;
      EXPECT_TRUE(server.Receive(payload, now, inbox));
      for (const uint64_t receipt : inbox.receipts) queue.OnReceipt(receipt);
    });
    now += std::chrono::milliseconds(100) - kMaxAckDelay;
    return repairs;
  }

  NetTime now = std::chrono::seconds(1);
  Channels server{{}}, client{{}};
  RepairQueue queue;
  uint8_t next = 0;
  std::multiset<uint8_t> heard;
};

TEST(RepairQueue, OnlyTheLostMessageIsSentAgain) {
  RepairedLine line;
  size_t repairs = 0;
  for (int update = 0; update < 20; ++update) repairs += line.Update(update == 10);
  EXPECT_EQ(repairs, 1);
  for (uint8_t number = 0; number < 20; ++number) EXPECT_EQ(line.heard.count(number), 1);
  EXPECT_TRUE(line.queue.empty());
}

TEST(RepairQueue, ADeadLinkGetsAtMostTwiceItsRateInRepairsAndIsGivenUpAfterThreeSeconds) {
  RepairedLine line;
  line.Update(false);
  for (int update = 0; update < 30; ++update) {
    EXPECT_LE(line.Update(true), 2);
    EXPECT_FALSE(line.queue.IsHopeless(line.now));
  }
  line.Update(true);
  EXPECT_TRUE(line.queue.IsHopeless(line.now));
}

}  // namespace
}  // namespace phalanx
