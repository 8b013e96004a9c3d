#pragma once

#include <optional>
#include <string>

#include "bake/models/model.h"

namespace phalanx {

// The clip with its tracks moved to the joints of the same names in another model. Nothing if the
// skeletons differ; `missing` is then a joint that `to` lacks.
std::optional<ModelClip> MoveClip(const ModelClip& clip, const Model& from, const Model& to,
                                  std::string& missing);

}  // namespace phalanx
