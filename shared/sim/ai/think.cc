#include "sim/ai/think.h"

#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/agents/think_schedule.h"
#include "sim/ai/compiled_trees.h"
#include "sim/ai/mind.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/combat/skills.h"
#include "sim/core/registry.h"
#include "sim/core/selection.h"
#include "sim/nav/routes.h"

namespace phalanx {
namespace {

constexpr size_t kInline = sizeof(TreeMemory::Memory);
constexpr size_t kPage = sizeof(TreeMemoryPage::bytes);

// The event of an agent's needing a part of a flow field that is not built yet.
struct RouteRequest {
  uint32_t agent;
};

void HeadFor(Vec2 waypoint, const Unit& unit, const Bodies& bodies, uint32_t row,
             Intents& intents) {
  const Ray way = Split(waypoint - bodies.position[row]);
  intents.Go(row, way.direction * Min(unit.speed, way.length / unit.think));
}

// Runs a tree whose memory goes on in the pool.
[[gnu::noinline]] void RunPaged(Mind& mind, const Node& root, const Tree& tree,
                                TreeMemory& tree_memory) {
  std::array<uint8_t, kMaxTreeMemory + kPage> whole;
  std::span<TreeMemoryPage> pages = tree_memory.pages.Of(mind.row);
  const size_t count = (tree.memory - kInline + kPage - 1) / kPage;
  if (pages.size() != count) return;  // Only in a forged snapshot.
  std::memcpy(whole.data(), &tree_memory.memory[mind.row], kInline);
  for (size_t i = 0; i < count; ++i)
    std::memcpy(&whole[kInline + i * kPage], &pages[i].bytes, kPage);
  mind.memory = whole.data();
  mind.Run(root);
  std::memcpy(&tree_memory.memory[mind.row], whole.data(), kInline);
  for (size_t i = 0; i < count; ++i)
    std::memcpy(&pages[i].bytes, &whole[kInline + i * kPage], kPage);
}

// An agent thinks on every nth of its beats, and when it is woken. One who must stand for a skill
// can do nothing else, and thinks again when that is over.
void Think(const State& state, const CompiledTrees& trees, const Routes& routes, AgentRange range,
           TreeMemory& tree_memory, Squads& squads, Intents& intents, TreeTrace& trace,
           Outbox<SkillRequest> skill_requests, Outbox<Teleport> teleports,
           Outbox<BoardWrite> board_writes, Outbox<RouteRequest> ways) {
  Mind mind(state, squads, intents, skill_requests, teleports, board_writes);
  const Pack& pack = mind.pack;
  const Agents& agents = mind.agents;
  const ThinkSchedule schedule(mind.clock);
  const std::array due = schedule.DueRows();
  const Selection able(range, [&](size_t row) {
    return (due[row - range.first] | tree_memory.woken[row]) &
           static_cast<int>(agents.life[row] == Life::kAlive) &
           static_cast<int>((agents.status[row] & (status::kSteered | status::kBusy)) == 0);
  });
  for (const uint32_t row : able) {
    const Unit& unit = pack.units[agents.unit[row]];
    const auto turns_per_thought = static_cast<uint32_t>((unit.think * 10 + 0.5_fx).Whole());
    const uint32_t count = schedule.CountOf(row) + row / AgentRange::kSize;
    mind.woken = tree_memory.woken[row] != 0;
    if ((count % turns_per_thought != 0 && !mind.woken) || !unit.tree) continue;
    tree_memory.woken[row] = 0;
    mind.row = row;
    mind.unit = &unit;
    mind.squad = &mind.squads.squads[agents.squad[row]];
    mind.turn = count / turns_per_thought;
    mind.moved = false;
    mind.trace = trace.watched == row ? &trace : nullptr;
    if (mind.trace != nullptr) trace.woken = mind.woken;

    const Tree& tree = pack.trees[unit.tree];
    if (tree.memory <= kInline) {
      mind.memory = tree_memory.memory[row].data();
      mind.Run(trees.RootOf(tree));
    } else {
      RunPaged(mind, trees.RootOf(tree), tree, tree_memory);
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
void ResolveRoutes(const Pack& pack, const Terrain& terrain, const Agents& agents,
                   const Bodies& bodies, const Squads& squads, const Events<RouteRequest>& ways,
                   Routes& routes, Intents& intents) {
  ways.ForEach([&](const RouteRequest& way) {
    const Ref<Squad> squad = agents.squad[way.agent];
    const Vec2 waypoint =
        routes.Find(terrain, squad.index, bodies.position[way.agent], squads.squads[squad].goal);
    HeadFor(waypoint, pack.units[agents.unit[way.agent]], bodies, way.agent, intents);
  });
}

// What trees do to things that other trees read.
void ApplySharedChanges(const Pack& pack, const Terrain& terrain, const Agents& agents,
                        const Events<BoardWrite>& writes, const Events<Teleport>& teleports,
                        TreeMemory& tree_memory, Bodies& bodies) {
  writes.ForEach([&](const BoardWrite& write) {
    ChangeValue(&tree_memory.boards[BoardOffset(pack, *write.port, write.team)], *write.port,
                write.change, write.value);
  });
  teleports.ForEach([&](const Teleport& teleport) {
    const uint32_t row = teleport.agent;
    bodies.position[row] = terrain.NearestFree(teleport.to, pack.units[agents.unit[row]].radius);
    bodies.z[row] = terrain.GroundAt(bodies.position[row]);
  });
}

// A row keeps its pages until it next holds an agent.
void ClearTreeMemory(const Pack& pack, AgentRange range, const Agents& agents,
                     TreeMemory& tree_memory) {
  const std::span<TreeMemoryPage> old = tree_memory.pages.In(range);
  const auto first = tree_memory.pages.begin() + (old.data() - tree_memory.pages.data());
  tree_memory.pages.erase(first, first + std::ssize(old));
  for (const uint32_t row : range) {
    tree_memory.memory[row] = {};
    const Ref<Tree> tree = pack.units[agents.unit[row]].tree;
    for (size_t held = kInline; tree && held < pack.trees[tree].memory; held += kPage)
      tree_memory.pages.Stage({row});
  }
  tree_memory.pages.Commit();
}

}  // namespace

void RegisterTrees(Registry& registry) {
  for (const auto types : {CompositeNodes(), DecoratorNodes(), BlackboardNodes(), ConditionNodes(),
                           MovementNodes(), CombatNodes()}) {
    for (const NodeType& type : types) registry.AddNodeType(type);
  }
  registry.AddPackCheck(CompiledTrees::Check);
  registry.AddPart<CompiledTrees>();
  registry.AddPart<TreeMemory>();
  registry.AddPart<TreeTrace>();
  registry.AddEvent<RouteRequest>();
  registry.AddEvent<BoardWrite>();
  registry.AddEvent<Teleport>();
}

const SystemFunction kClearTreeMemory = SystemFunction::Of<&ClearTreeMemory>();
const SystemFunction kThink = SystemFunction::Of<&Think>();
const SystemFunction kResolveRoutes = SystemFunction::Of<&ResolveRoutes>();
const SystemFunction kApplySharedChanges = SystemFunction::Of<&ApplySharedChanges>();

}  // namespace phalanx
