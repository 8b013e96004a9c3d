#include "host/team_stream.h"

#include <algorithm>
#include <utility>

#include "sim/content/pack.h"
#include "stream/messages.h"
#include "stream/visible_agents.h"

namespace phalanx {
namespace {

// Agents have priority: shots, columns and events may each take only a quarter of the budget.
constexpr size_t kSideShare = 4;
constexpr size_t kMostColumnBytes = size_t{256} << 10;
// A client that is further behind than this misses events, and keeps its connection.
constexpr size_t kMostEventBacklog = size_t{128} << 10;
constexpr size_t kShotPacketBytes = 960;
constexpr size_t kUsualShotBytes = 6;
// A watcher of more squads than this is told of them all only in one report of every few, and in
// the others of those near its camera.
constexpr size_t kFewSquads = 128;
constexpr uint32_t kReportsPerWholeList = 10;

using Kind = StreamMessage::Kind;

size_t AddMessage(StreamTask& task, Kind kind, std::vector<uint8_t> message) {
  const size_t size = message.size();
  if (size > 0) task.messages.push_back({kind, ShareBytes(std::move(message))});
  return size;
}

std::deque<TrackPredictor> MakePredictors(const TeamStream::Basis& basis) {
  std::deque<TrackPredictor> predictors;
  while (predictors.size() < basis.threads.pieces)
    predictors.emplace_back(basis.pack, basis.registry, basis.ticks_per_update);
  return predictors;
}

}  // namespace

TeamStream::Basis::Basis(const World& world, const HostOptions& options)
    : pack(world.shared_pack()),
      registry(world.registry()),
      ticks_per_update(TicksPerUpdate(*pack, options)),
      bytes_per_update(options.stream_bytes_per_second * ticks_per_update /
                       pack->rate().per_second),
      columns(world.state()),
      threads(options.streams) {}

TeamStream::TeamStream(const Basis& basis, ViewTeam team, std::shared_ptr<AliasTable> aliases)
    : team_(team),
      bytes_per_update_(basis.bytes_per_update),
      threads_(basis.threads),
      predictors_(MakePredictors(basis)),
      workers_(predictors_.size()),
      view_(predictors_[0], std::move(aliases)),
      columns_(basis.columns) {}

void TeamStream::MakeUpdate(const StreamCapture& capture, std::span<StreamTask> tasks,
                            uint32_t coarse_stride) {
  Starting("regions");
  const WorldCapture& world = capture.world;
  const UpdateNumber elapsed = capture.update - view_.now().update;
  InterestGrid watched;
  for (const StreamTask& task : tasks) watched.Add(task.camera.centre, task.camera.radius);
  view_.Update(world.tick, CollectVisible(world, team_, &watched, view_.TakeSamples()), elapsed);
  columns_.Update(world, view_);
  hidden_ = WriteHiddenAgents(capture.hidden, world, view_);
  structures_.Update(world.pack, world.structures, team_,
                     [&](const Bounds& bounds) { return world.fog.SeesAnyOf(*team_, bounds); });
  const int ticks = predictors_[0].ticks_per_update() * static_cast<int>(elapsed);
  shots_ = ShotList(world.tick, shot_collector_.Collect(world, team_, ticks));
  chains_.Update(predictors_, threads_.machine, coarse_stride);

  Starting("clients");
  // Clients that look at the same ground are served one after another, while its deltas are cached.
  std::vector<StreamTask*> chained;
  for (StreamTask& task : tasks) {
    if (task.session->protocol >= 2) chained.push_back(&task);
  }
  std::ranges::sort(chained, {}, [](const StreamTask* task) {
    constexpr int32_t kBandMetres = 64;
    return std::pair(task->camera.centre.y.Whole() / kBandMetres, task->camera.centre.x);
  });
  const size_t pieces = std::min(workers_.size(), chained.size());
  threads_.machine.ForEach(static_cast<uint32_t>(pieces), [&](uint32_t piece) {
    for (size_t i = chained.size() * piece / pieces; i < chained.size() * (piece + 1) / pieces; ++i)
      Serve(capture, *chained[i], piece);
  });
  // What is left changes state that the team's clients share.
  for (StreamTask& task : tasks) {
    if (task.session->protocol < 2) Serve(capture, task, 0);
    AddSquads(world, task);
    task.session->has_begun = true;
  }
  Starting({});
}

void TeamStream::Serve(const StreamCapture& capture, StreamTask& task, uint32_t piece) {
  StreamSession& session = *task.session;
  Worker& worker = workers_[piece];
  shots_.Choose(task.camera, worker.shots);

  size_t spent = AddColumns(task);
  spent += AddHiddenAgents(task);
  if (session.protocol < 2) {
    spent += AddShotMessages(worker.shots, task);
  } else {
    worker.shots.resize(
        std::min(worker.shots.size(), bytes_per_update_ / kSideShare / kUsualShotBytes));
    spent += worker.shots.size() * kUsualShotBytes;
  }
  spent += AddEvents(capture.events, task);
  const size_t budget = bytes_per_update_ - std::min(spent, bytes_per_update_ / 2);
  AddHero(capture, task);
  AddStructuresAndEconomy(capture, task);

  if (session.protocol < 2) {
    if (!session.baselines) session.baselines = std::make_unique<StreamSender>();
    for (const StreamAck& ack : task.acks) session.baselines->OnAck(ack);
    for (const StreamPacket& packet : session.baselines->Write(view_, task.camera, budget))
      AddMessage(task, Kind::kUnreliable, WriteMessage(wire::CreateRegionsDirect, &packet));
    return;
  }
  if (task.is_silent) return;
  if (task.restarts) session.chains.Restart();
  for (const ChainPacket& packet :
       session.chains.Write(chains_, predictors_[piece],
                            {task.camera, budget, &shots_, worker.shots}, worker.scratch)) {
    AddMessage(task, packet.needs_repair ? Kind::kRepaired : Kind::kUnreliable,
               WriteMessage(wire::CreateRegionsDirect, &packet.bytes));
  }
}

size_t TeamStream::AddColumns(StreamTask& task) const {
  if (!task.takes_columns) return 0;
  const size_t budget = std::min(bytes_per_update_ / kSideShare, kMostColumnBytes);
  return AddMessage(task, Kind::kColumns,
                    columns_.Write(task.session->observer, budget, task.session->column_cursor));
}

size_t TeamStream::AddHiddenAgents(StreamTask& task) const {
  if (task.session->protocol < 2 || task.reliable_backlog > kMostEventBacklog) return 0;
  size_t spent = 0;
  for (const auto& [timeline, message] : hidden_) {
    std::vector<uint8_t>& sent = task.session->hidden[timeline];
    if (sent != message) spent += AddMessage(task, Kind::kReliable, sent = message);
  }
  return spent;
}

// Protocol 1 drops what is past an update's share. Protocol 2 sends a burst whole, as with a token
// bucket, and pays for it out of the shares of the next updates.
size_t TeamStream::AddEvents(const EventLog& events, StreamTask& task) const {
  StreamSession& session = *task.session;
  const size_t share = std::min(bytes_per_update_ / kSideShare, kMostEventBacklog);
  session.event_debt -= std::min(session.event_debt, share);
  if (task.reliable_backlog > kMostEventBacklog) return 0;
  const size_t budget = session.protocol < 2
                            ? share
                            : kMostEventBacklog - std::min(session.event_debt, kMostEventBacklog);
  const size_t size =
      AddMessage(task, Kind::kReliable,
                 events.Write(view_, session.events, session.observer, task.camera, budget));
  session.event_debt += size;
  return size;
}

size_t TeamStream::AddShotMessages(std::span<const uint32_t> chosen, StreamTask& task) const {
  std::vector<Shot> in_view;
  for (const uint32_t place : chosen) in_view.push_back(shots_.shots()[place]);
  std::span<const Shot> shots = in_view;
  const size_t budget = bytes_per_update_ / kSideShare;
  size_t spent = 0;
  while (!shots.empty() && spent < budget) {
    const std::vector<uint8_t> bits =
        EncodeShots(view_.now().tick, shots, std::min(budget - spent, kShotPacketBytes));
    AddMessage(task, Kind::kUnreliable, WriteMessage(wire::CreateShotsDirect, &bits));
    spent += bits.size();
  }
  return spent;
}

void TeamStream::AddStructuresAndEconomy(const StreamCapture& capture, StreamTask& task) const {
  StreamSession& session = *task.session;
  if (session.protocol < 2 || task.reliable_backlog > kMostEventBacklog) return;
  const size_t most =
      std::min(bytes_per_update_ / kSideShare, kMostEventBacklog) / sizeof(wire::KnownStructure) +
      1;
  AddMessage(task, Kind::kReliable, structures_.Write(most, session.structure_cursor));
  const auto own = session.observer.slot ? capture.economies.find(*session.observer.slot)
                                         : capture.economies.end();
  if (own != capture.economies.end() && own->second != session.economy)
    AddMessage(task, Kind::kReliable, session.economy = own->second);
}

void TeamStream::AddHero(const StreamCapture& capture, StreamTask& task) const {
  const std::optional<uint16_t> slot = task.session->observer.slot;
  const auto found = slot ? capture.heroes.find(*slot) : capture.heroes.end();
  if (found == capture.heroes.end()) return;
  const auto& [id, state, respawn] = found->second;
  const bool respawns = task.session->protocol >= 2 && respawn != Tick::Never();
  AddMessage(task, Kind::kUnreliable,
             WriteMessage(wire::CreateHeroDirect, view_.now().tick.count, view_.AliasOf(id), &state,
                          respawns ? respawn.count : 0));
}

void TeamStream::AddSquads(const WorldCapture& world, StreamTask& task) {
  StreamSession& session = *task.session;
  const auto [slot, team] = session.observer;
  if (slot && session.protocol >= 2) {
    if (!session.has_begun) members_.Forget(*slot);
    const std::vector<uint8_t> bits = task.reliable_backlog > kMostEventBacklog
                                          ? std::vector<uint8_t>()
                                          : members_.Write(world, view_, *slot);
    if (!bits.empty())
      AddMessage(task, Kind::kReliable, WriteMessage(wire::CreateMembersDirect, &bits));
  }
  if (!task.takes_report) return;
  const bool is_whole = session.reports++ % kReportsPerWholeList == 0 || slot;
  // A report comes with every tenth update, so banners add at most a tenth to the budget.
  const ReportReader reader{slot,
                            team,
                            session.protocol,
                            task.camera.centre,
                            task.camera.radius,
                            bytes_per_update_,
                            is_whole ? SIZE_MAX : kFewSquads};
  AddMessage(task, Kind::kReport, WriteSquadReport(world, reader, banners_[team]));
}

void TeamStream::Starting(std::string_view work) const {
  if (threads_.observer != nullptr) threads_.observer->Starting(work);
}

}  // namespace phalanx
