// A target aborts when it finds a fault, and `./dev sanitize` adds those that only a sanitizer
// sees.

#include "tests/fuzz/targets/targets.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "io/file.h"

namespace phalanx::fuzz {
namespace {

class Parser : public testing::TestWithParam<Target> {};

TEST_P(Parser, AcceptsItsSeedsAndSurvivesDamageAndPastFindings) {
  const Target& target = GetParam();
  const std::vector<Bytes> seeds = target.seeds();
  ASSERT_FALSE(seeds.empty());
  for (size_t i = 0; i < seeds.size(); ++i) EXPECT_TRUE(target.run(seeds[i])) << "seed " << i + 1;

  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 100; ++round) {
    Bytes input = seeds[random() % seeds.size()];
    for (int blow = 0; blow <= round % 4; ++blow)
      input[random() % input.size()] = static_cast<uint8_t>(random());
    refused += target.run(input) ? 0 : 1;
  }
  EXPECT_GT(refused, 0);

  std::error_code none_yet;
  for (const auto& finding : std::filesystem::directory_iterator(
           std::filesystem::path(PHALANX_FINDINGS) / target.name, none_yet)) {
    target.run(ReadFile(finding.path(), 1 << 20).value());
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Parser, testing::ValuesIn(kTargets),
                         [](const auto& one) { return std::string(one.param.name); });

}  // namespace
}  // namespace phalanx::fuzz
