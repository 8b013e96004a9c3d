#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "bake/read/diagnostics.h"

namespace phalanx {

// Lists a folder in name order, as its own order differs between machines. The hidden files and
// lock files that editors leave are skipped.
std::vector<std::filesystem::path> ListFolder(const std::filesystem::path& folder,
                                              Diagnostics& diagnostics);

// The same for a part of a content folder, such as "models", in any case. Empty if there is none.
std::vector<std::filesystem::path> ListPart(const std::filesystem::path& folder,
                                            std::string_view part, Diagnostics& diagnostics);

// A path's extension in lower case, with its dot.
std::string ExtensionOf(const std::filesystem::path& path);

bool IsTableFile(const std::filesystem::path& path);

// False, with an error, if the file is a link that leads out of the folder.
bool StaysInFolder(const std::filesystem::path& file, const std::string& folder,
                   Diagnostics& diagnostics);

}  // namespace phalanx
