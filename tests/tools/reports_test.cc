// Reports, batches and benchmarks, and their statistics.

#include <cmath>

#include "program/statistics.h"
#include "tests/tools/tool_fixture.h"
#include "tools/csv.h"

namespace phalanx {
namespace {

// Red overwhelms blue's 60, who are squad 1. Green is too far off to see it.
class Routing : public Tool {
 protected:
  void SetUp() override {
    folder_.Write("r.toml", R"(rules = 2
fog = true
time_limit = 120
map = { size = [600, 60] }
army = [{ team = "red", unit = "swordsman", count = 150, at = [60, 30] },
        { team = "blue", unit = "spearman", count = 60, at = [40, 30], order = "stop" },
        { team = "green", unit = "swordsman", count = 1, at = [590, 30], order = "hold" }])");
    ASSERT_EQ(Phalanx("run r.toml --ticks 2700 --record r.phr").code, 0);
    report_ = ParseJson(Phalanx("replay report r.phr --json").out).value();
  }

  Json report_;
};

TEST_F(Routing, TheReportAccountsForEveryoneInTheArmyThatBroke) {
  const Json& blue = report_["teams"]["blue"];
  EXPECT_EQ(blue["morale"][0], 100);
  EXPECT_GE(blue["routs"], 1);
  EXPECT_GT(blue["fled"], 0);
  EXPECT_EQ(report_["teams"]["green"]["routs"], 0);
  EXPECT_TRUE(report_["teams"]["red"]["broke_at"].is_null());
  const int broke = blue["broke_at"].get<int>() / 30;
  EXPECT_THAT(folder_.Read("r.html"),
              AllOf(HasSubstr("<h2>Morale</h2>"), HasSubstr("The first squad of blue routs"),
                    HasSubstr(fmt::format("{}:{:02}</td><td>The army of blue breaks", broke / 60,
                                          broke % 60))));

  const Json batch = ParseJson(Phalanx("batch r.toml --seeds 1..1 --json").out).value();
  const Json run = ParseJson(Phalanx("run r.toml --json").out).value();
  const auto spearmen = std::ranges::find_if(
      batch["units"], [](const Json& unit) { return unit["unit"] == "spearman"; });
  EXPECT_EQ(blue["fled"].get<int>() + (*spearmen)["losses"]["mean"].get<int>() +
                run["alive"]["blue"].get<int>(),
            60);
}

TEST_F(Routing, TheStateAndTheTraceShowItToThoseWhoSawIt) {
  const std::string state =
      "replay state r.phr --tick " + DumpJson(report_["teams"]["blue"]["broke_at"]);
  EXPECT_THAT(Phalanx(state + " --as red").out,
              AllOf(HasSubstr(",squad,morale,routing\n"),
                    testing::ContainsRegex(",blue,[^\n]*,1,[0-9]{1,2}(\\.[0-9]+)?,1\n")));
  EXPECT_THAT(Phalanx(state + " --as green").out,
              AllOf(Not(HasSubstr("blue")), testing::EndsWith(",2,100,0\n")));
  EXPECT_THAT(Phalanx("trace r.phr --squad 1 --ticks 2700").out,
              testing::ContainsRegex("morale   [0-9]+, routing[^\n]*; routs 1"));
}

TEST_F(Tool, ABatchSweepsAValueAndAgreesWithSingleRuns) {
  const Result batch = Phalanx(
      "batch s.toml --set slot.left.hero=none --seeds 4..6 --sweep army.2.count=5,200 --csv b.csv "
      "--json");
  EXPECT_EQ(batch["wins"], R"({"blue":3,"red":3})");
  EXPECT_EQ(batch["draws"], "0");
  const Result single =
      Phalanx("run s.toml --set slot.left.hero=none --seed 5 --set army.2.count=200 --json");
  EXPECT_THAT(folder_.Read("b.csv"),
              HasSubstr("\n200,5,blue," + single["ticks"] + "," + single["hash"].substr(1, 16)));
}

TEST_F(Tool, BenchWaitsForContact) {
  const Result bench = Phalanx("bench field --agents 2000 --ticks 10 --json");
  EXPECT_EQ(bench["agents"], "2000");
  EXPECT_GT(std::stod(bench["engaged_share"]), 0);
  EXPECT_THAT(bench["systems"], HasSubstr("\"hash\":"));
}

TEST(Csv, ANameIsNeverAFormula) {
  EXPECT_EQ(CsvText("=1+1"), "'=1+1");
  EXPECT_EQ(CsvText("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
  EXPECT_EQ(CsvText("-1.5"), "-1.5");
}

// With no successes, Wilson's upper bound is z^2 / (n + z^2). 2.776 is t for four degrees of
// freedom.
TEST(Statistics, IntervalsMatchTheirFormulas) {
  EXPECT_NEAR(EstimateShare(0, 20).high, 1.96 * 1.96 / (20 + 1.96 * 1.96), 1e-4);
  EXPECT_NEAR(EstimateShare(50, 100).low, 0.5 - 0.5 * 1.96 / std::sqrt(100 + 1.96 * 1.96), 1e-4);
  EXPECT_NEAR(EstimateMean(std::vector<double>{1, 2, 3, 4, 5}).high, 3 + 2.776 * std::sqrt(0.5),
              1e-3);
  EXPECT_EQ(Percentile({4, 1, 3, 2}, 0.5), 2);
}

}  // namespace
}  // namespace phalanx
