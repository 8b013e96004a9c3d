#include "host/stream_feed.h"

#include <algorithm>
#include <set>

#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "stream/messages.h"
#include "stream/survey.h"

namespace phalanx {
namespace {

constexpr int64_t kUpdatesPerSquadReport = 10;
// Agents come first: shots, columns and events may each take only this part of a budget.
constexpr size_t kSideShare = 4;
constexpr size_t kMostColumnBytes = size_t{256} << 10;
// A client that is further behind than this misses events, and keeps its connection.
constexpr size_t kMostEventBacklog = size_t{128} << 10;
constexpr size_t kShotPacketBytes = 960;

}  // namespace

StreamFeed::StreamFeed(const World& world, int updates_per_second, size_t bytes_per_second)
    : world_(world),
      ticks_per_update_(world.pack().rate().Period(Fixed::Ratio(1, updates_per_second))),
      bytes_per_update_(bytes_per_second * ticks_per_update_ / world.pack().rate().per_second),
      playbook_(world.shared_pack(), world.registry(), ticks_per_update_),
      logged_columns_(LoggedColumns(world.state())) {}

std::optional<uint8_t> StreamFeed::Eyes(const Ticket& ticket) const {
  return world_.pack().settings[0].fog ? ticket.team : std::nullopt;
}

void StreamFeed::Update(int64_t beat, std::span<Peer* const> peers) {
  NoteEvents(peers);
  std::set<std::optional<uint8_t>> surveyed;
  int64_t turn = beat / ticks_per_update_;  // The peers' squad reports fall on different updates.
  for (Peer* peer : peers) {
    const std::optional<uint8_t> eyes = Eyes(peer->ticket);
    const bool reports = turn++ % kUpdatesPerSquadReport == 0;
    if ((beat + (eyes ? *eyes + 1 : 0)) % ticks_per_update_ != 0) continue;
    Outlook& outlook = outlooks_.try_emplace(eyes, playbook_).first->second;
    if (surveyed.insert(eyes).second) {
      WatchedGround watched;
      for (const Peer* other : peers) {
        const Camera& camera = *other->streamed.camera;
        if (Eyes(other->ticket) == eyes) watched.Add(camera.centre, camera.radius);
      }
      outlook.view.Update(world_.tick(), Survey(world_.state(), eyes, &watched));
      outlook.columns.Update(world_.state(), logged_columns_, outlook.view);
      outlook.shots = outlook.spotter.Spot(world_.state(), eyes, ticks_per_update_);
    }

    const size_t spent = SendColumns(*peer, outlook.columns) + SendShots(*peer, outlook.shots) +
                         SendEvents(*peer, outlook);
    const size_t budget = bytes_per_update_ - std::min(spent, bytes_per_update_ / 2);
    if (peer->ticket.slot) SendHero(*peer, outlook.view);
    for (const StreamPacket& packet :
         peer->streamed.sender.Write(outlook.view, *peer->streamed.camera, budget)) {
      peer->SendUnreliable(WriteMessage(wire::CreateRegionsDirect, &packet));
    }
    if (reports) ReportSquads(*peer);
  }
  for (const std::optional<uint8_t> eyes : surveyed) outlooks_.at(eyes).events.Clear();
}

// Events last for one tick, and an update covers several.
void StreamFeed::NoteEvents(std::span<Peer* const> peers) {
  std::map<std::optional<uint8_t>, EventChoice> wanted;
  for (const Peer* peer : peers) {
    for (const PublicEventType* type : peer->streamed.events) {
      EventChoice& choice = wanted[Eyes(peer->ticket)];
      if (std::ranges::count(choice, type) == 0) choice.push_back(type);
    }
  }
  for (auto& [eyes, outlook] : outlooks_) {
    if (wanted.contains(eyes)) {
      outlook.events.Note(world_.state(), wanted[eyes], eyes);
    } else {
      outlook.events.Clear();
    }
  }
}

size_t StreamFeed::SendEvents(Peer& peer, const Outlook& outlook) const {
  if (peer.channels.reliable_backlog() > kMostEventBacklog) return 0;
  std::vector<uint8_t> message = outlook.events.Write(
      outlook.view, peer.streamed.events, {peer.ticket.slot, peer.ticket.team},
      *peer.streamed.camera, std::min(bytes_per_update_ / kSideShare, kMostEventBacklog));
  const size_t size = message.size();
  if (size > 0) peer.Send(std::move(message));
  return size;
}

size_t StreamFeed::SendColumns(Peer& peer, const ColumnLog& log) const {
  if (!peer.channels.HasDelivered(peer.streamed.column_mark)) return 0;
  const size_t budget = std::min(bytes_per_update_ / kSideShare, kMostColumnBytes);
  const SharedBytes message = ShareBytes(log.Write(
      world_.state(), {peer.ticket.slot, peer.ticket.team}, budget, peer.streamed.column_place));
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

void StreamFeed::ReportSquads(Peer& peer) const {
  if (!peer.channels.HasDelivered(peer.streamed.report_mark)) return;  // The next will be fresher.
  const std::vector<uint16_t> own = SquadsOf(world_.state(), peer.ticket.slot, peer.ticket.team);
  std::vector<wire::SquadSummary> squads;
  for (const SquadSummary& squad :
       SummariseSquads(world_.state(), peer.ticket.slot, peer.ticket.team)) {
    const auto place =
        static_cast<uint16_t>(std::ranges::lower_bound(own, squad.index) - own.begin());
    squads.emplace_back(
        place, squad.unit, squad.alive, static_cast<uint16_t>(squad.centre.x.Whole()),
        static_cast<uint16_t>(squad.centre.y.Whole()), squad.is_hero, squad.fighting);
  }
  peer.streamed.report_mark =
      peer.channels.SendReliable(ShareBytes(WriteMessage(wire::CreateSquadReportDirect, &squads)));
}

Refusal StreamFeed::Translate(const Ticket& ticket, Command command,
                              std::vector<Command>& parts) const {
  const auto view = outlooks_.find(Eyes(ticket));
  const CommandType& type = *world_.registry().FindCommand(command.code);
  const std::vector<Argument>& arguments = type.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    int32_t& value = command.arguments[i];
    if (arguments[i].type != Argument::Type::kAgent || value == Command::kAbsent) continue;
    const AgentId id = view != outlooks_.end()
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
  for (const uint16_t squad : std::span(own).subspan(first, count)) {
    if (parts.empty() || parts.back().arguments[0] + parts.back().arguments[1] != squad) {
      command.arguments[0] = squad;
      command.arguments[1] = 0;
      parts.push_back(command);
    }
    ++parts.back().arguments[1];
  }
  return Refusal::kNone;
}

}  // namespace phalanx
