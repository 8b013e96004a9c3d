#include <hwy/targets.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "inspect/engagement.h"
#include "program/threads.h"
#include "sim/agents/squads.h"
#include "sim/combat/damage.h"
#include "sim/combat/projectiles.h"
#include "sim/core/match_state.h"
#include "sim/hero_step.h"
#include "sim/standard_registry.h"
#include "sim/vision/vision.h"
#include "state/diff.h"
#include "state/snapshot.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;

// Every unit, among pillars, on a slope and on every kind of ground, with the front ranks already
// close.
const Pack& Busy() {
  static const Pack pack = [] {
    Pack p = BakeStandard("melee", 4000, {"fog=true"});
    const MapGrid& map = p.map[0];
    for (uint32_t cell = 0; cell < map.columns * map.rows; ++cell) {
      p.walls.push_back(cell % map.columns % 17 < 3 && cell / map.columns % 13 < 4 ? 1 : 0);
      p.heights.push_back(Fixed::Ratio(cell % map.columns, 10));
      p.ground.push_back(static_cast<uint8_t>(cell / map.columns / 6 % (p.terrain.size() + 1)));
    }
    return p;
  }();
  return pack;
}

// A player who steers, presses every button and gives all squads new orders now and then.
std::vector<Command> OrdersFor(const World& world) {
  const uint64_t roll = Mix(world.tick().count);
  std::vector<Command> commands;
  if (roll % 4 == 0) {
    commands.push_back(InputCommand(0, {Direction(Angle::FromRaw(static_cast<int64_t>(roll >> 8))),
                                        static_cast<uint8_t>(1U << (roll >> 32) % 16)}));
  }
  for (uint32_t squad = 0; world.tick().count % 50 == 10 && squad < 14; ++squad) {
    const Vec2 point = Point(static_cast<double>(Mix(roll + squad) % 100),
                             static_cast<double>(Mix(roll - squad) % 100));
    const std::array choices = {MoveCommand(0, {squad}, point),
                                AttackCommand(0, {squad}, point),
                                FormCommand(0, {squad, 2}, point, point + Point(9, 3)),
                                AttackCommand(0, {squad, 3}, point),
                                FallBackCommand(0, {squad}, point),
                                PatrolCommand(0, {squad}, point),
                                SplitCommand(0, {squad}),
                                MergeCommand(0, {squad})};
    commands.push_back(choices[(squad + world.tick().count / 50) % choices.size()]);
  }
  return commands;
}

std::vector<uint64_t> HashesOf(World& world, int ticks) {
  std::vector<uint64_t> hashes;
  hashes.reserve(ticks);
  for (int i = 0; i < ticks; ++i) {
    world.Advance(OrdersFor(world));
    hashes.push_back(world.hash());
  }
  return hashes;
}

std::vector<uint64_t> HashesOn(Machine machine, int ticks = 200) {
  Battle battle(Busy(), 1, machine);
  return HashesOf(battle, ticks);
}

// Plain threads that take the pieces in a different order on every call.
class ShuffledThreads final : public ParallelFor {
 public:
  void Run(uint32_t pieces, Job job) const override {
    std::vector<uint32_t> order(pieces);
    std::iota(order.begin(), order.end(), 0);
    for (uint32_t i = 1; i < pieces; ++i) std::swap(order[i], order[Mix(++calls_) % (i + 1)]);
    std::atomic<uint32_t> next = 0;
    const auto work = [&] {
      for (uint32_t i = 0; (i = next++) < pieces;) job(order[i]);
    };
    std::jthread helper(work);
    work();
  }

 private:
  mutable uint64_t calls_ = 0;
};

TEST(Determinism, AnyNumberOfThreadsGivesTheSameHashes) {
  const std::vector<uint64_t> expected = HashesOn({});
  for (const int count : {1, 2, 3, 7, 16}) {
    const Threads threads(count);
    EXPECT_EQ(HashesOn({&threads}), expected) << count;
  }
}

TEST(Determinism, PiecesInAnyOrderGiveTheSameHashes) {
  const ShuffledThreads shuffled;
  EXPECT_EQ(HashesOn({&shuffled}), HashesOn({}));
}

TEST(Determinism, EverySimdTargetAgreesWithThePlainLoops) {
  const std::vector<uint64_t> expected = HashesOn({.simd = Simd::kPortable});
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(HashesOn({}), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Determinism, ANewWorldRestoredOnAnyTickGoesOnTheSame) {
  const std::vector<uint64_t> expected = HashesOn({}, 620);
  Battle original(Busy());
  for (int tick = 0; tick < 120; ++tick, original.Advance(OrdersFor(original))) {
    Battle copy(Busy(), 99);
    ASSERT_EQ(copy.Restore(original.Save()), std::nullopt);
    const int ticks = tick == 11 || tick == 12 ? 500 : 8;  // Just after the mass order.
    ASSERT_EQ(HashesOf(copy, ticks),
              std::vector(expected.begin() + tick, expected.begin() + tick + ticks))
        << tick;
  }
}

TEST(Determinism, AWorldWoundBackForgetsItsFuture) {
  Battle battle(Busy());
  HashesOf(battle, 30);
  const std::vector<uint8_t> snapshot = battle.Save();
  const std::vector<uint64_t> first = HashesOf(battle, 150);
  ASSERT_EQ(battle.Restore(snapshot), std::nullopt);
  EXPECT_EQ(HashesOf(battle, 150), first);
}

TEST(Determinism, QueriesChangeNothing) {
  Battle battle(Busy());
  for (const uint64_t expected : HashesOn({}, 100)) {
    EngagedShare(battle.state());
    TeamSees(battle.state(), 0, 3000);
    battle.Check(AttackCommand(0, {0}, {}, battle.IdOf(3000)));
    Inspect(battle.columns(), 7);
    CaptureHero(battle.state(), 7);
    battle.Advance(OrdersFor(battle));
    ASSERT_EQ(battle.hash(), expected);
  }
}

TEST(Determinism, TheHashCoversTheSeedAndEvenARefusedCommand) {
  Battle plain(Busy());
  EXPECT_NE(Battle(Busy(), 2).hash(), plain.hash());
  Battle ordered(Busy());
  const Command refused = StopCommand(0, {60000});
  EXPECT_NE(ordered.Advance({&refused, 1}), plain.Advance());
  ASSERT_EQ(Diff(ordered.columns(), plain.columns(), 9).size(), 1U);
}

TEST(State, StaysUnderTwoHundredBytesAnAgent) {
  Battle battle(Busy());
  battle.Run(5);
  EXPECT_LE(battle.columns().Bytes(), 200 * battle.rows());
}

TEST(State, AForgedSnapshotIsRefusedOrRunsSafely) {
  Battle battle(BakeStandard("melee", 60));
  HashesOf(battle, 45);
  const std::vector<uint8_t> sound = battle.Save();
  const uint64_t hash = battle.hash();
  int refused = 0;
  for (uint64_t i = 0; i < 3000; ++i) {
    std::vector<uint8_t> forged = sound;
    forged[Mix(i) % forged.size()] ^= static_cast<uint8_t>(1 << i % 8);
    if (battle.Restore(forged)) {
      ++refused;
      ASSERT_EQ(battle.hash(), hash);
    } else {
      HashesOf(battle, 4);
      ASSERT_EQ(battle.Restore(sound), std::nullopt);
    }
  }
  EXPECT_GT(refused, 300);
}

TEST(State, ASnapshotWhoseNumbersWouldIndexPastAColumnIsRefused) {
  const Pack pack = BakeStandard("melee", 60);
  const auto verdict_on = [&](const auto& forge) {
    Battle forged(pack);
    forge(forged);
    return Battle(pack).Restore(forged.Save());
  };
  const auto move_id = [](Battle& battle) { battle.Edit<Agents>().id[0] = {1'000'000}; };
  const auto add_member = [](Battle& battle) { ++battle.Edit<Squads>().squads[0].alive; };
  const auto add_shot = [](Battle& battle) {
    battle.Edit<Projectiles>().in_flight.push_back(
        {.by = AuthorOf(battle.Get<Agents>(), 0), .def = {0}, .team = kMaxTeams - 1});
  };
  EXPECT_THAT(verdict_on(move_id), Optional(HasSubstr("the id of another row")));
  EXPECT_THAT(verdict_on(add_member), Optional(HasSubstr("does not match its agents")));
  EXPECT_THAT(verdict_on(add_shot), Optional(HasSubstr("a projectile has no team")));
}

void DoseEveryRow(const Agents& agents, Outbox<Blow> blows) {
  for (uint32_t row = 0; row < agents.rows(); ++row)
    blows.Post({{.unit = {0}}, row, 1_fx, Delivery::kDose});
}

TEST(Registry, AGameMayDoseRowsThatHaveNeverHeldAnAgent) {
  Registry registry = StandardRegistry();
  registry.AddExtension("plague", 1);
  registry.AddSystem<&DoseEveryRow>("plague", Step::kSkills);
  const std::string scenario =
      "reserve = 5000\nmap.size = [100, 100]\n" + ArmyOf("red", "swordsman", 1, 50, 50);
  Battle battle(Bake(scenario, {}, registry), 1, {}, registry);
  const double health = battle.HealthOf(0);
  for (int tick = 0; tick < 3; ++tick) battle.Advance();
  EXPECT_EQ(battle.HealthOf(0), health - 3);
}

TEST(State, ASnapshotOfAnotherBattleIsRefused) {
  Battle small(BakeStandard("melee", 60));
  EXPECT_THAT(Battle(Busy()).Restore(small.Save()),
              Optional(HasSubstr("60 rows where 4000 are expected")));
}

TEST(HeroStep, PredictsEveryBitOfAnUntouchedHeroAmongFriends) {
  Pack pack = Busy();
  std::erase_if(pack.armies, [](const Army& army) { return army.team.index != 0; });
  std::erase_if(pack.armies,
                [&](const Army& army) { return army.unit == pack.Find(pack.units, "familiar"); });
  pack.slots.resize(1);
  Battle battle(pack);
  battle.Do(JoinCommand(0, ""));
  const uint32_t row = battle.Get<Match>().seats[0].hero.index();
  pack.armies.clear();
  HeroStep step(std::make_shared<Pack>(pack), TestRegistry());
  const std::vector<uint8_t> start = CaptureHero(battle.state(), row);
  EXPECT_THAT(step.Restore(std::span(start).first(9)), Optional(HasSubstr("wrong size")));
  ASSERT_EQ(step.Restore(start), std::nullopt);
  double travelled = 0;
  for (int tick = 0; tick < 900; ++tick) {
    const Vec3 before = battle.At(row);
    const std::vector<Command> commands = OrdersFor(battle);
    battle.Advance(commands);
    step.Advance(!commands.empty() && Is(commands[0], CommandCode::kInput)
                     ? std::optional(InputOf(commands[0]))
                     : std::nullopt);
    ASSERT_EQ(step.Capture(), CaptureHero(battle.state(), row)) << tick;
    travelled += Distance(before, battle.At(row));
  }
  EXPECT_GT(travelled, 100);
}

// A game's own column and system.
struct Fatigue {
  Column<uint32_t> steps;
  void Declare(ColumnList& columns) { columns.Add("fatigue", steps, Rows::kAgents); }
};

void Tire(AgentRange range, const Bodies& bodies, Fatigue& fatigue) {
  for (const uint32_t row : range) fatigue.steps[row] += bodies.velocity[row] != Vec2{} ? 1 : 0;
}

TEST(Registry, AGamesOwnColumnIsRunHashedAndSaved) {
  Registry registry = StandardRegistry();
  registry.AddPart<Fatigue>();
  registry.AddSystem<&Tire>("fatigue", Step::kMovement);
  Battle battle(BakeStandard("skirmish", 200), 1, {}, registry);
  battle.Run(1);
  EXPECT_GT(battle.Get<Fatigue>().steps[0], 20U);
  Battle copy(battle.pack(), 1, {}, registry);
  ASSERT_EQ(copy.Restore(battle.Save()), std::nullopt);
  EXPECT_EQ(copy.Get<Fatigue>().steps, battle.Get<Fatigue>().steps);
  ++copy.Edit<Fatigue>().steps[5];
  EXPECT_NE(copy.Advance(), battle.Advance());
  EXPECT_TRUE(Battle(battle.pack()).Restore(battle.Save()));
}

}  // namespace
}  // namespace phalanx
