// Trains the delta codec's initial probabilities on the standard battles. It prints what each group
// of fields costs to stderr, and the table to stdout:
//
//   build/release/bin/train-contexts > shared/stream/context_model.cc

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <deque>

#include "launch/scenario.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "sim/world.h"
#include "stream/region_codec.h"
#include "stream/region_model.h"
#include "stream/team_view.h"
#include "stream/visible_agents.h"

namespace phalanx {
namespace {

constexpr int kTicksPerUpdate = 3;
constexpr int kUpdates = 350;
// The second table is for baselines about a round trip old.
constexpr size_t kLag = 3;
constexpr std::array kGroups = {"entries", "animation", "health", "yaw",
                                "source",  "motion",    "render"};

// A coder that only counts.
class Tally {
 public:
  void Add(const TrackPredictor& predictor, const RegionState& baseline, const RegionState& state,
           StreamMoment now) {
    RegionModel model(*this, contexts_, predictor, state.precision, now);
    for (int entry = 0; entry < RegionState::kEntries; ++entry)
      model.CodeEntry(baseline.entries[entry], state.entries[entry]);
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
    for (size_t i = 0; i < kContextCount; ++i) {
      const auto [no, yes] = counts_[group][i];
      bits -= no * std::log2(1 - ProbabilityAt(i)) + yes * std::log2(ProbabilityAt(i));
    }
    return bits;
  }

 private:
  ContextModel contexts_{};
  size_t group_ = 0;
  std::array<std::array<std::array<double, 2>, kContextCount>, kGroups.size()> counts_{};
  std::array<double, kGroups.size()> bypass_bits_{};
};

// Watches all of a battle from the middle of its map.
void Watch(const std::shared_ptr<const Pack>& pack, const Registry& registry,
           std::array<Tally, 2>& tables) {
  World world(pack, registry, 12345);
  const TrackPredictor predictor(pack, registry, kTicksPerUpdate);
  TeamView view(predictor);
  std::vector<std::deque<SharedRegion>> pasts;
  Tally own;
  double living = 0;
  double coded = 0;
  for (int update = 0; update < kUpdates; ++update) {
    for (int tick = 0; tick < kTicksPerUpdate; ++tick) world.Advance();
    view.Update(world.tick(), CollectVisible(world.state(), std::nullopt));
    for (const AgentSample& agent : view.samples()) living += agent.health > 0 ? 1 : 0;
    pasts.resize(view.region_count(), std::deque(kLag, EmptyRegion()));
    for (uint32_t region = 0; region < view.region_count(); ++region) {
      const Vec2 gap = view.bounds()[region].GapTo(pack->map[0].size() / 2);
      const SharedRegion state =
          view.State(region, Within(gap, kFineRadius) ? Precision::kFine : Precision::kCoarse);
      std::deque<SharedRegion>& past = pasts[region];
      if (state != past.front()) tables[1].Add(predictor, *past.front(), *state, view.now());
      if (state != past.back()) {
        const bool is_next =
            past.back()->precision == state->precision && past.back() != EmptyRegion();
        tables[is_next ? 0 : 1].Add(predictor, *past.back(), *state, view.now());
        if (is_next) own.Add(predictor, *past.back(), *state, view.now());
        coded += static_cast<double>(view.Delta(region, past.back(), state).size());
      }
      past.push_back(state);
      past.pop_front();
    }
  }
  fmt::print(stderr, "{:9}", pack->Read(pack->settings[0].name));
  double best = 0;
  for (size_t group = 0; group < kGroups.size(); ++group) {
    fmt::print(stderr, " {} {:.2f}", kGroups[group], own.BitsOf(group) / living);
    best += own.BitsOf(group) / living;
  }
  fmt::print(stderr, " = {:.3f}; as coded now {:.3f} bits an agent an update\n", best,
             coded / living);
}

void PrintProbabilities(const std::array<Tally, 2>& tables) {
  fmt::print(
      "// Written by bench/stream. New values need a new kProtocolVersion.\n\n"
      "#include \"stream/context_model.h\"\n\nnamespace phalanx {{\n\n// clang-format off\n"
      "const std::array<std::array<uint8_t, kContextCount>, 2> kInitialProbabilities = {{{{\n");
  for (const Tally& table : tables) {
    fmt::print("  {{");
    for (size_t i = 0; i < kContextCount; ++i) {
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
  const auto tables = std::make_unique<std::array<phalanx::Tally, 2>>();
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
