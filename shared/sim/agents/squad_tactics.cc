#include "sim/agents/squad_tactics.h"

#include "sim/content/pack.h"
#include "sim/core/state.h"

namespace phalanx {

SquadTactics::SquadTactics(const Setup& setup)
    : teams(setup.pack.teams.size()), player_orders(setup.pack.slots.size()) {}

void SquadTactics::Declare(ColumnList& columns) {
  columns.Add("squad_conditions", squads, Rows::kAny, Audience::kNobody, SinceRules(2));
  columns.Add("team_morale", teams, Rows::kFixed, Audience::kNobody, SinceRules(2));
  columns.Add("player_orders", player_orders, Rows::kFixed, Audience::kNobody, SinceRules(2))
      .Range(0, 1);
}

Failure SquadTactics::Check(const State& state) const {
  if (squads.size() != state.Get<Squads>().squads.size())
    return "the squads' conditions do not match the squads";
  return std::nullopt;
}

}  // namespace phalanx
