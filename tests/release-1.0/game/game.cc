#include "game.h"

#include <algorithm>

#include "claims.h"

namespace drill {
namespace {

void Enlist(AgentRange spawned, Drill& drill) {
  for (const uint32_t row : spawned) drill.ready_at[row] = Drill::kFirstReady;
}

void Age(AgentRange range, const Agents& agents, Drill& drill) {
  for (const uint32_t row : range) drill.age[row] += agents.IsAlive(row) ? 1 : 0;
}

void ForgetTheDead(const Agents& agents, Ledger& ledger) {
  ledger.medals.RemoveIf([&](const Medal& medal) { return !agents.IsAlive(medal.agent); });
}

// Commands.

Refusal CheckForm(const State& state, const Command& command) {
  const Column<Squad>& squads = state.Get<Squads>().squads;
  const uint32_t number = command.arguments[0];
  if (command.arguments[1] != 1) return Refusal::kOutOfRange;
  const bool owned = number < squads.size() && squads[number].slot.index == command.slot;
  return owned ? Refusal::kNone : Refusal::kNotYours;
}

void Form(State& state, const Command& command) {
  const Fixed delay = Fixed::FromRaw(command.arguments[2]);
  for (const uint32_t row : state.Get<Squads>().squads[command.arguments[0]].members()) {
    state.Get<Drill>().ready_at[row] = state.clock().After(delay);
    state.Get<Ledger>().medals.Insert({row, delay});
    state.Get<Events<Rout>>().Post({state.Get<Agents>().id[row], delay});
  }
}

void TakeStance(State& state, const Command& command) {
  Claim("a command brings its code, slot and text",
        command.code == 1025 && command.slot == 0 && command.text == "steady");
  std::ranges::copy(command.arguments, state.Get<Ledger>().stance.begin());
}

// Tree nodes.

Status IsFlanked(Mind& mind, const Node& node) {
  Claim("a node reads constant ports", mind.Int(node.ports[0]) == 3 &&
                                           mind.Read(node.ports[0]) == 3 &&
                                           mind.Number(node.ports[1]) == 1.5_fx &&
                                           mind.Vector(node.ports[2]) == Vec2{10_fx, 20_fx});
  Claim("a node's row is the agent that thinks",
        mind.Agent(node.ports[3]) == mind.state.Get<Agents>().id[mind.row]);
  mind.Write(node.ports[4], mind.clock.now.count);
  return StatusOf(!mind.state.Get<Ledger>().medals.Of(mind.row).empty());
}

Status Salute(Mind& mind, const Node& node) {
  Claim("a node reads the variable that another wrote",
        mind.Read(node.ports[0]) == mind.clock.now.count);
  const bool has_medal = !mind.state.Get<Ledger>().medals.Of(mind.row).empty();
  if (mind.Int(node.ports[1]) != 0) {
    Claim("a condition's success leads on", has_medal);
    return Status::kRunning;
  }
  Claim("a condition's failure leads to the fallback", !has_medal);
  return Status::kSuccess;
}

constexpr PortType kFlankedPorts[] = {
    {.name = "by", .type = ValueType::kInt, .fallback = "3", .doc = "Enemies"},
    {.name = "within", .type = ValueType::kNumber, .doc = "Metres"},
    {.name = "from", .type = ValueType::kVector, .doc = "A point"},
    {.name = "who", .type = ValueType::kAgent, .doc = "An agent"},
    {.name = "when", .type = ValueType::kInt64, .doc = "Takes the tick", .output = true}};
constexpr NodeType kIsFlanked = {.names = "IsFlanked",
                                 .kind = NodeKind::kCondition,
                                 .doc = "Whether this agent has a medal",
                                 .run = IsFlanked,
                                 .ports = kFlankedPorts};
constexpr PortType kSalutePorts[] = {{.name = "when", .type = ValueType::kInt64},
                                     {.name = "proudly", .type = ValueType::kBool}};
constexpr NodeType kSalute = {
    .names = "GameSalute", .kind = NodeKind::kAction, .run = Salute, .ports = kSalutePorts};

// Root-motion sources.

Vec3 Halfway(const SourceView& view, int64_t time) {
  const Vec3 span = view.source.span;
  Claim("a source sees its definition", view.def.duration == 1_fx && view.def.priority == 7 &&
                                            view.def.height == 2_fx && view.def.ignore_z);
  Claim("a source sees its start, aim, span and heading",
        view.source.start == Vec3{50_fx, 10_fx, 0_fx} &&
            view.source.aim == Vec3{58_fx, 10_fx, 0_fx} && span == Vec3{8_fx, 0_fx, 0_fx} &&
            Within(view.source.heading - Vec2{1_fx, 0_fx}, 0.001_fx));
  Claim("a source's duration is in 65536ths of a tick", view.source.duration == 30 << 16);
  return span * (view.Progress(time) / 2);
}

Vec3 Drift(const SourceView& view, Vec3 /*position*/, Angle /*yaw*/, int64_t from, int64_t to) {
  return Scale(view.def.velocity, to - from, view.source.duration);
}

int64_t HalfASecond(const Pack& /*pack*/, const SourceDef& /*def*/) { return 15 << 16; }

constexpr SourceType kHalfway = {
    .name = "game_halfway", .point = Halfway, .catches_up = true, .follows = false};
constexpr SourceType kDrift = {
    .name = "game_drift", .push = Drift, .endless = false, .duration = HalfASecond};

// Script words.

// No built-in morale is over 100, so a script can tell whose function it has called.
void Morale(ScriptCall& call) {
  int64_t living = 0;
  Troops(call.state, call[0]).ForEach([&](uint32_t /*row*/) { ++living; });
  call.result = ScriptValue::Whole(1000 + living);
}

void Report(ScriptCall& call) {
  Claim("a script calls the game's own function", call.Whole(0) == 1004);
  Claim("a script command reads each type of argument",
        call.Number(1) == 2.5_fx && call.Flag(2) && call.Point(3) == Vec2{3_fx, 4_fx} &&
            call.Words(4) == "all well" && call[4].type == ScriptType::kText &&
            call.RowOf<Unit>(5) == call.pack.Find(call.pack.units, "runner") &&
            call.Choice<int>(6) == 1 && !call.Has(7));
}

}  // namespace

Registry MakeRegistry() {
  static const ScriptCommand kMorale = {.name = "morale",
                                        .doc = "A thousand more than are alive",
                                        .parameters = {{"who", ScriptType::kTroops}},
                                        .result = ScriptType::kNumber,
                                        .run = Morale};
  static const ScriptCommand kReport = {
      .name = "game_report",
      .doc = "Checks its arguments",
      .parameters = {ScriptParameter{.name = "spirit", .min = 0, .max = 2000},
                     {"share", ScriptType::kNumber},
                     {"sound", ScriptType::kBool},
                     {"where", ScriptType::kPoint},
                     {"words", ScriptType::kText},
                     {"kind", ScriptType::kUnit},
                     {.name = "mood", .type = ScriptType::kChoice, .choices = "grim merry"},
                     {.name = "witness", .type = ScriptType::kAgent, .optional = true}},
      .run = Report};
  using Type = Argument::Type;

  Registry registry = StandardRegistry();
  registry.AddExtension("drill", 1);
  registry.AddPart<Drill>(Scope::kHero);
  registry.AddPart<Ledger>(Scope::kWorld);
  registry.AddEvent<Rout>("rout", Audience::kTeam);
  registry.AddSystem<&Enlist>("drill", Step::kSpawn);
  registry.AddSystem<&Age>("drill", Step::kSkills, Scope::kHero);
  registry.AddSystem<&ForgetTheDead>("drill", Step::kDamage);
  registry.AddCommand(
      CommandType{.code = CommandType::kFirstGameCode,
                  .name = "form",
                  .arguments = {{.name = "squad", .required = true, .max = kMaxSquads},
                                {.name = "count", .fallback = 1, .min = 1, .max = kMaxSquads},
                                {.name = "delay", .type = Type::kFixed, .max = (60_fx).raw}},
                  .check = CheckForm,
                  .apply = Form});
  registry.AddCommand(
      {.code = 1025,
       .name = "stance",
       .arguments = {{.name = "kind", .type = Type::kChoice, .choices = "low middle high"},
                     {.name = "firm", .type = Type::kBool},
                     {.name = "facing", .type = Type::kDegrees},
                     {.name = "x", .type = Type::kX},
                     {.name = "y", .type = Type::kY},
                     {.name = "against", .type = Type::kAgent, .fallback = Command::kAbsent}},
       .text = "word",
       .host_only = false,
       .apply = TakeStance});
  registry.AddNodeType(kIsFlanked);
  registry.AddNodeType(kSalute);
  registry.AddSourceType(kHalfway);
  registry.AddSourceType(kDrift);
  registry.AddScriptCommand(kMorale);
  registry.AddScriptCommand(kReport);
  return registry;
}

}  // namespace drill
