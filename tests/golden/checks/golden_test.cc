#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <new>
#include <set>

#include "replay/playback.h"
#include "replay/verify.h"
#include "sim/motion/bodies.h"
#include "sim/motion/source.h"
#include "sim/motion/source_pool.h"
#include "sim/pack/pack.h"
#include "sim/registry.h"

namespace {
int heap_fill = 0;
}  // namespace

// All that the core allocates in this program starts out as `heap_fill`.
[[gnu::noinline]] void* operator new(size_t size) {
  void* memory = std::malloc(size + 1);
  if (memory == nullptr) throw std::bad_alloc();
  return std::memset(memory, heap_fill, size);
}
void* operator new(size_t size, const std::nothrow_t& /*unused*/) noexcept {
  return operator new(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }

namespace phalanx {
namespace {

using ::testing::IsEmpty;

constexpr const char* kAdvice =
    "\nIf the change of behaviour is meant, give it a new rules version and run ./dev golden.";

class Golden : public testing::Test {
 protected:
  void SetUp() override {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(PHALANX_GOLDEN_REPLAYS)) {
      if (entry.is_regular_file()) paths_.insert(entry.path());
    }
    ASSERT_GE(paths_.size(), 2);
  }

  void ExpectToVerify(const std::string& path) const {
    const absl::StatusOr<Verification> found = VerifyReplay(path, registry_);
    ASSERT_TRUE(found.ok()) << Message(found.status()) << kAdvice;
    EXPECT_EQ(found->verdict, Verdict::kOk) << found->message << kAdvice;
  }

  // Calls `visit` before each tick of each battle, with that tick's commands.
  void Watch(const std::function<void(const World&, std::span<const Command>)>& visit) const {
    for (const std::string& path : paths_) {
      const Replay replay = ReadReplay(path).value();
      const auto world = SeekTo(replay, Tick{}, registry_);
      ASSERT_TRUE(world.ok()) << Message(world.status()) << kAdvice;
      for (const TickRecord& tick : replay.ticks) {
        visit(**world, tick.commands);
        (*world)->Advance(tick.commands);
      }
    }
  }

  const Registry registry_ = StandardRegistry();
  std::set<std::string> paths_;
};

TEST_F(Golden, EveryBattlePlaysAsRecordedWhateverTheHeapHolds) {
  for (const int fill : {0x00, 0xFF, 0x5A, 0x80}) {
    SCOPED_TRACE(fill);
    heap_fill = fill;
    for (const std::string& path : paths_) ExpectToVerify(path);
  }
}

// Each was recorded by a process of its own.
TEST_F(Golden, ABattleAfterAnyOtherEqualsItselfInANewProcess) {
  for (const std::string& first : paths_) {
    for (const std::string& second : paths_) {
      ExpectToVerify(first);
      ExpectToVerify(second);
    }
  }
}

// A new system fails this until a battle in tests/golden/battles uses it.
TEST_F(Golden, TheBattlesChangeEveryColumn) {
  std::map<std::string, std::vector<uint8_t>> unchanged;  // With their bytes at tick 0.
  std::set<std::string> changed;
  Watch([&](const World& world, std::span<const Command> /*commands*/) {
    for (const ColumnView& column : world.columns()) {
      if (changed.contains(column.name)) continue;
      std::vector<uint8_t>& start = unchanged[column.name];
      if (world.tick() == Tick{}) start.assign(column.bytes().begin(), column.bytes().end());
      if (std::ranges::equal(start, column.bytes())) continue;
      changed.insert(column.name);
      unchanged.erase(column.name);
    }
  });
  std::vector<std::string> names;
  names.reserve(unchanged.size());
  for (const auto& entry : unchanged) names.push_back(entry.first);
  EXPECT_THAT(names, IsEmpty());
}

TEST_F(Golden, TheBattlesUseEveryCommandAndEveryTypeOfSource) {
  std::set<std::string_view> commands;
  std::set<std::string_view> sources;
  for (const CommandType& type : registry_.commands()) commands.insert(type.name);
  for (const SourceType* type : registry_.source_types()) sources.insert(type->name);
  Watch([&](const World& world, std::span<const Command> next) {
    for (const Command& command : next) {
      if (world.Check(command) != Refusal::kNone) continue;
      commands.erase(registry_.FindCommand(command.code)->name);
    }
    for (const auto& source : world.Get<Sources>().pool) {
      sources.erase(world.pack().Read(world.pack().sources[source.def].type));
    }
  });
  EXPECT_THAT(commands, IsEmpty());
  EXPECT_THAT(sources, IsEmpty());
}

// So `./dev cross` shows that every target turns them the same way.
TEST_F(Golden, TheBattlesAskForExactHalfTurns) {
  int half_turns = 0;
  std::vector<Angle> before;
  Watch([&](const World& world, std::span<const Command> /*commands*/) {
    if (world.tick() == Tick{}) before.clear();
    const Column<Angle>& wanted = world.Get<Intents>().yaw;
    for (size_t row = 0; row < before.size(); ++row) {
      half_turns += TurnBetween(before[row], wanted[row]) == -Angle::kTurn / 2 ? 1 : 0;
    }
    before = world.Get<Bodies>().yaw;
  });
  EXPECT_GE(half_turns, 10);
}

}  // namespace
}  // namespace phalanx
