#include "bake/bake.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "bake/binder.h"
#include "bake/content.h"
#include "bake/forces.h"
#include "bake/ground.h"
#include "bake/matching/database_baker.h"
#include "bake/merge_rows.h"
#include "bake/overrides.h"
#include "bake/scripts/mission.h"
#include "bake/text.h"
#include "bake/toml.h"
#include "bake/trees/tree_compiler.h"
#include "io/spelling.h"
#include "sim/pack/extensions.h"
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
constexpr std::array kForces = {ScenarioList{"slot", Slot::kTable},
                                ScenarioList{"army", Army::kTable}};
constexpr std::array kPlainLists = {ScenarioList{"gate", Gate::kTable},
                                    ScenarioList{"area", ScriptArea::kTable}};

// Every table whose rows have names is content, unless a scenario or a slice fills it.
std::vector<std::string> ContentTables(const ColumnList& tables) {
  std::vector<std::string> names;
  for (const ColumnView& table : tables) {
    if (table.Find("name") != nullptr && table.kind != Rows::kFixed) names.push_back(table.name);
  }
  std::erase(names, Team::kTable);
  std::erase(names, Tree::kTable);
  for (const ScenarioList& list : kForces) std::erase(names, list.table);
  for (const ScenarioList& list : kPlainLists) std::erase(names, list.table);
  for (const ColumnView& table : tables) {
    for (const Field& field : table.fields) {
      if (field.type == FieldType::kSlice) std::erase(names, field.table);
    }
  }
  return names;
}

class Baker {
 public:
  Baker(const BakeOptions& options, const Registry& registry, ArtSources* art)
      : options_(options), registry_(registry), art_(art) {
    content_.AddFolder(options.standard_content, Place("the standard content"));
  }

  absl::StatusOr<Pack> BakeMod(const std::string& folder) {
    place_ = Place(folder);
    content_.AddFolder(folder, place_);
    content_.NameRows(binder_);
    BindContent();
    return Finish();
  }

  absl::StatusOr<Pack> BakeScenario(const std::string& path) {
    place_ = Place(path);
    std::optional<SourceNode> scenario = ReadToml(path, diagnostics_);
    if (!scenario || !HasKnownFormat(*scenario)) return diagnostics_.ToStatus();
    const std::string folder = std::filesystem::path(path).parent_path().string();
    AddMods(*scenario, folder);
    content_.TakeFrom(*scenario);
    for (const std::string& setting : options_.overrides)
      ApplyOverride(setting, *scenario, content_, diagnostics_);
    if (scenario->Find("name") == nullptr) {
      scenario->Set(SourceNode::Scalar("name", "Battle", place_));
    }

    content_.NameRows(binder_);
    for (const ScenarioList& list : kPlainLists) NameRows(*scenario, list);
    BindContent();
    BindSettings(*scenario);
    BindForces(*scenario, binder_, pack_, diagnostics_);
    for (const ScenarioList& list : kPlainLists)
      binder_.BindRows(scenario->EntriesOf(list.key), list.table);

    Fixed scale = 1_fx;
    if (options_.agents && diagnostics_.ok())
      scale = ScaleForces(*options_.agents, pack_, diagnostics_).value_or(1_fx);
    if (const SourceNode* map = scenario->Find("map")) {
      map_place_ = map->place;
      BakeGround(*map, folder, scale, binder_, pack_, diagnostics_);
    } else {
      diagnostics_.Error(place_, "has no [map]; the least is [map] and then size = [400, 300]");
    }
    // A script's mistakes would mostly be echoes of those before it.
    if (diagnostics_.ok()) {
      BakeMission(*scenario, folder, scale, content_.folders(), registry_, binder_, pack_,
                  diagnostics_);
    }
    return Finish();
  }

 private:
  void BindContent() {
    NameTrees(content_.trees(), binder_);
    content_.BindRows(binder_);
    CompileTrees(content_.trees(), registry_, binder_, pack_, diagnostics_);
    if (diagnostics_.ok()) BakePoseDatabases(content_.models(), binder_, pack_, diagnostics_);
  }

  bool HasKnownFormat(const SourceNode& scenario) {
    const SourceNode* format = scenario.Find("format");
    if (format == nullptr || format->text == std::to_string(kScenarioFormat)) return true;
    diagnostics_.Error(format->place, fmt::format("has format {}, and this program reads format {}",
                                                  Quote(format->text), kScenarioFormat));
    return false;
  }

  void AddMods(const SourceNode& scenario, const std::string& folder) {
    for (const SourceNode& mod : scenario.EntriesOf("content")) {
      if (mod.text.empty()) {
        diagnostics_.Error(mod.place, "content is a list of folders, as in [\"my-units\"]");
      } else {
        content_.AddFolder(ResolvePath(folder, mod.text), mod.place);
      }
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
    std::vector<std::string> others = {"format", "content", "map", "script", "timelines"};
    for (const ScenarioList& list : kForces) others.emplace_back(list.key);
    for (const ScenarioList& list : kPlainLists) others.emplace_back(list.key);
    others.insert(others.end(), content_.names().begin(), content_.names().end());
    binder_.BindRow(scenario, *tables_.Find("settings"), 0, others);
    pack_.settings[0].has_seed = scenario.Find("seed") != nullptr;
  }

  // The core's own checks assume that every value was read, so they come last.
  absl::StatusOr<Pack> Finish() {
    std::vector<std::string> models = content_.ModelsOfUnits();
    if (art_ != nullptr) *art_ = {content_.models(), std::move(models), content_.folders()};
    PHALANX_RETURN_IF_ERROR(diagnostics_.ToStatus());
    StampPack(registry_, pack_);
    for (const Flaw& flaw : CheckPack(pack_, registry_)) {
      const Place otherwise = flaw.column == "map" ? map_place_.value_or(place_) : place_;
      diagnostics_.Error(binder_.PlaceOf(flaw.column, flaw.row, flaw.field).value_or(otherwise),
                         flaw.field.empty() ? flaw.cause : flaw.field + " " + flaw.cause);
    }
    PHALANX_RETURN_IF_ERROR(diagnostics_.ToStatus());
    MergeEqualRows(tables_, AnimationSet::kTable);
    return std::move(pack_);
  }

  const BakeOptions& options_;
  const Registry& registry_;
  ArtSources* art_;
  Place place_;
  std::optional<Place> map_place_;
  Diagnostics diagnostics_;
  Pack pack_;
  ColumnList tables_ = TablesOf(pack_);
  Binder binder_{tables_, diagnostics_};
  Content content_{tables_, ContentTables(tables_), diagnostics_};
};

}  // namespace

absl::StatusOr<Pack> BakeScenario(const std::string& path, const BakeOptions& options,
                                  const Registry& registry, ArtSources* art) {
  return Baker(options, registry, art).BakeScenario(path);
}

absl::StatusOr<Pack> BakeMod(const std::string& folder, const BakeOptions& options,
                             const Registry& registry, ArtSources* art) {
  return Baker(options, registry, art).BakeMod(folder);
}

}  // namespace phalanx
