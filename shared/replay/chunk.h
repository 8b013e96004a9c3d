#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "io/file.h"

namespace phalanx {

// A replay is this signature and then chunks. As in PNG, it shows up a transfer in text mode.
inline constexpr std::array<uint8_t, 8> kReplayMagic = {0x89, 'P',  'H',  'R',
                                                        '\r', '\n', 0x1A, '\n'};

// The values spell the names in a hex dump.
enum class ChunkKind : uint32_t {
  kHeader = 0x44414548,       // HEAD
  kPack = 0x4B434150,         // PACK
  kStart = 0x54525453,        // STRT: the first state, if that is not tick 0.
  kTicks = 0x4B434954,        // TICK
  kPackedTicks = 0x5A434954,  // TICZ: the same, compressed.
  kKeyframe = 0x4659454B,     // KEYF
  kLedger = 0x4744454C,       // LEDG: a change to the server's ledger.
  kClosing = 0x534F4C43,      // CLOS
  kTail = 0x4C494154,         // TAIL: where the closing chunk is.
};

// The head has a checksum of its own. Without one, damage to `size` would look like a cut file.
struct ChunkHead {
  ChunkKind kind;
  uint32_t size;  // Of the body.
  uint64_t body_checksum;
  uint32_t tick;  // A keyframe's or a ledger entry's, or the first of a run of ticks.
  uint32_t head_checksum;
};
static_assert(sizeof(ChunkHead) == 24);

std::vector<uint8_t> MakeChunk(ChunkKind kind, uint32_t tick, std::span<const uint8_t> body);

// Fills in the head of a chunk whose body is already in place after it.
void WriteChunkHead(ChunkKind kind, uint32_t tick, std::span<uint8_t> chunk);

struct Chunk {
  enum class State { kIntact, kCut, kDamaged };

  uint64_t end() const { return offset + sizeof head + head.size; }

  State state = State::kIntact;
  uint64_t offset = 0;
  ChunkHead head{};
  std::vector<uint8_t> body;
};

// Reads and checks the chunk at `offset`. Only a failure of the disk is an error.
absl::StatusOr<Chunk> ReadChunk(const File& file, uint64_t file_size, uint64_t offset);

}  // namespace phalanx
