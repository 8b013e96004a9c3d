#pragma once

#include <cstdint>
#include <span>
#include <vector>

// A replay with no compression and no checksums, so that a target needs only the core to play it.
// The file is a run of records, each a number and a block of bytes:
//
//   kFlatVersion, nothing
//   the seed, the pack
//   for each tick from 0: its hash, its commands
//   on some ticks, after that: the hash again, a snapshot
//
// `scripts/cross.sh` makes these files afresh on every run.

namespace phalanx {

inline constexpr uint64_t kFlatVersion = 1;
inline constexpr uint32_t kFlatSnapshotTicks = 100;

struct FlatRecord {
  uint64_t number = 0;
  std::span<const uint8_t> bytes;
};

inline void AppendRecord(const FlatRecord& record, std::vector<uint8_t>& file) {
  for (const uint64_t word : {record.number, uint64_t{record.bytes.size()}}) {
    for (int shift = 0; shift < 64; shift += 8) file.push_back(static_cast<uint8_t>(word >> shift));
  }
  file.insert(file.end(), record.bytes.begin(), record.bytes.end());
}

// Reads from the front of `file` and moves past it. False if no whole record is there.
inline bool TakeRecord(std::span<const uint8_t>& file, FlatRecord& record) {
  if (file.size() < 16) return false;
  uint64_t words[2] = {};
  for (size_t i = 0; i < 16; ++i) words[i / 8] |= uint64_t{file[i]} << (i % 8 * 8);
  if (words[1] > file.size() - 16) return false;
  record = {words[0], file.subspan(16, static_cast<size_t>(words[1]))};
  file = file.subspan(16 + record.bytes.size());
  return true;
}

}  // namespace phalanx
