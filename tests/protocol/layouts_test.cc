// What protocol 2 adds outside FlatBuffers and the recorded match, against the manual's tables.

#include <gtest/gtest.h>

#include "host/ledger.h"
#include "host/ticket.h"

namespace phalanx::protocol {
namespace {

TEST(Ledger, EveryKindOfRecordHasTheDocumentedLayout) {
  const Ledger ledger{
      .terms = MatchTerms{"m", 0x0102, NetTime(3), 4, NetTime(5), Tick{6}, false, true},
      .phase = Phase::kPaused,
      .epoch = 7,
      .role = JournalRole::kSuperseded,
      .draining = true,
      .holders = {{0x0108, {9, NetTime(10), true, false, "a"}}},
      .players = {{11,
                   {{12, ClientMode::kLockstep, 11, {}, "b"}, 13, 14, 15, OrderMark{16, 17, 18}}}},
      .roster = {19},
      .banned = {20}};
  // clang-format off
  const std::vector<uint8_t> bytes = {
      0,  1, 0, 'm',  2, 1, 0, 0, 0, 0, 0, 0,  3, 0, 0, 0, 0, 0, 0, 0,  4, 0, 0, 0,
          5, 0, 0, 0, 0, 0, 0, 0,  6, 0, 0, 0,  0,  1,
      1,  2,
      2,  7, 0, 0, 0,
      3,  2,
      4,
      5,  8, 1,  1, 9, 0, 0, 0, 0, 0, 0, 0,  10, 0, 0, 0, 0, 0, 0, 0,  1,  0,  1, 0, 'a',
      6,  11, 0,  12, 0, 0, 0, 0, 0, 0, 0,  1,  1, 0, 'b',  13, 0, 0, 0,
          14, 0, 0, 0, 0, 0, 0, 0,  15, 0, 0, 0, 0, 0, 0, 0,
          1, 16, 0, 0, 0, 0, 0, 0, 0,  17, 0, 0, 0,  18, 0, 0, 0,
      7,  19, 0, 0, 0, 0, 0, 0, 0,
      8,  20, 0, 0, 0, 0, 0, 0, 0};
  // clang-format on
  EXPECT_EQ(ledger.Encode(), bytes);
  EXPECT_EQ(Ledger::Decode(bytes), ledger);
}

TEST(Ticket, ARelaysAndAStandbysHaveTheDocumentedLayout) {
  for (const bool standby : {false, true}) {
    const Ticket ticket{.player = 3,
                        .mode = ClientMode::kLockstep,
                        .relay = true,
                        .standby = standby,
                        .epoch = 0x0504};
    TokenUserData bytes = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0xFF, 0xFF, 0xFF, 3};
    bytes[86] = standby ? 2 : 1;
    bytes[87] = 4;
    bytes[88] = 5;
    EXPECT_EQ(WriteTicket(ticket), bytes);
    EXPECT_EQ(ReadTicket(bytes), ticket);
  }
}

}  // namespace
}  // namespace phalanx::protocol
