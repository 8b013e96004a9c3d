// What a tick may spend, counted and not timed.

#include <cstdlib>
#include <new>

#include "sim/combat/damage.h"
#include "sim/core/selection.h"
#include "tests/sim/battle.h"

namespace {
thread_local size_t allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  void* memory = std::malloc(size + 1);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(size_t size, const std::nothrow_t& /*unused*/) noexcept {
  return operator new(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }

namespace phalanx {
namespace {

// A queue grows only when it holds more than it ever has, which a second playing never asks of it.
TEST(Cost, ASteadyTickAllocatesNothing) {
  for (const char* scenario : {"field", "melee"}) {
    Battle battle(BakeStandard(scenario, 4000));
    battle.Run(8);
    const std::vector<uint8_t> start = battle.Save();
    battle.Run(5);
    ASSERT_EQ(battle.Restore(start), std::nullopt);
    allocations = 0;
    battle.Run(5);
    EXPECT_EQ(allocations, 0) << scenario;
  }
}

TEST(Cost, HashedStateIsAtMost200BytesAnAgent) {
  for (const char* scenario : {"field", "melee"}) {
    Battle battle(BakeStandard(scenario, 10'000));
    battle.Run(10);
    EXPECT_LE(battle.columns().Bytes(), size_t{200} * battle.rows()) << scenario;
  }
}

TEST(Cost, TheBlowsInAHeapOfCastersGrowWithItsSizeAndNotItsSquare) {
  const auto most_blows = [](int count) {
    Battle battle("map.size = [200, 200]\nunits.hero.health = 10000\n" +
                  ArmyOf("red", "hero", count, 100, 100) + ArmyOf("blue", "hero", count, 100, 100));
    size_t most = 0;
    for (int tick = 0; tick < 60; ++tick) {
      std::ranges::fill(battle.Edit<Bodies>().position, Point(100.5, 101));
      battle.Advance();
      most = std::max(most, battle.EventsOf<Blow>().size());
    }
    return most;
  };
  const size_t small = most_blows(250);
  ASSERT_GT(small, 250);
  EXPECT_LT(most_blows(1000), small * 6);
}

TEST(Cost, ASnapshotIntoAUsedRoomIsTheSameBytesInTheSameMemory) {
  Battle battle(BakeStandard("melee", 2000));
  std::vector<uint8_t> room(10, 0xAB);
  battle.Save(room);
  const uint8_t* memory = room.data();
  std::ranges::fill(room, 0xCD);
  battle.Advance();
  EXPECT_TRUE(std::ranges::equal(battle.Save(room), battle.Save()));
  EXPECT_EQ(room.data(), memory);
}

TEST(Selection, GivesExactlyTheRowsThatPassInOrder) {
  for (const uint32_t size : {0, 1, 7, 8, 9, 1023, 1024}) {
    const AgentRange range{4099, 4099 + size};
    const auto test = [](size_t row) { return (row * row % 7 & 1) << 20; };
    std::vector<uint32_t> expected;
    std::vector<uint32_t> selected;
    expected.reserve(size);
    selected.reserve(size);
    for (const uint32_t row : range) {
      if (test(row) != 0) expected.push_back(row);
    }
    for (const uint32_t row : Selection(range, test)) selected.push_back(row);
    EXPECT_EQ(selected, expected);
  }
}

}  // namespace
}  // namespace phalanx
