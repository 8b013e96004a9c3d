#include "server/serve.h"

#include <algorithm>

#include "program/log.h"
#include "server/admin_requests.h"
#include "server/match_runner.h"
#include "server/stop_signals.h"

namespace phalanx {
namespace {

// How long an admin's request, or a lockstep client's request for a snapshot, may wait for the
// tick's thread.
constexpr NetTime kIdleWait = std::chrono::milliseconds(10);

void LogHowToJoin(const ServerProcess& process, MatchRunner& runner) {
  const std::string url = process.addresses().JoinUrl(!process.options().tls_certificate.empty());
  if (runner.role() != ServerRole::kOrigin) {
    Log(LogLevel::kInfo, "a {}: spectators join at {}", NameOf(runner.role()), url);
  } else if (runner.match() == nullptr) {
    Log(LogLevel::kInfo, "idle: waiting for a match at {}", url);
  } else if (process.options().lan) {
    Log(LogLevel::kInfo, "a friend joins with: phalanx-viewer --join {}", url);
  } else {
    Log(LogLevel::kInfo, "to join, run: phalanx-client-sim --join {} --streamed 1", url);
  }
}

// No file is made until the options, the content and the ports have all proved good.
absl::Status StartServing(ServerProcess& process, MatchRunner& runner) {
  PHALANX_RETURN_IF_ERROR(process.Configure());
  PHALANX_RETURN_IF_ERROR(runner.LoadFirst());
  PHALANX_RETURN_IF_ERROR(process.Listen());
  const NetTime listening_since = SteadyUnixTime();
  runner.Publish(/*loading=*/true);
  CatchStopSignals();
  PHALANX_RETURN_IF_ERROR(process.ConnectToAgones());
  PHALANX_RETURN_IF_ERROR(runner.OpenFirst(listening_since));
  process.StartHttp();
  LogHowToJoin(process, runner);
  return absl::OkStatus();
}

}  // namespace

absl::Status Serve(const ServerOptions& options, const Registry& registry) {
  if (options.log_json) LogAsJson();
  LogInBackground();
  PHALANX_ASSIGN_OR_RETURN(const ServerRole role, ChooseRole(options));
  ServerProcess process(options);
  MatchRunner runner(process, registry, role);
  PHALANX_RETURN_IF_ERROR(StartServing(process, runner));
  while (!runner.is_done()) {
    const NetTime now = SteadyUnixTime();
    const NetTime next_work =
        runner.match() != nullptr ? runner.match()->NextWork() : NetTime::max();
    process.loop().Poll(std::clamp(next_work, now, now + kIdleWait) - now);
    AnswerAdminRequests(process, runner, now);
    runner.Step(now);
  }
  process.StopHttp();
  return runner.status();
}

}  // namespace phalanx
