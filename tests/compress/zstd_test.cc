#include "compress/zstd.h"

#include <gtest/gtest.h>

namespace phalanx {
namespace {

std::vector<uint8_t> Ramp(size_t size) {
  std::vector<uint8_t> bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<uint8_t>(i / 7);
  return bytes;
}

TEST(Zstd, RefusesACutFrameAndTrailingBytes) {
  std::vector<uint8_t> frame = Compress(Ramp(1000));
  for (size_t size = 0; size < frame.size(); ++size) {
    EXPECT_FALSE(Decompress(std::span(frame).first(size), 1000)) << size;
  }
  frame.push_back(0);
  EXPECT_FALSE(Decompress(frame, 1000));
}

TEST(Zstd, RefusesAFrameLargerThanTheLimit) { EXPECT_FALSE(Decompress(Compress(Ramp(1000)), 999)); }

TEST(Zstd, GivesBackWhatWentIn) {
  for (const size_t size : {0U, 1U, 1000U, 40'000'000U}) {
    EXPECT_TRUE(Decompress(Compress(Ramp(size)), size) == Ramp(size)) << size;
  }
}

}  // namespace
}  // namespace phalanx
