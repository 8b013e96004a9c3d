#include "sim/script/areas.h"

#include <array>

#include "sim/agents/agents.h"
#include "sim/core/state.h"
#include "sim/script/triggers.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx {
namespace {

constexpr Fixed kAreaPeriod = 0.2_fx;

struct Occupants {
  std::array<uint32_t, kMaxTeams> count{};
  std::array<AgentId, kMaxTeams> lowest{};
  uint32_t total = 0;
};

Occupants OccupantsOf(const State& state, const ScriptArea& area) {
  const Agents& agents = state.Get<Agents>();
  Occupants occupants;
  state.Get<SpatialIndex>().ForEachWithin(area.at, area.radius, [&](const Neighbour& one) {
    if (!agents.IsAlive(one.row)) return;
    if (area.heroes_only && (agents.status[one.row] & status::kHero) == 0) return;
    ++occupants.count[one.team];
    ++occupants.total;
    occupants.lowest[one.team] = std::min(occupants.lowest[one.team], agents.id[one.row]);
  });
  return occupants;
}

void Contest(State& state, Clock clock, uint32_t row, Ref<Team> strongest) {
  AreaStatus& area = state.Get<Areas>().status[row];
  const auto fire = [&](ScriptEvent event, Ref<Team> team) {
    Fire(state, event, {{row, ScriptType::kArea}, ScriptValue::Of(ScriptType::kTeam, team)});
  };
  const Ref<Team> taker = strongest == area.owner ? Ref<Team>{} : strongest;
  if (taker != area.taker) {
    if (area.taker) fire(ScriptEvent::kCaptureStop, area.taker);
    if (taker) fire(ScriptEvent::kCaptureStart, taker);
    area.taker = taker;
    area.taken = taker ? clock.After(state.pack().areas[row].capture) : Tick::Never();
  } else if (taker && clock.now >= area.taken) {
    area = {.owner = taker, .present = area.present};
    fire(ScriptEvent::kCapture, taker);
  }
}

}  // namespace

Areas::Areas(const Setup& setup) {
  for (const ScriptArea& area : setup.pack.areas) status.push_back({.owner = area.owner});
}

void Areas::Declare(ColumnList& columns) { columns.Add("area_status", status, Rows::kFixed); }

void WatchAreas(State& state) {
  const Pack& pack = state.pack();
  const Clock clock = state.clock();
  for (uint32_t row = 0; row < pack.areas.rows(); ++row) {
    if (!clock.Every(kAreaPeriod, row)) continue;
    const Occupants occupants = OccupantsOf(state, pack.areas[row]);
    uint32_t& present = state.Get<Areas>().status[row].present;
    Ref<Team> strongest;
    for (uint32_t team = 0; team < pack.teams.rows(); ++team) {
      if (occupants.count[team] * 2 > occupants.total) strongest = Ref<Team>::At(team);
      const bool inside = occupants.count[team] > 0;
      if (inside == ((present >> team & 1) != 0)) continue;
      present ^= 1U << team;
      const ScriptValue area{row, ScriptType::kArea};
      const ScriptValue who{team, ScriptType::kTeam};
      if (inside) {
        Fire(state, ScriptEvent::kEnter, {area, who, ScriptValue::Of(occupants.lowest[team])});
      } else {
        Fire(state, ScriptEvent::kExit, {area, who});
      }
    }
    if (pack.areas[row].capture != 0_fx) Contest(state, clock, row, strongest);
  }
}

}  // namespace phalanx
