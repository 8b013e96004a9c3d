#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <numeric>

#include "lua/script_host.h"
#include "program/log.h"
#include "program/progress.h"
#include "program/summary.h"
#include "sim/match/match.h"
#include "tools/options.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr int kLongestWarmUpSeconds = 120;

struct BenchOptions {
  ScenarioChoice scenario;
  MachineOptions machine;
  std::optional<uint64_t> seed;
  std::optional<uint32_t> warm_up;
  uint32_t ticks = 300;
  bool json = false;
};

class SystemTimer final : public TickObserver {
 public:
  struct Total {
    std::string_view system;
    double nanoseconds = 0;
  };

  void Starting(std::string_view system) override {
    const SteadyClock::time_point now = SteadyClock::now();
    if (running_ != nullptr)
      running_->nanoseconds += std::chrono::duration<double, std::nano>(now - since_).count();
    since_ = now;
    running_ = nullptr;
    if (system.empty()) return;
    const auto known = std::ranges::find(totals_, system, &Total::system);
    running_ = known != totals_.end() ? &*known : &totals_.emplace_back(Total{system});
  }

  const std::vector<Total>& totals() const { return totals_; }

 private:
  std::vector<Total> totals_;  // In the order of the tick.
  Total* running_ = nullptr;
  SteadyClock::time_point since_;
};

double Engaged(const World& world) {
  return static_cast<double>(EngagedShare(world.state()).raw) / Fixed::kOne;
}

void Skip(World& world, uint32_t ticks) {
  for (uint32_t i = 0; i < ticks && !world.ended(); ++i) ScriptHost().Advance(world);
}

// Marching is cheaper than fighting. So timing starts once the armies have met and the share of
// agents in the fight has stopped growing by a tenth each second.
void WarmUpToContact(World& world) {
  double before = 0;
  for (int second = 0; second < kLongestWarmUpSeconds && !world.ended(); ++second) {
    Skip(world, world.pack().rate().per_second);
    const double engaged = Engaged(world);
    if (before > 0 && engaged < before * 1.1) return;
    before = engaged;
  }
  if (before == 0)
    Log(LogLevel::kWarning, "the armies have not met, so this does not time a fight");
}

Json Measure(World& world, uint32_t ticks) {
  const MatchStatus& status = world.Get<Match>().status[0];
  const MatchStatus before = status;
  SystemTimer timer;
  ScriptHost scripts(LogScript);
  std::vector<double> milliseconds;
  std::vector<double> engaged;
  std::clock_t processor = 0;
  ProgressBar progress("timing", ticks);
  for (uint32_t i = 0; i < ticks && !world.ended(); ++i) {
    if (i % world.pack().rate().per_second == 0) engaged.push_back(Engaged(world));
    const std::clock_t processor_start = std::clock();
    const SteadyClock::time_point start = SteadyClock::now();
    scripts.Advance(world, &timer);
    milliseconds.push_back(
        std::chrono::duration<double, std::milli>(SteadyClock::now() - start).count());
    processor += std::clock() - processor_start;
    progress.Advance();
  }

  const auto sum = [](const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  const auto agent_ticks =
      static_cast<double>(std::max<uint64_t>(status.agent_ticks - before.agent_ticks, 1));
  const uint32_t rows = world.columns().agents();
  Json systems = Json::Object();
  for (const SystemTimer::Total& total : timer.totals())
    systems.Set(total.system, Rounded(total.nanoseconds / agent_ticks, 2));
  Json result;
  result.Set("agents", rows - world.pack().settings[0].reserve)
      .Set("mean_alive", std::llround(agent_ticks / static_cast<double>(milliseconds.size())))
      .Set("warm_up_ticks", before.tick.count)
      .Set("ticks", milliseconds.size())
      .Set("ns_per_agent_tick", Rounded(sum(milliseconds) * 1e6 / agent_ticks, 1))
      .Set("cpu_ns_per_agent_tick",
           Rounded(static_cast<double>(processor) / CLOCKS_PER_SEC * 1e9 / agent_ticks, 1))
      .Set("tick_ms", TickTimesJson(milliseconds))
      .Set("engaged_share", Rounded(sum(engaged) / static_cast<double>(engaged.size()), 4))
      .Set("systems", std::move(systems))
      .Set("simd", SimdName(world.state().machine().simd))
      .Set("bytes_per_agent", Rounded(static_cast<double>(world.columns().Bytes()) / rows, 1))
      .Set("hash", FormatHash(world.hash()));
  return result;
}

void PrintText(const Json& result) {
  const auto number = [](const Json& object, const char* key) {
    return *object.Find(key)->Number();
  };
  const Json& times = *result.Find("tick_ms");
  fmt::print("{} ns per living agent per tick (threads: {}, kernels: {})\n",
             number(result, "ns_per_agent_tick"), number(result, "threads"),
             *result.Find("simd")->Get<std::string>());
  fmt::print("  agents  {}; on average {} alive and {:.1f}% of those in reach of an enemy\n",
             number(result, "agents"), number(result, "mean_alive"),
             100 * number(result, "engaged_share"));
  fmt::print("  tick    {} ms at the median, {} at the 99th percentile, {} at most\n",
             number(times, "p50"), number(times, "p99"), number(times, "max"));
  fmt::print("  timed   {} ticks, after {} to reach contact\n", number(result, "ticks"),
             number(result, "warm_up_ticks"));
  fmt::print("  state   {} bytes an agent\n\n", number(result, "bytes_per_agent"));
  for (const auto& [system, nanoseconds] : *result.Find("systems")->Get<Json::Object>()) {
    fmt::print("  {:<24}{:8.2f} ns\n", system, *nanoseconds.Number());
  }
}

absl::Status Bench(BenchOptions& options, const Registry& registry) {
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(options.scenario, registry));
  World world(pack, registry, ChooseSeed(options.seed, *pack, kDefaultSeed),
              options.machine.Start());
  if (options.warm_up) {
    Skip(world, *options.warm_up);
  } else {
    WarmUpToContact(world);
  }
  if (world.ended()) {
    return BadInput(fmt::format(
        "{}: the battle ends at tick {}, before timing starts; give --warm-up a smaller number",
        options.scenario.name, world.tick().count));
  }
  const Json result = Measure(world, options.ticks).Set("threads", options.machine.threads());
  if (options.json) {
    PrintJson(result);
  } else {
    PrintText(result);
  }
  return absl::OkStatus();
}

}  // namespace

void AddBench(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<BenchOptions>();
  Subcommand bench = parent.Add("bench", "Time the tick once the armies are in contact");
  AddScenarioOptions(bench, options->scenario);
  AddSeedOption(bench, options->seed);
  bench.Number("--ticks N", options->ticks, 1, 10'000'000, "Ticks to time (300)");
  bench.Number("--warm-up N", options->warm_up, 0, kLastTick,
               "Ticks to skip first (until contact)");
  options->machine.AddTo(bench, 1);
  AddJsonFlag(bench, options->json);
  bench.Examples({"phalanx bench field", "phalanx bench melee --agents 20000 --threads 4 --json"});
  bench.Does([options, &registry] { return Bench(*options, registry); });
}

}  // namespace phalanx
