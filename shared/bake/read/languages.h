#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "assets/pack_file.h"
#include "bake/read/diagnostics.h"
#include "state/failure.h"

namespace phalanx {

// Texts by language, and then by key.
using Languages = std::map<std::string, std::map<std::string, std::string>>;

// Reads languages/NAME.csv and the tables in languages/NAME/ of each content folder. A later folder
// overrides an earlier one's texts.
Languages ReadLanguages(std::span<const std::string> folders, Diagnostics& diagnostics);

// Why a client could not show a key with that many arguments.
Failure CheckPhrase(const Languages& languages, const std::string& key, size_t arguments);

// An asset for each language.
std::vector<Asset> BakeLanguages(std::span<const std::string> folders, Diagnostics& diagnostics);

}  // namespace phalanx
