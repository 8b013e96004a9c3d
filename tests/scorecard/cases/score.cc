#include "tests/scorecard/cases/score.h"

#include <algorithm>
#include <cmath>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/content/army_layout.h"
#include "sim/core/match_state.h"
#include "sim/core/standard_commands.h"
#include "sim/nav/terrain.h"
#include "sim/spatial/spatial_index.h"
#include "sim/standard_registry.h"
#include "tests/scorecard/cases/walking_distance.h"

namespace phalanx::scorecard {
namespace {

constexpr uint32_t kStallSeconds = 10;

double Distance(Vec2 a, Vec2 b) { return std::hypot(Real(a.x - b.x), Real(a.y - b.y)); }

uint32_t CountNear(const World& world, uint32_t row, Fixed radius) {
  const Column<Vec2>& position = world.Get<Bodies>().position;
  uint32_t count = 0;
  world.Get<SpatialIndex>().ForEachWithin(
      position[row], radius + 1_fx, [&](const Neighbour& other) {
        count += other.row != row && Within(position[other.row] - position[row], radius) ? 1 : 0;
      });
  return count;
}

void PlayASecond(World& world) {
  for (int tick = 0; tick < world.pack().rate().per_second; ++tick) world.Advance();
}

// One agent's march.
struct Walker {
  uint32_t row;
  const WalkingDistance* to_goal;
  double near_enough;
  Vec2 start;
  Vec2 last_gain;
  uint32_t last_gain_second = 0;
  bool stalled = false;
  bool in_wall = false;
};

}  // namespace

Score ScoreMarch(const Case& march, const Watcher& watch) {
  static const Registry registry = StandardRegistry();
  World world(std::make_shared<Pack>(march.pack), registry, 1);
  const Column<Vec2>& position = world.Get<Bodies>().position;
  const Column<Squad>& squads = world.Get<Squads>().squads;
  world.Advance();

  std::vector<WalkingDistance> distances;
  distances.reserve(march.parties.size());
  std::vector<Walker> walkers;
  std::vector<Command> orders;
  double lone_seconds = 1;
  for (uint32_t army = 0, squad = 0; const Party& party : march.parties) {
    const WalkingDistance& to_goal = distances.emplace_back(march.pack, party.goal, 1200);
    const uint32_t first_squad = squad;
    double slowest = INFINITY;
    for (const uint32_t last = army + party.armies; army < last; ++army) {
      squad += static_cast<uint32_t>(ArmyLayout(march.pack, march.pack.armies[army]).squads());
      slowest = std::min(slowest, Real(march.pack.units[march.pack.armies[army].unit].speed));
    }
    orders.push_back(MoveCommand(0, {first_squad, squad - first_squad}, party.goal));
    const AgentRange rows{squads[first_squad].first, squads[squad - 1].members().last};
    const double near_enough = 12 + 6.0 * party.armies + 1.2 * std::sqrt(rows.last - rows.first);
    double sum = 0;
    const size_t before = walkers.size();
    for (const uint32_t row : rows) {
      if (!std::isfinite(to_goal.To(position[row]))) continue;
      walkers.push_back({row, &to_goal, near_enough, position[row], position[row]});
      sum += to_goal.To(position[row]);
    }
    lone_seconds = std::max(
        lone_seconds, (sum / static_cast<double>(std::max<size_t>(walkers.size() - before, 1)) -
                       near_enough / 2) /
                          slowest);
  }
  world.Advance(orders);

  Score score{.agents = static_cast<uint32_t>(walkers.size())};
  const auto is_there = [&](const Walker& walker) {
    return walker.to_goal->To(position[walker.row]) <= walker.near_enough;
  };
  const auto is_still = [&](const Walker& walker) {
    return world.Get<Bodies>().velocity[walker.row] == Vec2{};
  };
  const Terrain& terrain = world.Get<Terrain>();
  // The seconds at which the first tenth, and all but the last, had passed the gap.
  std::array<uint32_t, 2> tenth_through{};
  const auto limit = static_cast<uint32_t>(2 * lone_seconds + score.agents / 2.0 + 60);
  for (uint32_t second = 1; second <= limit && score.arrived < score.agents; ++second) {
    PlayASecond(world);
    if (watch) watch(world);
    uint32_t there = 0;
    uint32_t overlapped = 0;
    uint32_t through = 0;
    score.arrived = 0;
    for (Walker& walker : walkers) {
      const Vec2 at = position[walker.row];
      there += is_there(walker) ? 1 : 0;
      score.arrived += is_there(walker) && is_still(walker) ? 1 : 0;
      overlapped +=
          CountNear(world, walker.row,
                    world.pack().units[world.Get<Agents>().unit[walker.row]].radius) > 0 &&
                  second > 2
              ? 1
              : 0;
      through += (Real(at.x) > march.gap_x) != (Real(walker.start.x) > march.gap_x) ? 1 : 0;
      walker.in_wall |= terrain.IsBlocked(terrain.CellAt(at));
      if (Distance(at, walker.last_gain) >= 1 || is_there(walker) ||
          CountNear(world, walker.row, 1.5_fx) >= 3) {
        walker.last_gain = at;
        walker.last_gain_second = second;
      }
      walker.stalled |= second - walker.last_gain_second >= kStallSeconds;
    }
    score.overlapped = std::max(score.overlapped, static_cast<double>(overlapped) / score.agents);
    if (there * 20 < score.agents * 19 || second == 1)
      score.time_ratio = (second + 1) / lone_seconds;
    if (through * 10 < score.agents) tenth_through[0] = second;
    if (through * 10 < score.agents * 9) tenth_through[1] = second;
  }
  for (const Walker& walker : walkers) {
    score.stalled += walker.stalled ? 1 : 0;
    score.in_walls += walker.in_wall ? 1 : 0;
  }
  if (march.gap_width > 0)
    score.flow =
        0.8 * score.agents / std::max(tenth_through[1] - tenth_through[0], 1U) / march.gap_width;
  return score;
}

BattleScore ScoreBattle(const Pack& pack, uint32_t seconds, const Watcher& watch) {
  static const Registry registry = StandardRegistry();
  World world(std::make_shared<Pack>(pack), registry, 1);
  const SpatialIndex& index = world.Get<SpatialIndex>();
  BattleScore score;
  for (uint32_t second = 1; second <= seconds; ++second) {
    PlayASecond(world);
    if (watch) watch(world);
    uint32_t troops = 0;
    std::vector<Vec2> fighters;
    for (const Neighbour& agent : index.sorted()) {
      if (pack.skills[pack.units[agent.unit].skills[0]].range > 5_fx) continue;
      ++troops;
      const auto in_view = [&](const Neighbour& enemy) {
        return world.Get<Terrain>().IsClear(agent.position, enemy.position);
      };
      if (index.Nearest(agent.position, 3_fx, EnemiesOf(agent.team), in_view) != nullptr)
        fighters.push_back(agent.position);
    }
    // The last few hundred would make any share look large.
    if (troops < 1000) break;
    score.contact = std::max(score.contact, static_cast<double>(fighters.size()) / troops);
    uint32_t fights = 0;
    for (size_t joined = 0, next = 0; next < fighters.size(); ++next) {
      if (next == joined) ++fights, ++joined;
      for (size_t i = joined; i < fighters.size(); ++i) {
        if (Within(fighters[i] - fighters[next], 20_fx)) std::swap(fighters[i], fighters[joined++]);
      }
    }
    score.fights = std::max(score.fights, fights);
  }
  return score;
}

Outcome PlayToTheEnd(Pack pack, uint64_t seed, std::optional<uint32_t> commanded_slot,
                     const Watcher& watch) {
  static const Registry registry = StandardRegistry();
  if (commanded_slot) pack.slots[*commanded_slot].commander = pack.Find(pack.trees, "standard");
  pack.settings[0].last_team_wins = true;
  pack.settings[0].time_limit = 900;
  World world(std::make_shared<Pack>(std::move(pack)), registry, seed);
  Outcome outcome;
  for (; !world.ended(); ++outcome.seconds) {
    PlayASecond(world);
    if (watch) watch(world);
  }
  if (const Ref<Team> winner = world.Get<Match>().status[0].winner) outcome.winner = winner.index;
  return outcome;
}

}  // namespace phalanx::scorecard
