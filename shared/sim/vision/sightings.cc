#include "sim/vision/sightings.h"

#include "sim/content/pack.h"
#include "sim/core/state.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx {
namespace {

constexpr uint8_t kLongestMemory = 180;
constexpr Fixed kCheckedWithin = 10_fx;
constexpr Fixed kSmallestSector = 32_fx;
constexpr int32_t kMostSectorsAcross = 64;

}  // namespace

Sightings::Sightings(const Setup& setup)
    : others_(std::max(setup.pack.teams.rows(), 1U) - 1),
      size_(setup.pack.map[0].size()),
      sector_size_(Max(kSmallestSector, Max(size_.x, size_.y) / kMostSectorsAcross + Fixed{1})),
      sectors_{(size_.x.raw - 1) / sector_size_.raw + 1, (size_.y.raw - 1) / sector_size_.raw + 1},
      words_(1 + (sectors() + 63) / 64) {
  if (setup.pack.settings[0].fog) searched.resize(words_ * setup.pack.teams.size());
}

void Sightings::Declare(ColumnList& columns) {
  columns.Add("sightings", squads, Rows::kAny, Audience::kNobody, SinceRules(2));
  columns.Add("searched_sectors", searched, Rows::kFixed, Audience::kNobody, SinceRules(2));
}

Failure Sightings::Check(const State& state) const {
  if (squads.size() != (has_fog() ? state.Get<Squads>().squads.size() * others_ : 0))
    return "the sightings do not match the squads";
  return std::nullopt;
}

void Sightings::Observe(const Vision& vision, const SpatialIndex& index, const Agents& agents,
                        const Bodies& bodies, uint32_t number, const Squad& squad,
                        const SquadCondition& condition) {
  for (uint32_t team = 0; has_fog() && team <= others_; ++team) {
    if (team == squad.team) continue;
    int64_t x = 0;
    int64_t y = 0;
    uint16_t count = 0;
    for (const uint32_t row : squad.members()) {
      if (!agents.IsAlive(row) || !vision.Sees(team, bodies.position[row])) continue;
      x += bodies.position[row].x.raw;
      y += bodies.position[row].y.raw;
      ++count;
    }
    Sighting& sighting = squads[RowOf(team, number, squad)];
    if (count > 0) {
      sighting = {{Fixed::FromRaw(x / count), Fixed::FromRaw(y / count)},
                  count,
                  condition.front,
                  Knowledge::kInSight,
                  0,
                  squad.routing,
                  condition.in_melee};
    } else if (sighting.is_known()) {
      const bool checked =
          index.Nearest(sighting.centre, kCheckedWithin, 1U << team,
                        [](const Neighbour& /*other*/) { return true; }) != nullptr;
      sighting.knowledge = Knowledge::kRemembered;
      sighting.in_melee = false;
      if (checked || ++sighting.age >= kLongestMemory) sighting = {};
    }
  }
}

void Sightings::Reveal(uint32_t team, uint32_t number, const Squad& squad, Vec2 from) {
  if (!has_fog() || team == squad.team) return;
  Sighting& sighting = squads[RowOf(team, number, squad)];
  if (sighting.in_sight()) return;
  sighting = {.centre = from,
              .count = std::max<uint16_t>(sighting.count, 1),
              .knowledge = Knowledge::kRemembered};
}

Vec2 Sightings::ProbeOf(uint32_t team, uint32_t sector) const {
  const uint64_t round = searched[team * words_];
  const uint64_t roll = round == 0 ? 0x8080 : Mix(round << 32 | sector);
  const auto along = [&](uint32_t index, uint64_t share, Fixed size) {
    const Fixed from = sector_size_ * static_cast<int32_t>(index);
    return from + Scale(Min(sector_size_, size - from), static_cast<int64_t>(share & 255), 256);
  };
  return {along(sector % sectors_.x, roll, size_.x),
          along(sector / sectors_.x, roll >> 8, size_.y)};
}

void Sightings::MarkSectorsInSight(const Vision& vision, uint32_t team) {
  for (uint32_t sector = 0; sector < sectors(); ++sector) {
    if (!IsSearched(team, sector) && vision.Sees(team, ProbeOf(team, sector)))
      MarkSearched(team, sector);
  }
}

void Sightings::SearchAgain(uint32_t team) {
  ++searched[team * words_];
  std::fill_n(&searched[WordOf(team, 0)], words_ - 1, 0);
}

std::optional<Vec2> StartOf(const Pack& pack, uint32_t slot) {
  const auto army = std::ranges::find(pack.armies, Ref<Slot>::At(slot), &Army::slot);
  if (army != pack.armies.end()) return army->at;
  if (pack.slots[slot].at != Vec2{}) return pack.slots[slot].at;
  return std::nullopt;
}

Vec2 NearestEnemyStart(const Pack& pack, uint32_t team, Vec2 from) {
  Vec2 nearest = pack.map[0].size() / 2;
  int64_t least = INT64_MAX;
  for (uint32_t slot = 0; slot < pack.slots.rows(); ++slot) {
    if (pack.slots[slot].team.index == team) continue;
    const std::optional<Vec2> start = StartOf(pack, slot);
    if (!start || LengthSquared(*start - from) >= least) continue;
    nearest = *start;
    least = LengthSquared(*start - from);
  }
  return nearest;
}

}  // namespace phalanx
