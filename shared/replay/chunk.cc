#include "replay/chunk.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "state/hash_bytes.h"

namespace phalanx {
namespace {

uint32_t HeadChecksum(const ChunkHead& head) {
  return static_cast<uint32_t>(
      HashBytes({reinterpret_cast<const uint8_t*>(&head), offsetof(ChunkHead, head_checksum)}));
}

// After a power cut, a file system can leave the end of a file as zeros that were never written.
absl::StatusOr<bool> IsUnwritten(const File& file, uint64_t offset, uint64_t file_size) {
  constexpr size_t kStep = size_t{1} << 20;
  for (; offset < file_size; offset += kStep) {
    PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, file.ReadAt(offset, kStep));
    if (std::ranges::any_of(bytes, [](uint8_t byte) { return byte != 0; })) return false;
  }
  return true;
}

// Says why a checksum failed for bytes that end at `end`. File systems write whole sectors, so a
// torn chunk is zeros from its start, or from a sector's start within it, to the end of the file.
absl::StatusOr<Chunk> Failed(Chunk chunk, uint64_t end, const File& file, uint64_t file_size) {
  constexpr uint64_t kSector = 512;
  const uint64_t from = std::max(chunk.offset, (end - 1) / kSector * kSector);
  // A tail's last bytes are zeros when intact, so there they prove nothing.
  bool torn = false;
  if (chunk.head.kind != ChunkKind::kTail) {
    PHALANX_ASSIGN_OR_RETURN(torn, IsUnwritten(file, from, file_size));
  }
  chunk.state = torn ? Chunk::State::kCut : Chunk::State::kDamaged;
  return chunk;
}

}  // namespace

std::vector<uint8_t> MakeChunk(ChunkKind kind, uint32_t tick, std::span<const uint8_t> body) {
  std::vector<uint8_t> chunk(sizeof(ChunkHead) + body.size());
  std::ranges::copy(body, chunk.begin() + sizeof(ChunkHead));
  WriteChunkHead(kind, tick, chunk);
  return chunk;
}

void WriteChunkHead(ChunkKind kind, uint32_t tick, std::span<uint8_t> chunk) {
  const std::span<const uint8_t> body = chunk.subspan(sizeof(ChunkHead));
  ChunkHead head{kind, static_cast<uint32_t>(body.size()), HashBytes(body), tick, 0};
  head.head_checksum = HeadChecksum(head);
  std::memcpy(chunk.data(), &head, sizeof head);
}

absl::StatusOr<Chunk> ReadChunk(const File& file, uint64_t file_size, uint64_t offset) {
  Chunk chunk{.state = Chunk::State::kCut, .offset = offset};
  if (offset > file_size || file_size - offset < sizeof(ChunkHead)) return chunk;
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> head, file.ReadAt(offset, sizeof(ChunkHead)));
  if (head.size() < sizeof(ChunkHead)) return chunk;
  std::memcpy(&chunk.head, head.data(), sizeof(ChunkHead));
  if (chunk.head.head_checksum != HeadChecksum(chunk.head)) {
    return Failed(std::move(chunk), offset + sizeof(ChunkHead), file, file_size);
  }

  const uint64_t end = chunk.end();
  if (end > file_size) return chunk;
  PHALANX_ASSIGN_OR_RETURN(chunk.body, file.ReadAt(offset + sizeof(ChunkHead), chunk.head.size));
  if (chunk.head.body_checksum != HashBytes(chunk.body)) {
    return Failed(std::move(chunk), end, file, file_size);
  }
  chunk.state = Chunk::State::kIntact;
  return chunk;
}

}  // namespace phalanx
