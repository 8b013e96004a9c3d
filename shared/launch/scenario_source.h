#pragma once

#include <string>

#include "io/status.h"

namespace phalanx {

struct BakeOptions;

// The file of a scenario that is given by its path or by a standard name.
absl::StatusOr<std::string> FindScenarioSource(const std::string& name, const BakeOptions& options);

}  // namespace phalanx
