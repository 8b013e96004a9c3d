// Stages battle/drill.toml, and claims what the promised names must then show.

#include <algorithm>
#include <set>

#include "claims.h"
#include "game.h"

namespace drill {
namespace {

// The squads, in the order of the scenario's armies.
enum : uint8_t { kGuard, kRunner, kFoes, kGlider, kDrifter };

// An event for later systems only.
struct Heartbeat {
  uint32_t row;
};

uint32_t Member(const Squads& squads, int squad, uint32_t place = 0) {
  return squads.squads[squad].members().first + place;
}

template <Step kStep>
void LeaveTrail(Ledger& ledger) {
  if (kStep == Step::kScripts) ledger.trail.clear();
  ledger.trail.push_back(static_cast<uint32_t>(kStep));
}

template <Step... kSteps>
struct Steps {
  static void Audit(const Ledger& ledger) {
    Claim("the steps come in order",
          std::ranges::equal(ledger.trail, std::array{static_cast<uint32_t>(kSteps)...}));
  }
  static void AddTo(Registry& registry) {
    (registry.AddSystem<&LeaveTrail<kSteps>>("trail", kSteps), ...);
    registry.AddSystem<&Audit>("trail", Step::kDamage);
  }
};

void Provoke(AgentRange range, const Pack& pack, Clock clock, const Agents& agents,
             const Squads& squads, Outbox<Blow> blows, Outbox<Heal> heals,
             Outbox<BuffRequest> requests, Outbox<Heartbeat> heartbeats) {
  const Author guard = AuthorOf(agents, Member(squads, kGuard));
  const Author foe = AuthorOf(agents, Member(squads, kFoes));
  const uint32_t now = clock.now.count;
  for (const uint32_t row : range) {
    if (agents.IsAlive(row)) heartbeats.Post({row});
    if (row == Member(squads, kGuard)) {
      if (now == 10) blows.Post({foe, row, 30_fx, Delivery::kDose});
      if (now == 12) heals.Post({row, 10_fx});
      if (now == 10 || now == 11) requests.Post({row, pack.Find(pack.buffs, "zeal"), guard});
    }
    if (row == Member(squads, kGuard, 1) && now == 10)
      blows.Post({.by = foe, .victim = row, .damage = 8_fx, .delivery = Delivery::kAimed});
    if (row == Member(squads, kFoes, 2) && now == 20)
      blows.Post({guard, row, 5000_fx, Delivery::kArea});
  }
}

void AuditUnit(const Pack& pack, const Unit& unit) {
  Claim("a unit has what content sets",
        pack.Read(unit.name) == "recruit" && unit.cost == 11_fx && unit.health == 120_fx &&
            unit.armour == 2_fx && unit.courage == 1.5_fx && unit.resource == 50_fx &&
            unit.regeneration == 0_fx && unit.radius == 0.5_fx && unit.mass == 75_fx &&
            unit.speed == 3_fx && unit.acceleration == 13_fx && unit.turn_rate == 200_fx &&
            unit.jump_speed == 1_fx && unit.blocked_by_enemies && unit.sight == 45_fx &&
            unit.range == 4_fx && unit.think == 0.5_fx && unit.attributes.points[0] == 6_fx &&
            unit.animations && unit.tree && !unit.matcher && !unit.dash &&
            unit.skills[0] == pack.Find(pack.skills, "jab") && !unit.skills[1]);
}

void AuditPack(const Pack& pack) {
  const Ref<Unit> recruit = pack.Find(pack.units, "recruit");
  Claim("Find gives a row or none", recruit && !pack.Find(pack.units, "dragon"));
  AuditUnit(pack, pack.units[recruit]);
  const auto& skill = pack.skills[pack.Find(pack.skills, "jab")];
  Claim("a skill has what content sets",
        static_cast<int>(skill.aim) == 0 && skill.range == 2_fx && skill.cost == 5_fx &&
            skill.cooldown == 3_fx && skill.montage == decltype(skill.montage)::kAttack &&
            skill.slot == 1 && skill.play_rate == 2_fx && skill.interruptible && skill.mobile &&
            skill.effects[0] && !skill.effects[1] && !skill.tree);
  const auto& buff = pack.buffs[pack.Find(pack.buffs, "zeal")];
  Claim("a buff has what content sets",
        buff.duration == 2_fx && buff.period == 0.5_fx &&
            buff.stacking == decltype(buff.stacking)::kStack && buff.max_stacks == 3 &&
            buff.damage == 0_fx && buff.heal == 0_fx && buff.drain == 0_fx && buff.haste == 5 &&
            buff.attributes.points[0] == 4_fx && buff.element == decltype(buff.element)::kFire &&
            !buff.invulnerable && !buff.no_collision && !buff.rooted && buff.translucent &&
            !buff.attach && buff.lend == 0_fx && !buff.becomes);
  const auto& slot = pack.slots[0];
  Claim("a slot and a team have what content sets",
        pack.Read(slot.name) == "red-1" && pack.Read(pack.teams[slot.team].name) == "red" &&
            slot.hero == pack.Find(pack.units, "runner") && slot.respawn == 7_fx &&
            slot.at == Vec2{10_fx, 10_fx});
}

void AuditSquads(const Pack& pack, const Agents& agents, const Bodies& bodies,
                 const Squads& squads) {
  Claim("there are no more squads than the limit", squads.squads.size() <= kMaxSquads);
  for (const int number : {kGuard, kFoes}) {
    const Squad& squad = squads.squads[number];
    Vec2 sum;
    int living = 0;
    for (const uint32_t row : squad.members()) {
      if (!agents.IsAlive(row)) continue;
      Claim("an agent has its squad's unit and team", agents.squad[row].index == number &&
                                                          agents.unit[row] == squad.unit &&
                                                          agents.team[row] == squad.team);
      sum += bodies.position[row];
      ++living;
    }
    Claim("a squad counts its living",
          squad.alive == living && living == (number == kGuard ? 4 : 2));
    Claim("a squad's centre is that of its living", Within(sum / living - squad.centre, 0.5_fx));
    Claim("a squad has its army's unit, slot and team",
          squad.unit == pack.Find(pack.units, "recruit") && squad.slot.index == number / 2 &&
              squad.team == number / 2);
  }
  Claim("a death lowers a squad's morale",
        squads.squads[kFoes].morale < squads.squads[kGuard].morale &&
            squads.squads[kGuard].morale <= 100_fx && squads.squads[kFoes].morale >= 0_fx);
}

void AuditVitals(const Pack& pack, Clock clock, const Squads& squads, const Vitals& vitals,
                 const Buffs& buffs) {
  const uint32_t row = Member(squads, kGuard);
  const uint32_t now = clock.now.count;
  const Buff* zeal = buffs.Find(row, pack.Find(pack.buffs, "zeal"));
  if (now == 9) {
    Claim("an agent starts whole",
          vitals.health[row] == 120_fx && vitals.resource[row] == 50_fx && zeal == nullptr);
  }
  if (now == 10) {
    Claim("a dose is taken as it is, on its tick", vitals.health[row] == 90_fx);
    Claim("an aimed blow hurts", vitals.health[row + 1] < 120_fx && vitals.health[row + 1] > 90_fx);
  }
  if (now == 12) Claim("a heal gives health back", vitals.health[row] == 100_fx);
  if (now == 13) {
    Claim("a buff stacks, and ends its duration after the last request",
          zeal != nullptr && zeal->stacks == 2 && zeal->ends == Tick{11 + 60});
  }
  if (now == 80) Claim("a buff that has ended is not found", zeal == nullptr);
}

void AuditDeath(Clock clock, const Agents& agents, const Squads& squads, const Vitals& vitals,
                const Events<Death>& deaths) {
  const uint32_t victim = Member(squads, kFoes, 2);
  const uint32_t killer = Member(squads, kGuard);
  deaths.ForEach([&](const Death& death) {
    Claim("a death names its victim and its killer",
          clock.now == Tick{20} && death.victim.index() == victim &&
              death.killer.id == agents.id[killer] && death.killer.unit == agents.unit[killer] &&
              death.killer.squad == agents.squad[killer]);
  });
  if (clock.now != Tick{21}) return;
  Claim("the dead are dying, and spare rows are absent",
        agents.life[victim] == Life::kDying && !agents.IsAlive(agents.id[victim]) &&
            vitals.health[victim] == 0_fx && agents.life[killer] == Life::kAlive &&
            agents.IsAlive(agents.id[killer]) && !agents.IsAlive(AgentId{}) &&
            agents.life[agents.rows() - 1] == Life::kAbsent);
}

void AuditMotion(Clock clock, const Squads& squads, const Bodies& bodies) {
  if (clock.now != Tick{120}) return;
  const uint32_t runner = Member(squads, kRunner);
  const Vec2 at = bodies.position[runner];
  Claim("a body that marches north shows it",
        Abs(at.x - 70_fx) < 2_fx && at.y > 24_fx && at.y < 37_fx && bodies.z[runner] == 0_fx &&
            bodies.velocity[runner].y > 1_fx && bodies.velocity[runner].y < 4.5_fx &&
            std::abs(TurnBetween(bodies.yaw[runner], Angle::FromDegrees(90_fx))) < 2000);
  Claim("a source with `point` leads along it",
        Within(bodies.position[Member(squads, kGlider)] - Vec2{54_fx, 10_fx}, 0.1_fx));
  Claim("a source with `push` adds its pushes",
        Within(bodies.position[Member(squads, kDrifter)] - Vec2{90_fx, 13_fx}, 0.1_fx));
}

void AuditIndex(Clock clock, const Agents& agents, const Bodies& bodies, const Squads& squads,
                const SpatialIndex& index) {
  if (clock.now != Tick{100}) return;
  std::set<uint32_t> found;
  index.ForEachWithin({30_fx, 30_fx}, 12_fx, [&](const Neighbour& other) {
    found.insert(other.row);
    Claim("a neighbour has its agent's place, unit and team",
          Within(other.position - bodies.position[other.row], 0.2_fx) &&
              other.unit == agents.unit[other.row] && other.team == agents.team[other.row]);
  });
  const uint32_t first = Member(squads, kGuard);
  Claim("the index finds those within a radius",
        found == std::set{first, first + 1, first + 2, first + 3});
}

void AuditOwnState(State& state, const Agents& agents, const Events<Heartbeat>& heartbeats,
                   const Events<Rout>& routs) {
  const Clock clock = state.clock();
  const Drill& drill = state.Get<Drill>();
  const Ledger& ledger = state.Get<Ledger>();
  const uint32_t guard = Member(state.Get<Squads>(), kGuard);
  const uint32_t foe = Member(state.Get<Squads>(), kFoes);
  std::vector<uint32_t> beats;
  heartbeats.ForEach([&](const Heartbeat& beat) { beats.push_back(beat.row); });
  Claim("events last one tick, and come in agent order",
        std::ranges::is_sorted(beats) && beats.size() == (clock.now <= Tick{20} ? 11U : 10U));
  int routed = 0;
  routs.ForEach([&](const Rout& rout) { routed += rout.delay == 2_fx ? 1 : 0; });
  Claim("the game's own command posts its own event", routed == (clock.now == Tick{40} ? 4 : 0));
  Claim("the game's own column holds what it wrote",
        drill.ready_at[guard] == (clock.now < Tick{40} ? Drill::kFirstReady : Tick{100}) &&
            drill.ready_at[foe] == Drill::kFirstReady);
  Claim("a system runs once a tick", drill.age[guard] == clock.now.count);
  if (clock.now != Tick{60}) return;
  Claim("a part is built from the setup", ledger.agents == agents.rows() && ledger.teams == 2);
  Claim("a pool keeps its rows",
        ledger.medals.size() == 4 && ledger.medals.Of(guard)[0].weight == 2_fx);
  Claim("a command's arguments come raw",
        std::ranges::equal(ledger.stance, std::array{2, 1, 1 << 14, 5 << 16, 6 << 16,
                                                     static_cast<int>(agents.id[foe].raw)}));
  Claim("the clock has the match's rate and seed",
        clock.rate.per_second == 30 && clock.After(1_fx) == Tick{90} && clock.dice.seed == 9 &&
            clock.dice.tick == clock.now && clock.Every(2_fx, 0) && !clock.Every(2_fx, 1));
  AuditPack(state.pack());
  AuditSquads(state.pack(), agents, state.Get<Bodies>(), state.Get<Squads>());
}

}  // namespace

void AddAudit(Registry& registry) {
  registry.AddEvent<Heartbeat>();
  Steps<Step::kScripts, Step::kPerception, Step::kTrees, Step::kSkills, Step::kMovement,
        Step::kAnimation, Step::kDamage>::AddTo(registry);
  registry.AddSystem<&Provoke>("audit", Step::kAnimation);
  registry.AddSystem<&AuditIndex>("audit", Step::kAnimation);
  registry.AddSystem<&AuditVitals>("audit", Step::kDamage);
  registry.AddSystem<&AuditDeath>("audit", Step::kDamage);
  registry.AddSystem<&AuditMotion>("audit", Step::kDamage);
  registry.AddSystem<&AuditOwnState>("audit", Step::kDamage);
}

}  // namespace drill
