#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "program/threads.h"
#include "replay/verify.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/golden/checks/golden_files.h"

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

class Golden : public testing::Test {
 protected:
  void SetUp() override { ASSERT_GE(paths_.size(), 2); }

  void ExpectAllToVerify(Machine machine = {}) const {
    for (const std::filesystem::path& path : paths_) {
      const auto found = VerifyReplay(path, registry_, {.machine = machine});
      ASSERT_TRUE(found.ok()) << Message(found.status()) << kAdvice;
      EXPECT_EQ(found->verdict, Verdict::kOk) << found->message << kAdvice;
    }
  }

  const Registry registry_ = StandardRegistry();
  std::vector<std::filesystem::path> paths_ = GoldenReplays();
};

TEST_F(Golden, EveryBattlePlaysAsRecordedWhateverTheHeapHolds) {
  for (const int fill : {0x00, 0xFF, 0x5A, 0x80}) {
    SCOPED_TRACE(fill);
    heap_fill = fill;
    ExpectAllToVerify();
  }
}

// Each battle was recorded by a process of its own. Over the two passes, each is played both before
// and after every other.
TEST_F(Golden, ABattleAfterAnyOtherEqualsItselfInANewProcess) {
  std::ranges::reverse(paths_);
  ExpectAllToVerify();
  std::ranges::reverse(paths_);
  ExpectAllToVerify();
}

TEST_F(Golden, EveryBattlePlaysAsRecordedOnThreeThreadsWithThePlainLoops) {
  const Threads threads(3);
  ExpectAllToVerify({.threads = &threads, .simd = Simd::kPortable});
}

}  // namespace
}  // namespace phalanx
