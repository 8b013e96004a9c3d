#include "sim/pack/pack.h"

#include "sim/pack/extensions.h"
#include "state/snapshot.h"
#include "state/validate.h"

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

ColumnList TablesOf(const Pack& pack) {
  Pack& p = const_cast<Pack&>(pack);
  ColumnList list;
  const auto add = [&list]<class Row>(Column<Row>& table) { list.AddTable(Row::kTable, table); };
  list.AddTable("text", p.text);
  list.AddTable("settings", p.settings).kind = Rows::kFixed;
  add(p.extensions);
  add(p.teams);
  add(p.slots);
  add(p.armies);
  list.AddTable("map", p.map).kind = Rows::kFixed;
  list.AddTable("walls", p.walls).Range(0, 1);
  list.AddTable("heights", p.heights).Range(0_fx, kMaxHeight / 2);
  add(p.gates);
  add(p.areas);
  const auto add_all = [&add](auto&... tables) { (add(tables), ...); };
  ScriptTables& s = p.script;
  add_all(s.file, s.text, s.code, s.blocks, s.variables, s.imports, s.lua, s.filters, s.triggers,
          s.groups);
  TimelineTables& t = p.timelines;
  add_all(t.all, t.camera, t.animation, t.movement, t.effect, t.weather, t.subtitle, t.fade,
          t.signal, t.cue, t.signals);
  add(p.units);
  add(p.skills);
  add(p.effects);
  add(p.projectiles);
  add(p.buffs);
  add(p.counters);
  add(p.trees);
  add(p.tree_nodes);
  add(p.tree_ports);
  list.AddTable("boards", p.boards).kind = Rows::kFixed;
  add(p.animations);
  add(p.animation_slots);
  add(p.clips);
  add(p.notifies);
  add(p.windows);
  add(p.matchers);
  add(p.database_uses);
  add(p.databases);
  add(p.pose_clips);
  add(p.schemas);
  add(p.pose_channels);
  add(p.pose_groups);
  add(p.feature_scales);
  add(p.pose_runs);
  add(p.pose_roots);
  add(p.pose_bones);
  add(p.bone_names);
  add(p.pose_features);
  add(p.tree_poses);
  add(p.sources);
  add(p.legs);
  add(p.curve_keys);
  add(p.path_keys);
  return list;
}

std::vector<uint8_t> SavePack(const Pack& pack) { return SaveColumns(TablesOf(pack), kPackFormat); }

Failure LoadPack(std::span<const uint8_t> bytes, const Registry& registry, Pack& pack) {
  pack = {};
  ColumnList tables = TablesOf(pack);
  if (Failure failure = LoadColumns(bytes, kPackFormat, tables)) return failure;
  if (Failure failure = CheckStamp(pack, registry)) return failure;
  const std::vector<Flaw> flaws = CheckPack(pack, registry);
  if (flaws.empty()) return std::nullopt;
  return "the pack is not valid: " + flaws[0].ToString();
}

}  // namespace phalanx
