#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace phalanx {

// Makes one LZ4 frame that states its own size, as the `lz4` program reads.
std::vector<uint8_t> CompressLz4(std::span<const uint8_t> bytes);

// Opens one frame made by CompressLz4. Gives nothing if it is damaged or holds more than `max_size`
// bytes.
std::optional<std::vector<uint8_t>> DecompressLz4(std::span<const uint8_t> frame, size_t max_size);

}  // namespace phalanx
