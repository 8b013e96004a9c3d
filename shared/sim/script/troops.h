#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "sim/agents/agents.h"
#include "sim/agents/squads.h"
#include "sim/animation/montage.h"
#include "sim/core/state.h"
#include "sim/script/scripts.h"
#include "sim/squads/group_orders.h"

namespace phalanx {

// The categories from which a script or a timeline can choose a clip.
inline constexpr std::array kDirectedCategories = {Category::kOther, Category::kAttack,
                                                   Category::kHit, Category::kAppear};

/// A team, a group, a player's squads or one agent: whoever a script or a timeline addresses.
class Troops {
 public:
  /// `who` is a script command's argument of the type kTroops.
  Troops(State& state, ScriptValue who)
      : state_(state), agents_(state.Get<Agents>()), scripts_(state.Get<Scripts>()), who_(who) {}

  /// Visits the row of each who is alive.
  void ForEach(const auto& visit) {
    if (who_.type == ScriptType::kAgent) {
      if (agents_.IsAlive(agent())) visit(agent().index());
      return;
    }
    ForEachSquad([&](const Squad& squad) {
      work_ += squad.size;
      for (const uint32_t row : squad.members()) {
        if (agents_.IsAlive(row)) visit(row);
      }
    });
  }

  // An order to an agent goes to its squad.
  void Give(const GroupOrder& order);
  void Give(const Order& order, bool queue, bool gather = false) { Give({order, queue, gather}); }
  void SetStance(SquadStance stance);
  void Split(uint32_t members);
  void Merge();
  void Push(Ref<SourceDef> source, Vec2 aim, bool away);
  // Each plays `clip` if its animation set has that as a montage; with no clip, one of the
  // request's category. Returns how many do.
  uint32_t Animate(MontageRequest request, Ref<Clip> clip = {});
  // Stops the montages that `chosen` picks, but not a fall or one that belongs to a skill.
  void StopAnimating(const std::function<bool(const Montage&, Ref<Clip>)>& chosen);

  // What the calls so far count for against a block's budget.
  int64_t steps() const { return work_ / 64; }

 private:
  AgentId agent() const { return {static_cast<uint32_t>(who_.bits)}; }
  std::vector<uint32_t> LivingSquads();
  bool Includes(const Squad& squad, uint32_t number) const;

  void ForEachSquad(const auto& visit) {
    Column<Squad>& squads = state_.Get<Squads>().squads;
    work_ += int64_t{squads.rows()} * 4;
    for (uint32_t number = 0; number < squads.rows(); ++number) {
      if (Includes(squads[number], number)) visit(squads[number]);
    }
  }

  State& state_;
  const Agents& agents_;
  const Scripts& scripts_;
  ScriptValue who_;
  int64_t work_ = 0;
};

// Puts each squad that a player has split off into its parent's group.
extern const SystemFunction kInheritGroups;

// Takes each squad that an action has raised out of the group that its number was in before.
extern const SystemFunction kForgetGroups;

}  // namespace phalanx
