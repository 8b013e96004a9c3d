// Measures the processor time of making streams for many clients with spread cameras, on `field` in
// contact: the tick's capture, the work that a team's clients share, and each client's own. It
// opens no socket, so encryption and sending are left out; `./dev load full` has those.
//
//   bench-serving [AGENTS [CLIENTS [VIEW_RADIUS]]]

#include <fmt/core.h>

#include <ctime>
#include <deque>
#include <map>
#include <string>

#include "autoplay/watcher_camera.h"
#include "host/publisher.h"
#include "host/team_stream.h"
#include "launch/scenario.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"

namespace phalanx {
namespace {

constexpr int kTicksToContact = 600;
constexpr int kWarmUpdates = 10;
constexpr int kTimedUpdates = 100;

// Sums the processor time of each stage. Unlike the wall clock, it holds on a busy machine.
class StageTimes final : public TickObserver {
 public:
  void Starting(std::string_view stage) override {
    const double now = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    seconds[running_] += now - since_;
    running_ = stage;
    since_ = now;
  }

  std::map<std::string_view, double> seconds;

 private:
  std::string_view running_;
  double since_ = 0;
};

struct Team {
  Team(const TeamStream::Basis& basis, uint8_t team)
      : stream(basis, team, std::make_shared<AliasTable>()) {}

  TeamStream stream;
  std::vector<StreamTask> tasks;
  std::vector<WatcherCamera> cameras;
};

void TimeStreams(World& world, int clients, Fixed radius) {
  StageTimes times;
  const HostOptions options{.observer = &times, .streams = {.observer = &times}};
  TickLink link;
  link.SetStatus({.demand = std::make_shared<StreamDemand>(StreamDemand{{0, {}}, {1, {}}})});
  Publisher publisher(world, options, link);
  std::deque<Team> teams;
  for (uint8_t team = 0; team < 2; ++team)
    teams.emplace_back(TeamStream::Basis(world, options), team);
  for (int client = 0; client < clients; ++client) {
    const auto team = static_cast<uint8_t>(client % 2);
    teams[team].cameras.emplace_back(static_cast<double>(client) / clients);
    teams[team].tasks.push_back(
        {.session = std::make_shared<StreamSession>(StreamSession{{.team = team}}),
         .camera = {.radius = radius}});
  }

  double bytes = 0;
  double messages = 0;
  for (int tick = 0; tick < 3 * (kWarmUpdates + kTimedUpdates); ++tick) {
    if (tick == 3 * kWarmUpdates) {
      times.seconds.clear();
      bytes = messages = 0;
    }
    times.Starting("tick");
    world.Advance();
    publisher.EndPeriod();
    link.TakeNews();
    for (uint8_t number = 0; number < 2; ++number) {
      std::unique_ptr<StreamCapture> capture = link.TakeCapture(number);
      if (!capture) continue;
      Team& team = teams[number];
      const std::vector<SquadSummary> squads = SummariseSquads(world.state(), {}, number);
      for (size_t i = 0; i < team.tasks.size(); ++i) {
        StreamTask& task = team.tasks[i];
        task.takes_report = (capture->update + i) % 10 == 0;
        if (task.takes_report || capture->update == 1)
          task.camera.centre = team.cameras[i].Aim(squads);
      }
      team.stream.MakeUpdate(*capture, team.tasks);
      for (StreamTask& task : team.tasks) {
        for (const StreamMessage& message : std::exchange(task.messages, {})) {
          bytes += static_cast<double>(message.bytes->size());
          ++messages;
        }
      }
      link.Recycle(std::move(capture));
    }
  }
  const auto milliseconds = [&](const char* stage) {
    return 1e3 * times.seconds[stage] / kTimedUpdates;
  };
  fmt::print(
      "an update: 3 ticks {:.1f} ms, 2 captures {:.2f} ms, regions {:.1f} ms\n"
      "a client's update: {:.1f} us, {:.0f} bytes in {:.1f} messages\n",
      milliseconds("tick"), milliseconds("streams"), milliseconds("regions"),
      1e3 * milliseconds("clients") / clients, bytes / kTimedUpdates / clients,
      messages / kTimedUpdates / clients);
}

}  // namespace
}  // namespace phalanx

int main(int argc, char** argv) {
  const auto argument = [&](int place, int otherwise) {
    return place < argc ? std::max(std::stoi(argv[place]), 2) : otherwise;
  };
  const phalanx::Registry registry = phalanx::StandardRegistry();
  const auto pack = phalanx::LoadScenario({"field", argument(1, 100'000)}, registry);
  if (!pack.ok()) {
    fmt::print(stderr, "{}\n", phalanx::Message(pack.status()));
    return 2;
  }
  phalanx::World world(*pack, registry, 12345);
  for (int tick = 0; tick < phalanx::kTicksToContact; ++tick) world.Advance();
  phalanx::TimeStreams(world, argument(2, 1024), phalanx::Fixed::FromInt(argument(3, 23)));
}
