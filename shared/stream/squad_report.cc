#include "stream/squad_report.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "stream/messages.h"
#include "stream/world_capture.h"

namespace phalanx {
namespace {

// A banner just outside the view is sent too, as the camera may move before the next report.
constexpr Fixed kViewMargin = 48_fx;
// A client's own squads have their numbers as ids, so the aliases of others start above them.
constexpr uint32_t kFirstAlias = 1 << 16;

constexpr uint8_t kOrderMask = 7;
constexpr int kStanceShift = 3;
constexpr uint8_t kStanceMask = 3;
constexpr uint8_t kRoutingBit = 32;

uint16_t WholeMetres(Fixed length) { return static_cast<uint16_t>(length.Whole()); }

Vec2 PointAt(uint16_t x, uint16_t y) {
  const auto axis = [](uint16_t metres) {
    return Fixed::FromInt(std::min<int32_t>(metres, kMaxMapSize.Whole()));
  };
  return {axis(x), axis(y)};
}

wire::SquadStatus WriteStatus(const SquadStatus& status) {
  const int flags = static_cast<int>(status.order) |
                    static_cast<int>(status.stance) << kStanceShift |
                    (status.routing ? kRoutingBit : 0);
  return {status.team, status.morale, static_cast<uint8_t>((status.facing.raw + 128) >> 8),
          static_cast<uint8_t>(flags)};
}

bool IsValid(const wire::SquadStatus& status) {
  return status.team() < kMaxTeams && status.morale() <= SquadStatus::kFullMorale &&
         (status.flags() & kOrderMask) <= static_cast<int>(ShownOrder::kPatrol);
}

SquadStatus ReadStatus(const wire::SquadStatus& status) {
  return {.team = status.team(),
          .morale = status.morale(),
          .routing = (status.flags() & kRoutingBit) != 0,
          .order = static_cast<ShownOrder>(status.flags() & kOrderMask),
          .stance = static_cast<ShownStance>(status.flags() >> kStanceShift & kStanceMask),
          .facing = Angle::FromRaw(status.facing() << 8)};
}

std::vector<wire::Banner> BannersInView(std::span<const TeamBanners::Entry> entries,
                                        const ReportReader& reader) {
  std::vector<std::pair<int64_t, const SquadBanner*>> in_view;  // By squared distance.
  const int64_t reach = int64_t{reader.radius.raw} + kViewMargin.raw;
  for (const auto& [banner, slot] : entries) {
    const bool is_own = reader.slot ? slot == *reader.slot : banner.status.team == reader.team;
    const int64_t squared = LengthSquared(banner.centre - reader.centre);
    if (!is_own && squared <= reach * reach) in_view.emplace_back(squared, &banner);
  }
  if (const size_t most = reader.banner_bytes / sizeof(wire::Banner); in_view.size() > most) {
    std::ranges::nth_element(in_view, in_view.begin() + static_cast<ptrdiff_t>(most));
    in_view.resize(most);
  }
  std::vector<wire::Banner> banners;
  banners.reserve(in_view.size());
  for (const auto& [squared, banner] : in_view) {
    banners.emplace_back(banner->id, banner->unit, banner->count, WholeMetres(banner->centre.x),
                         WholeMetres(banner->centre.y), WriteStatus(banner->status));
  }
  return banners;
}

}  // namespace

std::span<const TeamBanners::Entry> TeamBanners::At(const WorldCapture& world,
                                                    std::optional<uint8_t> team) {
  if (std::exchange(tick_, world.tick) == world.tick) return entries_;
  std::vector<SquadBanner> seen = CollectBanners(world, team);
  // Aliases go out by position, because the order of rows would reveal squads that were never seen.
  std::ranges::sort(seen, {}, [](const SquadBanner& banner) {
    return std::tuple(banner.centre.x, banner.centre.y, banner.status.team, banner.unit, banner.id);
  });
  const std::unordered_map<uint32_t, uint32_t> known = std::exchange(alias_by_squad_, {});
  entries_.clear();
  for (SquadBanner& banner : seen) {
    const uint32_t squad = banner.id;
    const auto found = known.find(squad);
    banner.id = found != known.end() ? found->second : kFirstAlias + next_alias_++;
    alias_by_squad_.emplace(squad, banner.id);
    entries_.push_back({banner, world.squads[squad].slot});
  }
  return entries_;
}

std::vector<uint8_t> WriteSquadReport(const WorldCapture& world, const ReportReader& reader,
                                      TeamBanners& banners) {
  std::vector<wire::SquadSummary> squads;
  std::vector<wire::SquadStatus> statuses;
  std::vector<wire::SquadGoal> goals;
  const auto is_own = [&reader](const ListedSquad& squad) {
    return (!reader.slot || squad.slot == reader.slot) &&
           (!reader.team || squad.summary.status.team == reader.team);
  };
  const bool partial =
      reader.protocol >= 2 &&
      std::cmp_greater(std::ranges::count_if(world.squads, is_own), reader.most_squads);
  const int64_t reach = int64_t{reader.radius.raw} + kViewMargin.raw;
  uint16_t own = 0;
  for (const ListedSquad& listed : world.squads) {
    if (!is_own(listed)) continue;
    const SquadSummary& squad = listed.summary;
    const uint16_t place = own++;
    if (partial ? LengthSquared(squad.centre - reader.centre) > reach * reach : squad.alive == 0)
      continue;
    squads.emplace_back(place, squad.unit, squad.alive, WholeMetres(squad.centre.x),
                        WholeMetres(squad.centre.y), squad.is_hero, squad.fighting);
    statuses.push_back(WriteStatus(squad.status));
    if (reader.slot)
      goals.emplace_back(WholeMetres(squad.goal.x), WholeMetres(squad.goal.y),
                         static_cast<uint8_t>(squad.formation));
  }
  if (reader.protocol < 2)
    return WriteMessage(wire::CreateSquadReportDirect, &squads, nullptr, nullptr, false, nullptr);
  // A spectator with no team has every squad in its own list.
  const std::vector<wire::Banner> others =
      reader.team ? BannersInView(banners.At(world, reader.team), reader)
                  : std::vector<wire::Banner>();
  return WriteMessage(wire::CreateSquadReportDirect, &squads, &statuses, &others, partial,
                      reader.slot ? &goals : nullptr);
}

std::optional<ReceivedSquads> ReadSquadReport(const wire::SquadReport& report,
                                              std::span<const SquadSummary> known) {
  const auto* statuses = report.statuses();
  if (statuses != nullptr && statuses->size() != report.squads()->size()) return std::nullopt;
  ReceivedSquads received;
  for (uint32_t i = 0; i < report.squads()->size(); ++i) {
    const wire::SquadSummary& sent = *report.squads()->Get(i);
    SquadSummary& squad = received.own.emplace_back(
        SquadSummary{sent.index(), sent.unit(), sent.alive(), PointAt(sent.x(), sent.y()),
                     sent.is_hero(), sent.fighting()});
    squad.goal = squad.centre;
    if (i < flatbuffers::VectorLength(report.goals())) {
      const wire::SquadGoal& goal = *report.goals()->Get(i);
      squad.goal = PointAt(goal.x(), goal.y());
      squad.formation = static_cast<Formation>(goal.formation());
    }
    if (statuses == nullptr) continue;
    if (!IsValid(*statuses->Get(i))) return std::nullopt;
    squad.status = ReadStatus(*statuses->Get(i));
  }
  if (report.partial()) {
    // Of two with the same number, the report's comes first and stays.
    std::vector<SquadSummary>& own = received.own;
    own.insert(own.end(), known.begin(), known.end());
    std::map<uint16_t, SquadSummary> first_of_each;
    for (const SquadSummary& squad : own) first_of_each.emplace(squad.index, squad);
    own.resize(first_of_each.size());
    std::ranges::transform(first_of_each, own.begin(),
                           [](const auto& entry) { return entry.second; });
    std::erase_if(own, [](const SquadSummary& squad) { return squad.alive == 0; });
  }
  for (const SquadSummary& squad : received.own) {
    if (statuses != nullptr && !squad.is_hero) {
      received.banners.push_back(
          {squad.index, squad.index, squad.unit, squad.alive, squad.centre, squad.status});
    }
  }
  for (uint32_t i = 0; i < flatbuffers::VectorLength(report.banners()); ++i) {
    const wire::Banner& sent = *report.banners()->Get(i);
    if (!IsValid(sent.status())) return std::nullopt;
    received.banners.push_back({sent.id(), SquadBanner::kNotOwn, sent.unit(), sent.count(),
                                PointAt(sent.x(), sent.y()), ReadStatus(sent.status())});
  }
  return received;
}

}  // namespace phalanx
