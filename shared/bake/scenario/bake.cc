#include "bake/scenario/bake.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "bake/bind/binder.h"
#include "bake/bind/merge_rows.h"
#include "bake/bind/rules_choice.h"
#include "bake/motion_matching/database_baker.h"
#include "bake/read/text.h"
#include "bake/read/toml.h"
#include "bake/roots/filters.h"
#include "bake/scenario/armies.h"
#include "bake/scenario/content.h"
#include "bake/scenario/map.h"
#include "bake/scenario/overrides.h"
#include "bake/scenario/resources.h"
#include "bake/scenario/scaling.h"
#include "bake/scenario/shown_units.h"
#include "bake/scenario/warnings.h"
#include "bake/scripts/mission.h"
#include "bake/trees/tree_compiler.h"
#include "io/spelling.h"
#include "sim/core/extensions.h"
#include "sim/core/pack_check.h"
#include "sim/core/registry.h"
#include "state/validate.h"

namespace phalanx {
namespace {

constexpr int kScenarioFormat = 1;

// A list in a scenario, such as [[gate]], and the table that it fills.
struct ScenarioList {
  std::string_view key;
  std::string_view table;
};

// Slots and armies have defaults of their own to work out. Any other list needs only its line here.
constexpr std::array kArmyLists = {ScenarioList{"slot", Slot::kTable},
                                   ScenarioList{"army", Army::kTable}};
constexpr std::array kPlainLists = {ScenarioList{"gate", Gate::kTable},
                                    ScenarioList{"area", ScriptArea::kTable},
                                    ScenarioList{"structure", Site::kTable}};

// Every table whose rows have names is content, unless a scenario or a slice fills it.
std::vector<std::string> ContentTables(const Pack& pack) {
  const ColumnList tables = TablesOf(pack);
  std::vector<std::string> names;
  for (const ColumnView& table : tables) {
    if (table.Find("name") != nullptr && table.kind != Rows::kFixed) names.push_back(table.name);
  }
  for (const GameTable& table : pack.game_tables) {
    if (table.role() != GameTable::Role::kTable) std::erase(names, table.name());
  }
  std::erase(names, Team::kTable);
  std::erase(names, Tree::kTable);
  for (const ScenarioList& list : kArmyLists) std::erase(names, list.table);
  for (const ScenarioList& list : kPlainLists) std::erase(names, list.table);
  for (const ColumnView& table : tables) {
    for (const Field& field : table.fields) {
      if (field.type == FieldType::kSlice) std::erase(names, field.table);
    }
  }
  return names;
}

// A scenario's keys that are neither settings nor tables of content.
std::vector<std::string> OtherScenarioKeys() {
  std::vector<std::string> keys = {"format", "content", "map", "script", "timelines"};
  for (const ScenarioList& list : kArmyLists) keys.emplace_back(list.key);
  for (const ScenarioList& list : kPlainLists) keys.emplace_back(list.key);
  return keys;
}

std::vector<std::string> ScenarioKeys() {
  std::vector<std::string> keys = OtherScenarioKeys();
  keys.emplace_back("resource");
  for (const Field& field : FieldList::Of<Settings>()) keys.push_back(field.name);
  return keys;
}

std::optional<SourceNode> ReadScenario(const std::string& path, Diagnostics& diagnostics) {
  std::optional<SourceNode> scenario = ReadToml(path, diagnostics);
  const SourceNode* format = scenario ? scenario->Find("format") : nullptr;
  if (format == nullptr || format->text == std::to_string(kScenarioFormat)) return scenario;
  diagnostics.Error(format->place, fmt::format("has format {}, and this program reads format {}",
                                               Quote(format->text), kScenarioFormat));
  return std::nullopt;
}

absl::StatusOr<uint32_t> RulesOfScenario(const SourceNode& scenario, const Registry& registry) {
  const SourceNode* key = scenario.Find("rules");
  if (key == nullptr) return 1;
  // A file that said "latest" would play differently after an upgrade.
  absl::StatusOr<uint32_t> rules =
      FoldName(key->text) == "latest"
          ? BadInput(fmt::format("rules takes a number, such as {}", registry.latest_rules()))
          : ParseRules(key->text, registry);
  if (rules.ok()) return rules;
  return BadInput(key->place.ToString() + ": " + Message(rules.status()));
}

// Keeps a scenario's content and tuning, and takes all else from the arena.
void MoveToArena(SourceNode& scenario, SourceNode arena) {
  for (const std::string_view key : {"slot", "gate", "area", "structure", "script", "timelines"})
    std::erase_if(scenario.items,
                  [&](const SourceNode& item) { return FoldName(item.key) == key; });
  for (SourceNode& member : arena.items) {
    if (member.key != "rules" && member.key != "name") scenario.Set(std::move(member));
  }
}

// The files that a scenario names outside its content folders.
void ReportFilesNamedBy(const SourceNode& scenario, const std::string& folder,
                        const BakeListener& listener) {
  for (const SourceNode& map : scenario.EntriesOf("map")) {
    for (const char* key : {"file", "heightmap", "paint"}) {
      if (const SourceNode* file = map.Find(key))
        listener.on_source(ResolvePath(folder, file->text));
    }
  }
  for (const SourceNode& timeline : scenario.EntriesOf("timelines"))
    listener.on_source(ResolvePath(folder, timeline.text));
  if (const SourceNode* script = scenario.Find("script");
      script != nullptr && script->text != "none")
    listener.on_source(ResolvePath(folder, script->text));
}

Pack EmptyPack(uint32_t rules, const Registry& registry) {
  Pack pack;
  pack.game_tables = registry.tables();
  pack.settings[0].rules = rules;
  return pack;
}

class Baker {
 public:
  Baker(const BakeOptions& options, uint32_t rules, const Registry& registry, ArtSources* art)
      : options_(options),
        registry_(registry.ForRules(rules)),
        art_(art),
        pack_(EmptyPack(rules, registry)) {
    AddFolder(StandardContentFor(options.standard_content, rules), Place("the standard content"));
  }

  absl::StatusOr<Pack> BakeMod(const std::string& folder, bool has_scenarios) {
    place_ = Place(folder);
    AddFolder(folder, place_);
    for (const std::string& mod : options_.mods) AddFolder(mod, Place("--mod"));
    OverrideWithoutScenario(has_scenarios);
    content_.ResolveBases(pack_.rules());
    content_.NameRows(binder_);
    BindContent();
    return Finish();
  }

  absl::StatusOr<Pack> BakeScenario(const std::string& path, SourceNode scenario,
                                    const Diagnostics& so_far) {
    place_ = Place(path);
    diagnostics_.Add(so_far.ToStatus());
    const std::string folder = std::filesystem::path(path).parent_path().string();
    DeclareTables(scenario);
    AddMods(scenario, folder);
    RefuseLaterLists(scenario);
    ListResourcesByName(scenario, diagnostics_);
    content_.TakeFrom(scenario);
    for (const std::string& mod : options_.mods) AddFolder(mod, Place("--mod"));
    for (const std::string& setting : options_.overrides)
      ApplyOverride(setting, scenario, content_, diagnostics_);
    scenario.Set(SourceNode::Scalar("rules", std::to_string(pack_.rules()), place_));
    if (scenario.Find("name") == nullptr) {
      scenario.Set(SourceNode::Scalar("name", "Battle", place_));
    }

    if (options_.listener.on_source) ReportFilesNamedBy(scenario, folder, options_.listener);

    content_.ResolveBases(pack_.rules());
    content_.NameRows(binder_);
    for (const ScenarioList& list : kPlainLists) NameRows(scenario, list);
    BindContent();
    BindSettings(scenario);
    BindArmies(scenario, binder_, pack_, diagnostics_);
    for (const ScenarioList& list : kPlainLists)
      binder_.BindRows(scenario.EntriesOf(list.key), list.table);

    if (options_.listener.on_warning && diagnostics_.ok())
      WarnOfSimilarTeams(scenario, diagnostics_);
    FindOwnersOfSites(pack_);
    Fixed scale = 1_fx;
    if (options_.agents && diagnostics_.ok())
      scale = ScaleArmies(*options_.agents, pack_, diagnostics_).value_or(1_fx);
    if (const SourceNode* map = scenario.Find("map")) {
      map_place_ = map->place;
      BakeMap(*map, folder, scale, binder_, pack_, diagnostics_);
    } else {
      diagnostics_.Error(place_, "has no [map]; the least is [map] and then size = [400, 300]");
    }
    // A script's mistakes would mostly be echoes of those before it.
    if (diagnostics_.ok()) {
      BakeMission(scenario, folder, scale, content_.folders(), registry_, binder_, pack_,
                  diagnostics_);
    }
    for (const auto& script : pack_.script.file) {
      if (!options_.listener.on_source || script.lua_path.count == 0) continue;
      const std::filesystem::path file =
          ResolvePath(folder, std::string(pack_.script.Read(script.path)));
      options_.listener.on_source(ResolvePath(file.parent_path().string(),
                                              std::string(pack_.script.Read(script.lua_path))));
    }
    return Finish();
  }

 private:
  void AddFolder(const std::string& folder, const Place& named_at) {
    if (options_.listener.on_source) options_.listener.on_source(folder);
    content_.AddFolder(folder, named_at);
  }

  // An override may name a key or a row that only the mod's scenarios have, so where there are
  // some, their own bakes report its faults.
  void OverrideWithoutScenario(bool has_scenarios) {
    Diagnostics unreported;
    Diagnostics& diagnostics = has_scenarios ? unreported : diagnostics_;
    for (const std::string& setting : options_.overrides) {
      SourceNode keys{.kind = SourceNode::Kind::kTable};
      ApplyOverride(setting, keys, content_, diagnostics);
      if (!keys.items.empty() && keys.Find("rules") == nullptr)
        diagnostics.Error(keys.items[0].place, "is a scenario's key, and the mod has no scenario");
    }
  }

  void BindContent() {
    NameTrees(content_.trees(), binder_);
    content_.BindRows(binder_);
    CompileTrees(content_.trees(), registry_, binder_, pack_, diagnostics_);
    if (diagnostics_.ok()) BakePoseDatabases(content_.models(), binder_, pack_, diagnostics_);
  }

  void AddMods(const SourceNode& scenario, const std::string& folder) {
    for (const SourceNode& mod : scenario.EntriesOf("content")) {
      if (mod.text.empty()) {
        diagnostics_.Error(mod.place, "content is a list of folders, as in [\"my-units\"]");
      } else {
        AddFolder(ResolvePath(folder, mod.text), mod.place);
      }
    }
  }

  // Before the mods, so that their files can hold the rows.
  void DeclareTables(SourceNode& scenario) {
    const SourceNode* tables = scenario.Find("tables");
    if (tables == nullptr || pack_.rules() < 2) return;
    content_.DeclareTables(*tables);
    scenario.items.erase(scenario.items.begin() + (tables - scenario.items.data()));
  }

  void RefuseLaterLists(SourceNode& scenario) {
    for (const char* key : {"structure", "resource", "tables"}) {
      const SourceNode* list = pack_.rules() < 2 ? scenario.Find(key) : nullptr;
      if (list == nullptr) continue;
      diagnostics_.Error(list->place, NeedsRules(key, 2));
      scenario.items.erase(scenario.items.begin() + (list - scenario.items.data()));
    }
  }

  void NameRows(const SourceNode& scenario, const ScenarioList& list) {
    uint32_t row = 0;
    for (const SourceNode& entry : scenario.EntriesOf(list.key)) {
      if (const SourceNode* name = entry.Find("name")) binder_.Name(list.table, *name, row);
      ++row;
    }
  }

  void BindSettings(const SourceNode& scenario) {
    std::vector<std::string> others = OtherScenarioKeys();
    others.insert(others.end(), content_.names().begin(), content_.names().end());
    for (const ColumnView& table : tables_) {
      const SourceNode* later =
          table.rules.first > pack_.rules() ? scenario.Find(table.name) : nullptr;
      if (later == nullptr) continue;
      diagnostics_.Error(later->place, NeedsRules(table.name, table.rules.first));
      others.push_back(table.name);
    }
    binder_.BindRow(scenario, *tables_.Find("settings"), 0, others);
    pack_.settings[0].has_seed = scenario.Find("seed") != nullptr;
  }

  absl::StatusOr<Pack> Finish() {
    const absl::Status status = CheckAndMerge();
    if (const auto& on_warning = options_.listener.on_warning) {
      WarnOfIgnoredFiles(content_, tables_, pack_.rules(), diagnostics_);
      if (status.ok()) {
        WarnOfUnaffordableSkills(pack_, binder_, diagnostics_);
        WarnOfLostEffects(pack_, registry_.RulesOf(pack_.rules()), binder_, diagnostics_);
        WarnOfWideModels(pack_, content_.models(), content_.ModelsOfUnits(), binder_, diagnostics_);
      }
      for (const std::string& warning : diagnostics_.warnings()) on_warning(warning);
    }
    PHALANX_RETURN_IF_ERROR(status);
    return std::move(pack_);
  }

  // The core's own checks assume that every value was read, so they come last.
  absl::Status CheckAndMerge() {
    std::vector<std::string> models = content_.ModelsOfUnits();
    if (art_ != nullptr) *art_ = {content_.models(), std::move(models), content_.folders()};
    PHALANX_RETURN_IF_ERROR(diagnostics_.ToStatus());
    StampPack(registry_, pack_);
    for (const Flaw& flaw : CheckPack(pack_, registry_)) {
      const Place otherwise = flaw.column == "map" ? map_place_.value_or(place_) : place_;
      const Place place = binder_.PlaceOf(flaw.column, flaw.row, flaw.field).value_or(otherwise);
      const bool is_standard = IsInside(place.file(), options_.standard_content);
      content_.history().Report(flaw, place, is_standard, pack_, diagnostics_);
    }
    PHALANX_RETURN_IF_ERROR(diagnostics_.ToStatus());
    MergeEqualRows(tables_, AnimationSet::kTable);
    return absl::OkStatus();
  }

  const BakeOptions& options_;
  const Registry registry_;
  ArtSources* art_;
  Place place_;
  std::optional<Place> map_place_;
  Diagnostics diagnostics_;
  Pack pack_;
  ColumnList tables_ = AllTablesOf(pack_);  // So that a key of later rules can be named as one.
  Binder binder_{tables_, diagnostics_, pack_.rules()};
  Content content_{pack_, tables_, ContentTables(pack_), ScenarioKeys(), diagnostics_};
};

}  // namespace

absl::StatusOr<Pack> BakeScenario(const std::string& path, const BakeOptions& options,
                                  const Registry& registry, ArtSources* art) {
  Diagnostics diagnostics;
  if (options.listener.on_source) options.listener.on_source(path);
  std::optional<SourceNode> scenario = ReadScenario(path, diagnostics);
  if (!scenario) return diagnostics.ToStatus();
  if (!options.arena.empty()) {
    std::optional<SourceNode> arena = ReadScenario(options.arena, diagnostics);
    if (!arena) return diagnostics.ToStatus();
    MoveToArena(*scenario, *std::move(arena));
  }
  PHALANX_ASSIGN_OR_RETURN(const uint32_t own_rules, RulesOfScenario(*scenario, registry));
  const bool by_default = !options.rules && scenario->Find("rules") == nullptr;
  absl::StatusOr<Pack> pack = Baker(options, options.rules.value_or(own_rules), registry, art)
                                  .BakeScenario(path, *std::move(scenario), diagnostics);
  // Rules 1 keeps every figure, so that a build has the packs that it had in release 1.0.
  if (pack.ok() && art != nullptr && pack->rules() > 1 && !options.every_figure)
    art->is_unit_shown = FindShownUnits(*pack);
  if (pack.ok() && by_default && options.on_default_rules) options.on_default_rules(path);
  return pack;
}

std::optional<std::string> FindScenarioUsing(const std::string& folder) {
  Diagnostics reported_by_their_own_bakes;
  for (const std::string& path : ScenariosToBake(folder, reported_by_their_own_bakes)) {
    const std::optional<SourceNode> scenario = ReadScenario(path, reported_by_their_own_bakes);
    const auto is_the_mod = [&](const SourceNode& mod) {
      std::error_code error;
      return std::filesystem::equivalent(
          folder, ResolvePath(std::filesystem::path(path).parent_path().string(), mod.text), error);
    };
    if (scenario && std::ranges::any_of(scenario->EntriesOf("content"), is_the_mod)) return path;
  }
  return std::nullopt;
}

absl::StatusOr<Pack> BakeMod(const std::string& folder, const BakeOptions& options,
                             const Registry& registry, ArtSources* art) {
  Diagnostics reported_by_their_own_bakes;
  const std::vector<std::string> scenarios = ScenariosToBake(folder, reported_by_their_own_bakes);
  const auto bake = [&](uint32_t rules) {
    return Baker(options, rules, registry, art).BakeMod(folder, !scenarios.empty());
  };
  if (options.rules) return bake(*options.rules);
  uint32_t rules = 0;
  for (const std::string& path : scenarios) {
    if (const auto scenario = ReadScenario(path, reported_by_their_own_bakes))
      rules = std::max(rules, RulesOfScenario(*scenario, registry).value_or(0));
  }
  if (rules != 0) return bake(rules);
  // With no scenario to say, a mod is sound if it is sound under any rules.
  absl::StatusOr<Pack> latest = bake(registry.latest_rules());
  for (rules = registry.latest_rules() - 1; !latest.ok() && rules > 0; --rules) {
    // Only a bake that succeeds may warn, as one under the wrong rules would ignore whole tables.
    BakeOptions quiet = options;
    quiet.listener = {};
    if (Baker(quiet, rules, registry, nullptr).BakeMod(folder, !scenarios.empty()).ok())
      return bake(rules);
  }
  return latest;
}

}  // namespace phalanx
