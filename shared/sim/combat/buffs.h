#pragma once

#include <cstdint>

#include "sim/agents/agents.h"
#include "sim/content/pack.h"
#include "sim/core/pool.h"
#include "sim/core/setup.h"

namespace phalanx {

class Registry;

/// A buff on an agent.
struct Buff {
  uint32_t agent = 0;
  Author by;
  AgentId host;  // Whom its bearer is attached to.
  Tick began;
  Tick ends;  /// When it runs out.
  Ref<BuffDef> def;
  Ref<Unit> was;        // The unit to turn back into.
  uint16_t stacks = 1;  /// From 1.
  bool lent = false;    // This is the host's half of an attachment, and gives only attributes.
  bool added = false;   // Set only during the tick that adds the buff.

  void Describe(auto& f) const {
    f("agent", agent);
    f("by", by);
    f("host", host);
    f("began", began);
    f("ends", ends);
    f("def", def).Required();
    f("was", was);
    f("stacks", stacks).Range(1, 20);
    f("lent", lent);
    f("added", added).Range(0, 0);
  }
};

/// Event: a request for a buff, no later than Step::kAnimation. It takes effect at the tick's end.
struct BuffRequest {
  uint32_t agent;
  Ref<BuffDef> def;
  Author by;
  AgentId host;
  bool lasting = false;  // It never runs out, whatever its duration.
};

/// Every buff of the battle.
struct Buffs {
  Pool<Buff> pool;

  // An attribute with the agent's buffs; without them if it has died.
  Fixed PointsOf(const Pack& pack, const Agents& agents, const Author& who,
                 Attribute attribute) const {
    const Fixed own = pack.units[who.unit].attributes[attribute];
    const bool buffed =
        agents.IsAlive(who.id) && (agents.status[who.id.index()] & status::kBuffed) != 0;
    return buffed ? Clamp(own + BonusOf(pack, who.id.index(), attribute), -100_fx, 10000_fx) : own;
  }
  Fixed BonusOf(const Pack& pack, uint32_t agent, Attribute attribute) const;

  /// The agent's own buff of that name, or null.
  const Buff* Find(uint32_t agent, Ref<BuffDef> def) const;

  // Whether an agent is either half of an attachment.
  bool IsAttached(uint32_t agent) const;

  void Declare(ColumnList& columns);
  static void Register(Registry& registry);
};

extern const SystemFunction kTickBuffs;
extern const SystemFunction kSuspendMatching;
extern const SystemFunction kFollowHosts;
extern const SystemFunction kBreakAttachments;
extern const SystemFunction kUpdateBuffs;

}  // namespace phalanx
