#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <map>

namespace phalanx {
namespace {

using prometheus::Gauge;
using SteadyClock = std::chrono::steady_clock;

double SecondsOf(auto duration) { return std::chrono::duration<double>(duration).count(); }

double ResidentBytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace

struct Metrics::Series {
  using Counter = prometheus::Counter;

  prometheus::Family<Counter>& Counters(const std::string& name, const std::string& help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  prometheus::Family<Gauge>& Gauges(const std::string& name, const std::string& help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
  }
  Counter& Total(const std::string& name, const std::string& help) {
    return Counters("phalanx_" + name + "_total", help).Add({});
  }
  Gauge& Level(const std::string& name, const std::string& help) {
    return Gauges("phalanx_" + name, help).Add({});
  }

  prometheus::Registry registry;
  prometheus::Histogram& tick =
      prometheus::BuildHistogram()
          .Name("phalanx_tick_seconds")
          .Help("The time of a tick, with its journal, encoding and sending")
          .Register(registry)
          .Add({}, prometheus::Histogram::BucketBoundaries{0.0005, 0.001, 0.002, 0.004, 0.006,
                                                           0.008, 0.012, 0.016, 0.02, 0.025, 0.033,
                                                           0.05, 0.1, 0.25, 1});
  prometheus::Family<Counter>& systems =
      Counters("phalanx_system_seconds_total", "Time spent in each part of the tick");
  prometheus::Family<Counter>& dropped =
      Counters("phalanx_dropped_packets_total", "Datagrams that were ignored, by reason");
  prometheus::Family<Gauge>& phases =
      Gauges("phalanx_phase", "1 for the phase that the server is in");
  Counter& late = Total("late_ticks", "Ticks that began a whole tick or more after their time");
  Counter& slipped = Total("slipped_ticks", "Time that was given up and not caught up, in ticks");
  Counter& received_bytes = Total("received_bytes", "UDP payload received");
  Counter& sent_bytes = Total("sent_bytes", "UDP payload sent");
  Counter& received = Total("received_packets", "Datagrams received");
  Counter& sent = Total("sent_packets", "Datagrams sent");
  Counter& refused = Total("refused_commands", "Commands that failed their checks");
  Counter& desyncs = Total("desyncs", "Times that a lockstep client lost sync");
  Counter& matches = Total("matches", "Matches started or resumed");
  Gauge& clients = Level("clients", "Connected clients");
  Gauge& tick_rate = Level("tick_rate_hertz", "The ticks a second that the match should make");
  Gauge& journal_bytes = Level("journal_waiting_bytes", "Bytes that the disk has not taken yet");
  Gauge& journal_lag = Level("journal_lag_seconds", "For how long the disk has been behind");
  Gauge& journal_failed = Level("journal_failed", "1 once the match's recording has stopped");
  Gauge& memory = Gauges("process_resident_memory_bytes", "Resident memory").Add({});
  Counter& processor = Counters("process_cpu_seconds_total", "Processor time").Add({});

  // Only the tick's thread uses these.
  std::map<std::string_view, Counter*> of_system;
  std::map<std::string_view, Gauge*> of_phase;
  std::array<Counter*, kDropNames.size()> of_drop{};
  Counter* running = nullptr;
  SteadyClock::time_point since;
  HostCounts counted;
  NetTime caught_up{};

  std::mutex scrape_mutex;
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {
  for (size_t drop = 1; drop < kDropNames.size(); ++drop)
    series_->of_drop[drop] = &series_->dropped.Add({{"reason", kDropNames[drop]}});
  for (const char* phase : {"idle", "lobby", "running", "paused", "ended"})
    series_->of_phase[phase] = &series_->phases.Add({{"phase", phase}});
}

Metrics::~Metrics() = default;

void Metrics::Starting(std::string_view system) {
  Series& series = *series_;
  const SteadyClock::time_point now = SteadyClock::now();
  if (series.running != nullptr) series.running->Increment(SecondsOf(now - series.since));
  series.since = now;
  series.running = nullptr;
  if (system.empty()) return;
  auto& counter = series.of_system[system];
  if (counter == nullptr) counter = &series.systems.Add({{"system", std::string(system)}});
  series.running = counter;
}

void Metrics::OnTick(NetTime duration) { series_->tick.Observe(SecondsOf(duration)); }

void Metrics::OnReceived(size_t bytes, Drop drop) {
  series_->received.Increment();
  series_->received_bytes.Increment(static_cast<double>(bytes));
  if (drop != Drop::kNone) series_->of_drop[static_cast<size_t>(drop)]->Increment();
}

void Metrics::OnSent(size_t bytes) {
  series_->sent.Increment();
  series_->sent_bytes.Increment(static_cast<double>(bytes));
}

void Metrics::OnMatchStarted(int32_t tick_rate) {
  series_->matches.Increment();
  series_->tick_rate.Set(tick_rate);
  series_->counted = {};
}

void Metrics::Observe(std::string_view phase, const HostCounts& counts) {
  Series& series = *series_;
  for (const auto& [name, gauge] : series.of_phase) gauge->Set(name == phase ? 1 : 0);
  series.clients.Set(counts.clients);
  const auto add = [&](auto& counter, uint64_t HostCounts::* total) {
    if (counts.*total > series.counted.*total)
      counter.Increment(static_cast<double>(counts.*total - series.counted.*total));
  };
  add(series.late, &HostCounts::late_ticks);
  add(series.slipped, &HostCounts::slipped_ticks);
  add(series.refused, &HostCounts::refused);
  add(series.desyncs, &HostCounts::desyncs);
  series.counted = counts;
}

void Metrics::ObserveJournal(size_t waiting_bytes, bool lagging, bool failed, NetTime now) {
  if (!lagging) series_->caught_up = now;
  series_->journal_bytes.Set(static_cast<double>(waiting_bytes));
  series_->journal_lag.Set(SecondsOf(now - series_->caught_up));
  series_->journal_failed.Set(failed ? 1 : 0);
}

std::string Metrics::Text() const {
  const std::scoped_lock lock(series_->scrape_mutex);
  series_->memory.Set(ResidentBytes());
  series_->processor.Increment(static_cast<double>(std::clock()) / CLOCKS_PER_SEC -
                               series_->processor.Value());
  return prometheus::TextSerializer().Serialize(series_->registry.Collect());
}

}  // namespace phalanx
