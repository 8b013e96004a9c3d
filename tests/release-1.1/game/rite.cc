// A game that uses every promised name that release 1.0's game does not, in a unit test of its own.
//
//   PROGRAM battle/rite.toml

#include <phalanx/testing.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "../../release-1.0/game/claims.h"

namespace rite {
namespace {

using namespace phalanx;  // NOLINT(google-build-using-namespace)
using drill::Claim;

// The agents' rows, in the order of the scenario's armies.
enum : uint8_t { kAbbot, kPilgrim, kSlider, kFoe };

// Tables.

struct Note {
  static constexpr std::string_view kTable = "notes";
  uint8_t pitch = 0;

  void Describe(auto& f) const { f("pitch", pitch); }
};

struct Omen {
  static constexpr std::string_view kTable = "omens";
  Text name;
  Fixed power = 1_fx;
  Ref<Unit> victim;
  Slice<Note> chant;
  uint32_t password = 0;

  void Describe(auto& f) const {
    f("name", name);
    f("power", power, "Health that it takes");
    f("victim", victim);
    f("chant", chant);
    Field& secret = f("password", password).Secret();
    secret.Range(0, 9999);
  }
};

struct Piety {
  static constexpr std::string_view kTable = "unit_piety";
  uint16_t piety = 5;
  Ref<Omen> patron;

  void Describe(auto& f) const {
    f("piety", piety);
    f("patron", patron);
  }
};

// A timeline's clip, and the trigger that it leads to.

struct Portent {
  Ref<Omen> omen;

  void Describe(auto& f) const { f("omen", omen).Required(); }
};

struct Smitten {
  Ref<Team> team;
  Ref<Omen> omen;
  Fixed power;

  void Describe(auto& f) const {
    f("team", team);
    f("omen", omen);
    f("power", power);
  }
};

void Smite(AgentRange range, const Pack& pack, const Agents& agents, const Bodies& bodies,
           const Events<Portent>& portents, Outbox<Smitten> smitten, Outbox<Blow> blows,
           Outbox<BuffRequest> requests) {
  portents.ForEach([&](const Portent& portent) {
    const Omen omen = ReadRow(pack, portent.omen);
    for (const uint32_t row : range) {
      if (!agents.IsAlive(row) || agents.unit[row] != omen.victim) continue;
      smitten.Post({Ref<Team>::At(agents.team[row]), portent.omen, omen.power});
      const Author foe = AuthorOf(agents, kFoe);
      blows.Post({.by = foe,
                  .victim = row,
                  .damage = omen.power,
                  .delivery = Delivery::kDose,
                  .reach = Reach::kFromAfar,
                  .from = bodies.At(kFoe).xy()});
      requests.Post({.agent = row,
                     .def = pack.Find(pack.buffs, "blessed"),
                     .by = foe,
                     .host = AgentId{},
                     .lasting = true});
    }
  });
}

// Parts and events.

struct Candle {
  uint32_t agent = 0;
  int32_t wax = 0;

  void Describe(auto& f) const {
    f("agent", agent);
    f("wax", wax);
  }
};

struct Shrine {
  explicit Shrine(const Setup& setup) {
    Claim("a setup counts its ranges", setup.ranges() == 1 && setup.agents <= AgentRange::kSize);
  }

  Column<int32_t> ticks;
  Column<int32_t> unused;
  Pool<Candle> candles;
  int32_t calls = 0;  // Within this tick.

  void Declare(ColumnList& columns) {
    ColumnView& view = columns.Add("game_ticks", ticks, Rows::kAgents);
    view.Range(0, 1000);
    columns.Add("game_unused", unused, Rows::kAgents, Audience::kNobody, RulesRange{1, 1});
    columns.Add("game_candles", candles, Rows::kPool);
  }
  void BeginTick() { calls = 0; }
};

// Only under rules 1 would this stand in for a Shrine.
struct OldShrine : Shrine {
  using Shrine::Shrine;
};

void Desecrate(Shrine& shrine) { ++shrine.calls; }

struct Echo {
  int32_t left;
};

void Toll(AgentRange range, Shrine& shrine, Outbox<Echo> echoes) {
  for (const uint32_t row : range) ++shrine.ticks[row];
  echoes.Post({2});
  echoes.Post({9});
}

void Listen(AgentRange range, const Events<Echo>& echoes) {
  Claim("a range reads back its own events", echoes.From(range).size() == 2);
  const AgentRange::Iterator end = range.end();
  Claim("a range has its bounds", *range.begin() == 0 && *end == range.last && range.last > kFoe);
}

void Hush(Shrine& shrine, Events<Echo>& echoes) {
  Claim("a part is told of each tick, and a system keeps to its rules", shrine.calls++ == 0);
  echoes.outbox(0).Post({0});
  echoes.RemoveIf([](const Echo& echo) { return echo.left == 9; });
  std::vector<int32_t> heard;
  echoes.Drain([&](const Echo& echo) {
    heard.push_back(echo.left);
    if (echo.left > 0) echoes.Post({0});
  });
  echoes.ForEach([&](const Echo& echo) { heard.push_back(echo.left); });
  Claim("a drain empties a queue, also of what it posts", heard == std::vector{2, 0, 0});
}

void CountTurns(Clock clock, const Bodies& bodies, const SpatialIndex& index) {
  int due = 0;
  for (uint32_t caller = 0; caller < 10; ++caller) due += clock.Every(1_fx, clock.TurnOf(caller));
  Claim("callers take turns", due == 1);
  int found = 0;
  index.ForEachWithin(bodies.position[kFoe], 5_fx, [&](const Neighbour& /*other*/) { ++found; }, 1);
  Claim("a search takes a limit for each cell", found == 1);
}

// Commands.

Refusal CheckOffer(const State& /*state*/, const Command& command) {
  return command.argument(7) > 50 ? Refusal::kCannotAfford : Refusal::kNone;
}

void Offer(State& state, const Command& command) {
  Claim("a command has eight arguments and its sender",
        command.player_slot() == 0 && command.argument(2) == 2 && command.argument(3) == 3 << 15 &&
            command.argument(4) == static_cast<int32_t>(state.Get<Agents>().id[kFoe].raw) &&
            command.argument(6) == 6 && command.argument(7) == 7);
  Pool<Candle>& candles = state.Get<Shrine>().candles;
  candles.Stage({kSlider, 2});
  candles.Stage({kAbbot, 1});
  Claim("a pool holds staged rows back", candles.empty());
  candles.Commit();
  Claim("a pool keeps agent order", candles.In({0, 4}).size() == 2 && candles[0].wax == 1 &&
                                        candles.In({kPilgrim, 4})[0].wax == 2);
}

enum Call : uint8_t { kApply, kFlee, kEnd, kRemove, kRetarget, kRetime, kKill };

// In one second `slide` carries the slider to its aim, which is 20 m off, and `shove` 5 m.
Ref<SourceDef> SourceFor(const Pack& pack, int32_t call) {
  return FindSource(pack, call == kFlee ? "shove" : "slide");
}

void Slide(State& state, const Command& command) {
  const Agents& agents = state.Get<Agents>();
  const AgentId agent = agents.id[kSlider];
  const int32_t call = command.argument(0);
  const Ref<SourceDef> slide = SourceFor(state.pack(), call);
  const bool had = HasSource(state, agent, slide);
  if (call == kKill) {
    state.Get<Events<Blow>>().Post({AuthorOf(agents, kFoe), kSlider, 500_fx, Delivery::kDose});
  } else if (call == kRemove) {
    Claim("a source is removed at once",
          had && RemoveSource(state, agent, slide) && !HasSource(state, agent, slide));
  } else if (call == kRetarget) {
    Claim("a running source takes an aim", RetargetSource(state, agent, slide, {40_fx, 50_fx}));
  } else if (call == kRetime) {
    Claim("a running source takes a duration", RetimeSource(state, agent, slide, 2_fx));
  } else {
    const SourceRequest request{.agent = kSlider,
                                .def = slide,
                                .aim = {call == kFlee ? 5_fx : 30_fx, 50_fx},
                                .target = AgentId{},
                                .away = call == kFlee,
                                .ends = call == kEnd};
    if (call == kApply && !had) {
      Claim("a source is predicted",
            Within(PredictSource(state, request, 0.5_fx).xy() - Vec2{20_fx, 50_fx}, 0.05_fx));
    }
    Claim("a request needs a source", ApplySource(state, request) &&
                                          !ApplySource(state, {.agent = kSlider}) &&
                                          !FindSource(state.pack(), "no such"));
  }
}

// Tree nodes.

Status Tell(Mind& mind, const Node& node) {
  const TreePort& beads = node.ports[0];
  const int32_t before = mind.Int(beads);
  mind.Change(beads, BoardChange::kAdd, 2);
  Claim("a node adds to a variable", mind.Int(beads) == before + 2);
  const auto calls = mind.Load<uint8_t>(node.kept);
  Claim("a node's state is zero at its start, and its kept bytes last",
        mind.Load<uint8_t>(node.state) == 0 && calls == before / 2 % 256);
  mind.Store(node.state, uint8_t{1});
  mind.Store(node.kept, static_cast<uint8_t>(calls + 1));
  Claim("a port is a choice, a row or of any type",
        mind.Int(node.ports[1]) == 1 && mind.Int(node.ports[2]) == 1 &&
            mind.Read(node.ports[3]) == ToValue(mind.state.Get<Agents>().id[mind.row]) &&
            mind.Read(node.ports[4]) == ToValue(Vec2{3_fx, 4_fx}));
  return Status::kSuccess;
}

Status Foresee(Mind& /*mind*/, const Node& /*node*/) {
  Claim("a commander runs a game's node", true);
  return Status::kSuccess;
}

constexpr PortType kTellPorts[] = {
    {.name = "beads", .output = true},
    {.name = "prayer", .form = PortType::Form::kChoice, .names = "matins vespers"},
    {.name = "omen", .form = PortType::Form::kRow, .names = "omens"},
    {.name = "who", .form = PortType::Form::kAny},
    {.name = "where", .type = ValueType::kVector, .form = PortType::Form::kValue}};
constexpr NodeType kTell = {.names = "GameTell GameCount",
                            .run = Tell,
                            .ports = kTellPorts,
                            .state_bytes = 1,
                            .kept_bytes = 1,
                            .rules = {.first = 2},
                            .thinker = Thinker::kEither};
// The sequence reaches GameTell only because this is skipped.
constexpr NodeType kSkip = {.names = "GameSkip",
                            .kind = NodeKind::kDecorator,
                            .run = [](Mind&, const Node&) { return Status::kSkipped; },
                            .least_children = 1,
                            .most_children = 1};
constexpr NodeType kForesee = {
    .names = "GameForesee", .run = Foresee, .thinker = Thinker::kCommander};

// A root-motion source.

Vec3 Stride(const SourceView& view, int64_t time) {
  const Source& source = view.source;
  return Scale(view.EndOf({.along = 0.5_fx}), std::min(time, source.duration), source.duration);
}

constexpr SourceType kStride = {.name = "game_stride", .point = Stride};

// Script words.

void Pause(ScriptCall& call) {
  call.wait = call.Whole(0);
  call.steps = 1;
  Claim("a number that is not given has a default", call.Number(1, 4_fx) == 4_fx);
  call.Report(ScriptReport::Kind::kNote, "pausing");
}

void Turn(ScriptCall& call) {
  Claim("a point is a pair of numbers",
        call[0].high() == ScriptValue::Whole(3).bits && !call[0].has_text());
  call.result = ScriptValue::Pair(ScriptType::kPoint, call[0].low(), call[0].high());
}

const ScriptCommand kTurnCommand = {.name = "game_turn",
                                    .parameters = {{"at", ScriptType::kPoint}},
                                    .result = ScriptType::kPoint,
                                    .run = Turn};

void Refuse(ScriptCall& call) {
  const ScriptValue point = ScriptValue::Pair(ScriptType::kPoint, 30'000, 40'000);
  ScriptCall inner(call.state, {&point, 1}, {}, 0);
  inner.Invoke(kTurnCommand);
  Claim("a command calls another", inner.result.low() == 30'000 && !inner.failure);
  call.failure = "the rite is refused";
}

Registry MakeRegistry() {
  static const ScriptCommand kPause = {
      .name = "game_pause",
      .parameters = {{"ticks"}, {"spare", ScriptType::kNumber, ScriptParameter::kOptional}},
      .result = ScriptType::kNothing,
      .run = Pause};
  static const ScriptCommand kRefuse = {.name = "game_refuse", .run = Refuse};
  using Type = Argument::Type;

  Registry registry = StandardRegistry();
  registry.AddExtension("rite", 1);
  registry.AddUnitColumns<Piety>();
  registry.AddTable<Omen>(Audience::kSeen);
  registry.AddTable<Note>(Audience::kSeen);
  registry.AddTrack<Portent>("portent");
  registry.AddTrigger<Smitten>("smitten", "A portent strikes");
  registry.AddPart<OldShrine, Shrine>(Scope::kWorld, {1, 1});
  registry.AddPart<Shrine>(Scope::kWorld, SinceRules(2));
  registry.AddEvent<Echo>({.first = 2});
  registry.AddSystem<&Desecrate>("rite", Step::kTimers, Scope::kWorld, UntilRules(1));
  registry.AddSystem<&Toll>("rite", Step::kTimers);
  registry.AddSystem<&Listen>("rite", Step::kPerception);
  registry.AddSystem<&Hush>("rite", Step::kTrees);
  registry.AddSystem<&CountTurns>("rite", Step::kSkills);
  registry.AddSystem<&Smite>("rite", Step::kAnimation);
  registry.AddCommand({.code = 1024,
                       .name = "game_offer",
                       .arguments = {{.name = "squad", .max = kMaxSquads},
                                     {.name = "count", .fallback = 1, .max = kMaxSquads},
                                     {.name = "omen", .max = 9, .table = "omens", .first_row = 1},
                                     {.name = "oil", .type = Type::kFixed, .max = (9_fx).raw},
                                     {.name = "against", .type = Type::kAgent},
                                     {.name = "salt", .max = 99},
                                     {.name = "wine", .fallback = 6, .max = 99},
                                     {.name = "gold", .max = 99}},
                       .check = CheckOffer,
                       .apply = Offer,
                       .rules = {.first = 2},
                       .to_squads = true,
                       .from_high_slots = true});
  registry.AddCommand({.code = 1025,
                       .name = "game_slide",
                       .arguments = {{.name = "call", .max = kKill}},
                       .apply = Slide});
  for (const NodeType* type : {&kTell, &kSkip, &kForesee}) registry.AddNodeType(*type);
  registry.AddSourceType(kStride);
  for (const ScriptCommand* one : {&kPause, &kTurnCommand, &kRefuse})
    registry.AddScriptCommand(*one);
  return registry;
}

// What is constant.

template <auto... kValues>
constexpr bool CountFrom(int first) {
  return ((static_cast<int>(kValues) == first++) && ...);
}

// These numbers are in files and on the wire.
static_assert([] {
  using enum Refusal;
  return CountFrom<kNone, kUnknownCommand, kUnknownSlot, kNotAllowed, kOutOfRange, kNotYours,
                   kHiddenTarget, kNoHero, kImpossibleSpeed, kQueueFull, kMatchOver, kTooMany,
                   kCannotAfford, kCoolingDown, kMissingPrerequisite, kLimitReached, kWrongAim,
                   kNoRoom, kUnseenGround, kBlockedGround, kOccupiedGround, kNoSuchSkill>(0);
}());
static_assert([] {
  using enum ScriptType;
  return CountFrom<kNothing, kNumber, kBool, kText, kPhrase, kPoint, kAgent, kChoice, kTeam, kGroup,
                   kPlayer, kUnit, kArea, kGate, kTimeline, kSignal, kBuff, kSource, kBlock,
                   kTroops, kStructure, kSite, kResource, kAction, kClip, kAny>(0);
}());
static_assert([] {
  using enum BoardChange;
  return CountFrom<kSet, kAdd, kPush, kPop, kClear>(0);
}());
static_assert(ScriptReport::Kind::kWarning < ScriptReport::Kind::kStopped &&
              Step::kLast > Step::kDamage);
static_assert(NamesOf(SourceEnd{}).starts_with("finished removed replaced"));
static_assert(NodeKind::kComposite != NodeKind::kReference &&
              PortType{}.form != PortType::Form::kList);
static_assert(PortType{}.type != ValueType::kString && Reach::kByHand != Reach::kNowhere);
static_assert(AgentId::Make(0, 1).raw == 1U << AgentId::kIndexBits && Command::kMaxText >= 1024);

using Main = int(const Registry&, int, const char* const*, const char*);
static_assert(std::is_same_v<decltype(RunBots), Main>);
static_assert(std::is_same_v<decltype(RunViewer), Main>);

// The tests.

void TestValues() {
  Command command;
  Claim("a command starts as the host's",
        command.slot == Command::kNoSlot && command.player_slot() == Command::kHostSlot);
  command.set_player_slot(300);
  Claim("a command holds a high slot", command.player_slot() == 300 && command != Command{});
  Column<Note> notes;
  const Ref<Note> first = notes.Append({1});
  const Slice<Note> run = notes.AppendAll({{2}, {3}});
  Claim("a column appends", notes[first].pitch == 1 && run == Slice<Note>{1, 2} &&
                                notes[run][1].pitch == 3 && notes.rows() == 3);
  const Ray ray = Split({0_fx, 2_fx});
  Claim("a ray has a length", Abs(ray.length - 2_fx) < 0.001_fx);
  Claim("a script's values are made from the game's",
        ScriptValue::Of(2_fx).bits == 20'000 && ScriptValue::Of(true).type == ScriptType::kBool &&
            ScriptValue::Of(AgentId{}).bits == ScriptValue::kNone &&
            ScriptValue::Of(ScriptType::kUnit, Ref<Unit>::At(3)).bits == 3 &&
            ScriptValue{}.spare[0] == 0);
  Claim("a test finds the standard content", !TestOptions{}.content.empty());
  Claim("a node's name is its first spelling", kTell.name() == "GameTell");
}

void TestContent(const State& state) {
  const Pack& pack = state.pack();
  const Ref<Omen> owl = FindRow<Omen>(pack, "owl");
  const Omen omen = ReadRow(pack, owl);
  Claim("a table has its file's rows", CountRows<Omen>(pack) == 2 && omen.power == 2.5_fx &&
                                           pack.Read(omen.name) == "owl" && omen.password == 77);
  Claim("an override sets a cell", ReadRow(pack, Ref<Omen>::At(1)).power == 4_fx);
  Claim("a list has its entries",
        omen.chant.count == 2 && ReadRow(pack, omen.chant, 1).pitch == 64);
  Claim("what is absent reads as the defaults",
        ReadRow(pack, FindRow<Omen>(pack, "eclipse")).power == 1_fx &&
            ReadRow(pack, omen.chant, 2).pitch == 0);
  const Piety monk = ReadUnitColumns<Piety>(pack, omen.victim);
  Claim("units have the game's columns",
        monk.piety == 40 && monk.patron == owl &&
            ReadUnitColumns<Piety>(pack, pack.Find(pack.units, "post")).piety == 5);
  const Slot& slot = pack.slots[1];
  const Ref<Skill> skill = pack.Find(pack.skills, "dash");
  Claim("the built-in rows have types", slot.commander && skill);
  Claim("a source's type gives its duration",
        kStride.DurationOf(pack, {.duration = 2_fx}) == 20 << 16);
  Claim("a column of other rules stays empty", state.Get<Shrine>().unused.empty());
  Claim("the map has a height", GroundHeight(state, {5_fx, 5_fx}) == 0_fx);
  Claim("a wall hides what is lower than it",
        !HasLineOfSight(state, {90_fx, 44_fx, 2_fx}, {110_fx, 44_fx, 2_fx}) &&
            HasLineOfSight(state, {90_fx, 44_fx, 6_fx}, {110_fx, 44_fx, 6_fx}) &&
            HasLineOfSight(state, {90_fx, 20_fx, 2_fx}, {110_fx, 20_fx, 2_fx}));
}

bool Logged(const TestBattle& battle, std::string_view words) {
  return std::ranges::any_of(
      battle.log(), [&](const std::string& line) { return line.find(words) != line.npos; });
}

void TestRite(const Registry& registry, const char* scenario) {
  TestBattle battle(registry, scenario,
                    TestOptions{.overrides = {"omens.comet.power=4"}, .seed = 9});
  const State& state = battle.state();
  TestContent(state);
  const std::vector<TestArgument> offer = {
      {"omen", 2}, {"oil", 1.5_fx}, {"against", state.Get<Agents>().id[kFoe]}, {"gold", 7}};
  std::vector<TestArgument> too_dear = offer;
  too_dear.back() = {"gold", 51};
  Claim("an order is taken or refused",
        battle.Order("red-1", "game_offer", too_dear) == Refusal::kCannotAfford &&
            battle.Order("red-1", "game_offer", offer) == Refusal::kNone);
  const uint64_t first_hash = battle.hash();
  battle.Step(6);
  Claim("a clip is posted at its time",
        battle.EventsOf<Portent>().size() == 1 && battle.EventsOf<Smitten>().size() == 1);
  battle.Step(24);
  Claim("a battle steps", battle.tick() == Tick{30} && battle.hash() != first_hash &&
                              state.clock().dice.seed == 9 &&
                              battle.Read("game_ticks", kFoe) == 30);
  Claim("a trigger starts a block with its fields", Logged(battle, "tick 7: owl 2.5"));
  Claim("a script command reports, waits, gives a result and fails",
        Logged(battle, "tick 1: pausing") && Logged(battle, "tick 4: (4, 3)") &&
            Logged(battle, "the rite is refused") && !Logged(battle, "unreached"));
  const Ref<BuffDef> blessed = state.pack().Find(state.pack().buffs, "blessed");
  Claim("a blow from afar hurts, and a lasting buff stays",
        battle.Read("health", kAbbot) == 97.5 && state.Get<Buffs>().Find(kAbbot, blessed));
  Claim("a source finds a leg's end", std::abs(battle.Read("position[0]", kPilgrim) - 14) < 0.05);
  try {
    battle.Read("no such", 0);
  } catch (const std::runtime_error&) {
    Claim("a test's own mistake throws", !battle.ended());
  }
  battle.Order("blue-1", "surrender");
  battle.Step();
  Claim("a battle ends", battle.ended());
}

// Applies a source, makes a call after half its time, and says whether it then ends like this. One
// that is cut short may move its agent on that tick too, which is 2 m.
bool Slides(const Registry& registry, const char* scenario, Call call, uint32_t tick, SourceEnd why,
            double x) {
  TestBattle battle(registry, scenario);
  battle.Order("red-1", "game_slide", {{"call", int32_t{call == kFlee ? kFlee : kApply}}});
  while (battle.tick().count < 30) {
    if (battle.tick().count == 5 && call != kFlee)
      battle.Order("red-1", "game_slide", {{"call", int32_t{call}}});
    battle.Step();
    for (const SourceEnded& end : battle.EventsOf<SourceEnded>()) {
      if (end.agent != kSlider) continue;
      return end.def == SourceFor(battle.state().pack(), call) && end.applied == Tick{1} &&
             end.why == why && battle.tick().count == tick &&
             std::abs(battle.Read("position[0]", kSlider) - x) <
                 (why == SourceEnd::kFinished ? 0.05 : 1.1);
    }
  }
  return false;
}

void TestSources(const Registry& registry, const char* scenario) {
  const auto slides = [&](auto... expected) { return Slides(registry, scenario, expected...); };
  using enum SourceEnd;
  Claim("a source heads away from its aim", slides(kFlee, 10, kFinished, 15));
  Claim("a source ends at its new aim", slides(kRetarget, 10, kFinished, 40));
  Claim("a source keeps its elapsed fraction", slides(kRetime, 15, kFinished, 30));
  Claim("a source is replaced", slides(kApply, 6, kReplaced, 21));
  Claim("a call or a request ends a source",
        slides(kRemove, 6, kRemoved, 21) && slides(kEnd, 6, kRemoved, 21));
  Claim("a source ends with its agent", slides(kKill, 6, kOwnerDied, 21));
}

}  // namespace
}  // namespace rite

int main(int /*argc*/, char** argv) {
  const phalanx::Registry registry = rite::MakeRegistry();
  rite::TestValues();
  rite::TestRite(registry, argv[1]);
  rite::TestSources(registry, argv[1]);
  drill::PrintClaims();
}
