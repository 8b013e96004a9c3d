#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace phalanx {

// Makes one zstd frame that states its own size.
std::vector<uint8_t> Compress(std::span<const uint8_t> bytes, int level = 1);

// Appends such a frame to `out`. It takes only the memory that the frame fills, and never copies
// it.
void AppendCompressed(std::span<const uint8_t> bytes, int level, std::vector<uint8_t>& out);

// The size that a frame claims to hold, if it starts as one made by Compress does.
std::optional<uint64_t> ClaimedSize(std::span<const uint8_t> frame);

// Opens one frame made by Compress. Gives nothing if it is damaged or holds more than `max_size`
// bytes. Memory grows with the bytes that really come out, whatever size the frame claims.
std::optional<std::vector<uint8_t>> Decompress(std::span<const uint8_t> frame, size_t max_size);

}  // namespace phalanx
