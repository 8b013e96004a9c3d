#include "host/stream_feed.h"

#include <algorithm>
#include <set>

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
    if (turn++ % kUpdatesPerSquadReport == 0) ReportSquads(*peer);
  }
}

void StreamFeed::ReportSquads(Peer& peer) const {
  if (peer.channels.reliable_backlog() > 0) return;  // The next will be fresher.
  std::vector<wire::SquadSummary> squads;
  for (const SquadSummary& squad :
       SummariseSquads(world_.state(), peer.ticket.slot, peer.ticket.team)) {
    squads.emplace_back(
        squad.index, squad.unit, squad.alive, static_cast<uint16_t>(squad.centre.x.Whole()),
        static_cast<uint16_t>(squad.centre.y.Whole()), squad.is_hero, squad.fighting);
  }
  peer.Send(WriteMessage(wire::CreateSquadReportDirect, &squads));
}

bool StreamFeed::ResolveAliases(const Ticket& ticket, Command& command) const {
  const auto view = views_.find(Eyes(ticket));
  const std::vector<Argument>& arguments = world_.registry().FindCommand(command.code)->arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    int32_t& value = command.arguments[i];
    if (arguments[i].type != Argument::Type::kAgent || value == Command::kAbsent) continue;
    const AgentId id =
        view != views_.end() ? view->second.Resolve(static_cast<uint32_t>(value)) : AgentId{};
    if (!id) return false;
    value = static_cast<int32_t>(id.raw);
  }
  return true;
}

}  // namespace phalanx
