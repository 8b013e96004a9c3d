#include "client-sim/swarm.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <deque>
#include <numbers>
#include <thread>

#include "client-sim/report.h"
#include "launch/keys.h"
#include "net/netcode_server.h"
#include "program/threads.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

constexpr uint32_t kStreamedPerThread = 128;
constexpr uint32_t kLightPerThread = 2048;
constexpr int kDefaultViewRadius = 120;
// These join one by one, so that the same bots get the same player slots in every run.
constexpr size_t kOrderlyJoins = 32;
constexpr int kParallelJoins = 8;

std::atomic<bool> interrupted = false;

// The bots of one thread.
struct BotThread {
  void Run(NetTime deadline) {
    // A thread with many bots wakes less often, as each wake visits every bot.
    const NetTime pause = std::chrono::milliseconds(
        1 + std::min<size_t>(bots.size() / 4 + light_bots.size() / 32, 19));
    const auto update = [deadline](const auto& all) {
      for (auto* bot : all) {
        const NetTime now = SteadyUnixTime();
        if (now >= deadline || interrupted) bot->Leave(now);
        bot->Update(now);
      }
    };
    while (!std::ranges::all_of(bots, &Bot::is_done) ||
           !std::ranges::all_of(light_bots, &LightBot::is_done)) {
      const bool behind =
          std::ranges::any_of(bots, [](const Bot* bot) { return bot->client().is_behind(); });
      if (!behind) std::this_thread::sleep_for(pause);
      loop.Poll(NetTime::zero());
      update(bots);
      update(light_bots);
    }
  }

  UdpLoop loop;
  std::vector<Bot*> bots;
  std::vector<LightBot*> light_bots;
};

// Each bot needs a socket, and the usual soft limit is 1,024 files.
void AllowManySockets() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// All the bots of a run, from their tokens to the report.
class Swarm {
 public:
  Swarm(const BotOptions& options, const Registry& registry, JoinParameters parameters)
      : options_(options), registry_(registry), parameters_(std::move(parameters)) {}

  void AddBots(uint32_t lockstep, uint32_t streamed);
  absl::Status Join();
  absl::Status Play();

 private:
  // Makes threads for a kind of bot, and returns the first.
  size_t AddThreads(uint32_t count);
  BotLink& AddLink(JoinParameters parameters, const char* kind, uint32_t number, size_t thread);
  void AddAuditor();
  WatcherCamera NextCamera() const;
  Fixed ViewRadius() const;
  uint64_t NextSeed() const { return options_.seed * kDefaultMaxClients + named_; }

  const BotOptions& options_;
  const Registry& registry_;
  const JoinParameters parameters_;
  uint32_t total_ = 0;
  uint32_t named_ = 0;  // The bots so far, but for the auditor.

  std::deque<BotThread> threads_;
  std::deque<std::pair<BotLink, UdpLoop*>> links_;  // In the order of joining.
  Audit audit_;
  std::optional<Bot> auditor_;
  std::deque<Bot> bots_;
  std::deque<LightBot> light_bots_;
};

size_t Swarm::AddThreads(uint32_t count) {
  const size_t first = threads_.size();
  threads_.resize(first + count);
  return first;
}

BotLink& Swarm::AddLink(JoinParameters parameters, const char* kind, uint32_t number,
                        size_t thread) {
  parameters.name = options_.name.empty() ? fmt::format("{}-{}", kind, number + 1)
                    : total_ == 1         ? options_.name
                                          : fmt::format("{}-{}", options_.name, named_ + 1);
  const auto half = [](double milliseconds) {
    return NetTime(static_cast<int64_t>(milliseconds * 500));
  };
  // The faulty links are spaced evenly among the bots, so that each kind has its share.
  const double share = options_.faulty_percent / 100;
  const bool is_faulty = std::floor((named_ + 1) * share) > std::floor(named_ * share);
  const LinkConditions faulty{.delay = half(options_.rtt_ms),
                              .jitter = half(options_.jitter_ms),
                              .loss = options_.loss_percent / 100};
  return links_
      .emplace_back(
          BotLink(std::move(parameters), is_faulty ? faulty : LinkConditions{}, NextSeed()),
          &threads_[thread].loop)
      .first;
}

// Multiples of the golden ratio fill the range evenly, however many bots there are.
WatcherCamera Swarm::NextCamera() const {
  if (options_.cameras != "spread") return {};
  return WatcherCamera(
      std::fmod(static_cast<double>(NextSeed() % (1 << 24)) * std::numbers::phi, 1));
}

Fixed Swarm::ViewRadius() const {
  if (options_.spectate && !options_.view_radius) return Camera{}.radius;
  return Fixed::FromInt(options_.view_radius.value_or(kDefaultViewRadius));
}

// The auditor joins first and has a clean link, so that it is seldom behind those it checks.
void Swarm::AddAuditor() {
  JoinParameters parameters = parameters_;
  parameters.name = "auditor";
  parameters.lockstep = parameters.spectate = true;
  BotThread& thread = threads_.emplace_back();
  BotLink& link = links_.emplace_back(BotLink(std::move(parameters), {}, 0), &thread.loop).first;
  auditor_.emplace(registry_, link, WatcherCamera(), Camera{}.radius, 0).ReportTo(audit_);
  thread.bots.push_back(&*auditor_);
}

void Swarm::AddBots(uint32_t lockstep, uint32_t streamed) {
  total_ = lockstep + streamed + options_.light;
  if (options_.audit) AddAuditor();
  // The kinds never share a thread: a long tick would delay the streamed bots' acks.
  const auto cores = static_cast<uint32_t>(AvailableCores());
  const auto threads_for = [cores](uint32_t bots, uint32_t each) {
    return std::min((bots + each - 1) / each, cores);
  };
  const std::array counts = {threads_for(lockstep, 1), threads_for(streamed, kStreamedPerThread),
                             threads_for(options_.light, kLightPerThread)};
  const std::array firsts = {AddThreads(counts[0]), AddThreads(counts[1]), AddThreads(counts[2])};

  // Lockstep and streamed bots join alternately, so that both kinds get player slots.
  JoinParameters parameters = parameters_;
  for (uint32_t i = 0; i < std::max(lockstep, streamed); ++i) {
    for (const size_t kind : {0, 1}) {
      parameters.lockstep = kind == 0;
      if (i >= (parameters.lockstep ? lockstep : streamed)) continue;
      const size_t thread = firsts[kind] + i % counts[kind];
      BotLink& link = AddLink(parameters, parameters.lockstep ? "lockstep" : "streamed", i, thread);
      Bot& bot = bots_.emplace_back(registry_, link, NextCamera(), ViewRadius(), NextSeed());
      threads_[thread].bots.push_back(&bot);
      if (options_.audit && !parameters.lockstep) bot.ReportTo(audit_);
      ++named_;
    }
  }
  // A light bot cannot play, so it leaves the slots to those that can.
  parameters.lockstep = false;
  parameters.watch = !options_.spectate;
  for (uint32_t i = 0; i < options_.light; ++i, ++named_) {
    const size_t thread = firsts[2] + i % counts[2];
    threads_[thread].light_bots.push_back(&light_bots_.emplace_back(
        registry_, AddLink(parameters, "light", i, thread), NextCamera(), ViewRadius()));
  }
}

absl::Status Swarm::Join() {
  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  const auto fetch_up_to = [&](size_t end) {
    for (size_t i = next++; i < end && !failed; i = next++) {
      if (!links_[i].first.tokens().FetchFirst().ok()) failed = true;
    }
  };
  const size_t orderly = std::min(kOrderlyJoins, links_.size());
  fetch_up_to(orderly);
  next = orderly;
  std::vector<std::jthread> fetchers;
  while (fetchers.size() < kParallelJoins) fetchers.emplace_back(fetch_up_to, links_.size());
  fetchers.clear();
  for (auto& [link, loop] : links_) PHALANX_RETURN_IF_ERROR(link.tokens().last_error());
  for (auto& [link, loop] : links_) PHALANX_RETURN_IF_ERROR(link.Open(*loop));
  return absl::OkStatus();
}

absl::Status Swarm::Play() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  const NetTime deadline =
      options_.seconds ? SteadyUnixTime() + NetTime(static_cast<int64_t>(*options_.seconds * 1e6))
                       : NetTime::max();
  std::vector<std::jthread> running;
  running.reserve(threads_.size());
  for (BotThread& thread : threads_) running.emplace_back([&] { thread.Run(deadline); });
  running.clear();
  return Report(bots_, light_bots_, auditor_ ? &*auditor_ : nullptr, options_.json);
}

}  // namespace

absl::Status RunSwarm(const BotOptions& options, const Registry& registry) {
  const uint32_t lockstep = options.lockstep.value_or(0);
  const uint32_t streamed = options.streamed.value_or(lockstep + options.light == 0 ? 1 : 0);
  const uint32_t total = lockstep + streamed + options.light;
  if (total == 0 || total + (options.audit ? 1 : 0) > kMaxClients) {
    return BadInput(fmt::format(
        "--lockstep, --streamed and --light must add up to between 1 and the limit of {} clients",
        kMaxClients));
  }
  JoinParameters parameters{.url = options.urls.empty() ? "http://127.0.0.1:7780" : options.urls[0],
                            .spectate = options.spectate};
  if (!options.urls.empty())
    parameters.more_urls.assign(options.urls.begin() + 1, options.urls.end());
  if (!options.key_file.empty()) {
    PHALANX_ASSIGN_OR_RETURN(const ServerKeys keys, ReadKeyFile(options.key_file));
    parameters.admin_token = ToBase64(keys.admin);
  }
  AllowManySockets();

  Swarm swarm(options, registry, std::move(parameters));
  swarm.AddBots(lockstep, streamed);
  PHALANX_RETURN_IF_ERROR(swarm.Join());
  return swarm.Play();
}

}  // namespace phalanx
