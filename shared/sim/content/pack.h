#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "math/tick.h"
#include "sim/content/action.h"
#include "sim/content/clip.h"
#include "sim/content/game_table.h"
#include "sim/content/plain_table.h"
#include "sim/content/root_motion.h"
#include "sim/content/scenario.h"
#include "sim/content/skill.h"
#include "sim/content/timeline.h"
#include "sim/content/unit.h"
#include "state/column.h"
#include "state/failure.h"

namespace phalanx {

class ColumnList;

/// Everything that a battle starts from, as flat tables that refer to each other by row.
struct Pack {
  Column<uint8_t> text;

  Column<Settings> settings{Settings{}};  // One row.
  Column<NeededExtension> extensions;
  Column<Team> teams;  /// With the fields that content sets, as for the four below.
  Column<Slot> slots;  /// Player slots.
  Column<Army> armies;

  Column<MapGrid> map{MapGrid{}};  // One row.
  Column<uint8_t> walls;           // 0 or 1 for each cell, or none on open ground.
  Column<Fixed> heights;           // At each cell's centre, or none on level ground.
  Column<uint8_t> ground;  // For each cell 0, or 1 + a row of `terrain`; or none on plain ground.
  Column<TerrainType> terrain;
  Column<Gate> gates;
  Column<Site> sites;
  Column<ScriptArea> areas;

  ScriptTables script;
  TimelineTables timelines;

  Column<Unit> units;    /// Kinds of agent.
  Column<Skill> skills;  /// What units can do.
  Column<Effect> effects;
  Column<ProjectileDef> projectiles;
  Column<BuffDef> buffs;  /// Kinds of buff.
  Column<Counter> counters;
  Column<StructureType> structures;
  Column<Resource> resources;
  Column<Price> prices;
  Column<PlayerAction> actions;

  Column<Tree> trees;
  Column<TreeNode> tree_nodes;
  Column<TreePort> tree_ports;
  Column<BoardSizes> boards{BoardSizes{}};  // One row.

  Column<AnimationSet> animations;
  Column<AnimationSlot> animation_slots;
  Column<Clip> clips;
  Column<ClipNotify> notifies;
  Column<ClipWindow> windows;
  Column<ClipCurve> clip_curves;

  Column<Matcher> matchers;
  Column<DatabaseUse> database_uses;
  Column<PoseDatabase> databases;
  Column<PoseClip> pose_clips;
  Column<PoseSchema> schemas;
  Column<PoseChannel> pose_channels;
  Column<PoseGroup> pose_groups;
  Column<FeatureScale> feature_scales;
  Column<PoseRun> pose_runs;
  Column<PoseRoot> pose_roots;
  Column<PoseBone> pose_bones;
  Column<BoneName> bone_names;
  Column<Feature> pose_features;
  Column<TreePose> tree_poses;
  Column<ClipPoses> clip_poses;

  Column<SourceDef> sources;
  Column<SourceLeg> legs;
  Column<CurveKey> curve_keys;
  Column<PathKey> path_keys;
  Column<TurnKey> turn_keys;

  PlainTables plain;
  std::vector<GameTable> game_tables;  // Those of the registry, in its order.

  uint32_t rules() const { return settings[0].rules; }
  TickRate rate() const { return {settings[0].tick_rate}; }

  // Every army and every hero.
  uint64_t AgentsAtStart() const;

  // The rows that a world needs.
  uint64_t AgentCapacity() const { return AgentsAtStart() + settings[0].reserve; }

  /// The words of a Text, such as a row's name.
  std::string_view Read(Text span) const {
    return {reinterpret_cast<const char*>(text.data()) + span.first, span.count};
  }

  Text AddText(std::string_view words);

  /// The row with that name, or none.
  template <class Row>
  Ref<Row> Find(const Column<Row>& table, std::string_view name) const {
    for (uint32_t row = 0; row < table.rows(); ++row) {
      if (Read(table[row].name) == name) return Ref<Row>::At(row);
    }
    return {};
  }
};

// The files into which a build splits a pack. Streamed clients get a censored copy of the first.
inline constexpr std::array<std::string_view, 4> kPackFiles = {"scenario", "tables", "animation",
                                                               "map"};

// The tables of every rules version by name, borrowed. Those of a const pack are for reading only.
ColumnList AllTablesOf(const Pack& pack);
// The same, with only the tables and fields that the pack's own rules have.
ColumnList TablesOf(const Pack& pack);

// Equal packs give equal bytes.
std::vector<uint8_t> SavePack(const Pack& pack);

}  // namespace phalanx
