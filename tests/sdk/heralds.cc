#include "tests/sdk/heralds.h"

namespace heralds {
namespace {

using namespace phalanx;  // NOLINT(google-build-using-namespace)

struct Mark {
  uint32_t agent = 0;
  AgentId rival;
  Fixed heat;

  void Describe(auto& f) const {
    f("agent", agent);
    f("rival", rival);
    f("heat", heat).Range(0_fx, 10_fx);
  }
};

struct Heralds {
  Column<Fixed> purse;
  Column<uint32_t> plan;
  Pool<Mark> marks;
  Column<Tick> storm;

  void Declare(ColumnList& columns) {
    storm.resize(1);
    columns.Add("game_purse", purse, Rows::kAgents, Audience::kOwner);
    columns.Add("game_plan", plan, Rows::kAgents);
    columns.Add("game_marks", marks, Rows::kPool, Audience::kSeen);
    columns.Add("game_storm", storm, Rows::kFixed, Audience::kSeen);
  }
};

template <int Kind>
struct Call {
  AgentId agent;

  void Describe(auto& f) const { f("agent", agent); }
};
using Horn = Call<0>;
using Whisper = Call<1>;

void Endow(AgentRange spawned, Clock clock, Heralds& heralds) {
  for (const uint32_t row : spawned) {
    heralds.purse[row] = 2.5_fx;
    heralds.plan[row] = clock.dice.Roll(row, Purpose("game_plan"));
  }
}

// Marks an agent twice: against itself, and against whoever is furthest east.
void Proclaim(State& state, const Command& command) {
  const auto& agents = state.Get<Agents>();
  const Column<Vec2>& position = state.Get<Bodies>().position;
  const AgentId marked{static_cast<uint32_t>(command.arguments[0])};
  uint32_t furthest = marked.index();
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    if (agents.life[row] == Life::kAlive && position[row].x > position[furthest].x) furthest = row;
  }
  state.Get<Heralds>().marks.Insert({marked.index(), marked, 1.5_fx});
  state.Get<Heralds>().marks.Insert({marked.index(), agents.id[furthest], 4_fx});
  state.Get<Events<Whisper>>().Post({});
  state.Get<Events<Horn>>().Post({});
}

void ForgetTheDead(const Agents& agents, Heralds& heralds) {
  heralds.marks.RemoveIf([&](const Mark& mark) { return !agents.IsAlive(mark.agent); });
}

// Each agent loses a point of health for everyone within 20 m, and is frozen.
void Storm(AgentRange range, const Pack& pack, Clock clock, const Agents& agents,
           const Bodies& bodies, const SpatialIndex& index, const Heralds& heralds,
           Outbox<Blow> blows, Outbox<BuffRequest> requests) {
  if (clock.now != heralds.storm[0]) return;
  for (const uint32_t row : range) {
    if (!agents.IsAlive(row)) continue;
    Fixed damage;
    index.ForEachWithin(bodies.position[row], 20_fx, [&](const Neighbour&) { damage += 1_fx; });
    blows.Post({AuthorOf(agents, row), row, damage, Delivery::kDose});
    requests.Post({row, pack.Find(pack.buffs, "frozen"), AuthorOf(agents, row)});
  }
}

void CallStorm(ScriptCall& call) {
  call.state.Get<Heralds>().storm[0] = call.state.clock().After(call.Number(0));
}

Vec3 Halfway(const SourceView& view, int64_t time) {
  return view.source.span * (view.Progress(time) / 2);
}

}  // namespace

Registry MakeRegistry() {
  static const SourceType kHalfway{.name = "game_halfway", .point = Halfway};
  static const ScriptCommand kStorm{
      .name = "game_storm",
      .doc = "Calls a storm",
      .parameters = {{.name = "delay", .type = ScriptType::kNumber, .min = 0, .max = 60}},
      .run = CallStorm};
  Registry registry = StandardRegistry();
  registry.AddExtension("heralds", 1);
  registry.AddPart<Heralds>();
  registry.AddEvent<Horn>("game_horn", Audience::kSeen);
  registry.AddEvent<Whisper>("game_whisper", Audience::kTeam);
  registry.AddSystem<&Endow>("heralds", Step::kSpawn);
  registry.AddSystem<&Storm>("heralds", Step::kAnimation);
  registry.AddSystem<&ForgetTheDead>("heralds", Step::kDamage);
  registry.AddCommand(
      {.code = CommandType::kFirstGameCode,
       .name = "game_proclaim",
       .arguments = {{.name = "agent", .type = Argument::Type::kAgent, .required = true}},
       .apply = Proclaim});
  registry.AddSourceType(kHalfway);
  registry.AddScriptCommand(kStorm);
  return registry;
}

}  // namespace heralds
