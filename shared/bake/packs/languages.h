#pragma once

#include <span>
#include <string>
#include <vector>

#include "assets/pack_file.h"
#include "bake/diagnostics.h"

namespace phalanx {

// An asset for each language of the content folders, from languages/NAME.csv or the tables in
// languages/NAME/. A later folder overrides an earlier one's texts.
std::vector<Asset> BakeLanguages(std::span<const std::string> folders, Diagnostics& diagnostics);

}  // namespace phalanx
