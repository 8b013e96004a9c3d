#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "launch/seed.h"
#include "launch/summary.h"
#include "lua/script_host.h"
#include "program/progress.h"
#include "state/diff.h"
#include "tools/options.h"
#include "tools/orders.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

struct SelftestOptions {
  ScenarioChoice scenario;
  std::optional<uint64_t> seed;
  uint32_t ticks = 600;
  std::string orders;
  bool json = false;
};

// A way of running the battle that must give the same hashes as the reference run.
struct RunMode {
  const char* name;
  int threads = 1;
  Simd simd = Simd::kAuto;
  bool restores = false;
};

constexpr std::array kRunModes = {RunMode{"portable kernels", 1, Simd::kPortable},
                                  RunMode{"2 threads", 2},
                                  RunMode{"3 threads", 3},
                                  RunMode{"7 threads", 7},
                                  RunMode{"16 threads", 16},
                                  RunMode{"save and restore on every tick", 1, Simd::kAuto, true}};

class Selftest {
 public:
  Selftest(std::shared_ptr<const Pack> pack, const Registry& registry, uint64_t seed,
           std::vector<TimedCommand> orders)
      : pack_(std::move(pack)), registry_(registry), seed_(seed), orders_(std::move(orders)) {}

  // Runs the reference battle, with which the other runs are compared.
  void RunReference(uint32_t ticks) {
    World world(pack_, registry_, seed_);
    hashes_ = {world.hash()};
    while (world.tick().count < ticks && !world.ended()) {
      Advance(world);
      hashes_.push_back(world.hash());
    }
  }

  // Runs the battle in one way, and describes the first mismatch, if any.
  Failure Run(const RunMode& mode) const {
    const Threads threads(mode.threads);
    const Machine machine{&threads, mode.simd};
    auto world = std::make_unique<World>(pack_, registry_, seed_, machine);
    ProgressBar progress(mode.name, ticks());
    while (world->hash() == hashes_[world->tick().count]) {
      if (world->tick().count == ticks()) return std::nullopt;
      if (mode.restores) {
        // Restores into a new world, so that no state outside the snapshot can carry over.
        auto restored = std::make_unique<World>(pack_, registry_, seed_, machine);
        if (const Failure failure = restored->Restore(world->Save())) {
          return fmt::format("at tick {} {}", world->tick().count, *failure);
        }
        world = std::move(restored);
      }
      Advance(*world);
      progress.Advance();
    }
    return Explain(*world);
  }

  uint32_t ticks() const { return static_cast<uint32_t>(hashes_.size() - 1); }
  uint64_t hash() const { return hashes_.back(); }

 private:
  void Advance(World& world) const {
    std::vector<Command> commands;
    for (const TimedCommand& order :
         std::ranges::equal_range(orders_, world.tick() + 1, {}, &TimedCommand::tick)) {
      commands.push_back(order.command);
    }
    ScriptHost().Advance(world, commands);
  }

  std::string Explain(const World& strayed) const {
    World reference(pack_, registry_, seed_);
    while (reference.tick() < strayed.tick()) Advance(reference);
    const std::vector<Difference> differences = Diff(reference.columns(), strayed.columns(), 1);
    if (differences.empty())
      return fmt::format("at tick {} two plain runs differ", strayed.tick().count);
    const Difference& first = differences[0];
    return fmt::format("at tick {} {} of {} {} is {}, not {}", strayed.tick().count, first.field,
                       first.agent ? "agent" : "row", first.agent.value_or(first.row), first.right,
                       first.left);
  }

  std::shared_ptr<const Pack> pack_;
  const Registry& registry_;
  uint64_t seed_;
  std::vector<TimedCommand> orders_;
  std::vector<uint64_t> hashes_;  // By tick.
};

absl::Status RunSelftest(const SelftestOptions& options, const Registry& registry) {
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(options.scenario, registry));
  std::vector<TimedCommand> orders;
  if (!options.orders.empty()) {
    PHALANX_ASSIGN_OR_RETURN(orders, ReadOrders(options.orders, *pack, registry));
  }
  Selftest test(pack, registry, ChooseSeed(options.seed, *pack, kDefaultSeed), std::move(orders));
  test.RunReference(options.ticks);

  absl::Status status;
  std::vector<Json> checks;
  for (const RunMode& mode : kRunModes) {
    const Failure failure = test.Run(mode);
    if (failure) status.Update(CheckFailed(fmt::format("with {}, {}", mode.name, *failure)));
    checks.push_back({{"name", mode.name}, {"ok", !failure}, {"failure", failure}});
    if (!options.json) fmt::print("{:<32}{}\n", mode.name, failure.value_or("the same"));
  }
  if (options.json) {
    PrintJson({{"ok", status.ok()},
               {"ticks", test.ticks()},
               {"hash", FormatHash(test.hash())},
               {"checks", checks}});
  } else {
    fmt::print("{} ticks, ending in hash {}\n", test.ticks(), FormatHash(test.hash()));
  }
  return status;
}

}  // namespace

void AddSelftest(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<SelftestOptions>();
  Subcommand selftest =
      parent.Add("selftest", "Check that threads, kernels and restores change nothing");
  AddScenarioOptions(selftest, options->scenario);
  AddSeedOption(selftest, options->seed);
  selftest.Number({"--ticks", "N"}, options->ticks, 1, kLastTick, "Ticks to compare (600)");
  selftest.Text({"--orders", "FILE"}, options->orders, "Commands to give, as JSON Lines");
  AddJsonFlag(selftest, options->json);
  selftest.Examples({"phalanx selftest skirmish", "phalanx selftest gates.toml --ticks 3000"});
  selftest.Does([options, &registry] { return RunSelftest(*options, registry); });
}

}  // namespace phalanx
