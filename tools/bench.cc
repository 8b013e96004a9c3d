#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "bake/read/as_double.h"
#include "inspect/engagement.h"
#include "launch/seed.h"
#include "launch/summary.h"
#include "lua/script_host.h"
#include "program/installation.h"
#include "program/log.h"
#include "program/progress.h"
#include "replay/recorder.h"
#include "sim/core/match_state.h"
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
  std::string record;
  bool force = false;
  bool json = false;
};

double MillisecondsSince(SteadyClock::time_point start) {
  return std::chrono::duration<double, std::milli>(SteadyClock::now() - start).count();
}

// Adds up the time in which the work could use more than one thread.
class ParallelTimer final : public ParallelFor {
 public:
  explicit ParallelTimer(const ParallelFor* threads) : threads_(threads) {}

  void Run(uint32_t pieces, Job job) const override {
    const SteadyClock::time_point start = SteadyClock::now();
    Machine{threads_}.ForEach(pieces, job);
    const double spent = MillisecondsSince(start);
    if (pieces > 2) beyond_two_ += spent;
    for (size_t i = 0; i < kCores.size(); ++i) {
      const uint32_t rounds = (pieces + kCores[i] - 1) / kCores[i];
      on_cores_[i] += spent * rounds / pieces;
    }
    total_ += spent;
  }

  // Estimates by Amdahl's law the serial share of `milliseconds` of ticks, and the best speedup on
  // more cores if jobs were equal and memory no limit. It needs a run on one thread.
  Json Estimate(double milliseconds) const {
    Json speedups = Json::object();
    for (size_t i = 0; i < kCores.size(); ++i) {
      speedups[std::to_string(kCores[i])] =
          Rounded(milliseconds / (milliseconds - total_ + on_cores_[i]), 2);
    }
    return {{"serial_share", Rounded(1 - total_ / milliseconds, 4)},
            {"two_core_share", Rounded(1 - beyond_two_ / milliseconds, 4)},
            {"most_speedup", std::move(speedups)}};
  }

  double total() const { return total_; }

  void Restart() { *this = ParallelTimer(threads_); }

 private:
  static constexpr std::array<uint32_t, 3> kCores = {2, 8, 16};

  const ParallelFor* threads_;
  mutable double total_ = 0;
  mutable double beyond_two_ = 0;  // The part of it that had work for more than two cores.
  mutable std::array<double, kCores.size()> on_cores_{};
};

class SystemTimer final : public TickObserver {
 public:
  struct Total {
    std::string_view system;
    double milliseconds = 0;
    double in_parallel = 0;  // The part of them that could use more than one thread.
  };

  explicit SystemTimer(const ParallelTimer& parallel) : parallel_(parallel) {}

  void Starting(std::string_view system) override {
    if (running_ != nullptr) {
      running_->milliseconds += MillisecondsSince(since_);
      running_->in_parallel += parallel_.total() - parallel_since_;
    }
    since_ = SteadyClock::now();
    parallel_since_ = parallel_.total();
    running_ = nullptr;
    if (system.empty()) return;
    const auto known = std::ranges::find(totals_, system, &Total::system);
    running_ = known != totals_.end() ? &*known : &totals_.emplace_back(Total{system});
  }

  const std::vector<Total>& totals() const { return totals_; }

 private:
  const ParallelTimer& parallel_;
  std::vector<Total> totals_;  // In the order of the tick.
  Total* running_ = nullptr;
  SteadyClock::time_point since_;
  double parallel_since_ = 0;
};

// Measures the median time for which a snapshot stops the tick, and the snapshot's size in a
// replay.
Json MeasureSnapshot(const World& world) {
  std::vector<uint8_t> room;
  const size_t bytes = PackedKeyframe::Of(world.tick(), world.Save(room)).chunk.size();
  std::array<double, 5> stops{};
  for (double& stop : stops) {
    const SteadyClock::time_point start = SteadyClock::now();
    world.Save(room);
    stop = MillisecondsSince(start);
  }
  std::ranges::sort(stops);
  return {{"ms", Rounded(stops[stops.size() / 2], 2)}, {"compressed_bytes", bytes}};
}

double PeakMemoryBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

void Skip(World& world, uint32_t ticks) {
  for (uint32_t i = 0; i < ticks && !world.ended(); ++i) ScriptHost().Advance(world);
}

// Timing starts once the armies have met, and the fight has stopped growing by a tenth each second.
// Shooters come in range long before the lines of a large battle meet. So it also waits for the
// fighting hand to hand to level off, unless hardly anyone is still on the way.
void WarmUpToContact(World& world) {
  Fixed engaged;
  Fixed hand_to_hand;
  const auto levels_off = [](Fixed& share, Fixed now) {
    const Fixed before = std::exchange(share, now);
    return before > 0_fx && now < before * 1.1_fx;
  };
  for (int second = 0; second < kLongestWarmUpSeconds && !world.ended(); ++second) {
    Skip(world, world.pack().rate().per_second);
    const bool in_reach = levels_off(engaged, EngagedShare(world.state()));
    const bool lines_met = levels_off(hand_to_hand, HandToHandShare(world.state()));
    if (in_reach && (lines_met || MovingShare(world.state()) < 0.01_fx)) return;
  }
  if (engaged == 0_fx)
    Log(LogLevel::kWarning, "the armies have not met, so this does not time a fight");
}

// On one thread it also estimates what more cores would give.
Json Measure(World& world, uint32_t ticks, Recorder* recorder, const ParallelTimer& parallel,
             int threads) {
  const MatchStatus& status = world.Get<Match>().status[0];
  const MatchStatus before = status;
  SystemTimer timer(parallel);
  ScriptHost scripts(LogScript);
  std::vector<Command> commands;
  std::vector<double> milliseconds;
  std::vector<double> engaged;
  std::vector<double> moving;
  std::clock_t processor = 0;
  ProgressBar progress("timing", ticks);
  for (uint32_t i = 0; i < ticks && !world.ended(); ++i) {
    if (i % world.pack().rate().per_second == 0)
      engaged.push_back(AsDouble(EngagedShare(world.state())));
    moving.push_back(AsDouble(MovingShare(world.state())));
    const std::clock_t processor_start = std::clock();
    const SteadyClock::time_point start = SteadyClock::now();
    commands.clear();
    scripts.Advance(world, commands, &timer);
    if (recorder != nullptr) recorder->Record(commands, world);
    milliseconds.push_back(MillisecondsSince(start));
    processor += std::clock() - processor_start;
    progress.Advance();
  }

  const auto sum = [](const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  const auto agent_ticks =
      static_cast<double>(std::max<uint64_t>(status.agent_ticks - before.agent_ticks, 1));
  const uint32_t rows = world.columns().agents();
  Json systems = Json::object();
  Json serial = Json::object();
  for (const SystemTimer::Total& total : timer.totals()) {
    systems[total.system] = Rounded(total.milliseconds * 1e6 / agent_ticks, 2);
    serial[total.system] = Rounded((total.milliseconds - total.in_parallel) * 1e6 / agent_ticks, 2);
  }
  Json result = {
      {"agents", world.pack().AgentsAtStart()},
      {"mean_alive", std::llround(agent_ticks / static_cast<double>(milliseconds.size()))},
      {"warm_up_ticks", before.tick.count},
      {"ticks", milliseconds.size()},
      {"ns_per_agent_tick", Rounded(sum(milliseconds) * 1e6 / agent_ticks, 1)},
      {"cpu_ns_per_agent_tick",
       Rounded(static_cast<double>(processor) / CLOCKS_PER_SEC * 1e9 / agent_ticks, 1)},
      {"tick_ms", TickTimesJson(milliseconds)},
      {"engaged_share", Rounded(sum(engaged) / static_cast<double>(engaged.size()), 4)},
      {"moving_share", Rounded(sum(moving) / static_cast<double>(moving.size()), 4)},
      {"least_moving_share", Rounded(std::ranges::min(moving), 4)},
      {"systems", std::move(systems)},
      {"simd", SimdName(world.state().machine().simd)},
      {"bytes_per_agent", Rounded(static_cast<double>(world.columns().Bytes()) / rows, 1)},
      {"memory_bytes_per_agent", Rounded(PeakMemoryBytes() / rows, 1)},
      {"hash", FormatHash(world.hash())},
      {"rules", world.pack().rules()}};
  if (threads == 1) {
    result["scaling"] = parallel.Estimate(sum(milliseconds));
    result["scaling"]["serial_systems"] = std::move(serial);
  }
  return result;
}

void PrintText(const Json& result) {
  const auto number = [](const Json& object, const char* key) {
    return object.at(key).get<double>();
  };
  const Json& times = result.at("tick_ms");
  fmt::print("{} ns per living agent per tick (threads: {}, kernels: {})\n",
             number(result, "ns_per_agent_tick"), number(result, "threads"),
             result.at("simd").get<std::string>());
  fmt::print(
      "  agents  {}; on average {} alive, {:.1f}% of those in reach of an enemy and {:.1f}% "
      "moving\n",
      number(result, "agents"), number(result, "mean_alive"), 100 * number(result, "engaged_share"),
      100 * number(result, "moving_share"));
  fmt::print("  tick    {} ms at the median, {} at the 99th percentile, {} at most\n",
             number(times, "p50"), number(times, "p99"), number(times, "max"));
  fmt::print("  timed   {} ticks, after {} to reach contact\n", number(result, "ticks"),
             number(result, "warm_up_ticks"));
  fmt::print("  memory  {} bytes an agent of state, and {} in the whole process\n",
             number(result, "bytes_per_agent"), number(result, "memory_bytes_per_agent"));
  const Json& snapshot = result.at("snapshot");
  fmt::print("  saving  stops the tick for {} ms, and compresses to {:.2f} MB\n",
             number(snapshot, "ms"), number(snapshot, "compressed_bytes") / 1e6);
  if (const Json* scaling = FindMember(result, "scaling")) {
    const Json& most = scaling->at("most_speedup");
    fmt::print("  serial  {:.1f}%, so 2, 8 and 16 cores are at most {}, {} and {} times as fast\n",
               100 * number(*scaling, "serial_share"), number(most, "2"), number(most, "8"),
               number(most, "16"));
  }
  fmt::print("\n");
  for (const auto& [system, nanoseconds] : result.at("systems").items()) {
    fmt::print("  {:<24}{:8.2f} ns\n", system, nanoseconds.get<double>());
  }
}

absl::Status Bench(BenchOptions& options, const Registry& registry) {
  PHALANX_RETURN_IF_ERROR(CheckOutput(options.record, options.force, {options.scenario.name}));
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(options.scenario, registry));
  Machine machine = options.machine.Start();
  ParallelTimer parallel(machine.threads);
  machine.threads = &parallel;
  World world(pack, registry, ChooseSeed(options.seed, *pack, kDefaultSeed), machine);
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
  std::unique_ptr<Recorder> recorder;
  if (!options.record.empty()) {
    PHALANX_ASSIGN_OR_RETURN(recorder,
                             Recorder::Create(options.record, ReplaceIf(options.force), world,
                                              {.journal = true, .release = ReleaseVersion()}));
  }
  parallel.Restart();
  const int threads = options.machine.threads();
  Json result = Measure(world, options.ticks, recorder.get(), parallel, threads);
  if (recorder) PHALANX_RETURN_IF_ERROR(recorder->Finish(world));
  result["snapshot"] = MeasureSnapshot(world);
  result["threads"] = threads;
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
  bench.Number({"--ticks", "N"}, options->ticks, 1, 10'000'000, "Ticks to time (300)");
  bench.Number({"--warm-up", "N"}, options->warm_up, 0, kLastTick,
               "Ticks to skip first (until contact)");
  bench.Text({"--record", "FILE"}, options->record, "Record the timed ticks as a server does");
  AddForceFlag(bench, options->force);
  options->machine.AddTo(bench, 1);
  AddJsonFlag(bench, options->json);
  bench.Examples({"phalanx bench field", "phalanx bench melee --agents 20000 --threads 4 --json"});
  bench.Does([options, &registry] { return Bench(*options, registry); });
}

}  // namespace phalanx
