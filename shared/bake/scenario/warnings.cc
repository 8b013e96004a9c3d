#include "bake/scenario/warnings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "bake/bind/rules_choice.h"
#include "bake/models/guess.h"
#include "bake/models/model_settings.h"
#include "bake/read/as_double.h"
#include "bake/read/folder.h"
#include "bake/read/toml.h"
#include "io/spelling.h"
#include "sim/combat/combos.h"

namespace phalanx {
namespace {

bool IsWorkbook(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 7> kWorkbookExtensions = {
      ".xlsx", ".xls", ".xlsm", ".xlsb", ".ods", ".fods", ".numbers"};
  return std::ranges::count(kWorkbookExtensions, ExtensionOf(file)) > 0;
}

bool IsDelimitedText(const std::filesystem::path& file) {
  return ExtensionOf(file) == ".csv" || ExtensionOf(file) == ".tsv";
}

// The table that one of the words of a file's name stands for, as in "Balance - effects (2)".
std::string TableNamedIn(const std::string& stem, std::span<const std::string> tables) {
  const std::vector<std::string> words =
      absl::StrSplit(stem, absl::ByAnyChar(" _-.()[]0123456789"));
  for (const std::string& word : words) {
    const auto table = std::ranges::find(tables, FoldName(word), FoldName);
    if (table != tables.end()) return *table;
  }
  return "";
}

bool IsScenarioFile(const std::filesystem::path& file) {
  if (ExtensionOf(file) != ".toml") return false;
  Diagnostics ignored;
  const std::optional<SourceNode> root = ReadToml(file.string(), ignored);
  return root && root->Find("map") != nullptr;
}

// What to do about an entry of a content folder that was not read. Empty if it is nothing like a
// table.
std::string CureForIgnored(const std::filesystem::path& path, const Content& content,
                           const ColumnList& tables, uint32_t rules) {
  const std::string stem = path.stem().string();
  std::error_code error;
  const bool is_folder = std::filesystem::is_directory(path, error);
  const ColumnView* later = tables.Find(FoldName(stem));
  if (later != nullptr && later->rules.first > rules && (is_folder || IsTableFile(path)))
    return NeedsRules(later->name, later->rules.first);
  if (rules < 2 && FoldName(path.filename().string()) == "tables.toml")
    return NeedsRules("tables.toml", 2);
  if (is_folder) {
    const auto near = std::ranges::find_if(
        content.names(), [&](const std::string& name) { return IsOneSlipFrom(stem, name); });
    return near != content.names().end() ? fmt::format("did you mean {}?", Quote(*near)) : "";
  }
  // A near miss of a table's name is an error already.
  if (IsTableFile(path) && Suggest(stem, content.names()).ends_with('?')) return "";
  const std::string table = TableNamedIn(stem, content.names());
  if (IsWorkbook(path)) {
    return table.empty() ? "save each sheet as CSV UTF-8, named for its table"
                         : fmt::format("save it as CSV UTF-8, named {}.csv", table);
  }
  if (table.empty())
    return IsDelimitedText(path) ? "a table's file has the table's name, as units.csv does" : "";
  if (ExtensionOf(path) == ".json") return fmt::format("write it as {0}.csv or {0}.toml", table);
  if (!IsTableFile(path) || IsScenarioFile(path)) return "";
  return fmt::format("name it {0}{1}, or {0}/NAME{1}", table,
                     ExtensionOf(path) == ".toml" ? ".toml" : ".csv");
}

// Names such as "team1" and "team2", or "side_a" and "side_b", are meant to be alike.
bool AreNumberedAlike(const std::string& first, const std::string& second) {
  const auto without_number = [](std::string name) {
    std::erase_if(name, [](char c) { return absl::ascii_isdigit(c); });
    if (name.size() >= 2 && std::string_view(" _-").find(name.end()[-2]) != std::string_view::npos)
      name.pop_back();
    return FoldName(name);
  };
  return std::max(first.size(), second.size()) < 3 ||
         without_number(first) == without_number(second);
}

// The unit that an effect turns its caster into, if any.
Ref<Unit> SelfTransformationOf(const Pack& pack, Ref<Effect> ref) {
  if (!ref) return {};
  const Effect& effect = pack.effects[ref];
  return effect.buff && effect.to == Recipient::kSelf ? pack.buffs[effect.buff].becomes
                                                      : Ref<Unit>{};
}

// Why a skill loses an effect, or nothing. `made_by` are the buffs that turn an agent into the
// unit.
std::string FindLostEffect(const Pack& pack, const Rules& rules, const Unit& unit,
                           std::span<const Ref<BuffDef>> made_by, const Skill& skill) {
  const auto waits_for_notify = [&](Ref<Effect> ref) {
    return ref &&
           (pack.effects[ref].on == Moment::kHit || pack.effects[ref].on == Moment::kRelease);
  };
  for (const Ref<Effect> ref : skill.effects) {
    const Ref<Unit> becomes = SelfTransformationOf(pack, ref);
    if (!becomes) continue;
    const Effect& effect = pack.effects[ref];
    const std::string buff = Quote(pack.Read(pack.buffs[effect.buff].name));
    const auto is_another = [&](Ref<BuffDef> other) { return other != effect.buff; };
    if (!rules.chains_transformations && std::ranges::any_of(made_by, is_another)) {
      return fmt::format(
          "gives {} to a unit that another `becomes` has made, so that buff is dropped; with "
          "`rules = 2` it replaces the first, and `next` makes combos",
          buff);
    }
    const bool keeps_skill =
        rules.chains_transformations && pack.units[becomes].animations == unit.animations;
    if (!keeps_skill && effect.on == Moment::kStart &&
        std::ranges::any_of(skill.effects, waits_for_notify)) {
      return fmt::format(
          "gives {} at its start, whose `becomes` cancels the montage, so its later effects are "
          "lost",
          buff);
    }
  }
  return "";
}

}  // namespace

void WarnOfIgnoredFiles(const Content& content, const ColumnList& tables, uint32_t rules,
                        Diagnostics& diagnostics) {
  Diagnostics reported_by_the_bake;
  const auto warn = [&](const std::filesystem::path& path, const std::string& cure) {
    if (!cure.empty()) diagnostics.Warn(Place(path.string()), "is ignored; " + cure);
  };
  for (const std::string& folder : content.folders()) {
    for (const std::filesystem::path& path : ListFolder(folder, reported_by_the_bake)) {
      const std::string name = FoldName(path.filename().string());
      const bool is_table_folder = std::ranges::count(content.names(), name, FoldName) > 0;
      std::error_code error;
      if ((is_table_folder || name == "languages") && std::filesystem::is_directory(path, error)) {
        for (const std::filesystem::path& file : ListFolder(path, reported_by_the_bake)) {
          if (IsWorkbook(file)) warn(file, "save it as CSV UTF-8");
          if (is_table_folder && std::filesystem::is_directory(file, error))
            warn(file, "a table's files go directly in its folder");
        }
      } else if (!content.files_read().contains(path.string())) {
        warn(path, CureForIgnored(path, content, tables, rules));
      }
    }
  }
}

void WarnOfSimilarTeams(const SourceNode& scenario, Diagnostics& diagnostics) {
  std::vector<std::string> teams;
  for (const char* list : {"slot", "army", "structure"}) {
    for (const SourceNode& entry : scenario.EntriesOf(list)) {
      const SourceNode* team = entry.Find("team");
      if (team == nullptr || std::ranges::count(teams, FoldName(team->text), FoldName) > 0)
        continue;
      for (const std::string& earlier : teams) {
        if (!IsOneSlipFrom(team->text, earlier) || AreNumberedAlike(team->text, earlier)) continue;
        diagnostics.Warn(team->place,
                         fmt::format("the team {} is one slip from {}, and the two are enemies",
                                     Quote(team->text), Quote(earlier)));
      }
      teams.push_back(team->text);
    }
  }
}

void WarnOfWideModels(const Pack& pack, const ModelLibrary& models,
                      std::span<const std::string> model_of_unit, const Binder& binder,
                      Diagnostics& diagnostics) {
  // Outstretched arms and a spear reach well beyond a body, so both limits must be passed.
  constexpr double kMostBodyWidths = 4;
  constexpr double kMostHeights = 1.5;
  Diagnostics reported_with_the_art;
  for (uint32_t row = 0; row < pack.units.rows(); ++row) {
    const Character* character = models.Find(model_of_unit[row], reported_with_the_art);
    if (character == nullptr) continue;
    const glm::dvec3 size =
        SizeOfMeshes(*character->rig->model, character->meshes, character->rig->base);
    const double across = std::max(size.x, size.y);
    const double body = 2 * AsDouble(pack.units[row].radius);
    if (across <= kMostBodyWidths * body || across <= kMostHeights * size.z) continue;
    diagnostics.Warn(
        binder.PlaceOf("units", row, "radius").value_or(Place()),
        fmt::format("the unit {} is {:.1f} m across, and its model {:.1f} m; raise its "
                    "`radius`, or lower `scale` in {}",
                    Quote(pack.Read(pack.units[row].name)), body, across, character->place.file()));
  }
}

void WarnOfUnaffordableSkills(const Pack& pack, const Binder& binder, Diagnostics& diagnostics) {
  for (uint32_t row = 0; row < pack.units.rows(); ++row) {
    const Unit& unit = pack.units[row];
    ForEachSkillOf(pack, unit, [&](Ref<Skill> ref) {
      const Skill& skill = pack.skills[ref];
      if (skill.cost <= unit.resource) return;
      diagnostics.Warn(binder.PlaceOf("units", row, "skills").value_or(Place()),
                       fmt::format("the unit {} can never use {}, which costs {:g}; its `resource` "
                                   "is {:g}",
                                   Quote(pack.Read(unit.name)), Quote(pack.Read(skill.name)),
                                   AsDouble(skill.cost), AsDouble(unit.resource)));
    });
  }
}

void WarnOfLostEffects(const Pack& pack, const Rules& rules, const Binder& binder,
                       Diagnostics& diagnostics) {
  std::vector<std::vector<Ref<BuffDef>>> made_by(pack.units.size());
  for (uint32_t row = 0; row < pack.buffs.rows(); ++row) {
    if (const Ref<Unit> unit = pack.buffs[row].becomes)
      made_by[unit.index].push_back(Ref<BuffDef>::At(row));
  }
  for (uint32_t row = 0; row < pack.units.rows(); ++row) {
    ForEachSkillOf(pack, pack.units[row], [&](Ref<Skill> skill) {
      const std::string cause =
          FindLostEffect(pack, rules, pack.units[row], made_by[row], pack.skills[skill]);
      if (cause.empty()) return;
      diagnostics.Warn(
          binder.PlaceOf("skills", skill.index, "effects").value_or(Place()),
          fmt::format("the skill {} {}", Quote(pack.Read(pack.skills[skill].name)), cause));
    });
  }
}

}  // namespace phalanx
