#include "bake/read/folder.h"

#include <algorithm>

#include "bake/read/text.h"
#include "io/spelling.h"

namespace phalanx {

namespace fs = std::filesystem;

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

std::vector<fs::path> ListPart(const fs::path& folder, std::string_view part,
                               Diagnostics& diagnostics) {
  std::error_code error;
  for (const fs::path& path : ListFolder(folder, diagnostics)) {
    if (FoldName(path.filename().string()) == part && fs::is_directory(path, error))
      return ListFolder(path, diagnostics);
  }
  return {};
}

bool StaysInFolder(const fs::path& file, const std::string& folder, Diagnostics& diagnostics) {
  if (IsInside(file.string(), folder)) return true;
  diagnostics.Error(Place(file.string()), "is a link that leaves its content folder");
  return false;
}

}  // namespace phalanx
