#include "sim/match/spawn.h"

#include <optional>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squad_tactics.h"
#include "sim/content/army_layout.h"
#include "sim/core/events.h"
#include "sim/core/match_state.h"
#include "sim/core/state.h"
#include "sim/core/system.h"
#include "sim/match/construction.h"
#include "sim/nav/terrain.h"
#include "sim/squads/group_orders.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/vision/sightings.h"
#include "sim/vision/vision.h"

namespace phalanx {
namespace {

constexpr Purpose kScatter("scatter");
constexpr Fixed kHeroStandsBack = 4_fx;

// With fewer squads than this a new one always gets a new number, so an army's are consecutive.
constexpr uint32_t kSquadsBeforeReuse = 512;

// The first of `count` consecutive rows that no squad holds. Under rules 1 it looks on from the
// newest squad.
std::optional<uint32_t> FindRows(const State& state, uint32_t count) {
  const Agents& agents = state.Get<Agents>();
  const Column<Squad>& squads = state.Get<Squads>().squads;
  const bool from_start = state.rules().packs_rows && state.clock().now != Tick{};
  const uint32_t newest = squads.empty() || from_start ? 0 : squads.back().members().last;
  for (const uint32_t from : {newest, 0U}) {
    uint32_t free = 0;
    for (uint32_t row = from; row < agents.rows(); ++row) {
      free = agents.squad[row] ? 0 : free + 1;
      if (free == count) return row + 1 - count;
    }
  }
  return std::nullopt;
}

// The place of a squad that is gone, or the end. A slot takes back its own numbers, which keeps a
// streamed client's numbering, and the credit for arrows in flight.
auto FindOldNumber(State& state, Ref<Slot> slot) {
  Column<Squad>& all = state.Get<Squads>().squads;
  auto place = all.end();
  if (state.rules().packs_rows && all.rows() >= kSquadsBeforeReuse && state.clock().now != Tick{})
    place = std::ranges::find_if(
        all, [slot](const Squad& old) { return old.size == 0 && old.slot == slot; });
  if (place == all.end() && all.rows() >= kMaxSquads)
    place = std::ranges::find(all, 0, &Squad::size);
  return place;
}

// Gives a squad a number and rows.
Ref<Squad> AddSquad(State& state, Squad squad) {
  Agents& agents = state.Get<Agents>();
  Column<Squad>& all = state.Get<Squads>().squads;
  const std::optional<uint32_t> first = FindRows(state, squad.size);
  if (!first) return {};
  auto place = FindOldNumber(state, squad.slot);
  if (place == all.end()) {
    if (all.rows() < kMaxSquads) place = all.emplace(all.end());
  } else if (state.rules().packs_rows) {
    const auto number = static_cast<uint32_t>(place - all.begin());
    state.Get<Sightings>().Forget(number);
    state.Get<Events<SquadNumberReused>>().Post({number});
  }
  if (place == all.end()) return {};
  squad.first = *first;
  state.SetRowsInUse(std::max(state.setup().rows_in_use(), squad.members().last));
  *place = squad;
  const auto ref = Ref<Squad>::At(place - all.begin());
  for (const uint32_t row : squad.members()) agents.squad[row] = ref;
  return ref;
}

// Spawns an agent in each of a squad's empty rows. `where` gives each member's position.
void Populate(State& state, Ref<Squad> ref, const auto& where) {
  const Terrain& terrain = state.Get<Terrain>();
  Agents& agents = state.Get<Agents>();
  Bodies& bodies = state.Get<Bodies>();
  Intents& intents = state.Get<Intents>();
  Squads& squads = state.Get<Squads>();
  Squad& squad = squads.squads[ref];
  const Tick now = state.clock().now;
  const Fixed radius = state.pack().units[squad.unit].radius;
  for (const uint32_t row : squad.members()) {
    // The last generation is skipped, as with the last index it would equal AgentId::kNone.
    agents.id[row] =
        AgentId::Make(row, agents.id[row] ? (agents.id[row].generation() + 1) % 2047 : 0);
    agents.life[row] = Life::kAlive;
    agents.unit[row] = squad.unit;
    agents.team[row] = squad.team;
    agents.since[row] = now;
    agents.status[row] = squad.is_hero ? status::kHero : 0;
    bodies.position[row] = terrain.NearestFree(where(row), radius);
    bodies.z[row] = terrain.GroundAt(bodies.position[row]);
    bodies.yaw[row] = intents.yaw[row] = squad.facing;
  }
  squad.alive = squad.size;
  StandFast(agents, bodies, squads.place, squad);
  state.Get<Match>().alive[squad.team] += squad.size;
  state.Initialise(squad.members());
  if (!state.pack().script.triggers.empty()) state.Get<Events<Spawned>>().Post({squad.members()});
}

// A member's place, or if a structure parts that from the army's middle, one on the near side.
Vec2 ShortOfStructures(const Terrain& terrain, Vec2 middle, Vec2 place) {
  const Vec2 on_map = terrain.Confine(place);
  if (terrain.IsClear(middle, on_map) || terrain.IsBlocked(terrain.CellAt(middle)) ||
      !terrain.WithoutStructures().IsClear(middle, on_map))
    return place;
  const Ray back = Split(middle - on_map);
  for (Fixed along; along < back.length; along += terrain.cell_size() / 2) {
    const Vec2 nearer = on_map + back.direction * along;
    if (terrain.IsClear(middle, nearer)) return nearer;
  }
  return middle;
}

// It takes the whole State, as spawning writes to every column.
void RespawnHeroes(State& state, Clock clock, Match& match) {
  for (uint32_t slot = 0; slot < match.seats.rows(); ++slot) {
    if (match.seats[slot].respawn_due > clock.now) continue;
    match.seats[slot].respawn_due = Tick::Never();
    if (!match.seats[slot].surrendered) SpawnHero(state, Ref<Slot>::At(slot));
  }
}

}  // namespace

Room MeasureRoom(const State& state) {
  const Column<Ref<Squad>>& holders = state.Get<Agents>().squad;
  const uint32_t in_use = state.setup().rows_in_use();
  const uint32_t spare = holders.rows() - in_use;
  Room room{.rows = spare};
  uint32_t run = 0;
  for (uint32_t row = 0; row < in_use; ++row) {
    run = holders[row] ? 0 : run + 1;
    room = {room.rows + (holders[row] ? 0 : 1), std::max(room.longest_run, run)};
  }
  room.longest_run = std::max(room.longest_run, run + spare);
  return room;
}

uint32_t SpawnArmy(State& state, const Army& army, std::vector<uint32_t>* numbers) {
  const ArmyLayout layout(state.pack(), army);
  const Dice dice = state.clock().dice;
  const Vec2 ahead = Direction(army.facing);
  const Terrain& terrain = state.Get<Terrain>();
  // A scenario may draw an army up across a wall, but nobody who comes later may pass one that way.
  const bool minds_structures = state.clock().now != Tick{} && !state.pack().structures.empty();
  uint32_t spawned = 0;
  for (uint32_t number = 0; number < layout.squads(); ++number) {
    const ArmyLayout::Block block = layout.BlockOf(number);
    if (block.count == 0) continue;
    const Ref<Squad> ref = AddSquad(state, {.size = static_cast<uint16_t>(block.count),
                                            .spacing = layout.spacing(),
                                            .unit = army.unit,
                                            .slot = army.slot,
                                            .facing = army.facing,
                                            .width = static_cast<uint16_t>(block.columns),
                                            .team = static_cast<uint8_t>(army.team.index),
                                            .formation = army.formation});
    if (!ref) continue;
    if (numbers != nullptr) numbers->push_back(ref.index);
    Squad& squad = state.Get<Squads>().squads[ref];
    Populate(state, ref, [&](uint32_t row) {
      Vec2 offset = layout.OffsetOf(block, row - squad.first);
      if (army.scatter) {
        offset += Vec2{dice.Signed(row, kScatter, 0), dice.Signed(row, kScatter, 1)} *
                  (layout.spacing() / 2);
      }
      const Vec2 place = army.at + ToWorld(offset, ahead);
      return minds_structures ? ShortOfStructures(terrain, terrain.Confine(army.at), place) : place;
    });
    spawned += block.count;
    if (army.stance != SquadStance::kDefensive)
      state.Get<SquadTactics>().squads[ref.index].stance = army.stance;

    Order order{.kind = army.order};
    if (army.has_target && army.order != OrderKind::kHold && army.order != OrderKind::kStop) {
      // The whole army turns to face its way, and each squad keeps its place in it.
      const Vec2 way = army.target == army.at ? ahead : Split(army.target - army.at).direction;
      const Vec2 place = ToWorld(ToLocal(squad.centre - army.at, ahead), way);
      order.point = terrain.Confine(army.target + place);
      order.facing = AngleOf(way);
      order.has_point = order.has_facing = true;
    }
    state.Get<GroupOrders>().GiveFirst(state, ref.index, order, army.target);
  }
  return spawned;
}

void SpawnHero(State& state, Ref<Slot> ref) {
  const Pack& pack = state.pack();
  const Slot& slot = pack.slots[ref];
  if (!slot.hero) return;
  Agents& agents = state.Get<Agents>();
  Column<Squad>& squads = state.Get<Squads>().squads;

  Vec2 at = slot.at != Vec2{} ? slot.at : pack.map[0].size() / 2;
  Angle facing;
  const auto army = std::find_if(pack.armies.begin(), pack.armies.end(),
                                 [ref](const Army& other) { return other.slot == ref; });
  if (army != pack.armies.end()) {
    facing = army->facing;
    const Fixed front = ArmyLayout(pack, *army).OffsetOf({0, 0, 1, 1}, 0).x;
    if (slot.at == Vec2{}) at = army->at - Direction(facing) * (front + kHeroStandsBack);
  }

  // A hero keeps its squad and its row from life to life.
  auto own = std::find_if(squads.begin(), squads.end(),
                          [ref](const Squad& squad) { return squad.is_hero && squad.slot == ref; });
  const Ref<Squad> squad = own != squads.end()
                               ? Ref<Squad>::At(own - squads.begin())
                               : AddSquad(state, {.size = 1,
                                                  .unit = slot.hero,
                                                  .slot = ref,
                                                  .team = static_cast<uint8_t>(slot.team.index),
                                                  .is_hero = true});
  if (!squad || agents.IsAlive(squads[squad].first)) return;
  const uint32_t row = squads[squad].first;
  ClearRow(state, row);
  squads[squad].facing = facing;
  Populate(state, squad, [at](uint32_t /*row*/) { return at; });
  // The hero follows its army's order until a player takes it.
  const bool holds = army != pack.armies.end() && army->order != OrderKind::kAttack;
  state.Get<GroupOrders>().GiveFirst(state, squad.index,
                                     {.kind = holds ? OrderKind::kStop : OrderKind::kAttack}, {});

  PlayerSlotState& player = state.Get<Match>().seats[ref.index];
  player.hero = agents.id[row];
  if (player.joined && !player.auto_battle) agents.status[row] |= status::kSteered;
}

void SpawnScenario(State& state) {
  const Pack& pack = state.pack();
  if (NeedsGroundForStructures(pack)) PlaceSites(state);
  for (const Army& army : pack.armies) SpawnArmy(state, army);
  for (uint32_t slot = 0; slot < pack.slots.rows(); ++slot) SpawnHero(state, Ref<Slot>::At(slot));

  Match& match = state.Get<Match>();
  for (uint32_t team = 0; team < pack.teams.rows(); ++team) {
    if (match.alive[team] > 0) ++match.status[0].teams_at_start;
    state.Get<Vision>().Redraw(state, team);
  }
}

const SystemFunction kRespawnHeroes = SystemFunction::Of<&RespawnHeroes>();

}  // namespace phalanx
