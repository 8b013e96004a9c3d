#include "sim/script/triggers.h"

#include <algorithm>

#include "sim/agents/squad_tactics.h"
#include "sim/combat/damage.h"
#include "sim/combat/vitals.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/core/state.h"
#include "sim/economy/economy.h"
#include "sim/match/spawn.h"
#include "sim/root_motion/source_pool.h"
#include "sim/script/command.h"
#include "sim/script/scripts.h"
#include "sim/script/table_reader.h"
#include "sim/structures/structures.h"

namespace phalanx {
namespace {

void StartTrigger(State& state, Scripts& scripts, uint32_t row,
                  std::span<const ScriptValue> fields) {
  const Pack& pack = state.pack();
  const Trigger& trigger = pack.script.triggers[row];
  if (scripts.fired[row] != 0) return;
  for (const TriggerFilter& filter : pack.script.filters[trigger.filters]) {
    if (fields[filter.field].bits != filter.value) return;
  }
  scripts.fired[row] = trigger.once ? 1 : 0;
  const ScriptBlock& block = pack.script.blocks[trigger.block];
  // A pack may be older than the event's last fields.
  if (scripts.Start(pack, trigger.block, fields.first(block.parameters))) return;
  const uint32_t line = pack.script.code[block.entry].line;
  state.Get<Events<ScriptReport>>().Post({ScriptReport::Kind::kWarning, trigger.block, line,
                                          "an event is dropped, as too many runs are waiting"});
}

class BattleTriggers {
 public:
  explicit BattleTriggers(State& state)
      : state_(state),
        pack_(state.pack()),
        scripts_(state.Get<Scripts>()),
        agents_(state.Get<Agents>()),
        squads_(state.Get<Squads>().squads) {}

  void FireAll() {
    state_.Get<Events<Presence>>().ForEach([this](const Presence& presence) { Greet(presence); });
    For<Spawned>(ScriptEvent::kSpawn, [this](const Spawned& spawned) {
      for (const uint32_t row : spawned.members)
        About(ScriptEvent::kSpawn, AuthorOf(agents_, row), {});
    });
    For<Wound>(ScriptEvent::kDamage, [this](const Wound& wound) {
      About(ScriptEvent::kDamage, AuthorOf(agents_, wound.victim), wound.by,
            ScriptValue::Of(wound.damage));
    });
    For<Death>(ScriptEvent::kKill, [this](const Death& death) {
      // A hero that returns at once has a new id by now.
      Author victim = AuthorOf(agents_, death.victim.index());
      victim.id = death.victim;
      About(ScriptEvent::kKill, victim, death.killer);
    });
    For<Despawned>(ScriptEvent::kDespawn, [this](const Despawned& gone) {
      About(ScriptEvent::kDespawn, {gone.id, gone.unit, gone.squad}, {});
    });
    For<SquadRouted>(ScriptEvent::kRout, [this](const SquadRouted& rout) {
      AboutSquad(ScriptEvent::kRout, rout.squad);
    });
    For<SquadRallied>(ScriptEvent::kRally, [this](const SquadRallied& rally) {
      AboutSquad(ScriptEvent::kRally, rally.squad);
    });
    For<ActionDone>(ScriptEvent::kAction, [this](const ActionDone& done) {
      const PendingAction& action = done.action;
      Fire(state_, ScriptEvent::kAction,
           {ScriptValue::Of(ScriptType::kAction, action.action),
            ScriptValue::Of(ScriptType::kPlayer, action.slot),
            ScriptValue::Of(ScriptType::kTeam, pack_.slots[action.slot].team),
            PointValue(pack_, action.at.x.raw, action.at.y.raw), ScriptValue::Of(action.target)});
    });
    For<StructureBuilt>(ScriptEvent::kBuilt, [this](const StructureBuilt& built) {
      AboutStructure(ScriptEvent::kBuilt, built.structure, {});
    });
    For<StructureFell>(ScriptEvent::kFall, [this](const StructureFell& fall) {
      AboutStructure(ScriptEvent::kFall, fall.structure, fall.by);
    });
    For<SourceEnded>(ScriptEvent::kSourceEnd, [this](const SourceEnded& ended) {
      // Keeping a text changes the state, which rules 1 must not see.
      const ScriptValue reason =
          pack_.rules() > 1 ? scripts_.Keep(NameOf(ended.why)) : ScriptValue{};
      Fire(state_, ScriptEvent::kSourceEnd,
           {ScriptValue::Of(ScriptType::kSource, ended.def),
            ScriptValue::Of(agents_.id[ended.agent]), GroupOf(agents_.squad[ended.agent]), reason});
    });
  }

 private:
  template <class Event>
  void For(ScriptEvent event, const auto& fire) {
    if (std::ranges::count(pack_.script.triggers, event, &Trigger::event) > 0)
      state_.Get<Events<Event>>().ForEach(fire);
  }

  ScriptValue GroupOf(Ref<Squad> squad) const {
    return ScriptValue::Of(ScriptType::kGroup, scripts_.GroupOf(squad.index));
  }
  ScriptValue PlayerOf(Ref<Squad> squad) const {
    const bool known = squad.index < squads_.size();
    return ScriptValue::Of(ScriptType::kPlayer, known ? squads_[squad].slot : Ref<Slot>{});
  }
  ScriptValue TeamOf(Ref<Squad> squad) const {
    const bool known = squad.index < squads_.size();
    return {known ? int64_t{squads_[squad].team} : ScriptValue::kNone, ScriptType::kTeam};
  }

  // The events about an agent share their first fields, and each takes as many as it has.
  void About(ScriptEvent event, const Author& who, const Author& by, ScriptValue amount = {}) {
    const std::array fields = {ScriptValue::Of(who.id),
                               TeamOf(who.squad),
                               GroupOf(who.squad),
                               ScriptValue::Of(ScriptType::kUnit, who.unit),
                               PlayerOf(who.squad),
                               ScriptValue::Of(by.id),
                               TeamOf(by.squad),
                               PlayerOf(by.squad),
                               amount};
    for (uint32_t row = 0; row < pack_.script.triggers.rows(); ++row) {
      const Trigger& trigger = pack_.script.triggers[row];
      if (trigger.event != event) continue;
      StartTrigger(state_, scripts_, row,
                   std::span(fields).first(pack_.script.blocks[trigger.block].parameters));
    }
  }

  // Such an event is about the squad's first living member.
  void AboutSquad(ScriptEvent event, uint32_t squad) {
    for (const uint32_t row : squads_[squad].members()) {
      if (agents_.IsAlive(row)) return About(event, AuthorOf(agents_, row), {});
    }
  }

  void AboutStructure(ScriptEvent event, const Structure& structure, Ref<Team> by) {
    const Vec2 at = structure.bounds(pack_).centre();
    Fire(state_, event,
         {ScriptValue::Of(ScriptType::kStructure, structure.type),
          ScriptValue::Of(ScriptType::kPlayer, structure.slot),
          ScriptValue::Of(ScriptType::kTeam, pack_.slots[structure.slot].team),
          PointValue(pack_, at.x.raw, at.y.raw), ScriptValue::Of(ScriptType::kSite, structure.site),
          ScriptValue::Of(ScriptType::kTeam, by)});
  }

  void Greet(const Presence& presence) {
    ScriptValue& name = scripts_.names[presence.slot.index];
    if (!presence.name.empty()) name = scripts_.Keep(presence.name);
    Fire(state_, presence.joined ? ScriptEvent::kJoin : ScriptEvent::kLeave,
         {ScriptValue::Of(ScriptType::kPlayer, presence.slot),
          ScriptValue::Of(ScriptType::kTeam, pack_.slots[presence.slot].team), name});
  }

  State& state_;
  const Pack& pack_;
  Scripts& scripts_;
  const Agents& agents_;
  const Column<Squad>& squads_;
};

std::vector<EventShape> EventShapes() {
  using enum ScriptType;
  const std::vector<EventField> agent = {
      {"agent", kAgent}, {"team", kTeam}, {"group", kGroup}, {"unit", kUnit}, {"player", kPlayer}};
  std::vector<EventField> kill = agent;
  kill.insert(kill.end(), {{"by", kAgent}, {"by_team", kTeam}, {"by_player", kPlayer}});
  std::vector<EventField> damage = kill;
  damage.push_back({"amount", kNumber});
  const std::vector<EventField> area = {{"area", kArea}, {"team", kTeam}};
  const std::vector<EventField> player = {{"player", kPlayer}, {"team", kTeam}, {"name", kText}};
  const std::vector<EventField> built = {
      {"structure", kStructure}, {"player", kPlayer}, {"team", kTeam}, {"at", kPoint}};
  std::vector<EventField> fall = built;
  fall.insert(fall.end(), {{"site", kSite}, {"by_team", kTeam}});
  return {
      {"The battle begins", {}},
      {"Every so many seconds, as in `on timer 30`", {}},
      {"An agent appears, after the start", agent},
      {"A body leaves the world", agent},
      {"An agent is hurt", damage},
      {"An agent dies", kill},
      {"A team that had nobody in an area has someone",
       {{"area", kArea}, {"team", kTeam}, {"agent", kAgent}}},
      {"The last of a team has left an area, or died in it", area},
      {"A team begins to take an area", area},
      {"A team is thrown back before it has taken an area", area},
      {"A team has taken an area", area},
      {"A player takes a slot", player},
      {"A player leaves, or drops", player},
      {"A root-motion source ends. From rules 2, `reason` is finished, removed, replaced or died",
       {{"source", kSource}, {"agent", kAgent}, {"group", kGroup}, {"reason", kText, 2}}},
      {"A timeline starts", {{"timeline", kTimeline}}},
      {"A timeline reaches its end, or is skipped or stopped", {{"timeline", kTimeline}}},
      {"A timeline passes a signal", {{"signal", kSignal}, {"timeline", kTimeline}}},
      {"From rules 2: a squad routs; `agent` is one of its members", agent, 2},
      {"From rules 2: a routing squad rallies", agent, 2},
      {"From rules 2: a player's action is done",
       {{"action", kAction},
        {"player", kPlayer},
        {"team", kTeam},
        {"at", kPoint},
        {"agent", kAgent}},
       2},
      {"From rules 2: a structure is finished, after the start", built, 2},
      {"From rules 2: a structure falls", fall, 2}};
}

}  // namespace

const EventShape& ShapeOf(ScriptEvent event) {
  static const std::vector<EventShape> shapes = EventShapes();
  return shapes[static_cast<size_t>(event)];
}

EventShape ShapeOf(const GameTrigger& trigger) {
  EventShape shape{.doc = trigger.doc, .first_rules = 2};
  for (const Field& field : trigger.fields)
    shape.fields.push_back({field.name, ScriptTypeOf(field)});
  return shape;
}

void Fire(State& state, ScriptEvent event, std::initializer_list<ScriptValue> fields) {
  const Column<Trigger>& triggers = state.pack().script.triggers;
  for (uint32_t row = 0; row < triggers.rows(); ++row) {
    if (triggers[row].event == event && triggers[row].game_event.count == 0)
      StartTrigger(state, state.Get<Scripts>(), row, {fields.begin(), fields.size()});
  }
}

void FireTimedTriggers(State& state) {
  const uint32_t now = state.clock().now.count;
  if (now == 1) Fire(state, ScriptEvent::kStart, {});
  const Column<Trigger>& triggers = state.pack().script.triggers;
  for (uint32_t row = 0; row < triggers.rows(); ++row) {
    if (triggers[row].event == ScriptEvent::kTimer && now % triggers[row].period == 0)
      StartTrigger(state, state.Get<Scripts>(), row, {});
  }
}

void FireBattleTriggers(State& state) { BattleTriggers(state).FireAll(); }

void FireGameTriggers(State& state) {
  const Pack& pack = state.pack();
  std::vector<const uint8_t*> records;
  std::vector<uint32_t> listeners;
  std::vector<ScriptValue> values;
  for (const GameTrigger& type : state.registry().triggers()) {
    listeners.clear();
    for (uint32_t row = 0; row < pack.script.triggers.rows(); ++row) {
      if (pack.script.Read(pack.script.triggers[row].game_event) == type.name)
        listeners.push_back(row);
    }
    if (listeners.empty()) continue;
    Scripts& scripts = state.Get<Scripts>();
    const TableReader& reader = state.Get<TableReader>();
    records.clear();
    type.collect(state, records);
    for (const uint8_t* record : records) {
      values.clear();
      for (const Field& field : type.fields) {
        values.push_back(ScriptTypeOf(field) == ScriptType::kPoint
                             ? PointValue(pack, field.Read(record, 0), field.Read(record, 1))
                             : scripts.Keep(reader.ReadField(field, record)));
      }
      for (const uint32_t row : listeners) StartTrigger(state, scripts, row, values);
    }
  }
}

}  // namespace phalanx
