#include "sim/core/pack_check.h"

#include <algorithm>

#include "sim/content/army_layout.h"
#include "sim/core/extensions.h"
#include "sim/core/registry.h"
#include "state/snapshot.h"

namespace phalanx {
namespace {

constexpr size_t kMostFlaws = 100;

void CheckLimit(PackCheck& check, std::string_view table, uint64_t count, uint64_t limit,
                std::string_view noun) {
  if (count <= limit) return;
  check.flaws.push_back({std::string(table), 0, "",
                         "there are " + std::to_string(count) + " " + std::string(noun) +
                             ", and the limit is " + std::to_string(limit)});
}

void CheckMap(PackCheck& check) {
  const Pack& pack = check.pack;
  const MapGrid& map = pack.map[0];
  const auto require = [&](bool holds, const char* cause) {
    if (!holds) check.flaws.push_back({"map", 0, "", cause});
  };
  require(int64_t{map.cell_size.raw} * std::max(map.columns, map.rows) <= kMaxMapSize.raw,
          "the map is past the limit of 8192 m a side");
  const uint32_t cells = map.columns * map.rows;
  require(pack.walls.empty() || pack.walls.rows() == cells,
          "the walls do not match the map's size");
  require(pack.heights.empty() || pack.heights.rows() == cells,
          "the heights do not match the map's size");
  require(pack.ground.empty() || pack.ground.rows() == cells,
          "the ground does not match the map's size");
  require(
      std::ranges::all_of(pack.ground, [&](uint8_t kind) { return kind <= pack.terrain.size(); }),
      "the ground is of a kind that the terrain table lacks");
  require(pack.rules() > 1 || pack.ground.empty(), "painted ground needs `rules = 2`");
  require(pack.walls.empty() || std::count(pack.walls.begin(), pack.walls.end(), 0) > 0,
          "the map has no free ground");
}

void CheckPlaces(PackCheck& check) {
  const Pack& pack = check.pack;
  const MapGrid& map = pack.map[0];
  const Vec2 size = map.size();
  const std::string outside = "is outside the map, which is " + std::to_string(size.x.Whole()) +
                              " by " + std::to_string(size.y.Whole()) + " m";
  for (const Slot& slot : pack.slots)
    check.Require(map.Holds(slot.at), pack.slots, slot, "at", outside);
  for (const Gate& gate : pack.gates) {
    check.Require(map.Holds(gate.to), pack.gates, gate, "to", outside);
    check.Require(gate.from.x < gate.to.x && gate.from.y < gate.to.y, pack.gates, gate, "to",
                  "must be north-east of `from`");
  }
  uint64_t squads = pack.slots.size();
  for (const Army& army : pack.armies) {
    check.Require(map.Holds(army.at), pack.armies, army, "at", outside);
    check.Require(map.Holds(army.target), pack.armies, army, "target", outside);
    check.Require(army.slot && pack.slots[army.slot].team == army.team, pack.armies, army, "slot",
                  "must be a slot of the army's own team");
    check.Require(army.order != OrderKind::kMove || army.has_target, pack.armies, army, "order",
                  "is move, which needs a `target`");
    const ArmyLayout layout(pack, army);
    check.Require(layout.FitsWithin(kMaxMapSize), pack.armies, army, "columns",
                  "and `spacing` make the army more than 8192 m across");
    squads += layout.squads();
  }
  CheckLimit(check, Army::kTable, squads, kMaxSquads, "squads");
}

}  // namespace

std::vector<Flaw> CheckPack(const Pack& pack, const Registry& registry) {
  const ColumnList tables = TablesOf(pack);
  const Registry resolved = registry.ForRules(pack.rules());
  PackCheck check{pack, resolved, Validate(tables, nullptr, kMostFlaws)};
  CheckMap(check);
  CheckLimit(check, Army::kTable, pack.AgentCapacity(), kMaxAgents, "agents");
  CheckLimit(check, Team::kTable, pack.teams.size(), kMaxTeams, "teams");
  CheckLimit(check, Slot::kTable, pack.slots.size(), MaxSlots(pack.rules()), "slots");
  CheckLimit(check, TerrainType::kTable, pack.terrain.size(), TerrainType::kMost,
             "kinds of ground");
  CheckLimit(check, Gate::kTable, pack.gates.size(), kMaxGates, "gates");
  for (const ColumnView& table : tables) {
    if (table.Find("name") != nullptr) CheckLimit(check, table.name, table.rows(), 65535, "rows");
  }
  if (!check.flaws.empty()) return check.flaws;

  CheckPlaces(check);
  for (const PackCheckType& type : resolved.pack_checks()) type.run(check);
  return check.flaws;
}

Failure LoadPackTables(std::span<const uint8_t> bytes, const Registry& registry, Pack& pack) {
  ColumnList tables = AllTablesOf(pack);
  Failure failure = LoadColumns(bytes, kPackFormat, tables);
  if (!failure || pack.extensions.empty()) return failure;
  // A game's tables come after its name, which says more than that one of them is unknown.
  Failure stamp = CheckStamp(pack, registry);
  return stamp ? stamp : failure;
}

Failure LoadPack(std::span<const uint8_t> bytes, const Registry& registry, Pack& pack) {
  pack = {};
  pack.game_tables = registry.tables();
  if (Failure failure = LoadPackTables(bytes, registry, pack)) return failure;
  if (Failure failure = CheckStamp(pack, registry)) return failure;
  // Only the tables and fields of the pack's own rules are checked, so it must have no others.
  if (pack.rules() < registry.latest_rules()) {
    ColumnList own = TablesOf(pack);
    if (Failure failure = LoadColumns(bytes, kPackFormat, own))
      return "under rules " + std::to_string(pack.rules()) + ", " + *failure;
  }
  const std::vector<Flaw> flaws = CheckPack(pack, registry);
  if (flaws.empty()) return std::nullopt;
  return "the pack is not valid: " + flaws[0].ToString();
}

}  // namespace phalanx
