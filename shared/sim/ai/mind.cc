#include "sim/ai/mind.h"

#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/ai/compiled_trees.h"
#include "sim/combat/buffs.h"
#include "sim/combat/cooldowns.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/core/state.h"
#include "sim/crowd/contacts.h"
#include "sim/nav/terrain.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx {

Mind::Mind(const State& whole, Squads& all_squads, Intents& all_intents,
           Outbox<SkillRequest> skills_out, Outbox<Teleport> teleports_out,
           Outbox<BoardWrite> boards_out)
    : state(whole),
      pack(whole.pack()),
      terrain(whole.Get<Terrain>()),
      index(whole.Get<SpatialIndex>()),
      agents(whole.Get<Agents>()),
      bodies(whole.Get<Bodies>()),
      vitals(whole.Get<Vitals>()),
      skills(whole.Get<Skills>()),
      cooldowns(whole.Get<Cooldowns>()),
      buffs(whole.Get<Buffs>()),
      contacts(whole.Get<Contacts>()),
      clock(whole.clock()),
      squads(all_squads),
      intents(all_intents),
      skill_requests(skills_out),
      teleports(teleports_out),
      tree_memory_(whole.Get<TreeMemory>()),
      board_writes_(boards_out) {}

Status Mind::RunTraced(const Node& node) {
  const size_t entry = trace->steps.size();
  trace->steps.push_back(
      {state.Get<CompiledTrees>().RowOf(node), trace->depth++, Status::kRunning});
  const Status status = Finish(node, node.run(*this, node));
  --trace->depth;
  trace->steps[entry].status = status;
  return status;
}

const uint8_t* Mind::BytesOf(const TreePort& port) const {
  return port.scope == PortScope::kAgent
             ? memory + port.offset
             : &tree_memory_.boards[BoardOffset(pack, port, agents.team[row])];
}

int64_t Mind::ReadVariable(const TreePort& port) const {
  return port.scope == PortScope::kSelf ? ToValue(agents.id[row])
                                        : LoadValue(BytesOf(port), port.type);
}

void Mind::Change(const TreePort& port, BoardChange change, int64_t value) const {
  if (port.scope == PortScope::kAgent) {
    ChangeValue(memory + port.offset, port, change, value);
  } else if (port.scope == PortScope::kTeam || port.scope == PortScope::kGlobal) {
    board_writes_.Post({&port, value, agents.team[row], change});
  }
}

int64_t LoadValue(const uint8_t* bytes, ValueType type) {
  const auto load = [bytes]<class T>(T value) {
    std::memcpy(&value, bytes, sizeof value);
    return int64_t{value};
  };
  switch (type) {
    case ValueType::kBool:
      return *bytes != 0 ? 1 : 0;
    case ValueType::kString:
      return load(uint16_t{});
    case ValueType::kAgent:
      return load(uint32_t{});
    case ValueType::kInt:
    case ValueType::kNumber:
      return load(int32_t{});
    default:
      return load(int64_t{});
  }
}

void ChangeValue(uint8_t* bytes, const TreePort& port, BoardChange change, int64_t value) {
  const size_t size = SizeOf(port.type);
  const size_t length = std::min(*bytes, port.capacity);
  switch (change) {
    case BoardChange::kAdd:
      // Unsigned, so that a sum that is too large wraps round.
      value = static_cast<int64_t>(static_cast<uint64_t>(value) +
                                   static_cast<uint64_t>(LoadValue(bytes, port.type)));
      [[fallthrough]];
    case BoardChange::kSet:
      if (size == sizeof(uint32_t)) {
        std::memcpy(bytes, &value, sizeof(uint32_t));  // A constant size needs no call.
      } else {
        std::memcpy(bytes, &value, size);
      }
      break;
    case BoardChange::kPush:
      if (length == port.capacity) break;
      std::memcpy(bytes + 1 + length * size, &value, size);
      ++*bytes;
      break;
    case BoardChange::kPop:
      if (length == 0) break;
      std::memmove(bytes + 1, bytes + 1 + size, (length - 1) * size);
      std::memset(bytes + 1 + (length - 1) * size, 0, size);
      --*bytes;
      break;
    case BoardChange::kClear:
      std::memset(bytes, 0, SizeOf(port.type, port.capacity));
      break;
  }
}

}  // namespace phalanx
