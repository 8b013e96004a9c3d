#include "bake/packs/languages.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "assets/art.h"
#include "bake/folder.h"
#include "bake/table.h"
#include "bake/text.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

using Texts = std::map<std::string, std::string>;

void ReadTexts(const std::string& path, std::map<std::string, Place>& seen, Texts& texts,
               Diagnostics& diagnostics) {
  const std::optional<std::string> table = ReadText(path, diagnostics);
  if (!table) return;
  const std::vector<std::string> columns = {"key", "text"};
  const std::vector<SourceNode> rows = ParseTable(*table, Place(path), columns, diagnostics);
  const auto has_text = [](const SourceNode& row) { return row.Find("text") != nullptr; };
  if (!rows.empty() && std::ranges::none_of(rows, has_text))
    diagnostics.Error(Place(path), "has keys, but nothing in a column called 'text'");
  for (const SourceNode& row : rows) {
    const std::string& key = row.Find("key")->text;
    const auto [first, is_new] = seen.emplace(key, row.place);
    if (!is_new) {
      diagnostics.Error(row.place, fmt::format("the key {} is already used at {}", Quote(key),
                                               first->second.ToString()));
    } else if (key.size() > 255) {
      diagnostics.Error(row.place, "the key is past the limit of 255 bytes");
    } else if (const SourceNode* text = row.Find("text")) {
      texts[key] = text->text;
    }
  }
}

}  // namespace

std::vector<Asset> BakeLanguages(std::span<const std::string> folders, Diagnostics& diagnostics) {
  std::map<std::string, Texts> languages;
  for (const std::string& folder : folders) {
    std::map<std::string, std::map<std::string, Place>> seen;
    for (const fs::path& path : ListPart(folder, "languages", diagnostics)) {
      std::error_code error;
      const bool is_folder = fs::is_directory(path, error);
      const std::string language = path.stem().string();
      for (const fs::path& file : is_folder ? ListFolder(path, diagnostics) : std::vector{path}) {
        if (ExtensionOf(file) == ".toml") {
          diagnostics.Error(Place(file.string()),
                            "a language is a table with the columns key and text");
        } else if (IsTableFile(file) && StaysInFolder(file, folder, diagnostics)) {
          ReadTexts(file.string(), seen[language], languages[language], diagnostics);
        }
      }
    }
  }
  std::vector<Asset> assets;
  assets.reserve(languages.size());
  for (const auto& [language, texts] : languages)
    assets.push_back({std::string(kLanguageAssets) + language, TextTable::Save(texts)});
  return assets;
}

}  // namespace phalanx
