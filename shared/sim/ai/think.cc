#include "sim/ai/think.h"

#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/agents/think_schedule.h"
#include "sim/ai/compiled_trees.h"
#include "sim/ai/mind.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/ai/nodes/scripts.h"
#include "sim/ai/run_trees.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/combat/cooldowns.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/core/registry.h"
#include "sim/core/selection.h"
#include "sim/nav/terrain.h"
#include "sim/root_motion/source_pool.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/marcher.h"
#include "sim/vision/vision.h"
#include "state/wide.h"

namespace phalanx {
namespace {

constexpr size_t kPage = sizeof(TreeMemoryPage::bytes);

void Think(const State& state, const Vision& vision, const SquadTactics& tactics,
           const Terrain& terrain, const SpatialIndex& index, const Agents& agents,
           const Bodies& bodies, const Contacts& contacts, Clock clock, AgentRange range,
           TreeMemory& tree_memory, Squads& squads, SquadPlans& plans, Intents& intents,
           TreeTrace& trace, Outbox<SkillRequest> skill_requests, Outbox<Teleport> teleports,
           Outbox<BoardWrite> board_writes, Outbox<DetourRequest> detours,
           Outbox<SourceRequest> source_requests, Matching& matching) {
  const Marcher marcher({terrain, index, agents, bodies, contacts, tactics,
                         state.pack().settings[0].tactics.tired_speed, clock, squads, plans,
                         intents, detours});
  Mind mind(state, squads, intents, skill_requests, teleports, board_writes);
  mind.marcher = &marcher;
  mind.plans = &plans;
  mind.tactics = &tactics;
  mind.vision = &vision;
  mind.source_requests = source_requests;
  mind.matching = &matching;
  RunTrees(mind, range, tree_memory, trace, [] {});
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
    std::fill_n(tree_memory.RowOf(row), tree_memory.row_bytes(), 0);
    const Ref<Tree> tree = pack.units[agents.unit[row]].tree;
    for (size_t held = tree_memory.row_bytes(); tree && held < pack.trees[tree].memory;
         held += kPage)
      tree_memory.pages.Stage({row});
  }
  tree_memory.pages.Commit();
}

Selection FindThinkers(const Mind& mind, const ThinkSchedule& schedule, AgentRange range,
                       const TreeMemory& tree_memory) {
  const Agents& agents = mind.agents;
  ThinkSchedule::Rows due{};
  ForEachUnitRun(agents, range, [&](AgentRange run, Ref<Unit> unit) {
    const uint32_t turns_per_thought = TurnsPerThought(mind.pack.units[unit]);
    schedule.ForEachDueBlock(run, [&](AgentRange block) {
      if (schedule.CountOf(block.first) % turns_per_thought != 0) return;
      std::fill_n(&due[block.first - range.first], block.last - block.first, 1);
    });
  });
  return {range, [&](size_t row) {
            return static_cast<uint8_t>(
                (due[row - range.first] | tree_memory.woken[row]) &
                static_cast<int>(agents.life[row] == Life::kAlive) &
                static_cast<int>((agents.status[row] & (status::kSteered | status::kBusy)) == 0));
          }};
}

}  // namespace

Selection SelectThinkers(const Mind& mind, const ThinkSchedule& schedule, AgentRange range,
                         const TreeMemory& tree_memory) {
  return kWidest<&FindThinkers>(mind, schedule, range, tree_memory);
}

void PrefetchThinker(const Mind& mind, const TreeMemory& tree_memory, uint32_t row) {
  Prefetch(*tree_memory.RowOf(row), mind.bodies.position[row], mind.intents.velocity[row],
           mind.skills.cast[row]);
  Prefetch(mind.bodies.z[row], mind.bodies.velocity[row], mind.intents.yaw[row],
           mind.intents.stance[row], mind.agents.id[row], mind.agents.squad[row],
           mind.agents.unit[row], mind.vitals.resource[row], mind.squads.place[row],
           mind.contacts.of_agent[row]);
  mind.cooldowns.PrefetchRow(row);
  if (mind.plans != nullptr) Prefetch(mind.plans->members[row]);
}

void PrefetchTarget(const Mind& mind, const TreeMemory& tree_memory, uint32_t row) {
  if (const AgentId target = tree_memory.TargetOf(row)) {
    return PrefetchAgent(mind.agents, mind.bodies, target);
  }
  // With no target it will march, and may look at the ground and at those beside it.
  mind.terrain.PrefetchClearance(mind.bodies.position[row]);
  const Contact& contact = mind.contacts.of_agent[row];
  if ((contact.block_x | contact.block_y) != 0 ||
      mind.squads.squads[mind.agents.squad[row]].fighting)
    mind.index.PrefetchAround(mind.bodies.position[row]);
}

void RunPagedTree(Mind& mind, const Node& root, const Tree& tree, TreeMemory& tree_memory) {
  std::array<uint8_t, kMaxTreeMemory + kPage> whole;
  std::span<TreeMemoryPage> pages = tree_memory.pages.Of(mind.row);
  const size_t in_row = tree_memory.row_bytes();
  const size_t count = (tree.memory - in_row + kPage - 1) / kPage;
  if (pages.size() != count) return;  // Only in a forged snapshot.
  std::memcpy(whole.data(), tree_memory.RowOf(mind.row), in_row);
  for (size_t i = 0; i < count; ++i)
    std::memcpy(&whole[in_row + i * kPage], &pages[i].bytes, kPage);
  mind.memory = whole.data();
  mind.Run(root);
  std::memcpy(tree_memory.RowOf(mind.row), whole.data(), in_row);
  for (size_t i = 0; i < count; ++i)
    std::memcpy(&pages[i].bytes, &whole[in_row + i * kPage], kPage);
}

void RegisterTrees(Registry& registry) {
  for (const auto types :
       {CompositeNodes(), DecoratorNodes(), BlackboardNodes(), ConditionNodes(), MovementNodes(),
        CombatNodes(), TacticsNodes(), RootMotionNodes(), ScriptNodes()}) {
    for (const NodeType& type : types) registry.AddNodeType(type);
  }
  registry.AddPackCheck(CompiledTrees::Check);
  registry.AddPackCheck(CheckScriptNodes, SinceRules(2));
  registry.AddPart<CompiledTrees>();
  registry.AddPart<TreeMemory>();
  registry.AddPart<TreeTrace>();
  registry.AddEvent<BoardWrite>();
  registry.AddEvent<Teleport>();
}

const SystemFunction kClearTreeMemory = SystemFunction::Of<&ClearTreeMemory>();
const SystemFunction kThink = SystemFunction::Of<&Think>();
const SystemFunction kApplySharedChanges = SystemFunction::Of<&ApplySharedChanges>();

}  // namespace phalanx
