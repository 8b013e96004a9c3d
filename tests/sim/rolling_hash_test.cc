// What a tick's hash covers under rules 2.

#include "sim/combat/vitals.h"
#include "state/state_hash.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

TEST(RollingHash, ComesRoundToEveryByteOfEveryColumnExactlyOnceInAPeriod) {
  constexpr uint32_t kRows = 150'000;
  constexpr uint32_t kPeriod = 16;
  Column<uint8_t> narrow;
  Column<Vec2> wide;
  Column<Vec2> watched;
  Column<uint32_t> small(100);
  ColumnList columns(kRows);
  columns.Add("narrow", narrow, Rows::kAgents);
  columns.Add("wide", wide, Rows::kAgents);
  columns.Add("watched", watched, Rows::kAgents).HashedOnEveryTick();
  columns.Add("small", small, Rows::kFixed);
  StateHasher hasher;
  const auto turns_that_show = [&](ColumnView& column, uint32_t row) {
    uint32_t turns = 0;
    for (uint32_t turn = 1000; turn < 1000 + kPeriod; ++turn) {
      const uint64_t before = hasher.RollingHash(columns, {}, kRows, kPeriod, turn);
      *column.row(row) ^= 1;
      turns += hasher.RollingHash(columns, {}, kRows, kPeriod, turn) != before ? 1 : 0;
      *column.row(row) ^= 1;
    }
    return turns;
  };
  for (const uint32_t row : {0U, 4095U, 4096U, 32'768U, 77'777U, kRows - 1}) {
    EXPECT_EQ(turns_that_show(columns[0], row), 1) << row;
    EXPECT_EQ(turns_that_show(columns[1], row), 1) << row;
    EXPECT_EQ(turns_that_show(columns[2], row), kPeriod) << row;
  }
  EXPECT_EQ(turns_that_show(columns[3], 99), kPeriod);
}

// The ticks until two large battles that differ in one value have different tick hashes.
int TicksToNotice(void (*change)(State&)) {
  const Pack pack = BakeStandard("field", 20'000);
  Battle plain(pack);
  Battle changed(pack);
  change(changed.mutable_state());
  for (int ticks = 1; ticks < 100; ++ticks) {
    const uint64_t hash = plain.Advance();
    const bool noticed = changed.Advance() != hash;
    EXPECT_NE(changed.hash(), plain.hash());
    if (noticed) return ticks;
  }
  return -1;
}

TEST(RollingHash, ShowsHealthAtOnceAndAnythingElseWithinSixteenTicks) {
  EXPECT_EQ(TicksToNotice([](State& state) { state.Get<Vitals>().health[15'000] -= 1_fx; }), 1);
  EXPECT_THAT(TicksToNotice([](State& state) { ++state.Get<Agents>().since[15'000].count; }),
              testing::AllOf(testing::Ge(1), testing::Le(16)));
}

}  // namespace
}  // namespace phalanx
