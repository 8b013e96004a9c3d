#include "tools/matrix.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bake/read/as_double.h"
#include "bake/scenario/bake.h"
#include "builds/pack_folder.h"
#include "io/spelling.h"
#include "launch/bake_options.h"
#include "launch/scenario_source.h"
#include "program/progress.h"
#include "sim/content/army_layout.h"
#include "sim/core/match_state.h"
#include "sim/core/pack_check.h"
#include "sim/world.h"

namespace phalanx {
namespace {

// Between the front ranks. It is more than any standard unit's range, so all have to close in.
constexpr Fixed kArenaGap = 100_fx;

// Two of the matrix's units, and their armies' sizes.
struct Pairing {
  std::array<size_t, 2> indices;
  std::array<Ref<Unit>, 2> units;
  std::array<uint32_t, 2> counts;
};

// In the pairing's order.
struct DuelResult {
  std::optional<size_t> winner;
  std::array<uint32_t, 2> alive;
};

double CostOf(const Unit& unit) { return AsDouble(unit.cost); }

absl::StatusOr<Pack> BakeArena(const ScenarioChoice& choice, const Registry& registry) {
  PHALANX_ASSIGN_OR_RETURN(BakeOptions options, BakeOptionsFor(choice, registry));
  const std::string arena = options.standard_content + "/matrix/arena.toml";
  if (choice.name.empty()) return BakeScenario(arena, options, registry);
  if (IsPackFolder(choice.name) || choice.name.ends_with(".pack"))
    return BadInput(choice.name + ": is a built pack; --matrix needs the scenario's source");
  PHALANX_ASSIGN_OR_RETURN(const std::string path, FindScenarioSource(choice.name, options));
  options.arena = arena;
  return BakeScenario(path, options, registry);
}

// Lists the matrix's units by name, and returns their rows.
absl::StatusOr<std::vector<Ref<Unit>>> ChooseUnits(const Pack& pack,
                                                   const std::vector<std::string>& wanted,
                                                   UnitMatrix& matrix) {
  std::vector<std::string> names;
  for (const Unit& unit : pack.units) names.emplace_back(pack.Read(unit.name));
  std::vector<Ref<Unit>> chosen;
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(names, FoldName(name), FoldName);
    if (found == names.end())
      return BadInput(
          fmt::format("--units: there is no unit {}{}", Quote(name), Suggest(name, names)));
    const auto unit = Ref<Unit>::At(found - names.begin());
    if (std::ranges::count(chosen, unit) > 0)
      return BadInput(fmt::format("--units: {} is named twice", Quote(name)));
    if (pack.units[unit].cost == 0_fx)
      return BadInput(fmt::format("--units: {} has no cost, so no army equals it", Quote(name)));
    chosen.push_back(unit);
  }
  for (uint32_t row = 0; wanted.empty() && row < pack.units.rows(); ++row) {
    const Unit& unit = pack.units[row];
    if (unit.cost > 0_fx && unit.tree && unit.skills[0]) {
      chosen.push_back(Ref<Unit>::At(row));
    } else {
      matrix.left_out.push_back(names[row]);
    }
  }
  if (chosen.size() < 2) return BadInput("--matrix needs at least two units");
  for (const Ref<Unit> unit : chosen) matrix.units.push_back(names[unit.index]);
  return chosen;
}

// The dearer unit comes as near to the budget as it can, and the cheaper one as near to that, which
// leaves the two armies within half of the cheaper unit's cost.
std::array<uint32_t, 2> EqualCounts(const std::array<double, 2>& costs, double budget) {
  const auto count_for = [](double total, double cost) {
    return static_cast<uint32_t>(std::clamp<double>(std::round(total / cost), 1, kMaxAgents));
  };
  const size_t dearer = costs[1] > costs[0] ? 1 : 0;
  std::array<uint32_t, 2> counts{};
  counts[dearer] = count_for(budget, costs[dearer]);
  counts[1 - dearer] = count_for(counts[dearer] * costs[dearer], costs[1 - dearer]);
  return counts;
}

// The arena with a pairing's armies in it. `west` is the one that stands in the west.
absl::StatusOr<Pack> DrawUp(Pack pack, const Pairing& pairing, size_t west,
                            const Registry& registry) {
  const Vec2 middle = pack.map[0].size() / 2;
  for (size_t side = 0; side < 2; ++side) {
    Army& army = pack.armies[side];
    army.unit = pairing.units[side ^ west];
    army.count = pairing.counts[side ^ west];
    const ArmyLayout layout(pack, army);
    const Fixed room = Min(middle.x - kArenaGap / 2, middle.y * 2);
    if (!layout.FitsWithin(room)) {
      return BadInput(fmt::format(
          "{} of {} do not fit in the arena; lower --budget, or raise --set map.size=[X,Y]",
          army.count, Quote(pack.Read(pack.units[army.unit].name))));
    }
    const Fixed back = kArenaGap / 2 + layout.OffsetOf({0, 0, 1, 1}, 0).x;
    army.at = {side == 0 ? middle.x - back : middle.x + back, middle.y};
  }
  const std::vector<Flaw> flaws = CheckPack(pack, registry);
  if (flaws.empty()) return pack;
  return BadInput(
      fmt::format("the arena's {}: {} {}", flaws[0].column, flaws[0].field, flaws[0].cause));
}

DuelResult PlayDuel(std::shared_ptr<const Pack> pack, size_t west, uint64_t seed,
                    std::optional<uint32_t> ticks, const Registry& registry, Simd simd) {
  World world(std::move(pack), registry, seed, {.simd = simd});
  while (!world.ended() && world.tick().count < ticks.value_or(UINT32_MAX)) world.Advance();
  const Match& match = world.Get<Match>();
  DuelResult result{.alive = {match.alive[west], match.alive[1 - west]}};
  if (const Ref<Team> winner = match.status[0].winner) result.winner = winner.index ^ west;
  return result;
}

Matchup SumUp(const Pack& pack, const Pairing& pairing, size_t own,
              std::span<const DuelResult> results) {
  Matchup matchup{pairing.counts[own],
                  pairing.counts[own] * CostOf(pack.units[pairing.units[own]])};
  std::vector<double> survivors;
  for (const DuelResult& result : results) {
    ++(!result.winner ? matchup.draws : result.winner == own ? matchup.wins : matchup.losses);
    survivors.push_back(static_cast<double>(result.alive[own]) / matchup.count);
  }
  matchup.survivors = EstimateMean(survivors);
  return matchup;
}

}  // namespace

double UnitMatrix::MeanScoreOf(size_t unit) const {
  double sum = 0;
  for (size_t enemy = 0; enemy < units.size(); ++enemy)
    sum += enemy != unit ? cells[unit][enemy].score() : 0;
  return sum / static_cast<double>(units.size() - 1);
}

absl::StatusOr<UnitMatrix> PlayMatrix(const MatrixPlan& plan, const Registry& registry,
                                      Machine machine) {
  PHALANX_ASSIGN_OR_RETURN(const Pack arena, BakeArena(plan.scenario, registry));
  if (arena.armies.size() != 2 || arena.teams.size() != 2)
    return BadInput("--matrix needs an arena of two teams, with one army each");
  UnitMatrix matrix{std::string(arena.Read(arena.settings[0].name)), arena.rules(), plan.budget,
                    plan.seeds};
  PHALANX_ASSIGN_OR_RETURN(const auto units, ChooseUnits(arena, plan.units, matrix));
  if (matrix.battles() > plan.most_battles) {
    return BadInput(
        fmt::format("{} battles pass the limit of {}", matrix.battles(), plan.most_battles));
  }

  // Every pairing is drawn up first, so that one that does not fit is found before time is spent.
  std::vector<Pairing> pairings;
  for (size_t first = 0; first < units.size(); ++first) {
    for (size_t second = first + 1; second < units.size(); ++second) {
      const std::array costs = {CostOf(arena.units[units[first]]),
                                CostOf(arena.units[units[second]])};
      pairings.push_back(
          {{first, second}, {units[first], units[second]}, EqualCounts(costs, plan.budget)});
      for (const size_t west : {0, 1})
        PHALANX_RETURN_IF_ERROR(DrawUp(arena, pairings.back(), west, registry).status());
    }
  }

  std::vector<DuelResult> results(matrix.battles());
  {
    ProgressBar progress("battles", results.size());
    machine.ForEach(static_cast<uint32_t>(results.size()), [&](uint32_t battle) {
      const uint64_t seed = plan.first_seed + battle % plan.seeds;
      const size_t west = 1 - seed % 2;  // The armies change ends, so that neither end favours one.
      auto pack = std::make_shared<const Pack>(
          *DrawUp(arena, pairings[battle / plan.seeds], west, registry));
      results[battle] = PlayDuel(std::move(pack), west, seed, plan.ticks, registry, machine.simd);
      progress.Advance();
    });
  }

  matrix.cells.assign(units.size(), std::vector<Matchup>(units.size()));
  for (size_t i = 0; i < pairings.size(); ++i) {
    const Pairing& pairing = pairings[i];
    for (const size_t own : {0, 1}) {
      matrix.cells[pairing.indices[own]][pairing.indices[1 - own]] =
          SumUp(arena, pairing, own, std::span(results).subspan(i * plan.seeds, plan.seeds));
    }
  }
  return matrix;
}

}  // namespace phalanx
