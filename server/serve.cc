#include "server/serve.h"

#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <numeric>

#include "host/keys.h"
#include "net/udp.h"
#include "program/installation.h"
#include "program/log.h"
#include "program/summary.h"
#include "program/threads.h"
#include "replay/playback.h"
#include "replay/recorder.h"
#include "server/addresses.h"
#include "server/http_server.h"
#include "sim/match/match.h"
#include "sim/registry.h"

namespace phalanx {
namespace {

constexpr const char* kOwnKeyFile = "phalanx-server.key";
constexpr const char* kReplayFolder = "replays";
constexpr int kMostDesyncReports = 100;

std::atomic<int> stop_signals = 0;

void CatchSignals() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { ++stop_signals; });
}

// Such as replays/skirmish-20300131-235959.phr.
absl::StatusOr<std::string> NewReplayPath(const std::string& scenario) {
  std::error_code error;
  std::filesystem::create_directories(kReplayFolder, error);
  if (error) {
    return IoFailure(fmt::format("cannot make the folder {}: {}; name a file with --record",
                                 kReplayFolder, error.message()));
  }
  const std::time_t now = std::time(nullptr);
  char stamp[32];
  std::strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", std::gmtime(&now));
  const std::string stem = fmt::format("{}/{}-{}", kReplayFolder,
                                       std::filesystem::path(scenario).stem().string(), stamp);
  std::string path = stem + ".phr";
  for (int n = 2; std::filesystem::exists(path, error); ++n)
    path = fmt::format("{}-{}.phr", stem, n);
  return path;
}

// The shell around a Host: its sockets, its clock and its files.
class Server {
 public:
  explicit Server(const ServerOptions& options)
      : options_(options), threads_(options.threads.value_or(AvailableCores())) {}

  absl::Status Start();
  void Run();
  absl::Status Finish();

 private:
  absl::Status MakeWorld();
  absl::Status Bind();
  absl::Status StartRecording(const ServerKeys& keys);
  HostOptions MakeHostOptions(const ServerKeys& keys);
  std::string DesyncPath(int number) const;
  void WriteDesync(const DesyncReport& report);
  void Announce() const;
  void Publish(NetTime now);
  void WatchRecorder();

  const ServerOptions& options_;
  const Registry registry_ = StandardRegistry();
  const Threads threads_;
  ServerAddresses addresses_;
  UdpLoop loop_;
  std::unique_ptr<UdpSocket> socket_;
  std::unique_ptr<World> world_;
  ArtPacks art_;
  std::optional<Replay> unfinished_;  // From --resume, until the recording carries it on.
  std::string replay_path_;
  std::unique_ptr<Recorder> recorder_;
  Recorder::Health recorder_health_ = Recorder::Health::kWriting;
  std::optional<Host> host_;
  std::shared_ptr<Routes> routes_;
  HttpServer http_;  // Its threads use the host, so it is destroyed first.
  std::vector<double> tick_milliseconds_;
  int desync_reports_ = 0;
};

absl::Status Server::Start() {
  // No file is made until all else has gone well.
  PHALANX_ASSIGN_OR_RETURN(addresses_, ChooseAddresses(options_));
  PHALANX_RETURN_IF_ERROR(MakeWorld());
  PHALANX_RETURN_IF_ERROR(Bind());
  const bool own_keys = options_.key_file.empty();
  PHALANX_ASSIGN_OR_RETURN(const ServerKeys keys, own_keys ? ReadOrCreateKeyFile(kOwnKeyFile)
                                                           : ReadKeyFile(options_.key_file));
  PHALANX_RETURN_IF_ERROR(StartRecording(keys));

  host_.emplace(
      *world_, MakeHostOptions(keys),
      [this](const Address& to, std::span<const uint8_t> bytes) { socket_->Send(to, bytes); },
      SteadyUnixTime());
  const AccessRules rules{.admin = keys.admin,
                          .open = options_.open || options_.lan,
                          .development = own_keys && addresses_.AreAllLoopback()};
  routes_ = std::make_shared<Routes>(host_->desk(), rules);
  Publish(SteadyUnixTime());
  CatchSignals();
  http_.Start(routes_);
  Announce();
  return absl::OkStatus();
}

absl::Status Server::MakeWorld() {
  const Machine machine{&threads_};
  if (options_.resume) {
    if (options_.record.empty()) return BadInput("--resume needs --record FILE");
    PHALANX_ASSIGN_OR_RETURN(unfinished_, ReadUnfinished(options_.record));
  }
  if (unfinished_) {
    PHALANX_ASSIGN_OR_RETURN(world_,
                             SeekTo(*unfinished_, unfinished_->last_tick(), registry_, machine));
    art_ = ArtPacks::InCache(unfinished_->start.art);
    // A build's art is in its own folder, and a lost cache can be baked again.
    if (ArtPacks named;
        !options_.scenario.name.empty() && LoadScenario(options_.scenario, registry_, &named).ok())
      art_.store = named.store;
    return absl::OkStatus();
  }
  if (options_.scenario.name.empty()) return BadInput("a new match needs a SCENARIO");
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(options_.scenario, registry_, &art_));
  world_ = std::make_unique<World>(pack, registry_,
                                   ChooseSeed(options_.seed, *pack, SecureRandom64()), machine);
  return absl::OkStatus();
}

absl::Status Server::Bind() {
  std::error_code error;
  socket_ = UdpSocket::Open(
      loop_, addresses_.udp,
      [this](const Address& from, std::span<const uint8_t> bytes) {
        host_->Receive(from, bytes, SteadyUnixTime());
      },
      error);
  if (!socket_) {
    return IoFailure(
        fmt::format("cannot listen for UDP on {}: {}; choose another address with --listen",
                    addresses_.udp.ToString(), error.message()));
  }
  PHALANX_ASSIGN_OR_RETURN(const uint16_t http_port, http_.Bind(addresses_.http));
  addresses_.OnBound(socket_->local_address().port, http_port);
  return absl::OkStatus();
}

absl::Status Server::StartRecording(const ServerKeys& keys) {
  replay_path_ = options_.record;
  if (replay_path_.empty()) {
    PHALANX_ASSIGN_OR_RETURN(replay_path_, NewReplayPath(options_.scenario.name));
  }
  const RecorderOptions recording{.journal = true,
                                  .release = ReleaseVersion(),
                                  .signing_key = keys.signing,
                                  .art = art_.hashes};
  if (const std::optional<Replay> replay = std::exchange(unfinished_, std::nullopt)) {
    PHALANX_ASSIGN_OR_RETURN(recorder_, Recorder::Resume(*replay, recording));
    Log(LogLevel::kInfo, "resuming {} after tick {}", replay_path_, world_->tick().count);
    // Reports number on from those that the match's earlier processes wrote.
    for (std::error_code error; std::filesystem::exists(DesyncPath(desync_reports_ + 1), error);)
      ++desync_reports_;
    return absl::OkStatus();
  }
  // All that --resume can find here is a file that was cut before its first tick.
  const IfExists if_exists = ReplaceIf(options_.force || options_.resume);
  PHALANX_ASSIGN_OR_RETURN(recorder_,
                           Recorder::Create(replay_path_, if_exists, *world_, recording));
  return absl::OkStatus();
}

HostOptions Server::MakeHostOptions(const ServerKeys& keys) {
  const uint32_t friends = options_.lan ? std::min(2U, world_->pack().slots.rows()) : 0;
  return {.token_key = keys.token,
          .public_addresses = addresses_.public_udp,
          .timeout_seconds = options_.client_timeout,
          .min_players = options_.min_players.value_or(friends),
          .last_tick = options_.ticks ? Tick{*options_.ticks} : Tick::Never(),
          .updates_per_second = options_.update_hz,
          .stream_bytes_per_second = size_t{options_.stream_kbit_s} * 1000 / 8,
          .journal = recorder_.get(),
          .journal_path = replay_path_,
          .on_desync = [this](const DesyncReport& report) { WriteDesync(report); },
          .log =
              [](bool warning, const std::string& line) {
                LogLine(warning ? LogLevel::kWarning : LogLevel::kInfo, line);
              },
          .art = art_.hashes,
          .art_store = art_.store};
}

std::string Server::DesyncPath(int number) const {
  return fmt::format("{}.desync-{}.json", replay_path_, number);
}

void Server::WriteDesync(const DesyncReport& report) {
  if (desync_reports_ >= kMostDesyncReports) return;
  Json::Array differences;
  for (const Difference& found : report.differences) {
    differences.push_back(Json()
                              .Set("column", found.field)
                              .Set("row", found.row)
                              .Set("agent", found.agent)
                              .Set("client", found.left)
                              .Set("server", found.right));
  }
  Json json;
  json.Set("version", 1).Set("player", report.player).Set("tick", report.tick.count);
  const std::string path = DesyncPath(++desync_reports_);
  const absl::Status written = WriteFile(
      path, AsBytes(json.Set("differences", differences).Dump() + "\n"), ReplaceIf(options_.force));
  LogLine(LogLevel::kWarning, written.ok() ? "the report is in " + path : Message(written));
}

void Server::Announce() const {
  Log(LogLevel::kInfo, "hosting {} with {} agents on UDP {}, which clients reach as {}",
      world_->pack().Read(world_->pack().settings[0].name), world_->pack().AgentCapacity(),
      addresses_.udp.ToString(), addresses_.public_udp[0].ToString());
  Log(LogLevel::kInfo, "recording to {}", replay_path_);
  Log(LogLevel::kInfo, "to join, run: phalanx-client-sim --join {} --streamed 1",
      addresses_.JoinUrl());
}

void Server::Run() {
  // The first signal ends the match and lets the clients hear of it. A second does not wait.
  for (NetTime now = SteadyUnixTime(); !host_->IsFinished(now) && stop_signals < 2;) {
    loop_.Poll(host_->IdleTime(SteadyUnixTime()));
    const NetTime start = SteadyUnixTime();
    if (stop_signals > 0) host_->Stop(start);
    const bool ticked = host_->Advance(start);
    host_->Flush(SteadyUnixTime());
    now = SteadyUnixTime();
    if (ticked) {
      tick_milliseconds_.push_back(std::chrono::duration<double, std::milli>(now - start).count());
      WatchRecorder();
    }
    Publish(now);
  }
  host_->DisconnectAll(SteadyUnixTime());
  http_.Stop();
}

void Server::Publish(NetTime now) {
  const auto& alive = world_->Get<Match>().alive;
  routes_->Publish({host_->phase(), world_->tick(), world_->hash(),
                    std::accumulate(alive.begin(), alive.end(), uint64_t{0}), host_->counts(),
                    now});
}

void Server::WatchRecorder() {
  const Recorder::Health health = recorder_->health();
  if (std::exchange(recorder_health_, health) == health) return;
  if (health == Recorder::Health::kFailed) {
    Log(LogLevel::kError, "the recording has stopped and the match goes on: {}",
        Message(recorder_->status()));
  } else if (health == Recorder::Health::kLagging) {
    Log(LogLevel::kWarning,
        "the disk is behind: a crash now could lose ticks that clients have seen");
  } else {
    Log(LogLevel::kInfo, "the recording has caught up");
  }
}

absl::Status Server::Finish() {
  absl::Status recorded = recorder_->Finish(*world_);
  const HostCounts counts = host_->counts();
  if (options_.json) {
    Json json = SummaryJson(*world_);
    json.Set("tick_ms", TickTimesJson(tick_milliseconds_)).Set("late_ticks", counts.late_ticks);
    json.Set("commands", counts.commands)
        .Set("refused", counts.refused)
        .Set("desyncs", counts.desyncs);
    fmt::print("{}\n", json.Set("replay", replay_path_).Dump());
  } else {
    fmt::print("{}{} commands accepted and {} refused; {} ticks late\nreplay: {}\n",
               SummaryText(*world_), counts.commands, counts.refused, counts.late_ticks,
               replay_path_);
  }
  return recorded;
}

}  // namespace

absl::Status Serve(const ServerOptions& options) {
  Server server(options);
  PHALANX_RETURN_IF_ERROR(server.Start());
  server.Run();
  return server.Finish();
}

}  // namespace phalanx
