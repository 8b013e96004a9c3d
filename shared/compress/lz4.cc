#include "compress/lz4.h"

#include <lz4frame.h>

#include <memory>
#include <new>

namespace phalanx {

std::vector<uint8_t> CompressLz4(std::span<const uint8_t> bytes) {
  LZ4F_preferences_t preferences{};
  preferences.frameInfo.contentSize = bytes.size();
  std::vector<uint8_t> frame(LZ4F_compressFrameBound(bytes.size(), &preferences));
  const size_t size =
      LZ4F_compressFrame(frame.data(), frame.size(), bytes.data(), bytes.size(), &preferences);
  if (LZ4F_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  frame.shrink_to_fit();
  return frame;
}

std::optional<std::vector<uint8_t>> DecompressLz4(std::span<const uint8_t> frame, size_t max_size) {
  constexpr uint64_t kBestRatio = 255;
  LZ4F_dctx* created = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&created, LZ4F_VERSION)) != 0)
    throw std::bad_alloc();
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> context(
      created, &LZ4F_freeDecompressionContext);
  LZ4F_frameInfo_t info{};
  size_t header = frame.size();
  if (LZ4F_isError(LZ4F_getFrameInfo(created, &info, frame.data(), &header)) != 0 ||
      info.contentSize > max_size || info.contentSize > frame.size() * kBestRatio) {
    return std::nullopt;
  }
  std::vector<uint8_t> bytes(static_cast<size_t>(info.contentSize));
  size_t written = bytes.size();
  size_t read = frame.size() - header;
  const size_t pending =
      LZ4F_decompress(created, bytes.data(), &written, frame.data() + header, &read, nullptr);
  if (pending != 0 || written != bytes.size() || header + read != frame.size()) return std::nullopt;
  return bytes;
}

}  // namespace phalanx
