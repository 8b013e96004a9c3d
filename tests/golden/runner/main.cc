// Plays flat battles with nothing but the core, on each SIMD target that it was built for, and
// compares every tick's hash and every snapshot's bytes. usage: golden_runner FILE...

#include <hwy/targets.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "sim/content/pack.h"
#include "sim/core/pack_check.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "sim/world.h"
#include "tests/golden/runner/flat_battle.h"

#ifdef __wasi__
// WASI's C++ library cannot throw. The core throws only for a faulty registry.
extern "C" void* __cxa_allocate_exception(size_t) noexcept { std::abort(); }
extern "C" void __cxa_throw(void*, void*, void*) { std::abort(); }
#endif

namespace phalanx {
namespace {

std::vector<uint8_t> ReadAll(const char* path) {
  std::vector<uint8_t> bytes;
  if (std::FILE* file = std::fopen(path, "rb")) {
    for (int byte = 0; (byte = std::getc(file)) != EOF;)
      bytes.push_back(static_cast<uint8_t>(byte));
    std::fclose(file);
  }
  return bytes;
}

Failure CompareSnapshot(std::span<const uint8_t>& file, World& world) {
  FlatRecord snapshot;
  if (!TakeRecord(file, snapshot)) return "the file is cut";
  if (!std::ranges::equal(world.Save(), snapshot.bytes)) return "the snapshot's bytes differ";
  if (Failure failure = world.Restore(snapshot.bytes)) return failure;
  return world.tick_hash() == snapshot.number ? Failure() : "the restored hash differs";
}

// Leaves `tick` at the last one, or at the one that failed.
Failure Play(std::span<const uint8_t> file, Simd simd, uint32_t& tick) {
  FlatRecord record;
  if (!TakeRecord(file, record) || record.number != kFlatVersion || !TakeRecord(file, record)) {
    return "it is not a flat battle of this version";
  }
  const Registry registry = StandardRegistry();
  const auto pack = std::make_shared<Pack>();
  if (Failure failure = LoadPack(record.bytes, registry, *pack)) return failure;
  World world(pack, registry, record.number, {.simd = simd});
  if (!TakeRecord(file, record) || record.number != world.tick_hash()) return "the hash differs";
  while (!file.empty()) {
    ++tick;
    std::vector<Command> commands;
    if (!TakeRecord(file, record) || !DecodeCommands(record.bytes, commands)) {
      return "the file is cut";
    }
    if (world.Advance(commands) != record.number) return "the hash differs";
    if (tick % kFlatSnapshotTicks != 0) continue;
    if (Failure failure = CompareSnapshot(file, world)) return failure;
  }
  return std::nullopt;
}

bool PlayAll(std::span<char*> paths, Simd simd) {
  uint32_t ticks = 0;
  bool same = true;
  for (const char* path : paths) {
    uint32_t tick = 0;
    if (const Failure failure = Play(ReadAll(path), simd, tick)) {
      std::printf("%s: %s: at tick %u %s\n", SimdName(simd), path, tick, failure->c_str());
      same = false;
    }
    ticks += tick;
  }
  if (same) std::printf("%s: the same on all %u ticks\n", SimdName(simd), ticks);
  return same;
}

}  // namespace
}  // namespace phalanx

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const std::span<char*> paths(argv + 1, argv + argc);
  bool same = phalanx::PlayAll(paths, phalanx::Simd::kPortable);
#ifdef HWY_COMPILE_ONLY_STATIC
  same &= phalanx::PlayAll(paths, phalanx::Simd::kAuto);
#else
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    same &= phalanx::PlayAll(paths, phalanx::Simd::kAuto);
  }
#endif
  return same ? 0 : 1;
}
