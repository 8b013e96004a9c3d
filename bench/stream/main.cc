// Trains protocol 2's initial probabilities on the standard battles. It prints what each group
// of fields costs to stderr, and the table to stdout:
//
//   build/release/bin/train-contexts > shared/stream/chain_probabilities.cc

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "launch/scenario.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "sim/world.h"
#include "stream/region_model.h"
#include "stream/team_view.h"
#include "stream/visible_agents.h"

namespace phalanx {
namespace {

constexpr int kTicksPerUpdate = 3;
constexpr int kUpdates = 350;
constexpr int kUpdatesPerKeyframe = 10;
constexpr Fixed kMovingStep = 0.02_fx;  // In an update.
constexpr std::array kGroups = {"entries", "animation", "health", "yaw",
                                "source",  "motion",    "render"};

// A coder that only counts.
class Tally {
 public:
  void Add(const TrackPredictor& predictor, const RegionState& baseline, const RegionState& state,
           StreamMoment now) {
    RegionModel model(*this, contexts_, predictor, state.precision, now);
    for (int entry = 0; entry < RegionState::kEntries; ++entry) {
      const Track& old = baseline.entries[entry];
      if (model.CodeChanged(old, state.entries[entry] != old))
        model.CodeEntry(old, state.entries[entry]);
    }
  }

  bool CodeBit(const Probability& probability, bool bit) {
    ++counts_[group_][&probability - reinterpret_cast<const Probability*>(&contexts_)][bit ? 1 : 0];
    return bit;
  }
  bool CodeBypassBit(bool bit) {
    ++bypass_bits_[group_];
    return bit;
  }
  void Begin(FieldGroup group) { group_ = static_cast<size_t>(group); }

  double ProbabilityAt(size_t index) const {
    double yes = 0.4;
    double all = 0.8;
    for (const auto& group : counts_) {
      yes += group[index][1];
      all += group[index][0] + group[index][1];
    }
    return yes / all;
  }

  // The cost of a group's bits at the probabilities that fit them best.
  double BitsOf(size_t group) const {
    double bits = bypass_bits_[group];
    for (size_t i = 0; i < kChainContextCount; ++i) {
      const auto [no, yes] = counts_[group][i];
      bits -= no * std::log2(1 - ProbabilityAt(i)) + yes * std::log2(ProbabilityAt(i));
    }
    return bits;
  }

 private:
  ChainContexts contexts_{};
  size_t group_ = 0;
  std::array<std::array<std::array<double, 2>, kChainContextCount>, kGroups.size()> counts_{};
  std::array<double, kGroups.size()> bypass_bits_{};
};

using Tallies = std::array<Tally, 3>;  // By ChainTableOf.

// Watches all of a battle, at both precisions.
void Watch(const std::shared_ptr<const Pack>& pack, const Registry& registry, Tallies& tables) {
  World world(pack, registry, 12345);
  const TrackPredictor predictor(pack, registry, kTicksPerUpdate);
  TeamView view(predictor);
  std::vector<std::array<SharedRegion, 2>> before;  // By region and precision.
  const auto own = std::make_unique<Tallies>();
  double living = 0;
  double moving = 0;
  for (int update = 0; update < kUpdates; ++update) {
    for (int tick = 0; tick < kTicksPerUpdate; ++tick) world.Advance();
    view.Update(world.tick(), CollectVisible(world.state(), std::nullopt));
    before.resize(view.region_count());
    for (uint32_t region = 0; region < view.region_count(); ++region) {
      view.ForEachMember(region, [&](int, uint32_t, const AgentSample& agent, Vec2 was) {
        living += agent.health > 0 ? 1 : 0;
        moving += agent.health > 0 && !Within(agent.position - was, kMovingStep) ? 1 : 0;
      });
      for (const Precision precision : {Precision::kCoarse, Precision::kFine}) {
        const SharedRegion& state = view.State(region, precision);
        const SharedRegion old =
            std::exchange(before[region][ChainTableOf(false, precision)], state);
        if (update % kUpdatesPerKeyframe == 0 && !view.IsEmpty(region))
          tables[ChainTableOf(true, precision)].Add(predictor, *EmptyRegion(), *state, view.now());
        if (!old || old == state) continue;
        for (Tallies* tallies : {&tables, own.get()})
          (*tallies)[ChainTableOf(false, precision)].Add(predictor, *old, *state, view.now());
      }
    }
  }
  for (const Precision precision : {Precision::kCoarse, Precision::kFine}) {
    fmt::print(stderr, "{:9}{:7}", pack->Read(pack->settings[0].name),
               precision == Precision::kFine ? "fine" : "coarse");
    double sum = 0;
    for (size_t group = 0; group < kGroups.size(); ++group) {
      const double bits = (*own)[ChainTableOf(false, precision)].BitsOf(group) / living;
      fmt::print(stderr, " {} {:.2f}", kGroups[group], bits);
      sum += bits;
    }
    fmt::print(stderr, " = {:.3f} bits an agent an update; {:.0f}% move\n", sum,
               100 * moving / living);
  }
}

void PrintProbabilities(const Tallies& tables) {
  fmt::print(
      "// Written by bench/stream. Once released, new values need a new kProtocolVersion.\n\n"
      "#include \"stream/context_model.h\"\n\nnamespace phalanx {{\n\n// clang-format off\n"
      "const std::array<std::array<uint8_t, kChainContextCount>, 3> kChainProbabilities = {{{{\n");
  for (const Tally& table : tables) {
    fmt::print("  {{");
    for (size_t i = 0; i < kChainContextCount; ++i) {
      fmt::print("{}{:3},", i % 24 == 0 ? "\n   " : "",
                 static_cast<int>(table.ProbabilityAt(i) * 256));
    }
    fmt::print("\n  }},\n");
  }
  fmt::print("}}}};\n// clang-format on\n\n}}  // namespace phalanx\n");
}

}  // namespace
}  // namespace phalanx

int main() {
  const phalanx::Registry registry = phalanx::StandardRegistry();
  const auto tables = std::make_unique<std::array<phalanx::Tally, 3>>();
  for (const auto& [name, agents] :
       {std::pair("field", 8000U), {"melee", 4000U}, {"skirmish", 2000U}}) {
    const auto pack = phalanx::LoadScenario({name, agents}, registry);
    if (!pack.ok()) {
      fmt::print(stderr, "{}\n", phalanx::Message(pack.status()));
      return 2;
    }
    phalanx::Watch(*pack, registry, *tables);
  }
  phalanx::PrintProbabilities(*tables);
}
