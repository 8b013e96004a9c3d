#include "sim/content/pack.h"

#include "state/snapshot.h"

namespace phalanx {

uint64_t Pack::AgentsAtStart() const {
  uint64_t agents = 0;
  for (const Army& army : armies) agents += army.count;
  for (const Slot& slot : slots) agents += slot.hero ? 1 : 0;
  return agents;
}

Text Pack::AddText(std::string_view words) {
  if (words.empty()) return {};
  const Text span{text.rows(), static_cast<uint32_t>(words.size())};
  text.insert(text.end(), words.begin(), words.end());
  return span;
}

ColumnList AllTablesOf(const Pack& pack) {
  Pack& p = const_cast<Pack&>(pack);
  ColumnList list;
  // Every table says which file of a build holds it, and whether streamed clients may have it.
  struct Placement {
    std::string_view pack_file;
    Audience audience;
    RulesRange rules;
  };
  constexpr Placement kSecret{kPackFiles[0], Audience::kNobody};
  constexpr Placement kScenario{kPackFiles[0], Audience::kSeen};
  constexpr Placement kTables{kPackFiles[1], Audience::kSeen};
  constexpr Placement kAnimation{kPackFiles[2], Audience::kSeen};
  constexpr Placement kMap{kPackFiles[3], Audience::kSeen};
  const auto add_named = [&list](Placement placement, std::string_view name,
                                 auto& table) -> ColumnView& {
    ColumnView& view = list.AddTable(name, table);
    view.pack_file = placement.pack_file;
    view.audience = placement.audience;
    view.rules = placement.rules;
    return view;
  };
  const auto add = [&]<class... Row>(Placement placement, Column<Row>&... tables) {
    (add_named(placement, Row::kTable, tables), ...);
  };

  add_named(kScenario, "text", p.text);
  add_named(kScenario, "settings", p.settings).kind = Rows::kFixed;
  add(kScenario, p.extensions, p.teams, p.slots);
  add(kSecret, p.armies);
  add_named(kMap, "map", p.map).kind = Rows::kFixed;
  add_named(kMap, "walls", p.walls).Range(0, 1);
  add_named(kMap, "heights", p.heights).Range(0_fx, kMaxHeight / 2);
  add(kScenario, p.gates, p.areas);

  ScriptTables& s = p.script;
  add(kSecret, s.file, s.text, s.code, s.blocks, s.variables, s.imports, s.lua, s.filters,
      s.triggers, s.groups);
  TimelineTables& t = p.timelines;
  add(kScenario, t.all, t.camera);
  add(kSecret, t.animation, t.movement);
  add(kScenario, t.effect, t.weather, t.subtitle, t.fade);
  add(kSecret, t.signal);
  add(kScenario, t.cue);
  add(kSecret, t.signals);

  add(kTables, p.units, p.skills, p.effects, p.projectiles, p.buffs, p.counters, p.trees,
      p.tree_nodes, p.tree_ports);
  add_named(kTables, "boards", p.boards).kind = Rows::kFixed;
  add(kAnimation, p.animations, p.animation_slots, p.clips, p.notifies, p.windows, p.matchers,
      p.database_uses, p.databases, p.pose_clips, p.schemas, p.pose_channels, p.pose_groups,
      p.feature_scales, p.pose_runs, p.pose_roots, p.pose_bones, p.bone_names, p.pose_features,
      p.tree_poses);
  add(kTables, p.sources, p.legs, p.curve_keys);
  add(kAnimation, p.path_keys);
  add({kAnimation.pack_file, kAnimation.audience, SinceRules(2)}, p.turn_keys, p.clip_curves,
      p.clip_poses);
  add_named({kMap.pack_file, kMap.audience, SinceRules(2)}, "ground", p.ground);
  add({kTables.pack_file, kTables.audience, SinceRules(2)}, p.terrain, p.structures, p.resources,
      p.prices, p.actions);
  add({kSecret.pack_file, kSecret.audience, SinceRules(2)}, p.sites, p.plain.all, p.plain.columns,
      p.plain.cells);
  add({kScenario.pack_file, kScenario.audience, SinceRules(2)}, t.actor, t.hidden_teams,
      t.hidden_panels);
  add({kSecret.pack_file, kSecret.audience, SinceRules(2)}, t.hidden_groups);
  // A game's tables may have secret fields, and only the scenario's file is censored.
  for (const GameTable& table : p.game_tables) {
    ColumnView& view = table.AddTo(list);
    view.pack_file = kScenario.pack_file;
    view.audience = table.audience();
  }
  return list;
}

ColumnList TablesOf(const Pack& pack) {
  ColumnList list = AllTablesOf(pack);
  list.KeepForRules(pack.rules());
  return list;
}

std::vector<uint8_t> SavePack(const Pack& pack) { return SaveColumns(TablesOf(pack), kPackFormat); }

}  // namespace phalanx
