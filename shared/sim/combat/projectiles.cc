#include "sim/combat/projectiles.h"

#include "sim/agents/bodies.h"
#include "sim/combat/buffs.h"
#include "sim/combat/effects.h"
#include "sim/core/pack_check.h"
#include "sim/core/registry.h"
#include "sim/nav/line_of_fire.h"
#include "sim/nav/terrain.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx {
namespace {

constexpr Purpose kSpread("spread");
constexpr Purpose kCover("cover");

using LaunchBatches = EventBatches<Launch, Projectile>;

void LaunchProjectiles(const Pack& pack, const Rules& rules, const Machine& machine,
                       const Terrain& terrain, Clock clock, const Agents& agents,
                       const Bodies& bodies, const Buffs& buffs, const Events<Launch>& launches,
                       LaunchBatches& batches, Projectiles& projectiles) {
  const auto shoot = [&](std::span<const Launch> batch, Outbox<Projectile> shots) {
    for (const Launch& launch : batch) {
      const uint32_t row = launch.by.id.index();
      const Fixed dexterity =
          Max(0_fx, buffs.PointsOf(pack, agents, launch.by, Attribute::kDexterity));
      const Vec2 lead =
          agents.IsAlive(launch.target) ? bodies.velocity[launch.target.index()] : Vec2{};
      shots.Post(Shoot(pack, rules, terrain, clock, launch,
                       {bodies.At(row), agents.team[row], dexterity, launch.by.id.raw, lead}));
    }
  };
  batches.Run(machine, launches, shoot, Outbox<Projectile>(projectiles.in_flight));
}

// The projectiles that come down on this tick, and whom each strikes.
struct Landings {
  struct Landing {
    Projectile shot;
    const Neighbour* struck;
  };

  std::vector<Landing> due;
};

void LandProjectiles(const Pack& pack, const Terrain& terrain, const Machine& machine,
                     const SpatialIndex& index, Clock clock, const Agents& agents,
                     Projectiles& projectiles, Landings& landings, Outbox<Impact> impacts) {
  auto& due = landings.due;
  due.clear();
  std::erase_if(projectiles.in_flight, [&](const Projectile& shot) {
    if (shot.lands <= clock.now) due.push_back({shot, nullptr});
    return shot.lands <= clock.now;
  });
  constexpr size_t kPiece = 32;
  machine.ForEach(static_cast<uint32_t>((due.size() + kPiece - 1) / kPiece), [&](size_t piece) {
    const size_t last = std::min(due.size(), (piece + 1) * kPiece);
    for (size_t i = piece * kPiece; i < last; ++i) index.PrefetchAround(due[i].shot.end);
    for (size_t i = piece * kPiece; i < last; ++i) {
      const Projectile& shot = due[i].shot;
      const Fixed radius = pack.projectiles[shot.def].radius;
      const auto is_struck = [&](const Neighbour& other) {
        return Within(other.position - shot.end, radius + pack.units[other.unit].radius);
      };
      const Fixed cover = terrain.TypeOf(terrain.CellAt(shot.end)).cover;
      if (shot.stopped || (cover > 0_fx && clock.dice.Fraction(shot.by.id.raw, kCover,
                                                               shot.launched.count) < cover))
        continue;
      due[i].struck = index.NearestClose(shot.end, radius + index.largest_radius(),
                                         EnemiesOf(shot.team), is_struck);
    }
  });
  for (const auto& [shot, struck] : due) {
    for (const Ref<Effect> effect : pack.projectiles[shot.def].effects) {
      if (!effect) continue;
      impacts.Post({.by = shot.by,
                    .effect = effect,
                    .target = struck != nullptr ? agents.id[struck->row] : AgentId{},
                    .aim = shot.end,
                    .team = shot.team,
                    .shot_from = terrain.Confine(shot.from.xy())});
    }
  }
}

void CheckProjectiles(PackCheck& check) {
  const Pack& pack = check.pack;
  for (const ProjectileDef& def : pack.projectiles) {
    for (const Ref<Effect> ref : def.effects) {
      if (!ref) continue;
      const Effect& effect = pack.effects[ref];
      check.Require(!effect.projectile, pack.projectiles, def, "effects",
                    "cannot launch more projectiles");
      check.Require(effect.to == Recipient::kTarget || effect.to == Recipient::kAroundTarget,
                    pack.projectiles, def, "effects",
                    "must go to `target` or `around_target`, as the shooter may be gone");
    }
  }
}

}  // namespace

Projectile Shoot(const Pack& pack, const Rules& rules, const Terrain& terrain, Clock clock,
                 const Launch& launch, const Shooter& shooter) {
  const ProjectileDef& def = pack.projectiles[launch.def];
  const Fixed distance = Length(launch.aim - shooter.feet.xy());
  Vec2 end = launch.aim + shooter.target_velocity * Min(distance / def.speed, Flight::kLongest);
  const Fixed spread = distance * def.spread * (100_fx / (100_fx + shooter.dexterity));
  const uint32_t index = launch.def.index * 2;
  const Angle way = Angle::FromRaw(clock.dice.Roll(shooter.dice_key, kSpread, index));
  end = terrain.Confine(
      end + Direction(way) * (spread * clock.dice.Fraction(shooter.dice_key, kSpread, index + 1)));

  const Flight flight(rules, def, shooter.feet, WithZ(end, terrain.GroundAt(end)));
  const std::optional<Obstruction> stop = flight.FindObstruction(terrain);
  return {.lands = clock.now + clock.rate.Period(stop ? stop->seconds : flight.seconds),
          .launched = clock.now,
          .from = flight.from,
          .velocity = flight.velocity,
          .end = stop ? stop->before : end,
          .by = launch.by,
          .def = launch.def,
          .team = shooter.team,
          .stopped = stop.has_value()};
}

void Projectiles::Declare(ColumnList& columns) {
  columns.Add("in_flight", in_flight, Rows::kAny, Audience::kSeen);
}

Failure Projectiles::Check(const State& state) const {
  for (const Projectile& shot : in_flight) {
    if (shot.team >= state.pack().teams.size()) return "a projectile has no team";
  }
  return std::nullopt;
}

void Projectiles::Register(Registry& registry) {
  registry.AddPackCheck(CheckProjectiles);
  registry.AddPart<Projectiles>();
  registry.AddPart<Landings>();
  registry.AddPart<LaunchBatches>();
  registry.AddEvent<Launch>();
}

const SystemFunction kLandProjectiles = SystemFunction::Of<&LandProjectiles>();
const SystemFunction kLaunchProjectiles = SystemFunction::Of<&LaunchProjectiles>();

}  // namespace phalanx
