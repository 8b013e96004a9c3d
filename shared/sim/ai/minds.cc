#include "sim/ai/minds.h"

#include "sim/ai/mind.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/match/squads.h"
#include "sim/motion/bodies.h"
#include "sim/nav/routes.h"
#include "sim/registry.h"
#include "sim/selection.h"

namespace phalanx {
namespace {

constexpr size_t kInline = sizeof(Minds::Memory);
constexpr size_t kPage = sizeof(MindPage::bytes);

// The event of an agent's needing a part of a flow field that is not built yet.
struct WayRequest {
  uint32_t agent;
};

void HeadFor(Vec2 waypoint, const Unit& unit, const Bodies& bodies, uint32_t row,
             Intents& intents) {
  const Ray way = Split(waypoint - bodies.position[row]);
  intents.Go(row, way.direction * Min(unit.speed, way.length / unit.think));
}

// Runs a tree whose memory goes on in the pool.
[[gnu::noinline]] void RunPaged(Mind& mind, const Node& root, const Tree& tree, Minds& minds) {
  std::array<uint8_t, kMaxTreeMemory + kPage> whole;
  std::span<MindPage> pages = minds.pages.Of(mind.row);
  const size_t count = (tree.memory - kInline + kPage - 1) / kPage;
  if (pages.size() != count) return;  // Only in a forged snapshot.
  std::memcpy(whole.data(), &minds.memory[mind.row], kInline);
  for (size_t i = 0; i < count; ++i)
    std::memcpy(&whole[kInline + i * kPage], &pages[i].bytes, kPage);
  mind.memory = whole.data();
  mind.Run(root);
  std::memcpy(&minds.memory[mind.row], whole.data(), kInline);
  for (size_t i = 0; i < count; ++i)
    std::memcpy(&pages[i].bytes, &whole[kInline + i * kPage], kPage);
}

// An agent thinks on every nth of its beats, and when it is woken. One who must stand for a skill
// can do nothing else, and thinks again when that is over.
void Think(State& state, const Forest& forest, const Routes& routes, AgentRange range, Minds& minds,
           TreeTrace& trace, Outbox<WayRequest> ways) {
  Mind mind(state, range.first / AgentRange::kSize);
  const Pack& pack = mind.pack;
  const Agents& agents = mind.agents;
  const Beat beat(mind.clock);
  const std::array falls = beat.Falls();
  const Selection able(range, [&](size_t row) {
    return (falls[row - range.first] | minds.woken[row]) &
           static_cast<int>(agents.life[row] == Life::kAlive) &
           static_cast<int>((agents.status[row] & (status::kSteered | status::kBusy)) == 0);
  });
  for (const uint32_t row : able) {
    const Unit& unit = pack.units[agents.unit[row]];
    const auto beats = static_cast<uint32_t>((unit.think * 10 + 0.5_fx).Whole());
    const uint32_t count = beat.CountOf(row) + row / AgentRange::kSize;
    mind.woken = minds.woken[row] != 0;
    if ((count % beats != 0 && !mind.woken) || !unit.tree) continue;
    minds.woken[row] = 0;
    mind.row = row;
    mind.unit = &unit;
    mind.squad = &mind.squads.squads[agents.squad[row]];
    mind.turn = count / beats;
    mind.moved = false;
    mind.trace = trace.watched == row ? &trace : nullptr;
    if (mind.trace != nullptr) trace.woken = mind.woken;

    const Tree& tree = pack.trees[unit.tree];
    if (tree.memory <= kInline) {
      mind.memory = minds.memory[row].data();
      mind.Run(forest.RootOf(tree));
    } else {
      RunPaged(mind, forest.RootOf(tree), tree, minds);
    }

    if (!mind.moved) mind.intents.Stand(row, mind.intents.yaw[row], Stance::kIdle);
    if (mind.intents.stance[row] != Stance::kFindingWay) continue;
    const std::optional<Vec2> waypoint = routes.Lookup(mind.terrain, agents.squad[row].index,
                                                       mind.bodies.position[row], mind.squad->goal);
    if (waypoint) {
      HeadFor(*waypoint, unit, mind.bodies, row, mind.intents);
    } else {
      ways.Post({row});
    }
  }
}

// Gives the same answers as a hit in the cache would have.
void FindWays(const Pack& pack, const Terrain& terrain, const Agents& agents, const Bodies& bodies,
              const Squads& squads, const Events<WayRequest>& ways, Routes& routes,
              Intents& intents) {
  ways.ForEach([&](const WayRequest& way) {
    const Ref<Squad> squad = agents.squad[way.agent];
    const Vec2 waypoint =
        routes.Find(terrain, squad.index, bodies.position[way.agent], squads.squads[squad].goal);
    HeadFor(waypoint, pack.units[agents.unit[way.agent]], bodies, way.agent, intents);
  });
}

// What trees do to things that other trees read.
void ApplySharedChanges(const Pack& pack, const Terrain& terrain, const Agents& agents,
                        const Events<BoardWrite>& writes, const Events<Teleport>& teleports,
                        Minds& minds, Bodies& bodies) {
  writes.ForEach([&](const BoardWrite& write) {
    ChangeValue(&minds.boards[BoardOffset(pack, *write.port, write.team)], *write.port,
                write.change, write.value);
  });
  teleports.ForEach([&](const Teleport& teleport) {
    const uint32_t row = teleport.agent;
    bodies.position[row] = terrain.NearestFree(teleport.to, pack.units[agents.unit[row]].radius);
    bodies.z[row] = terrain.GroundAt(bodies.position[row]);
  });
}

// A row keeps its pages until it next holds an agent.
void ClearMinds(const Pack& pack, AgentRange range, const Agents& agents, Minds& minds) {
  const std::span<MindPage> old = minds.pages.In(range);
  const auto first = minds.pages.begin() + (old.data() - minds.pages.data());
  minds.pages.erase(first, first + std::ssize(old));
  for (const uint32_t row : range) {
    minds.memory[row] = {};
    const Ref<Tree> tree = pack.units[agents.unit[row]].tree;
    for (size_t held = kInline; tree && held < pack.trees[tree].memory; held += kPage)
      minds.pages.Stage({row});
  }
  minds.pages.Commit();
}

}  // namespace

Minds::Minds(const Setup& setup)
    : boards(setup.pack.boards[0].global + setup.pack.teams.size() * setup.pack.boards[0].team) {}

AgentId Minds::TargetOf(uint32_t agent) const {
  return {static_cast<uint32_t>(LoadValue(memory[agent].data(), ValueType::kAgent)) - 1};
}

void Minds::Declare(ColumnList& columns) {
  columns.Add("mind", memory, Rows::kAgents);
  columns.Add("mind_page", pages, Rows::kPool);
  columns.Add("woken", woken, Rows::kAgents).Range(0, 1);
  columns.Add("blackboards", boards, Rows::kFixed);
}

void Minds::Register(Registry& registry) {
  for (const auto types : {CompositeNodes(), DecoratorNodes(), BlackboardNodes(), ConditionNodes(),
                           MovementNodes(), CombatNodes()}) {
    for (const NodeType& type : types) registry.AddNodeType(type);
  }
  registry.AddPackCheck(Forest::Check);
  registry.AddPart<Forest>();
  registry.AddPart<Minds>();
  registry.AddPart<TreeTrace>();
  registry.AddEvent<WayRequest>();
  registry.AddEvent<BoardWrite>();
  registry.AddEvent<Teleport>();
}

const SystemFunction kClearMinds = SystemFunction::Of<&ClearMinds>();
const SystemFunction kThink = SystemFunction::Of<&Think>();
const SystemFunction kFindWays = SystemFunction::Of<&FindWays>();
const SystemFunction kApplySharedChanges = SystemFunction::Of<&ApplySharedChanges>();

}  // namespace phalanx
