#include "client-sim/swarm.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <deque>
#include <thread>

#include "client-sim/report.h"
#include "host/keys.h"
#include "net/netcode_server.h"
#include "program/threads.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

constexpr uint32_t kStreamedPerThread = 128;

std::atomic<bool> interrupted = false;

// The bots of one thread.
struct BotThread {
  void Run(NetTime deadline) {
    // A thread with many bots wakes less often, as each wake visits every bot.
    const NetTime pause = std::chrono::milliseconds(1 + bots.size() / 32);
    while (!std::ranges::all_of(bots, &Bot::is_done)) {
      const bool behind =
          std::ranges::any_of(bots, [](const Bot* bot) { return bot->client().is_behind(); });
      if (!behind) std::this_thread::sleep_for(pause);
      loop.Poll(NetTime::zero());
      for (Bot* bot : bots) {
        const NetTime now = SteadyUnixTime();
        if (now >= deadline || interrupted) bot->Leave(now);
        bot->Update(now);
      }
    }
  }

  UdpLoop loop;
  std::vector<Bot*> bots;
};

// Each bot needs a socket, and the usual soft limit is 1,024 files.
void AllowManySockets() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

absl::Status RunSwarm(const BotOptions& options, const Registry& registry) {
  const uint32_t lockstep = options.lockstep.value_or(0);
  const uint32_t streamed = options.streamed.value_or(lockstep == 0 ? 1 : 0);
  if (lockstep + streamed == 0 || lockstep + streamed + (options.audit ? 1 : 0) > kMaxClients) {
    return BadInput(fmt::format(
        "--lockstep and --streamed must add up to between 1 and the limit of {} clients",
        kMaxClients));
  }
  JoinParameters parameters{.url = options.url, .spectate = options.spectate};
  if (!options.key_file.empty()) {
    PHALANX_ASSIGN_OR_RETURN(const ServerKeys keys, ReadKeyFile(options.key_file));
    parameters.admin_token = ToBase64(keys.admin);
  }
  AllowManySockets();

  // Lockstep and streamed bots never share a thread: a long tick would delay the streamed bots'
  // acks.
  const auto cores = static_cast<uint32_t>(AvailableCores());
  const uint32_t lockstep_crews = std::min(lockstep, cores);
  const uint32_t streamed_crews =
      std::min((streamed + kStreamedPerThread - 1) / kStreamedPerThread, cores);
  std::deque<BotThread> bot_threads(lockstep_crews + streamed_crews);
  std::vector<std::unique_ptr<Bot>> bots;
  // The auditor joins first and has a clean link, so that it is seldom behind those it checks.
  Audit audit;
  std::unique_ptr<Bot> auditor;
  if (options.audit) {
    BotThread& bot_thread = bot_threads.emplace_back();
    const JoinParameters truth{options.url, parameters.admin_token, "auditor", true, true};
    PHALANX_ASSIGN_OR_RETURN(auditor, Bot::Join(registry, bot_thread.loop, truth, {}, 0));
    auditor->ReportTo(audit);
    bot_thread.bots.push_back(auditor.get());
  }
  // Lockstep and streamed bots join alternately, so that both kinds get player slots.
  for (uint32_t i = 0; i < std::max(lockstep, streamed); ++i) {
    for (const bool is_lockstep : {true, false}) {
      if (i >= (is_lockstep ? lockstep : streamed)) continue;
      parameters.lockstep = is_lockstep;
      parameters.name = fmt::format("{}-{}", is_lockstep ? "lockstep" : "streamed", i + 1);
      if (!options.name.empty())
        parameters.name = lockstep + streamed == 1
                              ? options.name
                              : fmt::format("{}-{}", options.name, bots.size() + 1);
      BotThread& bot_thread =
          bot_threads[is_lockstep ? i % lockstep_crews : lockstep_crews + i % streamed_crews];
      const uint64_t seed = options.seed * kMaxClients + bots.size();
      PHALANX_ASSIGN_OR_RETURN(bots.emplace_back(),
                               Bot::Join(registry, bot_thread.loop, parameters, options, seed));
      bot_thread.bots.push_back(bots.back().get());
      if (options.audit && !is_lockstep) bots.back()->ReportTo(audit);
    }
  }

  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  const NetTime deadline =
      options.seconds ? SteadyUnixTime() + NetTime(static_cast<int64_t>(*options.seconds * 1e6))
                      : NetTime::max();
  std::vector<std::thread> threads;
  threads.reserve(bot_threads.size());
  for (BotThread& bot_thread : bot_threads)
    threads.emplace_back(&BotThread::Run, &bot_thread, deadline);
  for (std::thread& thread : threads) thread.join();
  return Report(bots, auditor.get(), options.json);
}

}  // namespace phalanx
