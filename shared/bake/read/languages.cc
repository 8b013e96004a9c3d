#include "bake/read/languages.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "assets/art.h"
#include "bake/read/folder.h"
#include "bake/read/table.h"
#include "bake/read/text.h"
#include "io/spelling.h"
#include "text/encoding.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

using Texts = std::map<std::string, std::string>;

constexpr size_t kMostPlaceholders = 32;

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
      // Some editors store a letter and its accent apart, which few game fonts can draw.
      texts[key] = ToNfc(text->text);
    }
  }
}

}  // namespace

Languages ReadLanguages(std::span<const std::string> folders, Diagnostics& diagnostics) {
  Languages languages;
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
  return languages;
}

Failure CheckPhrase(const Languages& languages, const std::string& key, size_t arguments) {
  bool found = false;
  for (const auto& [language, texts] : languages) {
    const auto text = texts.find(key);
    if (text == texts.end()) continue;
    found = true;
    for (size_t place = arguments; place < kMostPlaceholders; ++place) {
      if (text->second.find(fmt::format("{{{}}}", place)) == std::string::npos) continue;
      return fmt::format("the text of {} in the language {} has {{{}}}, which no argument fills",
                         Quote(key), language, place);
    }
  }
  if (found) return std::nullopt;
  std::set<std::string> keys;
  for (const auto& [language, texts] : languages) {
    for (const auto& [known, text] : texts) keys.insert(known);
  }
  const std::string hint = Suggest(key, std::vector(keys.begin(), keys.end()));
  return fmt::format(
      "no language has the key {}{}", Quote(key),
      hint.empty() ? "; add it to languages/en.csv in a folder that `content` names" : hint);
}

std::vector<Asset> BakeLanguages(std::span<const std::string> folders, Diagnostics& diagnostics) {
  const Languages languages = ReadLanguages(folders, diagnostics);
  std::vector<Asset> assets;
  assets.reserve(languages.size());
  for (const auto& [language, texts] : languages)
    assets.push_back({std::string(kLanguageAssets) + language, TextTable::Save(texts)});
  return assets;
}

}  // namespace phalanx
