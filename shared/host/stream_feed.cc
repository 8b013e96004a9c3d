#include "host/stream_feed.h"

#include <utility>

#include "sim/content/pack.h"

namespace phalanx {
namespace {

constexpr int64_t kUpdatesPerSquadReport = 10;
// A first update is many times the usual size, so a crowd that joins at once is let in by turns.
constexpr int kMostNewcomers = 64;
constexpr size_t kDeliveriesPerPiece = 64;
// Flow control. A client must decode every delta, so one that has stopped reading would otherwise
// have ever more to catch up on.
constexpr NetTime kLongestSilence = std::chrono::seconds(1);

}  // namespace

StreamFeed::StreamFeed(const World& world, const HostOptions& options, TickLink& link)
    : basis_(world, options),
      link_(link),
      governor_(NetTime(std::chrono::seconds(ticks_per_update())) /
                world.pack().rate().per_second) {
  teams_.try_emplace(std::nullopt);
  for (uint8_t team = 0; team < world.pack().teams.size() && world.pack().settings[0].fog; ++team)
    teams_.try_emplace(team);
}

StreamFeed::~StreamFeed() {
  for (const auto& [view_team, team] : teams_) {
    if (team.made.valid()) team.made.wait();
  }
}

std::vector<Peer*> StreamFeed::Serve(std::span<Peer* const> watching,
                                     const std::function<Peer*(ConnectionId)>& find,
                                     bool is_running, NetTime now) {
  // The last updates of a match must be whole, and they have the tick's time to be made in.
  counts_.coarse_stride = is_running ? governor_.stride() : 1;
  const size_t most = basis_.threads.post ? kDeliveriesPerPiece * basis_.threads.pieces : SIZE_MAX;
  std::vector<Peer*> served;
  is_delivering_ = false;
  for (auto& [view_team, team] : teams_) {
    if (!team.capture) Start(view_team, team, watching, now);
    if (!team.capture) continue;
    if (team.made.valid()) {
      if (team.made.wait_for(NetTime::zero()) != std::future_status::ready) continue;
      team.made.get();
    }
    for (; team.delivered < team.tasks.size() && served.size() < most; ++team.delivered) {
      StreamTask& task = team.tasks[team.delivered];
      if (Peer* peer = find(task.connection)) Deliver(task, *served.emplace_back(peer), now);
    }
    // Either more are to be delivered, or the next capture may be waiting.
    is_delivering_ = true;
    if (team.delivered < team.tasks.size()) continue;
    governor_.OnUpdate(now - team.started, now);
    team.tasks.clear();
    link_.Recycle(std::move(team.capture));
  }
  return served;
}

void StreamFeed::Start(ViewTeam view_team, Team& team, std::span<Peer* const> watching,
                       NetTime now) {
  team.capture = link_.TakeCapture(view_team);
  if (!team.capture) return;
  counts_.skipped +=
      team.capture->update - std::exchange(team.last_update, team.capture->update) - 1;
  // The peers' squad reports fall on different updates.
  int64_t turn = team.capture->period / ticks_per_update();
  int newcomers = 0;
  for (Peer* peer : watching) {
    const bool reports = turn++ % kUpdatesPerSquadReport == 0;
    if (ViewTeamOf(*basis_.pack, peer->ticket) != view_team) continue;
    if (!peer->streamed.has_begun && ++newcomers > kMostNewcomers) continue;
    team.tasks.push_back(TaskFor(*peer, reports, now));
  }
  team.delivered = 0;
  team.started = now;

  const auto make = std::make_shared<std::packaged_task<void()>>(
      [this, view_team, &team, stride = counts_.coarse_stride] {
        if (!team.stream)
          team.stream = std::make_unique<TeamStream>(basis_, view_team, link_.aliases(view_team));
        team.stream->MakeUpdate(*team.capture, team.tasks, stride);
      });
  team.made = make->get_future();
  if (!basis_.threads.post) return (*make)();
  basis_.threads.post([make, wake = link_.wake()] {
    (*make)();
    wake();
  });
}

StreamTask StreamFeed::TaskFor(Peer& peer, bool reports, NetTime now) {
  auto& streamed = peer.streamed;
  streamed.has_begun = true;
  const bool is_silent = now - peer.heard > kLongestSilence;
  const bool restarts = !is_silent && streamed.repairs.IsHopeless(now);
  if (restarts) {
    streamed.repairs.Clear();
    ++counts_.restarts;
  }
  return {.connection = peer.id,
          .session = streamed.session,
          .camera = *streamed.camera,
          .acks = std::exchange(streamed.acks, {}),
          .restarts = restarts,
          .is_silent = is_silent,
          .takes_columns = peer.channels.HasDelivered(streamed.column_mark),
          // If the last report is in flight, a later one will be fresher.
          .takes_report = reports && peer.channels.HasDelivered(streamed.report_mark),
          .reliable_backlog = peer.channels.reliable_backlog()};
}

void StreamFeed::Deliver(StreamTask& task, Peer& peer, NetTime now) {
  using Kind = StreamMessage::Kind;
  auto& streamed = peer.streamed;
  ++counts_.updates;
  if (!task.is_silent) counts_.repairs += streamed.repairs.Repair(peer.channels, now);
  for (auto& [kind, bytes] : task.messages) {
    // A rare message that fits no packet goes reliably instead.
    const bool fits = bytes->size() <= kMaxUnreliableBytes;
    if (kind == Kind::kUnreliable && fits) {
      peer.channels.SendUnreliable(std::move(bytes));
    } else if (kind == Kind::kRepaired && fits) {
      streamed.repairs.Send(peer.channels, std::move(bytes), now);
    } else {
      const int64_t mark = peer.channels.SendReliable(std::move(bytes));
      if (kind == Kind::kColumns) streamed.column_mark = mark;
      if (kind == Kind::kReport) streamed.report_mark = mark;
    }
  }
}

}  // namespace phalanx
