// Counts how the stream's questions are answered in the standard battles. It prints what each topic
// costs to stderr, and the odds to stdout:
//
//   build/release/bin/stream-odds > shared/stream/odds.cc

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
#include "stream/survey.h"
#include "stream/team_view.h"

namespace phalanx {
namespace {

constexpr int kTicksPerUpdate = 3;
constexpr int kUpdates = 350;
// The second table is for baselines about a round trip old.
constexpr size_t kLag = 3;
constexpr std::array kTopics = {"seats", "animation", "health", "yaw", "source", "motion", "looks"};

// A coder that only counts.
class Tally {
 public:
  void Add(const Playbook& playbook, const RegionState& baseline, const RegionState& state,
           StreamMoment now) {
    RegionModel model(*this, odds_, playbook, state.precision, now);
    for (int seat = 0; seat < RegionState::kSeats; ++seat)
      model.Seat(baseline.seats[seat], state.seats[seat]);
  }

  bool Ask(const Chance& chance, bool answer) {
    ++answers_[topic_][&chance - reinterpret_cast<const Chance*>(&odds_)][answer ? 1 : 0];
    return answer;
  }
  bool Toss(bool answer) {
    ++tosses_[topic_];
    return answer;
  }
  void Begin(Topic topic) { topic_ = static_cast<size_t>(topic); }

  double ChanceAt(size_t index) const {
    double yes = 0.4;
    double all = 0.8;
    for (const auto& topic : answers_) {
      yes += topic[index][1];
      all += topic[index][0] + topic[index][1];
    }
    return yes / all;
  }

  // At the odds that suit these answers best.
  double BitsOf(size_t topic) const {
    double bits = tosses_[topic];
    for (size_t i = 0; i < kOddsCount; ++i) {
      const auto [no, yes] = answers_[topic][i];
      bits -= no * std::log2(1 - ChanceAt(i)) + yes * std::log2(ChanceAt(i));
    }
    return bits;
  }

 private:
  Odds odds_{};
  size_t topic_ = 0;
  std::array<std::array<std::array<double, 2>, kOddsCount>, kTopics.size()> answers_{};
  std::array<double, kTopics.size()> tosses_{};
};

// Watches all of a battle from the middle of its map.
void Watch(const std::shared_ptr<const Pack>& pack, const Registry& registry,
           std::array<Tally, 2>& tables) {
  World world(pack, registry, 12345);
  const Playbook playbook(pack, registry, kTicksPerUpdate);
  TeamView view(playbook);
  std::vector<std::deque<SharedRegion>> pasts;
  Tally own;
  double living = 0;
  double coded = 0;
  for (int update = 0; update < kUpdates; ++update) {
    for (int tick = 0; tick < kTicksPerUpdate; ++tick) world.Advance();
    view.Update(world.tick(), Survey(world.state(), std::nullopt));
    for (const Sighting& agent : view.sightings()) living += agent.health > 0 ? 1 : 0;
    pasts.resize(view.region_count(), std::deque(kLag, EmptyRegion()));
    for (uint32_t region = 0; region < view.region_count(); ++region) {
      const Vec2 gap = view.bounds()[region].GapTo(pack->map[0].size() / 2);
      const SharedRegion state =
          view.State(region, Within(gap, kFineRadius) ? Precision::kFine : Precision::kCoarse);
      std::deque<SharedRegion>& past = pasts[region];
      if (state != past.front()) tables[1].Add(playbook, *past.front(), *state, view.now());
      if (state != past.back()) {
        const bool is_next =
            past.back()->precision == state->precision && past.back() != EmptyRegion();
        tables[is_next ? 0 : 1].Add(playbook, *past.back(), *state, view.now());
        if (is_next) own.Add(playbook, *past.back(), *state, view.now());
        coded += static_cast<double>(view.Delta(region, past.back(), state).size());
      }
      past.push_back(state);
      past.pop_front();
    }
  }
  fmt::print(stderr, "{:9}", pack->Read(pack->settings[0].name));
  double best = 0;
  for (size_t topic = 0; topic < kTopics.size(); ++topic) {
    fmt::print(stderr, " {} {:.2f}", kTopics[topic], own.BitsOf(topic) / living);
    best += own.BitsOf(topic) / living;
  }
  fmt::print(stderr, " = {:.3f}; as coded now {:.3f} bits an agent an update\n", best,
             coded / living);
}

void PrintOdds(const std::array<Tally, 2>& tables) {
  fmt::print(
      "// Written by bench/stream. New values need a new kProtocolVersion.\n\n"
      "#include \"stream/odds.h\"\n\nnamespace phalanx {{\n\n// clang-format off\n"
      "const std::array<std::array<uint8_t, kOddsCount>, 2> kStartingOdds = {{{{\n");
  for (const Tally& table : tables) {
    fmt::print("  {{");
    for (size_t i = 0; i < kOddsCount; ++i) {
      fmt::print("{}{:3},", i % 24 == 0 ? "\n   " : "", static_cast<int>(table.ChanceAt(i) * 256));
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
  phalanx::PrintOdds(*tables);
}
