#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <vector>

#include "math/vector.h"
#include "sim/agents/agents.h"
#include "sim/ai/think.h"
#include "sim/core/events.h"
#include "sim/core/node_type.h"

namespace phalanx {

class Commander;
class Cooldowns;
class Marcher;
class SpatialIndex;
class Terrain;
class Vision;
struct Bodies;
struct Buffs;
struct Contacts;
struct Intents;
struct Matching;
struct SkillRequest;
struct Skills;
struct SourceRequest;
struct SquadPlans;
struct SquadTactics;
struct Squads;
struct Vitals;

/// A blackboard value as 64 bits.
constexpr int64_t ToValue(AgentId id) { return id.raw + 1; }
constexpr int64_t ToValue(Vec2 v) {
  return int64_t{v.y.raw} << 32 | static_cast<uint32_t>(v.x.raw);
}

/// What a node works with: one agent's memory and ports, the world to read, and that agent's own
/// intent and place to write.
class Mind {
 public:
  Mind(const State& whole, Squads& all_squads, Intents& all_intents,
       Outbox<SkillRequest> skills_out, Outbox<Teleport> teleports_out,
       Outbox<BoardWrite> boards_out);

  const State& state;  /// For a game's own columns.
  const Pack& pack;
  const Terrain& terrain;
  const SpatialIndex& index;
  const Agents& agents;
  const Bodies& bodies;
  const Vitals& vitals;
  const Skills& skills;
  const Cooldowns& cooldowns;
  const Buffs& buffs;
  const Contacts& contacts;
  const Clock clock;  /// The tick that is being made.
  Squads& squads;
  Intents& intents;
  const Outbox<SkillRequest> skill_requests;
  const Outbox<Teleport> teleports;

  // Rules 1 has none of these.
  const Marcher* marcher = nullptr;
  const SquadPlans* plans = nullptr;
  const SquadTactics* tactics = nullptr;
  const Vision* vision = nullptr;
  std::optional<Outbox<SourceRequest>> source_requests;
  Matching* matching = nullptr;
  Commander* commander = nullptr;  // Only in a commander's tree.

  // The agent that is thinking.
  uint32_t row = 0;  /// That of the agent that is thinking.
  const Unit* unit = nullptr;
  const Squad* squad = nullptr;
  uint32_t turn = 0;  // Counts its regular thoughts, from a different start for each block.
  bool woken = false;
  bool moved = false;  // A node has set its intent. If none does, it stands.
  uint8_t* memory = nullptr;
  TreeTrace* trace = nullptr;

  Status Run(const Node& node) {
    if (trace != nullptr) [[unlikely]] {
      return RunTraced(node);
    }
    return Finish(node, node.run(*this, node));
  }

  void Halt(const Node& node) const { Zero(node.state, node.state_end); }

  // Halts all of a node's children but one.
  void HaltOthers(const Node& parent, const Node& child) const {
    Zero(parent.first_child()->state, child.state);
    Zero(child.state_end, parent.state_end);
  }

  /// A node's own bytes in this agent's memory, from its `state` or its `kept`.
  template <class T>
  T Load(uint32_t offset) const {
    T value;
    std::memcpy(&value, memory + offset, sizeof value);
    return value;
  }
  template <class T>
  void Store(uint32_t offset, T value) const {
    std::memcpy(memory + offset, &value, sizeof value);
  }

  /// A port's value: as its 64 bits, or as one type.
  int64_t Read(const TreePort& port) const {
    return port.scope == PortScope::kConstant ? port.constant : ReadVariable(port);
  }
  int32_t Int(const TreePort& port) const { return static_cast<int32_t>(Read(port)); }
  Fixed Number(const TreePort& port) const { return {Int(port)}; }
  Vec2 Vector(const TreePort& port) const { return std::bit_cast<Vec2>(Read(port)); }
  AgentId Agent(const TreePort& port) const {
    return {(port.scope == PortScope::kAgent ? Load<uint32_t>(port.offset)
                                             : static_cast<uint32_t>(Read(port))) -
            1};
  }

  // The bytes of a variable, in whichever scope.
  const uint8_t* BytesOf(const TreePort& port) const;

  /// A change to a team's or the global blackboard shows on the next tick.
  void Change(const TreePort& port, BoardChange change, int64_t value) const;
  void Write(const TreePort& port, int64_t value) const { Change(port, BoardChange::kSet, value); }

  // Whether a period, in seconds, has come round for this agent.
  bool Every(Fixed seconds) const {
    return turn % static_cast<uint32_t>(
                      std::max(1, (seconds.raw + unit->think.raw / 2) / unit->think.raw)) ==
           0;
  }

 private:
  Status Finish(const Node& node, Status status) const {
    if (status != Status::kRunning) Halt(node);
    return status;
  }
  void Zero(uint32_t from, uint32_t to) const {
    // Mostly none or one or two bytes, for which a call to memset costs more than it saves.
    volatile uint8_t* bytes = memory;
    for (uint32_t at = from; at < to; ++at) bytes[at] = 0;
  }
  Status RunTraced(const Node& node);
  int64_t ReadVariable(const TreePort& port) const;

  const TreeMemory& tree_memory_;
  const Outbox<BoardWrite> board_writes_;
};

// The value at `bytes`, widened.
int64_t LoadValue(const uint8_t* bytes, ValueType type);

// Changes the variable at `bytes`. A full list takes no more, and an empty one gives up nothing.
void ChangeValue(uint8_t* bytes, const TreePort& port, BoardChange change, int64_t value);

}  // namespace phalanx
