// The movement scorecard: seeded marches and battles, and what came of them under each rules
// version.

#include <fmt/core.h>

#include <algorithm>

#include "program/command_line.h"
#include "sim/core/rules.h"
#include "tests/scorecard/cases/score.h"
#include "tests/scorecard/program/picture.h"

namespace phalanx::scorecard {
namespace {

struct Options {
  std::optional<uint32_t> rules;
  uint32_t cases = 75;
  uint32_t battles = 3;
  uint32_t duels = 0;
  bool fog = false;
  uint32_t first_seed = 0;
  int32_t tick_rate = 30;
  std::string kind;
  std::string pictures;
  uint32_t every = 10;
  bool each = false;
};

Watcher Photographer(const Options& options, const std::string& name) {
  if (options.pictures.empty()) return {};
  return [&options, name](const World& world) {
    const uint32_t second = world.tick().count / options.tick_rate;
    if (second % options.every == 0)
      SavePicture(world, fmt::format("{}/{}-{:03}.png", options.pictures, name, second));
  };
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void PrintRow(const std::string& name, const std::vector<Score>& scores) {
  Score sum;
  std::vector<double> times;
  std::vector<double> overlaps;
  std::vector<double> flows;
  for (const Score& score : scores) {
    sum = {sum.agents + score.agents, sum.arrived + score.arrived, sum.stalled + score.stalled,
           sum.in_walls + score.in_walls};
    times.push_back(score.time_ratio);
    overlaps.push_back(score.overlapped);
    if (score.flow > 0) flows.push_back(score.flow);
  }
  const double agents = std::max(sum.agents, 1U);
  fmt::print("{:<14} {:>5} {:>7} {:>7.2f}% {:>7.2f}% {:>8} {:>6.2f} {:>7.1f}% {:>7.1f}% {:>6}\n",
             name, scores.size(), sum.agents, 100 * sum.arrived / agents,
             100 * sum.stalled / agents, sum.in_walls, Median(times), 100 * Median(overlaps),
             100 * std::ranges::max(overlaps),
             flows.empty() ? "" : fmt::format("{:.2f}", Median(flows)));
  std::fflush(stdout);
}

// Each seed's battle is played with no commander, and with one on each side in turn.
void ScoreDuels(const Options& options, const Pack& ground, const std::string& kind) {
  std::array<uint32_t, 2> wins{};
  std::vector<double> lengths;
  for (uint32_t seed = options.first_seed; seed < options.first_seed + options.duels; ++seed) {
    const Pack pack = MakeBattle(ground, seed);
    lengths.push_back(PlayToTheEnd(pack, seed, std::nullopt).seconds);
    for (const uint32_t side : {0U, 1U}) {
      const std::string name = fmt::format("duel-{}-{}-{}", kind, seed, side == 0 ? "red" : "blue");
      const Outcome outcome = PlayToTheEnd(pack, seed, side, Photographer(options, name));
      wins[side] += outcome.winner == side ? 1 : 0;
      if (options.each) {
        fmt::print("{:<22} {} in {} s; {} s with no commander\n", name,
                   outcome.winner == side ? "won" : "not won", outcome.seconds, lengths.back());
        std::fflush(stdout);
      }
    }
  }
  fmt::print(
      "duels-{:<8} the commander wins {} as red and {} as blue, of {}; with none, a battle "
      "lasts {} s, and at most {} s\n",
      kind, wins[0], wins[1], options.duels, Median(lengths), std::ranges::max(lengths));
  std::fflush(stdout);
}

void ScoreRules(const Options& options, uint32_t rules) {
  const Grounds grounds = Grounds::Bake(rules, PHALANX_TEST_DATA);
  fmt::print(
      "rules {:<8} cases  agents  arrived  stalled in walls   time  overlap    worst   flow\n",
      rules);
  const auto ground_for = [&](Kind kind) -> std::optional<Pack> {
    const char* name = kKindNames[static_cast<size_t>(kind)];
    if (!options.kind.empty() && options.kind != name) return std::nullopt;
    if (grounds.For(kind) == nullptr) {
      fmt::print("{:<14} skipped: its map is not in {}\n", name, PHALANX_TEST_DATA);
      return std::nullopt;
    }
    Pack ground = *grounds.For(kind);
    ground.settings[0].tick_rate = options.tick_rate;
    ground.settings[0].fog = options.fog;
    return ground;
  };

  std::vector<Score> all;
  for (size_t kind = 0; kind < kKindNames.size() && options.cases > 0; ++kind) {
    const std::optional<Pack> ground = ground_for(static_cast<Kind>(kind));
    std::vector<Score> scores;
    for (uint32_t seed = options.first_seed; ground && seed < options.first_seed + options.cases;
         ++seed) {
      const std::string name = fmt::format("{}-{}", kKindNames[kind], seed);
      scores.push_back(ScoreMarch(MakeMarch(*ground, static_cast<Kind>(kind), seed),
                                  Photographer(options, name)));
      if (options.each) PrintRow(name, {scores.back()});
    }
    if (ground) PrintRow(kKindNames[kind], scores);
    all.insert(all.end(), scores.begin(), scores.end());
  }
  if (!all.empty()) PrintRow("all", all);

  for (const Kind kind : {Kind::kOpen, Kind::kBerlin, Kind::kRooms}) {
    const std::optional<Pack> ground = options.battles > 0 ? ground_for(kind) : std::nullopt;
    for (uint32_t seed = options.first_seed; ground && seed < options.first_seed + options.battles;
         ++seed) {
      const std::string name =
          fmt::format("battle-{}-{}", kKindNames[static_cast<size_t>(kind)], seed);
      const BattleScore score =
          ScoreBattle(MakeBattle(*ground, seed), 180, Photographer(options, name));
      fmt::print("{:<18} {:>5.1f}% in contact at once, in up to {} fights\n", name,
                 100 * score.contact, score.fights);
    }
    if (const std::optional<Pack> dueling =
            options.duels > 0 && rules >= 2 ? ground_for(kind) : std::nullopt)
      ScoreDuels(options, *dueling, kKindNames[static_cast<size_t>(kind)]);
  }
}

}  // namespace
}  // namespace phalanx::scorecard

int main(int argc, char** argv) {
  using phalanx::Rules;
  phalanx::scorecard::Options options;
  phalanx::CommandLine line(
      "scorecard", "Plays seeded marches and battles, and says how well the agents moved.");
  line.Number({"--rules", "N"}, options.rules, 1, Rules::kLatest, "Only this rules version");
  line.Number({"--cases", "N"}, options.cases, 0, 100'000, "Marches of each kind (75)");
  line.Number({"--battles", "N"}, options.battles, 0, 1000, "Battles on each map (3)");
  line.Number({"--duels", "N"}, options.duels, 0, 1000,
              "Battles on each map of the commander against a plain attack (0)");
  line.Flag("--fog", options.fog, "Play under fog");
  line.Number({"--seed", "N"}, options.first_seed, 0, 1'000'000, "The first seed (0)");
  line.Number({"--tick-rate", "N"}, options.tick_rate, phalanx::kMinTickRate, phalanx::kMaxTickRate,
              "Ticks a second (30)");
  line.Choice("--kind", options.kind,
              {phalanx::scorecard::kKindNames.begin(), phalanx::scorecard::kKindNames.end()},
              "Only this kind");
  line.Flag("--each", options.each, "Print a line for each march and duel");
  line.Text({"--pictures", "DIR"}, options.pictures, "Save pictures from above in this folder");
  line.Number({"--every", "SECONDS"}, options.every, 1, 3600, "Between pictures (10)");
  line.Does([&] {
    for (uint32_t rules = options.rules.value_or(1);
         rules <= options.rules.value_or(Rules::kLatest); ++rules)
      phalanx::scorecard::ScoreRules(options, rules);
    return absl::OkStatus();
  });
  return line.Run(argc, argv);
}
