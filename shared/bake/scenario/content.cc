#include "bake/scenario/content.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "bake/bind/field_value.h"
#include "bake/bind/rules_choice.h"
#include "bake/read/folder.h"
#include "bake/read/table.h"
#include "bake/read/text.h"
#include "bake/read/toml.h"
#include "bake/scenario/base_rows.h"
#include "bake/scenario/plain_cells.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

// A stray line, such as a rule under the table, must not become a row.
bool CanBeId(std::string_view text) {
  const auto is_letter = [](uint8_t c) { return c >= 0x80 || std::isalnum(c) != 0; };
  const auto is_control = [](uint8_t c) { return c < ' '; };
  return std::ranges::any_of(text, is_letter) && std::ranges::none_of(text, is_control) &&
         FoldName(text) != "none";
}

std::vector<std::string> ReservedNames(const ColumnList& tables, std::vector<std::string> names) {
  names.insert(names.end(), {"tables", "models", "languages", "packs", "scenarios", "maps"});
  for (const ColumnView& table : tables) names.push_back(table.name);
  return names;
}

bool DeclaresTables(const fs::path& file) {
  return FoldName(file.filename().string()) == "tables.toml";
}

}  // namespace

Content::Content(Pack& pack, ColumnList& tables, std::vector<std::string> names,
                 std::vector<std::string> scenario_keys, Diagnostics& diagnostics)
    : pack_(pack),
      tables_(tables),
      names_(std::move(names)),
      diagnostics_(diagnostics),
      rows_{.kind = SourceNode::Kind::kTable},
      plain_(ReservedNames(tables, std::move(scenario_keys)), diagnostics) {
  for (const std::string& name : names_)
    rows_.items.push_back({.kind = SourceNode::Kind::kTable, .key = name});
}

void Content::DeclareTables(const SourceNode& tables) {
  for (const std::string& name : plain_.Declare(tables)) {
    names_.push_back(name);
    rows_.items.push_back({.kind = SourceNode::Kind::kTable, .key = name});
  }
}

int Content::AddDeclarations(const std::string& folder) {
  int files = 0;
  for (const fs::path& file : ListFolder(folder, diagnostics_)) {
    if (!DeclaresTables(file) || pack_.rules() < 2) continue;
    files_read_.insert(file.string());
    ++files;
    if (!StaysInFolder(file, folder, diagnostics_)) continue;
    if (const auto tables = ReadToml(file.string(), diagnostics_)) DeclareTables(*tables);
  }
  return files;
}

void Content::AddFolder(const std::string& folder, const Place& named_at) {
  // A file has one name in errors however its folder is reached, so that they are reported once.
  std::error_code error;
  const fs::path plain = fs::path(folder).lexically_normal();
  const std::string listed = fs::equivalent(folder, plain, error) ? plain.string() : folder;
  if (!fs::is_directory(folder, error)) {
    diagnostics_.Error(named_at, fmt::format("there is no content folder {}", folder));
    return;
  }
  in_standard_content_ = folders_.empty();
  folders_.push_back(listed);
  const size_t errors = diagnostics_.count();
  int files = AddDeclarations(listed);
  files += AddModels(listed);
  bool has_later_declarations = false;
  const ColumnView* later_table = nullptr;  // Its file is ignored, as these rules lack it.
  ++layer_;
  for (const fs::path& path : ListFolder(listed, diagnostics_)) {
    const bool is_folder = fs::is_directory(path, error);
    const std::string stem = path.stem().string();
    if (is_folder && FoldName(stem) == "trees") {
      files += AddTrees(path.string(), folder);
      continue;
    }
    if (FoldName(stem) == (is_folder ? "languages" : "packs")) {
      ++files;  // They are read with the other files that only clients need.
      continue;
    }
    if (DeclaresTables(path)) {
      has_later_declarations = pack_.rules() < 2;
      continue;
    }
    const SourceNode* table = rows_.Find(stem);
    if (table == nullptr) {
      const ColumnView* known = tables_.Find(FoldName(stem));
      if (known != nullptr && known->rules.first > 1) later_table = known;
      // Other files may live here too, so only a near miss counts as a mistake.
      const std::string suggestion = Suggest(stem, names_);
      if (IsTableFile(path) && suggestion.ends_with('?')) {
        diagnostics_.Error(Place(path.string()),
                           fmt::format("there is no table {}{}", Quote(stem), suggestion));
      }
      continue;
    }
    for (const fs::path& file : is_folder ? ListFolder(path, diagnostics_) : std::vector{path}) {
      if (!IsTableFile(file) || (is_folder && ExtensionOf(file) == ".txt")) continue;
      ++files;
      if (StaysInFolder(file, folder, diagnostics_)) AddFile(table->key, file.string());
    }
  }
  if (files > 0 || diagnostics_.count() != errors) return;
  std::string cause = fmt::format("the folder {} has no tables, such as units.csv", folder);
  if (later_table != nullptr)
    cause += "; " + NeedsRules(later_table->name, later_table->rules.first);
  if (has_later_declarations) cause += "; " + NeedsRules("tables.toml", 2);
  diagnostics_.Error(named_at, cause);
}

int Content::AddTrees(const std::string& trees, const std::string& folder) {
  trees_.StartLayer();
  int files = 0;
  for (const fs::path& file : ListFolder(trees, diagnostics_)) {
    if (!TreeLibrary::IsTreeFile(file.string())) continue;
    ++files;
    if (StaysInFolder(file, folder, diagnostics_)) trees_.AddFile(file.string(), folder);
  }
  return files;
}

// In a layer below the folder's own tables, so that those can override a model's rows.
int Content::AddModels(const std::string& folder) {
  ++layer_;
  int files = 0;
  ModelLibrary::Rows rows;
  for (const fs::path& file : ListPart(folder, "models", diagnostics_)) {
    if (ExtensionOf(file) != ".toml") continue;
    ++files;
    if (StaysInFolder(file, folder, diagnostics_))
      models_.AddFile(file.string(), folder, rows, diagnostics_);
  }
  // The clips of rules 1 have no turn.
  for (SourceNode& clip : rows.clips)
    std::erase_if(clip.items, [this](const SourceNode& cell) {
      return pack_.rules() < 2 && cell.key == "root_yaw";
    });
  AddRows("clips", std::move(rows.clips));
  AddRows("animations", std::move(rows.animations));
  return files;
}

std::vector<std::string> Content::ModelsOfUnits() const {
  const std::vector<std::string> known = models_.names();
  std::vector<std::string> chosen;
  for (const SourceNode& unit : rows_.Find("units")->items) {
    const SourceNode* given = unit.Find("model");
    const SourceNode* set = unit.Find("animations");
    const auto inherited = inherited_models_.find(unit.key);
    std::vector<std::string> choices = {
        unit.key, inherited != inherited_models_.end() ? inherited->second : "",
        set != nullptr ? set->text : "", "swordsman"};
    if (given != nullptr) choices = {given->text};
    const auto model = std::ranges::find_if(choices, [&](auto& name) { return models_.Has(name); });
    chosen.push_back(model != choices.end() ? *model : "");
    if (given != nullptr && model == choices.end() && FoldName(given->text) != "none") {
      diagnostics_.Error(given->place,
                         fmt::format("model {} is not one of the models{}", Quote(given->text),
                                     Suggest(given->text, known)));
    }
  }
  return chosen;
}

void Content::TakeFrom(SourceNode& scenario) {
  ++layer_;
  in_standard_content_ = false;
  for (const std::string& name : names_) {
    SourceNode* table = scenario.Find(name);
    if (table == nullptr) continue;
    if (table->kind == SourceNode::Kind::kTable) {
      AddRows(name, std::move(table->items));
    } else {
      diagnostics_.Error(table->place, fmt::format("a row of the {0} is written [{0}.NAME]", name));
    }
    scenario.items.erase(scenario.items.begin() + (table - scenario.items.data()));
  }
}

std::vector<std::string> Content::ColumnsOf(const std::string& table) const {
  const PlainSchema* plain = plain_.Find(table);
  std::vector<std::string> columns =
      plain != nullptr ? plain->ColumnNames() : Binder::KeysOf(tables_.Find(table)->fields);
  std::erase(columns, "name");
  columns.insert(columns.begin(), "name");
  if (table == "units") std::ranges::copy(units_.other_columns(), std::back_inserter(columns));
  if (std::ranges::count(columns, "base") == 0) columns.emplace_back("base");
  return columns;
}

void Content::AddFile(const std::string& table, const std::string& path) {
  files_read_.insert(path);
  if (ExtensionOf(path) == ".toml") {
    if (std::optional<SourceNode> root = ReadToml(path, diagnostics_))
      AddRows(table, std::move(root->items));
    return;
  }
  const std::optional<std::string> text = ReadText(path, diagnostics_);
  if (!text) return;
  std::vector<SourceNode> rows = ParseTable(*text, Place(path), ColumnsOf(table), diagnostics_);
  if (pack_.rules() > 1 && EndsInTotals(rows, "name")) {
    diagnostics_.Error(rows.back().place,
                       "this looks like a row of totals; start it with # to leave it out, or give "
                       "it another id");
    rows.pop_back();
  }
  for (SourceNode& row : rows) {
    row.key = row.Find("name")->text;
    std::erase_if(row.items, [](const SourceNode& cell) { return cell.key == "name"; });
  }
  AddRows(table, std::move(rows));
}

void Content::AddRows(const std::string& table, std::vector<SourceNode> rows) {
  SourceNode& all = *rows_.Find(table);
  const std::vector<std::string> columns = ColumnsOf(table);
  for (SourceNode& row : rows) {
    if (row.kind != SourceNode::Kind::kTable || row.Find("name") != nullptr) {
      diagnostics_.Error(
          row.place,
          fmt::format("each of the {} is a table under its own name, as in [NAME]", table));
      continue;
    }
    if (!CanBeId(row.key)) {
      diagnostics_.Error(row.place, fmt::format("{} cannot be an id", Quote(row.key)));
      continue;
    }
    // So a layer or an heir that gives "spawn.count" keeps "spawn.unit", in TOML as in CSV.
    row.items = CellsOf(row, columns);
    const auto [found, is_new] =
        entries_.emplace(std::pair(table, FoldName(row.key)),
                         Entry{all.items.size(), layer_, row.place, in_standard_content_});
    Entry& entry = found->second;
    if (is_new) {
      all.items.push_back(std::move(row));
    } else if (entry.layer == layer_) {
      diagnostics_.Error(row.place, fmt::format("the id {} is already used at {}", Quote(row.key),
                                                entry.place.ToString()));
    } else {
      entry = {entry.row, layer_, row.place, entry.is_standard};
      OverrideRow(all, entry.row, std::move(row), entry.is_standard);
    }
  }
}

void Content::OverrideRow(SourceNode& table, size_t row, SourceNode cells, bool is_standard) {
  if (is_standard && cells.Find("base") != nullptr &&
      tables_.Find(table.key)->Find("base") == nullptr) {
    diagnostics_.Warn(cells.place, fmt::format("{} overrides a standard row, whose cells hide its "
                                               "base's; a new row needs an id of its own",
                                               Quote(cells.key)));
  }
  for (SourceNode& cell : cells.items) {
    if (!in_standard_content_)
      history_.NoteOverride(table, row, cell.key, cells.place, is_standard);
    table.items[row].Set(std::move(cell));
  }
}

void Content::ResolveBases(uint32_t rules) {
  const auto set_of = [](const SourceNode& unit) {
    const SourceNode* set = unit.Find("animations");
    return set != nullptr ? FoldName(set->text) : "";
  };
  for (SourceNode& table : rows_.items) {
    const ColumnView* described = tables_.Find(table.key);  // Null for a plain table.
    if (described != nullptr && described->Find("base") != nullptr)
      continue;  // A column of its own.
    for (const Inheritance& link : InheritFromBases(table, rules, diagnostics_)) {
      const SourceNode& row = table.items[link.row];
      const SourceNode& base = table.items[link.base];
      history_.NoteInheritance(table, link);
      // A model is found by a row's name, which is not a cell.
      if (table.key == "clips") models_.ShareTake(row.key, base.key);
      if (table.key == "units" && set_of(row) == set_of(base))
        inherited_models_[row.key] = models_.Has(base.key) ? base.key : inherited_models_[base.key];
    }
  }
}

void Content::NameRows(Binder& binder) {
  for (SourceNode& table : rows_.items) {
    if (plain_.Find(table.key) != nullptr) continue;
    tables_.Find(table.key)->Resize(static_cast<uint32_t>(table.items.size()));
    for (uint32_t i = 0; i < table.items.size(); ++i) {
      SourceNode& row = table.items[i];
      row.Set(SourceNode::Scalar("name", row.key, row.place));
      binder.Name(table.key, *row.Find("name"), i);
    }
  }
}

void Content::BindRows(Binder& binder) {
  for (const SourceNode& table : rows_.items) {
    if (const PlainSchema* plain = plain_.Find(table.key)) {
      BindPlainTable(*plain, table.items, binder, pack_, diagnostics_);
      continue;
    }
    for (uint32_t i = 0; i < table.items.size() && !diagnostics_.full(); ++i) {
      if (table.key == "units") {
        units_.Bind(table.items[i], i, binder);
      } else {
        binder.BindRow(table.items[i], *tables_.Find(table.key), i);
      }
    }
  }
}

}  // namespace phalanx
