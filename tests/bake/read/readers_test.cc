#include <gmock/gmock.h>
#include <stb_image_write.h>

#include <cstdlib>
#include <filesystem>

#include "bake/read/raster.h"
#include "bake/read/table.h"
#include "bake/read/text.h"
#include "bake/read/toml.h"
#include "io/file.h"

namespace phalanx {
namespace {

using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// The decoded text, or the error.
std::string Decoded(const std::string& bytes) {
  Diagnostics diagnostics;
  const std::optional<std::string> text = DecodeText(AsBytes(bytes), Place("f"), diagnostics);
  return text ? *text : Message(diagnostics.ToStatus());
}

TEST(Text, EveryUnicodeFormAndLineEndGivesTheSameText) {
  const std::string clean = "a\n弓\U0001F3F9\n";
  EXPECT_EQ(Decoded("a\u00A0b"), "a b");
  EXPECT_EQ(Decoded("\uFEFFa\r\n弓\U0001F3F9\r"), clean);
  EXPECT_EQ(Decoded("\xFF\xFE\x61\0\r\0\n\0\x13\x5F\x3C\xD8\xF9\xDF\n\0"s), clean);
  EXPECT_EQ(Decoded("\xFE\xFF\0\x61\0\n\x5F\x13\xD8\x3C\xDF\xF9\0\n"s), clean);
  EXPECT_EQ(Decoded("\x61\0\n\0\x13\x5F\x3C\xD8\xF9\xDF\n\0"s), clean);
}

TEST(Text, ALegacyEncodingIsRefusedWithItsLineAndTheCure) {
  EXPECT_THAT(Decoded("id\n\xB9\xAD\n"), AllOf(StartsWith("f:2:"), HasSubstr("as UTF-8")));
  EXPECT_THAT(Decoded("caf\xE9"), HasSubstr("legacy"));
  EXPECT_THAT(Decoded("\xFF\xFE\x61\0\x62"s), HasSubstr("not UTF-8 or UTF-16"));
  EXPECT_THAT(Decoded("PK\3\4..."), HasSubstr("workbook"));
}

std::optional<int64_t> Thousandths(std::string_view text, DecimalMark mark = DecimalMark::kPoint) {
  const absl::StatusOr<Decimal> number = Decimal::Parse(text, mark);
  return number.ok() ? number->Scaled(1000) : std::nullopt;
}

TEST(Decimal, ReadsEverySpellingOfOneValue) {
  for (const char* text : {"1234.5", "1234,5", "+1,234.50", "1.234,5", "1 234,5", "1'234.5",
                           "1.2345E+03", "12345e-1", "１２３４．５", "001234.500"}) {
    EXPECT_EQ(Thousandths(text), 1'234'500) << text;
  }
  EXPECT_EQ(Thousandths("\u2212.5"), -500);
  EXPECT_EQ(Thousandths("1,234,567"), 1'234'567'000);
}

TEST(Decimal, RefusesWhatIsNotANumber) {
  for (const char* text :
       {"", "-", ".", "1e", "1.2.3", "1,23,4", "nan", "inf", "3 m", "0x10", "1 2"}) {
    EXPECT_FALSE(Decimal::Parse(text).ok()) << text;
  }
}

TEST(Decimal, ThreeDigitsAfterAMarkNeedTheFilesConvention) {
  EXPECT_EQ(Thousandths("1.234", DecimalMark::kPoint), 1234);
  EXPECT_EQ(Thousandths("1,234", DecimalMark::kComma), 1234);
  EXPECT_EQ(Thousandths("0,234", DecimalMark::kUnknown), 234);
  EXPECT_THAT(Message(Decimal::Parse("1,234").status()), HasSubstr("fraction or thousands"));
  EXPECT_FALSE(Decimal::Parse("1.234", DecimalMark::kComma).ok());
}

TEST(Decimal, RoundsOnceAndSymmetrically) {
  EXPECT_EQ(Decimal::Parse("0.4")->Scaled(65536), 26214);  // 26214.4
  EXPECT_EQ(Decimal::Parse("0.1")->Scaled(65536), 6554);   // 6553.6
  EXPECT_EQ(Decimal::Parse("0.05")->Scaled(30), 2);
  EXPECT_EQ(Decimal::Parse("-0.05")->Scaled(30), -2);
  EXPECT_EQ(Decimal::Parse("90")->Scaled(65536, 360), 16384);
  EXPECT_EQ(Decimal::Parse("0.39999999999999999999999999")->Scaled(10), 4);
  EXPECT_EQ(Decimal::Parse("1e-300")->Scaled(65536), 0);
  EXPECT_EQ(Decimal::Parse("1e300")->Scaled(1), std::nullopt);
  EXPECT_EQ(Decimal::Parse("18446744073709551615")->ToUnsigned(), UINT64_MAX);
  EXPECT_EQ(Decimal::Parse("18446744073709551616")->ToUnsigned(), std::nullopt);
}

// Each row as "id/speed in thousandths", or the errors.
std::string RowsOf(std::string_view text) {
  const std::vector<std::string> columns = {"id", "top_speed", "name"};
  Diagnostics diagnostics;
  std::string rows;
  for (const SourceNode& row : ParseTable(text, Place("t"), columns, diagnostics)) {
    const SourceNode* speed = row.Find("top_speed");
    rows += row.Find("id")->text + "/";
    if (speed != nullptr)
      rows += std::to_string(Thousandths(speed->text, speed->mark).value_or(-1));
    rows += " ";
  }
  return diagnostics.ok() ? rows : Message(diagnostics.ToStatus());
}

TEST(Table, ASpreadsheetsFormsGiveTheSameRows) {
  for (const char* text : {
           "id,top_speed\n弓手,3.5\nb,1.125\n",
           "id\ttop_speed\tRemarks\n弓手\t3.5\tfast\nb\t1.125",
           "sep=;\nid;top_speed\n弓手;3,5\nb;1,125\n",
           "\"id\",\"top_speed\"\n\"弓手\",\"3,5\"\n \"b\" ,\"1,125\"\n",
           "Units; draft 2,,\n,,\n,Top Speed,,ID\n,3.5,,弓手\n,,,\n,1.125,,b\n\n",
           "id , top_speed,# why\n\u00A0弓手 , 3.5,\"a, \"\"b\"\"\nc\"\n# 5\" tall\nb,1.125\n",
       }) {
    EXPECT_EQ(RowsOf(text), "弓手/3500 b/1125 ") << text;
  }
}

TEST(Table, AStrayQuoteIsLiteralAndStaysInItsCell) {
  EXPECT_EQ(RowsOf("id,top_speed\nsay \"hi\",1\n\"old\" guard,2\n\"c\",3\n5\""),
            "say \"hi\"/1000 old guard/2000 c/3000 5\"/ ");
}

TEST(Table, ANumberInDoubtIsNotGuessed) {
  EXPECT_EQ(RowsOf("id;top_speed\na;1,234\n"), "a/-1 ");
  EXPECT_EQ(RowsOf("id;top_speed\na;1.234\nb;0,5\n"), "a/-1 b/500 ");
}

TEST(Table, EveryFaultIsReportedWithItsLine) {
  EXPECT_THAT(
      RowsOf("id,top_sped\n\"a\nb\",1\nc,3,5\n\"d,1\n"),
      AllOf(HasSubstr("t:1: there is no column 'top_sped'; did you mean 'top_speed'?"),
            HasSubstr("t:4: cell 3, '5', has no heading"), HasSubstr("t:5: a quote opens")));
  EXPECT_EQ(RowsOf("id,name,Name\n"), "t:1: the column 'name' appears twice");
  EXPECT_EQ(RowsOf("id,name\n,x\n"), "t:2: the row has no 'id'");
  EXPECT_THAT(RowsOf(""), HasSubstr("no header row"));
}

std::string TomlError(std::string_view text) {
  Diagnostics diagnostics;
  ParseToml(text, Place("s"), diagnostics);
  return Message(diagnostics.ToStatus());
}

TEST(Toml, KeepsOrderLinesAndTheDigitsAsWritten) {
  Diagnostics diagnostics;
  const std::optional<SourceNode> root =
      ParseToml("z = 0.1\n\n[[Army]]\nat = [1, 2.675]\n", Place("s"), diagnostics);
  ASSERT_TRUE(root);
  EXPECT_EQ(root->items[0].text, "0.1");
  const SourceNode* at = root->Find("army")->items[0].Find("at");
  EXPECT_EQ(at->place.ToString(), "s:4");
  EXPECT_EQ(at->items[1].text, "2.675");
}

TEST(Toml, CommonSlipsGetAdvice) {
  EXPECT_THAT(TomlError("a = 1\nb = 0,5\n"), AllOf(StartsWith("s:2:"), HasSubstr("decimal point")));
  EXPECT_THAT(TomlError("a = “x”"), HasSubstr("plain quotes"));
  EXPECT_THAT(TomlError("a = red"), HasSubstr("goes in quotes"));
  EXPECT_EQ(TomlError("seed = 1\nSeed = 2"), "s:2: 'Seed' is already given on line 1");
}

TEST(Toml, DeepNestingIsRefusedWithoutExhaustingTheStack) {
  std::string key;
  for (int i = 0; i < 500'000; ++i) key += "a.";
  EXPECT_THAT(TomlError(key + "a = 1"), HasSubstr("limit of 64"));
  EXPECT_THAT(TomlError("a = " + std::string(70, '[') + std::string(70, ']')),
              HasSubstr("limit of 64"));
}

std::string MapError(std::string_view bytes) {
  Diagnostics diagnostics;
  ParseWalls(AsBytes(bytes), Place("m"), diagnostics);
  return Message(diagnostics.ToStatus());
}

std::string GreyPng(int width, const std::vector<uint8_t>& pixels) {
  std::string png;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  stbi_write_png_to_func(append, &png, width, static_cast<int>(pixels.size()) / width, 1,
                         pixels.data(), width);
  return png;
}

TEST(Map, AGridAndAMaskGiveTheSameWalls) {
  Diagnostics diagnostics;
  for (const std::string& file :
       {"type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n@.G\r\n.ST \r\n\r\n"s,
        GreyPng(3, {0, 255, 200, 128, 255, 127})}) {
    const auto walls = ParseWalls(AsBytes(file), Place("m"), diagnostics);
    ASSERT_TRUE(walls);
    EXPECT_EQ(walls->width, 3);
    EXPECT_THAT(walls->samples, ElementsAre(1, 0, 0, 0, 0, 1));
  }
}

TEST(Map, EightBitHeightsSpanTheWholeRange) {
  Diagnostics diagnostics;
  EXPECT_THAT(ParseHeights(AsBytes(GreyPng(3, {0, 51, 255})), Place("h"), diagnostics)->samples,
              ElementsAre(0, 65535 / 5, 65535));
}

TEST(Map, FaultsNameTheirLine) {
  const std::string header = "type octile\nheight 2\nwidth 2\nmap\n";
  EXPECT_EQ(MapError(header + "..\n...\n"), "m:6: the row has 3 cells, but the width is 2");
  EXPECT_EQ(MapError(header + "..\n"), "m:5: the map ends after 1 of 2 rows");
  EXPECT_THAT(MapError(header + "..\n.x\n"), StartsWith("m:6: column 2"));
  EXPECT_THAT(MapError(header + "..\n..\n..\n"), StartsWith("m:7: the map has more rows"));
  EXPECT_THAT(MapError("height 4097\n"), HasSubstr("limit of 4096"));
  EXPECT_THAT(MapError(GreyPng(4097, std::vector<uint8_t>(4097))), HasSubstr("limit is 4096"));
  EXPECT_THAT(MapError(GreyPng(2, {0, 0}).substr(0, 40)), HasSubstr("damaged"));
}

TEST(Heightmap, MayHaveAPixelForEachCornerOfTheLargestMap) {
  const auto width_read = [](int width) {
    Diagnostics diagnostics;
    const std::string png = GreyPng(width, std::vector<uint8_t>(width));
    const auto heights = ParseHeights({reinterpret_cast<const uint8_t*>(png.data()), png.size()},
                                      Place("h.png"), diagnostics);
    const auto paint = ParseColours({reinterpret_cast<const uint8_t*>(png.data()), png.size()},
                                    Place("p.png"), diagnostics);
    EXPECT_EQ(paint.has_value(), heights.has_value()) << "One tool makes both, at one size.";
    return heights ? heights->width : 0;
  };
  EXPECT_EQ(width_read(4097), 4097);
  EXPECT_EQ(width_read(4098), 0);
}

TEST(Map, BerlinHasAsManyWallsAsItsFileHasAtSigns) {
  const char* data = std::getenv("PHALANX_TEST_DATA");
  const std::string path = (data != nullptr ? data : "") + "/maps/cities/Berlin_0_256.map"s;
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "PHALANX_TEST_DATA has no Moving AI maps";
  const std::vector<uint8_t> bytes = *ReadFile(path, kMaxTextBytes);
  Diagnostics diagnostics;
  const auto walls = ParseWalls(bytes, Place(path), diagnostics);
  ASSERT_TRUE(walls);
  EXPECT_EQ(walls->samples.size(), 256 * 256);
  EXPECT_EQ(std::ranges::count(walls->samples, 1), std::ranges::count(bytes, '@'));
}

}  // namespace
}  // namespace phalanx
