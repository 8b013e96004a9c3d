#include "host/stream_feed.h"

#include <algorithm>
#include <set>

#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "stream/hero_state.h"
#include "stream/messages.h"
#include "stream/squad_selection.h"
#include "stream/squad_summary.h"
#include "stream/visible_agents.h"

namespace phalanx {
namespace {

constexpr int64_t kUpdatesPerSquadReport = 10;
// Agents have priority: shots, columns and events may each take only a quarter of the budget.
constexpr size_t kSideShare = 4;
constexpr size_t kMostColumnBytes = size_t{256} << 10;
// A client that is further behind than this misses events, and keeps its connection.
constexpr size_t kMostEventBacklog = size_t{128} << 10;
constexpr size_t kShotPacketBytes = 960;

// Corrects the parts of a command whose meaning depends on the whole selection, so that together
// they do what one command would.
Refusal ReconcileParts(const World& world, std::span<const uint32_t> squads,
                       std::vector<Command>& parts) {
  const Command first = parts[0];
  const bool queue = first.arguments[2] != 0;
  if (Is(first, CommandCode::kForm)) {
    // The line's ends must be on the map before any arithmetic is done on them.
    if (const Refusal refusal = world.Check(first); refusal != Refusal::kNone) return refusal;
    parts.clear();
    for (LineStretch stretch :
         ShareLine(world.Get<Squads>().squads, squads, {{first.argument(3)}, {first.argument(4)}},
                   {{first.argument(5)}, {first.argument(6)}})) {
      stretch.squads.queue = queue;
      parts.push_back(FormCommand(first.slot, stretch.squads, stretch.left, stretch.right));
    }
  } else if (Is(first, CommandCode::kMerge)) {
    const Refusal refusal = world.Check(first);
    if (refusal != Refusal::kNone && refusal != Refusal::kNotAllowed) return refusal;
    parts = MergeCommands(world.state(), first.slot, squads);
    if (parts.empty() || queue) return Refusal::kNotAllowed;
  } else if (Is(first, CommandCode::kSplit)) {
    // It is enough that one of the squads can split.
    std::erase_if(parts,
                  [&](const Command& part) { return world.Check(part) == Refusal::kNotAllowed; });
    if (parts.empty()) return Refusal::kNotAllowed;
  }
  return Refusal::kNone;
}

}  // namespace

StreamFeed::StreamFeed(const World& world, int updates_per_second, size_t bytes_per_second)
    : world_(world),
      ticks_per_update_(world.pack().rate().Period(Fixed::Ratio(1, updates_per_second))),
      bytes_per_update_(bytes_per_second * ticks_per_update_ / world.pack().rate().per_second),
      predictor_(world.shared_pack(), world.registry(), ticks_per_update_),
      logged_columns_(LoggedColumns(world.state())) {}

std::optional<uint8_t> StreamFeed::ViewTeam(const Ticket& ticket) const {
  return world_.pack().settings[0].fog ? ticket.team : std::nullopt;
}

void StreamFeed::Update(int64_t period, std::span<Peer* const> peers) {
  NoteEvents(peers);
  std::set<std::optional<uint8_t>> surveyed;
  int64_t turn = period / ticks_per_update_;  // The peers' squad reports fall on different updates.
  for (Peer* peer : peers) {
    const std::optional<uint8_t> view_team = ViewTeam(peer->ticket);
    const bool reports = turn++ % kUpdatesPerSquadReport == 0;
    if ((period + (view_team ? *view_team + 1 : 0)) % ticks_per_update_ != 0) continue;
    TeamStream& stream = streams_.try_emplace(view_team, predictor_).first->second;
    if (surveyed.insert(view_team).second) {
      InterestGrid watched;
      for (const Peer* other : peers) {
        const Camera& camera = *other->streamed.camera;
        if (ViewTeam(other->ticket) == view_team) watched.Add(camera.centre, camera.radius);
      }
      stream.view.Update(world_.tick(), CollectVisible(world_.state(), view_team, &watched));
      stream.columns.Update(world_.state(), logged_columns_, stream.view);
      stream.shots = stream.shot_collector.Collect(world_.state(), view_team, ticks_per_update_);
    }

    const size_t spent = SendColumns(*peer, stream.columns) + SendShots(*peer, stream.shots) +
                         SendEvents(*peer, stream);
    const size_t budget = bytes_per_update_ - std::min(spent, bytes_per_update_ / 2);
    if (peer->ticket.slot) SendHero(*peer, stream.view);
    for (const StreamPacket& packet :
         peer->streamed.sender.Write(stream.view, *peer->streamed.camera, budget)) {
      peer->SendUnreliable(WriteMessage(wire::CreateRegionsDirect, &packet));
    }
    if (reports) ReportSquads(*peer);
  }
  for (const std::optional<uint8_t> view_team : surveyed) streams_.at(view_team).events.Clear();
}

// Events last for one tick, and an update covers several.
void StreamFeed::NoteEvents(std::span<Peer* const> peers) {
  std::map<std::optional<uint8_t>, EventSubscription> wanted;
  for (const Peer* peer : peers) {
    for (const PublicEventType* type : peer->streamed.events) {
      EventSubscription& choice = wanted[ViewTeam(peer->ticket)];
      if (std::ranges::count(choice, type) == 0) choice.push_back(type);
    }
  }
  for (auto& [view_team, stream] : streams_) {
    if (wanted.contains(view_team)) {
      stream.events.Note(world_.state(), wanted[view_team], view_team);
    } else {
      stream.events.Clear();
    }
  }
}

size_t StreamFeed::SendEvents(Peer& peer, const TeamStream& stream) const {
  if (peer.channels.reliable_backlog() > kMostEventBacklog) return 0;
  std::vector<uint8_t> message = stream.events.Write(
      stream.view, peer.streamed.events, {peer.ticket.slot, peer.ticket.team},
      *peer.streamed.camera, std::min(bytes_per_update_ / kSideShare, kMostEventBacklog));
  const size_t size = message.size();
  if (size > 0) peer.Send(std::move(message));
  return size;
}

size_t StreamFeed::SendColumns(Peer& peer, const ColumnLog& log) const {
  if (!peer.channels.HasDelivered(peer.streamed.column_mark)) return 0;
  const size_t budget = std::min(bytes_per_update_ / kSideShare, kMostColumnBytes);
  const SharedBytes message = ShareBytes(log.Write(
      world_.state(), {peer.ticket.slot, peer.ticket.team}, budget, peer.streamed.column_cursor));
  if (!message->empty()) peer.streamed.column_mark = peer.channels.SendReliable(message);
  return message->size();
}

size_t StreamFeed::SendShots(Peer& peer, std::span<const Shot> all) const {
  const Camera& camera = *peer.streamed.camera;
  std::vector<Shot> in_view;
  std::ranges::copy_if(all, std::back_inserter(in_view), [&](const Shot& shot) {
    return Within(shot.from.xy() - camera.centre, camera.radius) ||
           Within(shot.to.xy() - camera.centre, camera.radius);
  });
  const size_t budget = bytes_per_update_ / kSideShare;
  size_t spent = 0;
  for (std::span<const Shot> rest = in_view; !rest.empty() && spent < budget;) {
    const std::vector<uint8_t> bits =
        EncodeShots(world_.tick(), rest, std::min(budget - spent, kShotPacketBytes));
    peer.SendUnreliable(WriteMessage(wire::CreateShotsDirect, &bits));
    spent += bits.size();
  }
  return spent;
}

void StreamFeed::SendHero(Peer& peer, const TeamView& view) const {
  const AgentId hero = world_.Get<Match>().seats[*peer.ticket.slot].hero;
  if (!hero) return;
  const std::vector<uint8_t> state = HeroOf(world_.state(), *peer.ticket.slot);
  peer.SendUnreliable(
      WriteMessage(wire::CreateHeroDirect, world_.tick().count, view.AliasOf(hero), &state));
}

void StreamFeed::ReportSquads(Peer& peer) {
  // The last report is in flight, and a later one will be fresher.
  if (!peer.channels.HasDelivered(peer.streamed.report_mark)) return;
  const Camera& camera = *peer.streamed.camera;
  // A report comes with every tenth update, so banners add at most a tenth to the budget.
  const ReportReader reader{peer.ticket.slot, peer.ticket.team, peer.protocol,
                            camera.centre,    camera.radius,    bytes_per_update_};
  peer.streamed.report_mark = peer.channels.SendReliable(
      ShareBytes(WriteSquadReport(world_.state(), reader, banners_[peer.ticket.team])));
}

Refusal StreamFeed::Translate(const Ticket& ticket, Command command,
                              std::vector<Command>& parts) const {
  const auto view = streams_.find(ViewTeam(ticket));
  const CommandType& type = *world_.registry().FindCommand(command.code);
  const std::vector<Argument>& arguments = type.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    int32_t& value = command.argument(i);
    if (arguments[i].type != Argument::Type::kAgent || value == Command::kAbsent) continue;
    const AgentId id = view != streams_.end()
                           ? view->second.view.Resolve(static_cast<uint32_t>(value))
                           : AgentId{};
    if (!id) return Refusal::kHiddenTarget;
    value = static_cast<int32_t>(id.raw);
  }
  parts = {command};
  if (!type.to_squads) return Refusal::kNone;

  const std::vector<uint16_t> own = SquadsOf(world_.state(), ticket.slot, ticket.team);
  const int64_t first = command.arguments[0];
  const int64_t count = command.arguments[1];
  if (first < 0 || count < 1) return Refusal::kOutOfRange;
  if (first + count > std::ssize(own)) return Refusal::kNotYours;
  parts.clear();
  const std::vector<uint32_t> squads(own.begin() + first, own.begin() + first + count);
  for (const uint32_t squad : squads) {
    const auto number = static_cast<int32_t>(squad);
    if (parts.empty() || parts.back().arguments[0] + parts.back().arguments[1] != number) {
      command.arguments[0] = number;
      command.arguments[1] = 0;
      parts.push_back(command);
    }
    ++parts.back().arguments[1];
  }
  return parts.size() > 1 ? ReconcileParts(world_, squads, parts) : Refusal::kNone;
}

}  // namespace phalanx
