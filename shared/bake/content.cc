#include "bake/content.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "bake/table.h"
#include "bake/text.h"
#include "bake/toml.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

// In name order, as a folder's own order differs between machines. The hidden files and lock files
// that editors leave are skipped.
std::vector<fs::path> ListFolder(const fs::path& folder, Diagnostics& diagnostics) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.') && !name.starts_with('~')) paths.push_back(entry->path());
  }
  if (error) diagnostics.Add(IoFailure(folder.string() + ": cannot read: " + error.message()));
  std::ranges::sort(paths);
  return paths;
}

std::string ExtensionOf(const fs::path& path) { return FoldName(path.extension().string()); }

// Spreadsheets save UTF-16 tables as .txt.
bool IsTableFile(const fs::path& path) {
  const std::string extension = ExtensionOf(path);
  return extension == ".csv" || extension == ".tsv" || extension == ".txt" || extension == ".toml";
}

// A stray line, such as a rule under the table, must not become a row.
bool CanBeId(std::string_view text) {
  const auto is_letter = [](uint8_t c) { return c >= 0x80 || std::isalnum(c) != 0; };
  const auto is_control = [](uint8_t c) { return c < ' '; };
  return std::ranges::any_of(text, is_letter) && std::ranges::none_of(text, is_control) &&
         FoldName(text) != "none";
}

}  // namespace

Content::Content(ColumnList& tables, std::vector<std::string> names, Diagnostics& diagnostics)
    : tables_(tables),
      names_(std::move(names)),
      diagnostics_(diagnostics),
      rows_{.kind = Source::Kind::kTable} {
  for (const std::string& name : names_)
    rows_.items.push_back({.kind = Source::Kind::kTable, .key = name});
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
  ++layer_;
  const size_t errors = diagnostics_.count();
  int files = 0;
  for (const fs::path& path : ListFolder(listed, diagnostics_)) {
    const bool is_folder = fs::is_directory(path, error);
    const std::string stem = path.stem().string();
    if (is_folder && FoldName(stem) == "trees") {
      files += AddTrees(path.string(), folder);
      continue;
    }
    const Source* table = rows_.Find(stem);
    if (table == nullptr) {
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
      if (IsInside(file.string(), folder)) {
        AddFile(table->key, file.string());
      } else {
        diagnostics_.Error(Place(file.string()), "is a link that leaves its content folder");
      }
    }
  }
  if (files == 0 && diagnostics_.count() == errors) {
    diagnostics_.Error(named_at,
                       fmt::format("the folder {} has no tables, such as units.csv", folder));
  }
}

int Content::AddTrees(const std::string& trees, const std::string& folder) {
  trees_.StartLayer();
  int files = 0;
  for (const fs::path& file : ListFolder(trees, diagnostics_)) {
    if (!TreeLibrary::IsTreeFile(file.string())) continue;
    ++files;
    if (IsInside(file.string(), folder)) {
      trees_.AddFile(file.string(), folder);
    } else {
      diagnostics_.Error(Place(file.string()), "is a link that leaves its content folder");
    }
  }
  return files;
}

void Content::TakeFrom(Source& scenario) {
  ++layer_;
  for (const std::string& name : names_) {
    Source* table = scenario.Find(name);
    if (table == nullptr) continue;
    if (table->kind == Source::Kind::kTable) {
      AddRows(name, std::move(table->items));
    } else {
      diagnostics_.Error(table->place, fmt::format("a row of the {0} is written [{0}.NAME]", name));
    }
    scenario.items.erase(scenario.items.begin() + (table - scenario.items.data()));
  }
}

void Content::AddFile(const std::string& table, const std::string& path) {
  if (ExtensionOf(path) == ".toml") {
    if (std::optional<Source> root = ReadToml(path, diagnostics_))
      AddRows(table, std::move(root->items));
    return;
  }
  const std::optional<std::string> text = ReadText(path, diagnostics_);
  if (!text) return;
  std::vector<std::string> columns = Binder::KeysOf(tables_.Find(table)->fields);
  std::swap(columns.front(), *std::ranges::find(columns, "name"));
  std::vector<Source> rows = ParseTable(*text, Place(path), columns, diagnostics_);
  for (Source& row : rows) {
    row.key = row.Find("name")->text;
    std::erase_if(row.items, [](const Source& cell) { return cell.key == "name"; });
  }
  AddRows(table, std::move(rows));
}

void Content::AddRows(const std::string& table, std::vector<Source> rows) {
  std::vector<Source>& all = rows_.Find(table)->items;
  for (Source& row : rows) {
    if (row.kind != Source::Kind::kTable || row.Find("name") != nullptr) {
      diagnostics_.Error(
          row.place,
          fmt::format("each of the {} is a table under its own name, as in [NAME]", table));
      continue;
    }
    if (!CanBeId(row.key)) {
      diagnostics_.Error(row.place, fmt::format("{} cannot be an id", Quote(row.key)));
      continue;
    }
    const auto [found, is_new] =
        entries_.emplace(std::pair(table, FoldName(row.key)), Entry{all.size(), layer_, row.place});
    Entry& entry = found->second;
    if (is_new) {
      all.push_back(std::move(row));
    } else if (entry.layer == layer_) {
      diagnostics_.Error(row.place, fmt::format("the id {} is already used at {}", Quote(row.key),
                                                entry.place.ToString()));
    } else {
      entry = {entry.row, layer_, row.place};
      for (Source& cell : row.items) all[entry.row].Set(std::move(cell));
    }
  }
}

void Content::NameRows(Binder& binder) {
  for (Source& table : rows_.items) {
    tables_.Find(table.key)->Resize(static_cast<uint32_t>(table.items.size()));
    for (uint32_t i = 0; i < table.items.size(); ++i) {
      Source& row = table.items[i];
      row.Set(Source::Scalar("name", row.key, row.place));
      binder.Name(table.key, *row.Find("name"), i);
    }
  }
}

void Content::BindRows(Binder& binder) {
  for (const Source& table : rows_.items) {
    for (uint32_t i = 0; i < table.items.size() && !diagnostics_.full(); ++i) {
      binder.BindRow(table.items[i], *tables_.Find(table.key), i);
    }
  }
}

}  // namespace phalanx
