#include "compress/zstd.h"

#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>

namespace phalanx {

std::vector<uint8_t> Compress(std::span<const uint8_t> bytes, int level) {
  // Not zeroed, so the system gives memory only to the part that the frame fills.
  const size_t bound = ZSTD_compressBound(bytes.size());
  const auto room = std::make_unique_for_overwrite<uint8_t[]>(bound);
  const size_t size = ZSTD_compress(room.get(), bound, bytes.data(), bytes.size(), level);
  if (ZSTD_isError(size) != 0)
    throw std::bad_alloc();  // With room for the bound, nothing else fails.
  return {room.get(), room.get() + size};
}

void AppendCompressed(std::span<const uint8_t> bytes, int level, std::vector<uint8_t>& out) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     &ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  // The system gives memory only to the part of this that is written.
  out.reserve(out.size() + ZSTD_compressBound(bytes.size()) + ZSTD_CStreamOutSize());
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  for (size_t pending = 1; pending != 0;) {
    const size_t written = out.size();
    out.resize(written + ZSTD_CStreamOutSize());
    ZSTD_outBuffer room{out.data(), out.size(), written};
    pending = ZSTD_compressStream2(context.get(), &room, &in, ZSTD_e_end);
    if (ZSTD_isError(pending) != 0) throw std::bad_alloc();
    out.resize(room.pos);
  }
}

std::optional<uint64_t> ClaimedSize(std::span<const uint8_t> frame) {
  const uint64_t claimed = ZSTD_getFrameContentSize(frame.data(), frame.size());
  return claimed < ZSTD_CONTENTSIZE_ERROR ? std::optional(claimed) : std::nullopt;
}

std::optional<std::vector<uint8_t>> Decompress(std::span<const uint8_t> frame, size_t max_size) {
  const std::optional<uint64_t> claimed = ClaimedSize(frame);
  if (!claimed || *claimed > max_size) return std::nullopt;

  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     &ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  constexpr size_t kFirstGuess = size_t{32} << 20;
  std::vector<uint8_t> bytes;
  ZSTD_inBuffer in{frame.data(), frame.size(), 0};
  size_t written = 0;
  while (true) {
    bytes.resize(std::min(static_cast<size_t>(*claimed), std::max(kFirstGuess, written * 2)));
    ZSTD_outBuffer out{bytes.data(), bytes.size(), written};
    const size_t read = in.pos;
    const size_t pending = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(pending) != 0) return std::nullopt;
    if (pending == 0) return in.pos == in.size ? std::optional(std::move(bytes)) : std::nullopt;
    if (out.pos == written && in.pos == read) return std::nullopt;
    written = out.pos;
  }
}

}  // namespace phalanx
