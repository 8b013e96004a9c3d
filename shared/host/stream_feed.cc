#include "host/stream_feed.h"

#include <algorithm>
#include <set>

#include "sim/match/match.h"
#include "sim/registry.h"
#include "stream/messages.h"
#include "stream/survey.h"

namespace phalanx {
namespace {

constexpr uint32_t kUpdatesPerSquadReport = 10;

}  // namespace

StreamFeed::StreamFeed(const World& world, int updates_per_second, size_t bytes_per_second)
    : world_(world),
      ticks_per_update_(world.pack().rate().Period(Fixed::Ratio(1, updates_per_second))),
      bytes_per_update_(bytes_per_second * ticks_per_update_ / world.pack().rate().per_second) {}

std::optional<uint8_t> StreamFeed::Eyes(const Ticket& ticket) const {
  return world_.pack().settings[0].fog ? ticket.team : std::nullopt;
}

void StreamFeed::Update(std::span<Peer* const> peers) {
  std::set<std::optional<uint8_t>> surveyed;
  uint32_t turn = updates_++;  // The peers' squad reports fall on different updates.
  for (Peer* peer : peers) {
    const std::optional<uint8_t> eyes = Eyes(peer->ticket);
    TeamView& view = views_[eyes];
    if (surveyed.insert(eyes).second) view.Update(world_.tick(), Survey(world_.state(), eyes));

    auto& [sender, camera] = peer->streamed;
    for (const StreamPacket& packet : sender.Write(view, *camera, bytes_per_update_)) {
      peer->channels.SendUnreliable(
          ShareBytes(WriteMessage(wire::CreateRegionsDirect, &packet.bytes)), packet.receipt);
    }
    if (peer->ticket.slot) SendHero(*peer, view);
    if (turn++ % kUpdatesPerSquadReport == 0) ReportSquads(*peer);
  }
}

void StreamFeed::SendHero(Peer& peer, const TeamView& view) const {
  const AgentId hero = world_.Get<Match>().seats[*peer.ticket.slot].hero;
  if (!hero) return;
  const std::vector<uint8_t> state = HeroOf(world_.state(), *peer.ticket.slot);
  peer.SendUnreliable(
      WriteMessage(wire::CreateHeroDirect, world_.tick().count, view.AliasOf(hero), &state));
}

void StreamFeed::ReportSquads(Peer& peer) const {
  if (peer.channels.reliable_backlog() > 0) return;  // The next will be fresher.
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
  peer.Send(WriteMessage(wire::CreateSquadReportDirect, &squads));
}

Refusal StreamFeed::Translate(const Ticket& ticket, Command command,
                              std::vector<Command>& parts) const {
  const auto view = views_.find(Eyes(ticket));
  const std::vector<Argument>& arguments = world_.registry().FindCommand(command.code)->arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    int32_t& value = command.arguments[i];
    if (arguments[i].type != Argument::Type::kAgent || value == Command::kAbsent) continue;
    const AgentId id =
        view != views_.end() ? view->second.Resolve(static_cast<uint32_t>(value)) : AgentId{};
    if (!id) return Refusal::kHiddenTarget;
    value = static_cast<int32_t>(id.raw);
  }
  parts = {command};
  if (arguments.size() < 2 || arguments[0].name != "squad" || arguments[1].name != "count")
    return Refusal::kNone;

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
