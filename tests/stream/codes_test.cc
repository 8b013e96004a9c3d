#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "stream/arithmetic_coder.h"
#include "stream/input_codec.h"
#include "stream/shots.h"

namespace phalanx {
namespace {

TEST(Bits, GolombCodesAreThoseOfTheTextbook) {
  BitWriter out;
  for (const uint32_t value : {0U, 1U, 2U}) out.PutGolomb(value);
  EXPECT_EQ(out.size(), 1 + 3 + 3);
  EXPECT_EQ(out.bytes()[0], 0b110'010'1);
  out.PutGolomb(UINT32_MAX);
  out.PutSigned(INT32_MIN, 16);
  BitReader in(out.bytes());
  for (const uint32_t value : {0U, 1U, 2U, UINT32_MAX}) EXPECT_EQ(in.GetGolomb(), value);
  EXPECT_EQ(in.GetSigned(16), INT32_MIN);
  EXPECT_TRUE(in.ok());
  in.Get(8);
  EXPECT_FALSE(in.ok());
}

TEST(InputCodec, ChangesSurviveAndAPressCostsTwoBytes) {
  InputRun run{UINT32_MAX, {{Tick{900}, {.direction = {-1_fx, 0.25_fx}, .aim = {30_fx, -2_fx}}}}};
  const size_t before = EncodeInput(run).size();
  run.changes.push_back({Tick{901}, run.changes[0].input});
  run.changes[1].input.buttons = HeroInput::kDash;
  std::vector<uint8_t> bytes = EncodeInput(run);
  EXPECT_LE(bytes.size(), before + 2);
  EXPECT_EQ(DecodeInput(bytes), run);
  bytes.pop_back();
  EXPECT_FALSE(DecodeInput(bytes));
}

TEST(ArithmeticCoder, MessagesLaidEndToEndTakeTheirEntropyAndTwoBitsEach) {
  std::mt19937_64 random(1);
  std::vector<std::vector<std::pair<Probability, bool>>> messages(500);
  BitWriter out;
  double entropy = 0;
  for (auto& message : messages) {
    ArithmeticEncoder encoder(out);
    for (uint64_t left = random() % 100; left > 0; --left) {
      const auto probability = static_cast<Probability>(1 + random() % UINT16_MAX);
      const bool bit = random() % 65536 < probability;
      message.emplace_back(probability, encoder.Code(probability, bit));
      entropy -= std::log2((bit ? probability : 65536 - probability) / 65536.0);
    }
    encoder.Finish();
  }
  EXPECT_LE(out.size(), entropy + 2 * 500);

  BitReader in(out.bytes());
  for (const auto& message : messages) {
    ArithmeticDecoder decoder(in);
    for (const auto& [probability, bit] : message) ASSERT_EQ(decoder.Code(probability, false), bit);
    decoder.Finish();
  }
  EXPECT_TRUE(in.ok());
}

TEST(Shots, SurviveInPiecesAndFlyAParabola) {
  std::vector<Shot> shots;
  shots.reserve(100);
  for (uint8_t i = 0; i < 100; ++i) {
    shots.push_back({Tick{90U - i % 3},
                     60,
                     {10_fx, Fixed::FromInt(i), 1.5_fx},
                     {50_fx, 0.25_fx, 1.5_fx},
                     2,
                     static_cast<uint8_t>(i / 50)});
  }
  std::vector<Shot> decoded;
  for (std::span<const Shot> rest = shots; !rest.empty();) {
    std::vector<uint8_t> bytes = EncodeShots(Tick{90}, rest, 100);
    EXPECT_LT(bytes.size(), 120);
    ASSERT_TRUE(DecodeShots(bytes, decoded));
    bytes.pop_back();
    std::vector<Shot> ignored;
    EXPECT_FALSE(DecodeShots(bytes, ignored));
  }
  EXPECT_EQ(decoded, shots);
  // A flight of 2 s rises g t^2 / 8.
  EXPECT_EQ(shots[0].At(Tick{120}, {}, {}, 10_fx), (Vec3{30_fx, 0.125_fx, 6.5_fx}));
  EXPECT_FALSE(shots[0].At(Tick{150}, {}, {}, 10_fx));
}

}  // namespace
}  // namespace phalanx
