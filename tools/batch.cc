#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <nlohmann/json.hpp>

#include "bake/read/text.h"
#include "io/spelling.h"
#include "launch/summary.h"
#include "lua/script_host.h"
#include "program/progress.h"
#include "program/statistics.h"
#include "sim/core/match_state.h"
#include "tools/csv.h"
#include "tools/matrix.h"
#include "tools/matrix_report.h"
#include "tools/options.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

constexpr uint64_t kMaxBattles = 1'000'000;

struct BatchOptions {
  ScenarioChoice scenario;
  MachineOptions machine;
  uint64_t first_seed = 1;
  uint64_t last_seed = 20;
  std::optional<uint32_t> ticks;
  std::vector<std::string> sweeps;  // Each is KEY=A,B,C.
  bool matrix = false;
  std::string units;
  std::optional<uint32_t> budget;
  std::string html;
  std::string csv;
  bool json = false;
  bool force = false;
};

using TeamAndUnit = std::pair<std::string, std::string>;

struct Outcome {
  std::optional<std::string> winner;
  uint32_t ticks = 0;
  uint64_t hash = 0;
  std::map<TeamAndUnit, Tally> tallies;
};

struct Sweep {
  std::string key;
  std::vector<std::string> values;
};

// One value from each sweep, with a battle for each seed.
struct Variant {
  std::vector<std::string> values;
  std::shared_ptr<const Pack> pack;
  std::vector<Outcome> outcomes;
};

std::string ParseSeeds(std::string_view text, BatchOptions& options) {
  const auto parse = [](std::string_view digits, uint64_t& seed) {
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), seed);
    return error == std::errc() && stop == digits.data() + digits.size();
  };
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos || !parse(text.substr(0, dots), options.first_seed) ||
      !parse(text.substr(dots + 2), options.last_seed) || options.last_seed < options.first_seed) {
    return "must be a rising range, such as 1..200";
  }
  return options.last_seed - options.first_seed < kMaxBattles
             ? ""
             : fmt::format("passes the limit of {} battles", kMaxBattles);
}

absl::StatusOr<std::vector<Sweep>> ParseSweeps(const std::vector<std::string>& texts) {
  std::vector<Sweep> sweeps;
  for (const std::string_view text : texts) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      return BadInput(fmt::format(
          "--sweep {}: must be KEY=A,B,C, such as units.archer.range=20,30,40", Quote(text)));
    }
    Sweep sweep{std::string(Trim(text.substr(0, equals)))};
    const auto has_key = [&](const Sweep& other) {
      return FoldName(other.key) == FoldName(sweep.key);
    };
    if (std::ranges::any_of(sweeps, has_key))
      return BadInput(fmt::format("--sweep {}: that key is swept twice", Quote(text)));
    for (const std::string_view value : Split(text.substr(equals + 1), ','))
      sweep.values.emplace_back(Trim(value));
    sweeps.push_back(std::move(sweep));
  }
  return sweeps;
}

// Every combination of the sweeps' values, with the last sweep changing fastest.
std::vector<Variant> CombineSweeps(const std::vector<Sweep>& sweeps) {
  std::vector<Variant> variants(1);
  for (const Sweep& sweep : sweeps) {
    std::vector<Variant> longer;
    for (const Variant& variant : variants) {
      for (const std::string& value : sweep.values)
        longer.emplace_back(variant).values.push_back(value);
    }
    variants = std::move(longer);
  }
  return variants;
}

Outcome PlayBattle(const std::shared_ptr<const Pack>& pack, uint64_t seed,
                   std::optional<uint32_t> ticks, const Registry& registry, Simd simd) {
  World world(pack, registry, seed, {.simd = simd});
  // Logs a script's warnings, such as a stopped block, but not its ordinary notes.
  ScriptHost scripts([seed](bool warning, const std::string& line) {
    if (warning) LogScript(true, fmt::format("seed {}: {}", seed, line));
  });
  while (!world.ended() && world.tick().count < ticks.value_or(kLastTick)) scripts.Advance(world);

  Outcome outcome{WinnerOf(world), world.tick().count, world.hash()};
  const Match& match = world.Get<Match>();
  for (uint32_t slot = 0; slot < pack->slots.rows(); ++slot) {
    for (uint32_t row = 0; row < pack->units.rows(); ++row) {
      const auto unit = Ref<Unit>::At(row);
      const Tally& tally = match.tallies[match.TallyRow(slot, unit)];
      if (tally.damage == 0 && tally.losses == 0) continue;
      Tally& sum = outcome.tallies[TeamAndUnit(pack->Read(pack->teams[pack->slots[slot].team].name),
                                               pack->Read(pack->units[unit].name))];
      sum += tally;
    }
  }
  return outcome;
}

double Damage(const Tally& tally) { return static_cast<double>(tally.damage) / Fixed::kOne; }

struct UnitEstimates {
  Estimate damage, kills, losses;
};

// Statistics over a set of battles.
struct Totals {
  explicit Totals(std::span<const Variant> variants) {
    std::vector<const Outcome*> outcomes;
    for (const Variant& variant : variants) {
      for (const Team& team : variant.pack->teams) wins.emplace(variant.pack->Read(team.name), 0);
      for (const Outcome& outcome : variant.outcomes) {
        outcomes.push_back(&outcome);
        ++(outcome.winner ? wins[*outcome.winner] : draws);
        for (const auto& [key, tally] : outcome.tallies) units.try_emplace(key);
      }
    }
    battles = outcomes.size();
    const auto mean = [&](const auto& measure) {
      std::vector<double> samples;
      samples.reserve(outcomes.size());
      for (const Outcome* outcome : outcomes) samples.push_back(measure(*outcome));
      return EstimateMean(samples);
    };
    ticks = mean([](const Outcome& outcome) { return outcome.ticks; });
    for (auto& unit : units) {
      const auto tally = [&unit](const Outcome& outcome) {
        const auto found = outcome.tallies.find(unit.first);
        return found != outcome.tallies.end() ? found->second : Tally{};
      };
      unit.second = {mean([&](const Outcome& outcome) { return Damage(tally(outcome)); }),
                     mean([&](const Outcome& outcome) { return tally(outcome).kills; }),
                     mean([&](const Outcome& outcome) { return tally(outcome).losses; })};
    }
  }

  Json ToJson() const {
    Json counts, shares;
    for (const auto& [team, count] : wins) {
      counts[team] = count;
      shares[team] = EstimateJson(EstimateShare(count, battles));
    }
    std::vector<Json> unit_list;
    unit_list.reserve(units.size());
    for (const auto& [key, unit] : units) {
      unit_list.push_back({{"team", key.first},
                           {"unit", key.second},
                           {"damage", EstimateJson(unit.damage)},
                           {"kills", EstimateJson(unit.kills)},
                           {"losses", EstimateJson(unit.losses)}});
    }
    return {{"battles", battles},
            {"wins", counts},
            {"draws", draws},
            {"win_share", shares},
            {"ticks", EstimateJson(ticks)},
            {"units", unit_list}};
  }

  void Print() const {
    fmt::print("{} battles of {:.0f} ticks on average; {} drawn. Intervals are 95%.\n", battles,
               ticks.value, draws);
    for (const auto& [team, count] : wins) {
      const Estimate share = EstimateShare(count, battles);
      fmt::print("  {:<24}wins {:>5}  {:5.1f}% ({:.1f} to {:.1f})\n", team, count,
                 100 * share.value, 100 * share.low, 100 * share.high);
    }
    const auto cell = [](const Estimate& mean) {
      return fmt::format("{:.1f} ±{:.1f}", mean.value, mean.high - mean.value);
    };
    fmt::print("  {:<24}{:>22}{:>18}{:>18}\n", "in a battle", "damage", "kills", "losses");
    for (const auto& [key, unit] : units) {
      fmt::print("  {:<24}{:>22}{:>18}{:>18}\n", key.first + " " + key.second, cell(unit.damage),
                 cell(unit.kills), cell(unit.losses));
    }
  }

  uint64_t battles = 0;
  uint64_t draws = 0;
  std::map<std::string, uint64_t> wins;
  Estimate ticks;
  std::map<TeamAndUnit, UnitEstimates> units;
};

// A row for each battle.
std::string BattlesCsv(const BatchOptions& options, const std::vector<Sweep>& sweeps,
                       const std::vector<Variant>& variants, const Totals& all) {
  std::string csv;
  for (const Sweep& sweep : sweeps) csv += CsvText(sweep.key) + ",";
  csv += "seed,winner,ticks,hash";
  for (const auto& [key, unit] : all.units) {
    for (const char* measure : {"damage", "kills", "losses"})
      csv += "," + CsvText(fmt::format("{}.{}.{}", key.first, key.second, measure));
  }
  for (const Variant& variant : variants) {
    std::string values;
    for (const std::string& value : variant.values) values += CsvText(value) + ",";
    uint64_t seed = options.first_seed;
    for (const Outcome& outcome : variant.outcomes) {
      csv += fmt::format("\n{}{},{},{},{}", values, seed++, CsvText(outcome.winner.value_or("")),
                         outcome.ticks, FormatHash(outcome.hash));
      for (const auto& [key, unit] : all.units) {
        const Tally tally = outcome.tallies.contains(key) ? outcome.tallies.at(key) : Tally{};
        csv += fmt::format(",{:.1f},{},{}", Damage(tally), tally.kills, tally.losses);
      }
    }
  }
  return csv + "\n";
}

void PrintTotals(const BatchOptions& options, const std::vector<Sweep>& sweeps,
                 const std::vector<Variant>& variants, const Totals& all) {
  Json json = all.ToJson();
  json["rules"] = variants[0].pack->rules();
  if (sweeps.empty()) {
    options.json ? PrintJson(json) : all.Print();
    return;
  }
  std::vector<Json> entries;
  for (const Variant& variant : variants) {
    const Totals totals({&variant, 1});
    Json& entry = entries.emplace_back(totals.ToJson());
    if (sweeps.size() == 1) {
      entry["key"] = sweeps[0].key;
      entry["value"] = variant.values[0];
    }
    std::vector<std::string> settings;
    for (size_t i = 0; i < sweeps.size(); ++i) {
      entry["values"][sweeps[i].key] = variant.values[i];
      settings.push_back(sweeps[i].key + " = " + variant.values[i]);
    }
    entry["rules"] = variant.pack->rules();
    if (options.json) continue;
    fmt::print("{}{}: ", entries.size() > 1 ? "\n" : "", fmt::join(settings, ", "));
    totals.Print();
  }
  json["sweep"] = entries;
  if (options.json) PrintJson(json);
}

absl::Status BatchOfScenario(BatchOptions& options, const Registry& registry) {
  if (options.scenario.name.empty())
    return BadInput("SCENARIO is required; see 'phalanx batch --help'");
  if (!options.units.empty() || options.budget || !options.html.empty())
    return BadInput("--units, --budget and --html need --matrix");
  PHALANX_ASSIGN_OR_RETURN(const std::vector<Sweep> sweeps, ParseSweeps(options.sweeps));
  const uint64_t seeds = options.last_seed - options.first_seed + 1;
  uint64_t battles = seeds;
  for (const Sweep& sweep : sweeps) {
    battles *= sweep.values.size();
    if (battles > kMaxBattles)
      return BadInput(fmt::format("{} battles pass the limit of {}", battles, kMaxBattles));
  }

  // Every variant is baked first, so that a bad value is found before any time is spent.
  std::vector<Variant> variants = CombineSweeps(sweeps);
  for (Variant& variant : variants) {
    ScenarioChoice choice = options.scenario;
    for (size_t i = 0; i < sweeps.size(); ++i)
      choice.overrides.push_back(sweeps[i].key + "=" + variant.values[i]);
    PHALANX_ASSIGN_OR_RETURN(variant.pack, LoadScenario(choice, registry));
    variant.outcomes.resize(seeds);
  }
  {
    const Machine machine = options.machine.Start();
    ProgressBar progress("battles", battles);
    machine.ForEach(static_cast<uint32_t>(battles), [&](uint32_t battle) {
      Variant& variant = variants[battle / seeds];
      variant.outcomes[battle % seeds] = PlayBattle(
          variant.pack, options.first_seed + battle % seeds, options.ticks, registry, machine.simd);
      progress.Advance();
    });
  }
  const Totals all(variants);
  PrintTotals(options, sweeps, variants, all);
  if (options.csv.empty()) return absl::OkStatus();
  return WriteFile(options.csv, AsBytes(BattlesCsv(options, sweeps, variants, all)),
                   ReplaceIf(options.force));
}

absl::Status BatchOfMatrix(BatchOptions& options, const Registry& registry) {
  if (!options.sweeps.empty() || options.scenario.agents)
    return BadInput("--matrix chooses its own armies, so it takes no --sweep or --agents");
  PHALANX_RETURN_IF_ERROR(CheckOutput(options.html, options.force, {options.scenario.name}));
  if (!options.html.empty() && options.html == options.csv)
    return BadInput("--html and --csv need a file each");
  MatrixPlan plan{.scenario = options.scenario,
                  .first_seed = options.first_seed,
                  .seeds = options.last_seed - options.first_seed + 1,
                  .most_battles = kMaxBattles,
                  .ticks = options.ticks};
  plan.budget = options.budget.value_or(plan.budget);
  if (!options.units.empty()) {
    for (const std::string_view unit : Split(options.units, ','))
      plan.units.emplace_back(Trim(unit));
  }
  PHALANX_ASSIGN_OR_RETURN(const UnitMatrix matrix,
                           PlayMatrix(plan, registry, options.machine.Start()));
  options.json ? PrintJson(MatrixJson(matrix)) : fmt::print("{}", MatrixTable(matrix));
  const IfExists if_exists = ReplaceIf(options.force);
  if (!options.csv.empty())
    PHALANX_RETURN_IF_ERROR(WriteFile(options.csv, AsBytes(MatrixCsv(matrix)), if_exists));
  if (options.html.empty()) return absl::OkStatus();
  return WriteFile(options.html, AsBytes(MatrixPage(matrix)), if_exists);
}

absl::Status Batch(BatchOptions& options, const Registry& registry) {
  PHALANX_RETURN_IF_ERROR(CheckOutput(options.csv, options.force, {options.scenario.name}));
  return options.matrix ? BatchOfMatrix(options, registry) : BatchOfScenario(options, registry);
}

}  // namespace

void AddBatch(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<BatchOptions>();
  Subcommand batch = parent.Add("batch", "Play many seeds across the cores, for balancing");
  AddScenarioOptions(batch, options->scenario, false);
  batch.Custom(
      {"--seeds", "A..B"},
      [options](const std::string& text) { return ParseSeeds(text, *options); },
      "The seeds to play, both ends included (1..20)");
  batch.Texts({"--sweep", "KEY=A,B,C"}, options->sweeps,
              "Play every seed with each of these values; several give every combination");
  batch.Flag("--matrix", options->matrix,
             "Play every unit against every other at equal cost; SCENARIO is then optional");
  batch.Text({"--units", "A,B,C"}, options->units, "The units of the matrix (all that can fight)");
  batch.Number({"--budget", "COST"}, options->budget, 1, 1'000'000,
               fmt::format("What each army of the matrix costs ({})", MatrixPlan().budget));
  batch.Text({"--html", "FILE"}, options->html, "Write the matrix as a page");
  batch.Number({"--ticks", "N"}, options->ticks, 1, kLastTick,
               "Call a battle a draw after N ticks");
  batch.Text({"--csv", "FILE"}, options->csv,
             "Write a row for each battle, or for each cell of the matrix");
  options->machine.AddTo(batch);
  AddJsonFlag(batch, options->json);
  AddForceFlag(batch, options->force);
  batch.Examples({"phalanx batch skirmish --seeds 1..50",
                  "phalanx batch gates.toml --seeds 1..200 --sweep units.archer.health=50,60,70 "
                  "--csv out.csv",
                  "phalanx batch --matrix --mod my-mod --seeds 1..4 --html matrix.html"});
  batch.Does([options, &registry] { return Batch(*options, registry); });
}

}  // namespace phalanx
